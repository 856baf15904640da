"""Renames a subtree, a port or a key in every affected file, as one undo step."""

from collections.abc import Iterable

from bt_ai.authoring import key_usage, references
from bt_ai.authoring.subtrees import validated_id
from bt_ai.authoring.workspace import Workspace
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.builder import build_plan
from bt_ai.plan.library import TreeDefinition
from bt_ai.plan.plan import PlanNode

Change = tuple[Document, Element, str, str]


def rename_tree(workspace: Workspace, tree: TreeDefinition, new: str, nodes: Nodes | None = None) -> None:
    if new == tree.name:
        return
    documents = references.documents_that_see(workspace, tree)
    for document in documents:
        new = validated_id(workspace, document, new, nodes)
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
    """Rename a key or port in a tree, in its model, in its calls, and in the trees that share it by `_autoremap`."""
    if old == new:
        return
    if clash := {old, key_usage.require_key_name(new)} & {*nodes.senses, *nodes.constants}:
        raise Error(f"'{clash.pop()}' is a sense or a constant, whose name comes from Python")
    sharing = _trees_sharing_key(workspace, tree, nodes, old)
    changes: list[Change] = []
    ports: list[tuple[Document, Element]] = []
    for each, inner in sharing.items():
        if new in key_usage.keys_used(inner):
            raise Error(f"the tree '{each.name}' already has a key '{new}'")
        calls = references.callers(workspace, each)
        ports += [
            (document, call) for document, call in (*calls, (each.document, each.element)) if old in call.attributes
        ]
        models = _models(references.documents_that_see(workspace, each), each.name)
        changes += [(d, port, "name", new) for d, entry in models for port in entry.children if port.get("name") == old]
        changes += _key_changes(inner, {old: new})
        if not calls:  # a main tree's keys are on the top blackboard, which its subtrees reach with @
            plan = build_plan(workspace.library(each.document), each, nodes)
            changes += _key_changes(plan.nodes, {f"@{old}": f"@{new}"}, changes)
    if ports or any(element.tag.endswith("_port") for _, element, *_ in changes):
        key_usage.require_port_name(new)
    with workspace.edit(f"Rename {old}", *(change[0] for change in changes), *(port[0] for port in ports)):
        for document, element, attribute, value in changes:
            document.set(element, attribute, value)
        for document, call in dict.fromkeys(ports):
            if call.get(old).strip() in ("{=}", "="):
                document.set(call, old, f"{{{old}}}")
            document.rename_attribute(call, old, new)


def _key_changes(nodes: list[PlanNode], renames: dict[str, str], earlier: list[Change] | None = None) -> list[Change]:
    """The attribute changes for `renames`. They include the `earlier` ones where a script has `key` and `@key`."""
    both = {(element, attribute) for _, element, attribute, _ in earlier or ()}
    plain = {old.lstrip("@"): new.lstrip("@") for old, new in renames.items()}
    changes = []
    for node in nodes:
        twice = key_usage.renamed_attributes(node, lambda name: (renames | plain).get(name, name))
        for attribute, text in key_usage.renamed_attributes(node, lambda name: renames.get(name, name)).items():
            new = twice[attribute] if (node.element, attribute) in both else text
            changes.append((node.document, node.element, attribute, new))
    return changes


def _trees_sharing_key(
    workspace: Workspace, start: TreeDefinition, nodes: Nodes, key: str
) -> dict[TreeDefinition, list[PlanNode]]:
    """The trees in which this name refers to the same key as in `start`, each with its own nodes."""
    found: dict[TreeDefinition, list[PlanNode]] = {}
    pending = [start]
    while pending:
        if (tree := pending.pop()) in found:
            continue
        library = workspace.library(tree.document)
        found[tree] = build_plan(library, tree, nodes, expand=False).nodes
        if key.startswith("_"):
            break
        for element in (node.element for node in found[tree]):
            if key_usage.autoremaps(element) and key not in element.attributes and element.get("ID") in library.trees:
                pending.append(library.trees[element.get("ID")])
        for document, call in references.callers(workspace, tree):
            if key_usage.autoremaps(call) and key not in call.attributes:
                caller = next(above for above in call.ancestors() if above.tag == "BehaviorTree")
                pending.append(TreeDefinition(caller.get("ID"), caller, document))
    return found


def _models(documents: Iterable[Document], tree: str) -> list[tuple[Document, Element]]:
    return [(d, entry) for d in documents for entry in references.model_entries_for(d, "SubTree", tree)]
