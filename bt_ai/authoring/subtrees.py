"""Making a subtree out of nodes, and nodes out of a subtree. Neither changes what the tree does."""

from collections.abc import Iterable, Iterator
from itertools import count

from bt_ai.authoring import cpp_compatibility, key_usage, references, structure
from bt_ai.authoring.workspace import Workspace
from bt_ai.checker.cpp_names import is_port_name
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error
from bt_ai.literals import WrittenLiteral, plain
from bt_ai.nodes.conversion import value_text
from bt_ai.nodes.ports import REQUIRED
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.binding import key_in, with_defaults
from bt_ai.plan.library import TreeDefinition
from bt_ai.plan.node_models import model_entries
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.plan.scope import Address, Constant, Indirect


def free_id(workspace: Workspace, document: Document, name: str, nodes: Nodes | None = None) -> str:
    """The ID for a tree that the user wants to call `name`: the nearest that BehaviorTree.CPP accepts."""
    if not name.strip():
        raise Error("a tree needs a name")
    library = workspace.library(document)
    name = cpp_compatibility.acceptable_id(library, name, nodes)
    beside = (tree.get("ID") for other in workspace.sources().included_with(document) for tree in other.trees)
    if name in library.trees or name in beside:
        raise Error(f"there is already a tree called '{name}'")
    return name


def new_tree(workspace: Workspace, document: Document, name: str, nodes: Nodes | None = None) -> Element:
    name = free_id(workspace, document, name, nodes)
    with workspace.edit(f"Add the tree {name}", document):
        return _add_tree(document, name)


def remove_tree(workspace: Workspace, tree: TreeDefinition) -> None:
    """With its ports. A tree that is called, or is the only one in its file, stays."""
    document = tree.document
    if calls := references.callers(workspace, tree):
        raise Error(
            f"'{tree.name}' is still called", calls[0][0].place(calls[0][1]), "delete or inline its calls first"
        )
    if len(document.trees) == 1:
        raise Error(f"'{tree.name}' is the only tree in its file")
    with workspace.edit(f"Delete the tree {tree.name}", document):
        models = [entry for entry in model_entries(document) if (entry.tag, entry.get("ID")) == ("SubTree", tree.name)]
        for element in (tree.element, *models):
            document.remove(element)
        if document.root.get("main_tree_to_execute") == tree.name:
            document.set(document.root, "main_tree_to_execute", document.trees[0].get("ID") or None)


def make_main(workspace: Workspace, tree: TreeDefinition) -> None:
    name = tree.element.get("ID") or cpp_compatibility.acceptable_id(workspace.library(tree.document), tree.name)
    with workspace.edit(f"Make {name} the main tree", tree.document):
        tree.document.set(tree.element, "ID", name)
        tree.document.set(tree.document.root, "main_tree_to_execute", name)


def _add_tree(document: Document, name: str) -> Element:
    trees = document.trees
    cpp_compatibility.name_main_tree(document, [name])
    return document.add(
        document.root, "BehaviorTree", {"ID": name}, document.root.children.index(trees[-1]) + 1 if trees else None
    )


def extract(workspace: Workspace, plan: Plan, nodes: Iterable[PlanNode], name: str) -> Element:
    """Every key that the nodes use becomes a port, since the game or a later edit may want it outside."""
    nodes = structure.outermost(nodes)
    spot, parent = structure.require_siblings(nodes), nodes[0].parent
    document = spot.document
    name = free_id(workspace, document, name, plan.declared)
    if len(nodes) > 1 and not (parent and parent.type.flow):
        raise Error("several nodes can be extracted only from a sequence or a fallback")
    inner = [each for node in nodes for each in key_usage.own_nodes(node)]
    rating = parent.type.rated_by if parent else ""
    constant = {*plan.declared.senses, *plan.declared.constants} - nodes[0].scope.given.keys()
    keys = [key for key in key_usage.names_in(inner) if key not in constant and not key.startswith("@")]
    written = {used for node in inner for _, used, _, writes in node.accesses() if writes}
    ports = {key: f"{{{key}}}" for key in keys if is_port_name(key)}
    if hidden := [key for key in keys if key.startswith("_")]:
        raise Error(f"the key '{hidden[0]}' cannot be passed to a subtree", hint="rename it without the underscore")
    unsets = [(node, port, address) for node in inner for port, address in _own_keys(node)]
    for node, port, address in unsets:
        if not address.top:
            key = node.element.get(port)
            raise Error(f"{node.name} could not remove '{key}' from inside another subtree", node.place)
    if len(ports) < len(keys) or any(key_usage.autoremaps(node.element) or _is_indirect(node) for node in inner):
        ports["_autoremap"] = "true"
    with workspace.edit(f"Extract {name}", document):
        holder = tree = _add_tree(document, name)
        if parent and len(nodes) > 1:
            holder = document.add(tree, parent.type.tag)
        call = document.add(spot.parent, "SubTree", {"ID": name, **ports}, spot.position)
        if score := nodes[0].element.get(rating):
            document.set(call, rating, score)
            document.set(nodes[0].element, rating, None)
        for node in nodes:
            document.move(node.element, holder)
        for node, port, address in unsets:
            document.set(node.element, port, f"@{address.key}")
        for key in (key for key in ports if key != "_autoremap"):
            references.declare_port(
                document, references.model_of(document, "SubTree", name), key, "inout" if key in written else "input"
            )
    return call


def _own_keys(node: PlanNode) -> Iterator[tuple[str, Address]]:
    """The ports that reach a key only because it is on their own tree's blackboard, each with that key."""
    for port, binding in node.bindings.items():
        if node.type.ports[port].own_blackboard and isinstance(binding, Address) and "@" not in node.element.get(port):
            yield port, binding


def _is_indirect(node: PlanNode) -> bool:
    """Whether the node takes a key's name or a script from a key, so that the file does not show which keys it uses."""
    return any(isinstance(binding, Indirect) for binding in node.bindings.values())


def inline(workspace: Workspace, plan: Plan, call: PlanNode) -> Element:
    """The subtree's own keys get names that the caller does not use. Its definition stays, for any other callers."""
    if call.type.kind != "subtree" or len(call.children) != 1:
        raise Error(f"{call.name} is not a call of a subtree that has one top node")
    top, document = call.children[0], call.document
    inner, scope = list(key_usage.own_nodes(top)), top.scope
    if any(key_usage.autoremaps(node.element) for node in inner) and (scope.given or not scope.autoremap):
        raise Error("a subtree inside it shares this subtree's blackboard", hint="inline that one first")
    for node in inner:
        if _is_indirect(node) and (scope.given or not scope.autoremap):
            raise Error(f"the file does not show which keys {node.name} uses, so they cannot be renamed", node.place)
        if Constant(REQUIRED) in node.bindings.values():
            raise Error(f"{node.name} has no effect in the subtree, but would have one here", node.place, "delete it")
    taken = set(key_usage.names_in(node for node in plan.nodes if node.calls == call.calls))
    taken |= {address.key.rpartition("/")[2] for address in plan.initial} | plan.declared.senses.keys()
    written = {source for node in plan.nodes for _, _, source, writes in node.accesses() if writes}
    renames, literals = {}, {}
    for name in key_usage.names_in(inner):
        source = scope.find_in_script(name)
        if isinstance(source, Address) and source == scope.own(name):
            if source in plan.initial and source not in written:
                literals[name] = plan.initial[source]
            elif source in plan.initial:
                raise Error(f"'{name}' starts with a value and is then written, which only a subtree can express")
            else:
                stem = "".join(letter if letter.isalnum() and letter.isascii() else "_" for letter in call.name)
                options = (f"{name}_{stem}{number if number > 1 else ''}" for number in count(1))
                renames[name] = next(option for option in options if option not in taken)
        elif name in scope.given:
            given = call.element.get(name).strip("{} ")
            renames[name] = given if given not in ("", "=") else _name_in(call, source, name)
    spot = structure.spot_beside(call, after=False)
    carried = {
        name: text
        for name, text in call.element.attributes.items()
        if name in (*key_usage.SCRIPT_ATTRIBUTES, *call.scripts)
    }
    with workspace.edit(f"Inline {call.name}", document):
        holder = document.add(spot.parent, "Sequence", carried, spot.position) if carried else None
        (copy,) = document.paste(holder or spot.parent, structure.copy([top]), 0 if holder else spot.position)
        for node, element in zip(inner, copy.walk(), strict=True):
            key_usage.apply(document, element, _substituted(node, renames, literals))
        document.remove(call.element)
        structure.settle(workspace, document, [copy], plan.declared)
    return holder or copy


def _name_in(call: PlanNode, source: object, name: str) -> str:
    """What the caller calls the source that a port's default leads to."""
    if call.scope.find(name) == source:
        return name
    key = getattr(source, "name", None) or getattr(source, "key", name)
    return f"@{key}" if getattr(source, "top", False) else key.rpartition("/")[2]


def _substituted(node: PlanNode, renames: dict[str, str], literals: dict[str, object]) -> dict[str, str]:
    def in_script(name: str) -> str:
        if name not in literals:
            return renames.get(name, name)
        value = plain(literals[name])
        text = value_text(value)
        quote = '"' if "'" in text else "'"
        if isinstance(value, str):
            return f"{quote}{text}{quote}"
        return text if isinstance(value, bool) else f"({value!r})" if text[0] == "-" else repr(value)

    changes = key_usage.rewritten(node, in_script)
    for attribute in changes:
        key = key_in(with_defaults(node.type, node.element.attributes)[attribute], attribute)
        if key in literals and attribute not in node.scripts:
            value = literals[key]
            changes[attribute] = value.spelling.text if isinstance(value, WrittenLiteral) else value_text(value)
    return changes
