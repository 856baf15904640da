"""Renaming a subtree, a port or a key in every file that has to change, as one undo step."""

from collections.abc import Iterator

from bt_ai.authoring import key_usage, references
from bt_ai.authoring.subtrees import free_id
from bt_ai.authoring.workspace import Workspace
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.builder import build_plan
from bt_ai.plan.library import TreeDefinition
from bt_ai.plan.node_models import model_entries
from bt_ai.plan.plan import PlanNode

Change = tuple[Document, Element, str, str]


def rename_tree(workspace: Workspace, tree: TreeDefinition, new: str, nodes: Nodes | None = None) -> None:
    if new == tree.name:
        return
    documents = list(references.seeing(workspace, tree))
    for document in documents:
        new = free_id(workspace, document, new, nodes)
    changes = [(tree.document, tree.element, "ID", new)]
    changes += [(document, call, "ID", new) for document, call in references.callers(workspace, tree)]
    changes += [(document, entry, "ID", new) for document, entry in _models(documents, tree.name)]
    changes += [
        (d, d.root, "main_tree_to_execute", new) for d in documents if d.root.get("main_tree_to_execute") == tree.name
    ]
    with workspace.edit(f"Rename {tree.name}", *(document for document, *_ in changes)):
        for document, element, attribute, value in changes:
            document.set(element, attribute, value)


def rename_key(workspace: Workspace, tree: TreeDefinition, nodes: Nodes, old: str, new: str) -> None:
    """A port is a key that callers give, so their attributes follow. So do the trees that share it by `_autoremap`."""
    if old == new:
        return
    if clash := {old, key_usage.require_key_name(new)} & {*nodes.senses, *nodes.constants}:
        raise Error(f"'{clash.pop()}' is a sense or a constant, whose name comes from Python")
    sharing = _sharing(workspace, tree, nodes, old)
    changes: list[Change] = []
    ports: list[tuple[Document, Element]] = []
    for each, inner in sharing.items():
        if new in key_usage.names_in(inner):
            raise Error(f"the tree '{each.name}' already has a key '{new}'")
        calls = references.callers(workspace, each)
        ports += [
            (document, call) for document, call in (*calls, (each.document, each.element)) if old in call.attributes
        ]
        models = _models(list(references.seeing(workspace, each)), each.name)
        changes += [(d, port, "name", new) for d, entry in models for port in entry.children if port.get("name") == old]
        changes += _rewrites(inner, {old: new})
        if not calls:  # a main tree's keys are the top blackboard's, which its subtrees reach with @
            changes += _rewrites(
                build_plan(workspace.library(each.document), each, nodes).nodes, {f"@{old}": f"@{new}"}, changes
            )
    if ports or any(element.tag.endswith("_port") for _, element, *_ in changes):
        key_usage.require_port_name(new)
    with workspace.edit(f"Rename {old}", *(change[0] for change in changes), *(port[0] for port in ports)):
        for document, element, attribute, value in changes:
            document.set(element, attribute, value)
        for document, call in dict.fromkeys(ports):
            if call.get(old).strip() in ("{=}", "="):
                document.set(call, old, f"{{{old}}}")
            document.rename_attribute(call, old, new)


def _rewrites(nodes: list[PlanNode], renames: dict[str, str], earlier: list[Change] | None = None) -> list[Change]:
    """`earlier` changes of an attribute are carried along, where the same script has both `key` and `@key`."""
    both = {(element, attribute) for _, element, attribute, _ in earlier or ()}
    plain = {old.lstrip("@"): new.lstrip("@") for old, new in renames.items()}
    changes = []
    for node in nodes:
        twice = key_usage.rewritten(node, lambda name: (renames | plain).get(name, name))
        for attribute, text in key_usage.rewritten(node, lambda name: renames.get(name, name)).items():
            changes.append(
                (
                    node.document,
                    node.element,
                    attribute,
                    twice[attribute] if (node.element, attribute) in both else text,
                )
            )
    return changes


def _sharing(
    workspace: Workspace, start: TreeDefinition, nodes: Nodes, key: str
) -> dict[TreeDefinition, list[PlanNode]]:
    """The trees in which that name is one and the same key, each with its own nodes."""
    found: dict[TreeDefinition, list[PlanNode]] = {}
    waiting = [start]
    while waiting:
        if (tree := waiting.pop()) in found:
            continue
        library = workspace.library(tree.document)
        found[tree] = build_plan(library, tree, nodes, expand=False).nodes
        if key.startswith("_"):
            break
        for element in (node.element for node in found[tree]):
            if key_usage.autoremaps(element) and key not in element.attributes and element.get("ID") in library.trees:
                waiting.append(library.trees[element.get("ID")])
        for document, call in references.callers(workspace, tree):
            if key_usage.autoremaps(call) and key not in call.attributes:
                caller = next(above for above in call.ancestors() if above.tag == "BehaviorTree")
                waiting.append(TreeDefinition(caller.get("ID"), caller, document))
    return found


def _models(documents: list[Document], tree: str) -> Iterator[tuple[Document, Element]]:
    for document in documents:
        yield from ((document, e) for e in model_entries(document) if e.tag == "SubTree" and e.get("ID") == tree)
