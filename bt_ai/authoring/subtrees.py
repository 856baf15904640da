"""Adds, removes, extracts and inlines subtrees. Extracting and inlining keep the tree's behaviour."""

from collections.abc import Iterable, Iterator

from bt_ai.authoring import cpp_adjustments, key_usage, references, structure
from bt_ai.authoring.workspace import Workspace
from bt_ai.checker.cpp_names import is_port_name
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error
from bt_ai.literal_text import WrittenLiteral, plain
from bt_ai.nodes.conversion import value_text
from bt_ai.nodes.ports import REQUIRED
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.binding import key_in, with_defaults
from bt_ai.plan.library import TreeDefinition
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.plan.scope import Address, Constant, Indirect


def validated_id(workspace: Workspace, document: Document, name: str, nodes: Nodes | None = None) -> str:
    """The portable ID for a new tree called `name`. Raise an `Error` if it is empty or already in use."""
    if not name.strip():
        raise Error("a tree needs a name")
    library = workspace.library(document)
    name = cpp_adjustments.portable_id(library, name, nodes)
    beside = (tree.get("ID") for other in workspace.sources().included_with(document) for tree in other.trees)
    if name in library.trees or name in beside:
        raise Error(f"there is already a tree called '{name}'")
    return name


def new_tree(workspace: Workspace, document: Document, name: str, nodes: Nodes | None = None) -> Element:
    name = validated_id(workspace, document, name, nodes)
    with workspace.edit(f"Add the tree {name}", document):
        return _add_tree(document, name)


def remove_tree(workspace: Workspace, tree: TreeDefinition) -> None:
    """Delete a tree and its model entry. Raise an `Error` if it is called, or is the only tree in its file."""
    document = tree.document
    if calls := references.callers(workspace, tree):
        caller, call = calls[0]
        raise Error(f"'{tree.name}' is still called", caller.location(call), "delete or inline its calls first")
    if len(document.trees) == 1:
        raise Error(f"'{tree.name}' is the only tree in its file")
    with workspace.edit(f"Delete the tree {tree.name}", document):
        for element in (tree.element, *references.model_entries_for(document, "SubTree", tree.name)):
            document.remove(element)
        if document.root.get("main_tree_to_execute") == tree.name:
            document.set(document.root, "main_tree_to_execute", document.trees[0].get("ID") or None)


def make_main(workspace: Workspace, tree: TreeDefinition) -> None:
    name = tree.element.get("ID") or cpp_adjustments.portable_id(workspace.library(tree.document), tree.name)
    with workspace.edit(f"Make {name} the main tree", tree.document):
        tree.document.set(tree.element, "ID", name)
        tree.document.set(tree.document.root, "main_tree_to_execute", name)


def _add_tree(document: Document, name: str) -> Element:
    trees = document.trees
    cpp_adjustments.name_main_tree(document, [name])
    index = document.root.children.index(trees[-1]) + 1 if trees else None
    return document.add(document.root, "BehaviorTree", {"ID": name}, index)


def extract(workspace: Workspace, plan: Plan, nodes: Iterable[PlanNode], name: str) -> Element:
    """Move nodes into a new subtree, and return its call. Every key becomes a port, as the game may read any."""
    nodes = structure.outermost(nodes)
    point, parent = structure.require_siblings(nodes), nodes[0].parent
    document = point.document
    name = validated_id(workspace, document, name, plan.declared)
    if len(nodes) > 1 and not (parent and parent.type.flow):
        raise Error("several nodes can be extracted only from a sequence or a fallback")
    inner = [each for node in nodes for each in key_usage.own_nodes(node)]
    rating = parent.type.rated_by if parent else ""
    constant = {*plan.declared.senses, *plan.declared.constants} - nodes[0].scope.given.keys()
    keys = [key for key in key_usage.keys_used(inner) if key not in constant and not key.startswith("@")]
    written = {used for node in inner for _, used, _, writes in node.accesses() if writes}
    ports = {key: f"{{{key}}}" for key in keys if is_port_name(key)}
    if hidden := [key for key in keys if key.startswith("_")]:
        raise Error(f"the key '{hidden[0]}' cannot be passed to a subtree", hint="rename it without the underscore")
    unsets = [(node, port, address) for node in inner for port, address in _own_blackboard_ports(node)]
    for node, port, address in unsets:
        if not address.top:
            key = node.element.get(port)
            raise Error(f"{node.name} could not remove '{key}' from inside another subtree", node.location)
    if len(ports) < len(keys) or any(key_usage.autoremaps(node.element) or _is_indirect(node) for node in inner):
        ports["_autoremap"] = "true"
    with workspace.edit(f"Extract {name}", document):
        holder = tree = _add_tree(document, name)
        if parent and len(nodes) > 1:
            holder = document.add(tree, parent.type.tag)
        call = document.add(point.parent, "SubTree", {"ID": name, **ports}, point.position)
        if score := nodes[0].element.get(rating):
            document.set(call, rating, score)
            document.set(nodes[0].element, rating, None)
        for node in nodes:
            document.move(node.element, holder)
        for node, port, address in unsets:
            document.set(node.element, port, f"@{address.key}")
        for key in (key for key in ports if key != "_autoremap"):
            entry = references.ensure_model_entry(document, "SubTree", name)
            if not any(declared.get("name") == key for declared in entry.children):
                document.add(entry, "inout_port" if key in written else "input_port", {"name": key})
    return call


def _own_blackboard_ports(node: PlanNode) -> Iterator[tuple[str, Address]]:
    """The ports that reach only keys on their own tree's blackboard, each with its key."""
    for port, binding in node.bindings.items():
        if node.type.ports[port].own_blackboard and isinstance(binding, Address) and "@" not in node.element.get(port):
            yield port, binding


def _is_indirect(node: PlanNode) -> bool:
    """Whether the node takes a key's name or a script from a key, so that the file does not show which keys it uses."""
    return any(isinstance(binding, Indirect) for binding in node.bindings.values())


def inline(workspace: Workspace, plan: Plan, call: PlanNode) -> Element:
    """Replace a call with the subtree's nodes, renaming its private keys. The definition stays for other callers."""
    if call.type.kind != "subtree" or len(call.children) != 1:
        raise Error(f"{call.name} is not a call of a subtree that has one top node")
    top, document = call.children[0], call.document
    inner, scope = list(key_usage.own_nodes(top)), top.scope
    if any(key_usage.autoremaps(node.element) for node in inner) and (scope.given or not scope.autoremap):
        raise Error("a subtree inside it shares this subtree's blackboard", hint="inline that one first")
    for node in inner:
        if _is_indirect(node) and (scope.given or not scope.autoremap):
            raise Error(f"the file does not show which keys {node.name} uses, so they cannot be renamed", node.location)
        if Constant(REQUIRED) in node.bindings.values():
            raise Error(
                f"{node.name} has no effect in the subtree, but would have one here", node.location, "delete it"
            )
    taken = set(key_usage.keys_used(node for node in plan.nodes if node.calls == call.calls))
    taken |= {address.key.rpartition("/")[2] for address in plan.initial} | plan.declared.senses.keys()
    written = {source for node in plan.nodes for _, _, source, writes in node.accesses() if writes}
    renames, literals = {}, {}
    for name in key_usage.keys_used(inner):
        source = scope.find_in_script(name)
        if isinstance(source, Address) and source == scope.own(name):
            if source in plan.initial and source not in written:
                literals[name] = plan.initial[source]
            elif source in plan.initial:
                raise Error(f"'{name}' starts with a value and is then written, which only a subtree can express")
            else:
                stem = "".join(letter if letter.isalnum() and letter.isascii() else "_" for letter in call.name)
                renames[name] = cpp_adjustments.unique_name(f"{name}_{stem}", taken, gap="")
        elif name in scope.given:
            given = call.element.get(name).strip("{} ")
            renames[name] = given if given not in ("", "=") else _name_in_caller(call, source, name)
    point = structure.point_beside(call, after=False)
    scripted = (*key_usage.SCRIPT_ATTRIBUTES, *call.scripts)
    carried = {name: text for name, text in call.element.attributes.items() if name in scripted}
    with workspace.edit(f"Inline {call.name}", document):
        holder = document.add(point.parent, "Sequence", carried, point.position) if carried else None
        (copy,) = document.paste(holder or point.parent, structure.copy([top]), 0 if holder else point.position)
        for node, element in zip(inner, copy.walk(), strict=True):
            for attribute, text in _substituted(node, renames, literals).items():
                document.set(element, attribute, text)
        document.remove(call.element)
        structure.integrate(workspace, document, [copy], plan.declared)
    return holder or copy


def _name_in_caller(call: PlanNode, source: object, name: str) -> str:
    """The caller's name for the key or sense that a port's default refers to."""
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

    changes = key_usage.renamed_attributes(node, in_script)
    for attribute in changes:
        key = key_in(with_defaults(node.type, node.element.attributes)[attribute], attribute)
        if key in literals and attribute not in node.scripts:
            value = literals[key]
            changes[attribute] = value.spelling.text if isinstance(value, WrittenLiteral) else value_text(value)
    return changes
