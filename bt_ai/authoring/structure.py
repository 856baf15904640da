"""Changing the shape of a tree. Each function is one undo step, and refuses what would make no sense."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bt_ai.authoring import cpp_compatibility
from bt_ai.authoring.references import ensure_visible
from bt_ai.authoring.workspace import ReadOnly, Workspace, is_shipped
from bt_ai.document import formatting
from bt_ai.document.dialect import CONDITIONS, EXPLICIT_TAGS, is_call, spell
from bt_ai.document.disabling import SET_ASIDE, is_disabled, wrapped_condition
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.document.reader import read_elements
from bt_ai.errors import Error
from bt_ai.nodes.declaration import NodeType
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.library import TreeDefinition
from bt_ai.plan.node_models import MODEL_TAGS
from bt_ai.plan.plan import Plan, PlanNode


class InsertionPoint(NamedTuple):
    """A place for nodes: before child number `position` of `parent`, which takes at most `room` children."""

    document: Document
    parent: Element
    position: int
    room: int
    title: str
    nodes: Nodes
    calls: tuple[int, ...] = ()


def spot_at_top(plan: Plan) -> InsertionPoint:
    tree = plan.definition
    return InsertionPoint(tree.document, tree.element, len(tree.element.children), 1, "a tree", plan.declared)


def spot_inside(node: PlanNode) -> InsertionPoint:
    element, room = node.element, node.type.children[1]
    return InsertionPoint(node.document, element, len(element.children), room, node.name, node.scope.nodes, node.calls)


def spot_beside(node: PlanNode, after: bool) -> InsertionPoint:
    parent = node.element.parent
    assert parent is not None
    index = parent.children.index(node.element) + after
    if node.parent and node.parent.element is parent:
        return spot_inside(node.parent)._replace(position=index)
    return InsertionPoint(node.document, parent, index, 1, "a tree", node.scope.nodes, node.calls)


def natural_spot(plan: Plan, node: PlanNode | None, count: int = 1) -> InsertionPoint:
    """Inside the node if it has room, else after it, else after the nearest ancestor beside which there is room.

    An unknown node without children is taken for a leaf.
    """
    if not plan.nodes:
        return spot_at_top(plan)
    node = node or plan.nodes[0]
    spots, above = [spot_inside(node)], node
    while above:
        spots.append(spot_beside(above, after=True))
        above = above.parent  # type: ignore[assignment]
    is_leaf = node.type.kind == "unknown" and not node.children and node.parent is not None
    return next((spot for spot in spots[is_leaf:] if len(spot.parent.children) + count <= spot.room), spots[1])


def objection(spot: InsertionPoint, count: int = 1, moving: Sequence[PlanNode] = ()) -> str:
    """Why that many nodes cannot go to a spot. Empty if they can."""
    for document in (spot.document, *(node.document for node in moving)):
        if is_shipped(document):
            return ReadOnly(document).message
    elements = {node.element for node in moving}
    if elements & {spot.parent, *spot.parent.ancestors()} or {e.id for e in elements} & set(spot.calls):
        return "a node cannot go inside itself"
    if len(set(spot.parent.children) - elements) + count <= spot.room:
        return ""
    if spot.title == "a tree" and spot.parent.tag == "BehaviorTree":
        return "a tree has one top node: wrap it in a Sequence or a Fallback first"
    return f"{spot.title} takes {('no children', 'only one child', f'at most {spot.room} children')[min(spot.room, 2)]}"


def _require_room(spot: InsertionPoint, count: int = 1, moving: Sequence[PlanNode] = ()) -> None:
    if is_shipped(spot.document):
        raise ReadOnly(spot.document)
    if reason := objection(spot, count, moving):
        raise Error(reason)


def outermost(nodes: Iterable[PlanNode]) -> list[PlanNode]:
    """Without those that are inside another, and with each element once."""
    chosen = {node.element: node for node in sorted(nodes, key=lambda node: node.index)}
    ids = {element.id for element in chosen}
    return [n for n in chosen.values() if not ids & {*n.calls, *(above.id for above in n.element.ancestors())}]


def require_siblings(nodes: Sequence[PlanNode]) -> InsertionPoint:
    """The spot of the first of some neighbouring nodes."""
    spot = spot_beside(nodes[0], after=False)
    if spot.parent.children[spot.position : spot.position + len(nodes)] != [node.element for node in nodes]:
        raise Error("select neighbours under one parent")
    return spot


def settle(workspace: Workspace, document: Document, elements: Sequence[Element], nodes: Nodes) -> None:
    """What nodes need in a new place: includes, and all that BehaviorTree.CPP asks for. Call it within an edit."""
    ensure_visible(workspace, document, elements, nodes)
    cpp_compatibility.adapt(workspace.library(document), document, elements, nodes)


def add(workspace: Workspace, spot: InsertionPoint, tag: str, attributes: dict[str, str] | None = None) -> Element:
    _require_room(spot)
    with workspace.edit(f"Add {tag}", spot.document):
        element = spot.document.add(spot.parent, tag, attributes, spot.position)
        settle(workspace, spot.document, [element], spot.nodes)
    return element


def copy(nodes: Iterable[PlanNode]) -> str:
    """Plain XML, with comments, as a text editor would take it."""
    texts = []
    for node in outermost(nodes):
        (twin,) = read_elements(node.element.source(), node.document.file).children
        for element in twin.walk():
            formatting.shift(element, formatting.indent_of(node.element) or "", "", "\n")
        texts.append(twin.source().strip() + "\n")
    return "".join(texts)


def paste(workspace: Workspace, spot: InsertionPoint, text: str) -> list[Element]:
    if not count_nodes(text := node_text(text)):
        raise Error("the text holds no node", hint="copy nodes from the canvas, or their XML from a text editor")
    _require_room(spot, count_nodes(text))
    with workspace.edit("Paste", spot.document):
        elements = spot.document.paste(spot.parent, text, spot.position)
        settle(workspace, spot.document, elements, spot.nodes)
    return elements


def node_text(text: str) -> str:
    """Of a whole file or tree, the nodes of its main tree."""
    elements = list(read_elements(text, "<clipboard>").walk())
    main = next((element.get("main_tree_to_execute") for element in elements if element.tag == "root"), None)
    if not (trees := [element for element in elements if element.tag == "BehaviorTree"]):
        return text if main is None else ""
    return "".join(child.source() for child in max(trees, key=lambda tree: tree.get("ID") == main).children)


def count_nodes(text: str) -> int:
    return len(read_elements(node_text(text), "<clipboard>").children)


def remove(workspace: Workspace, nodes: Iterable[PlanNode]) -> None:
    nodes = outermost(nodes)
    with workspace.edit("Delete", *(node.document for node in nodes)):
        for node in nodes:
            node.document.remove(node.element)


def move(workspace: Workspace, nodes: Iterable[PlanNode], spot: InsertionPoint) -> list[Element]:
    nodes, moved = outermost(nodes), []
    _require_room(spot, len(nodes), nodes)
    leaving = {node.element for node in nodes}
    following = next((child for child in spot.parent.children[spot.position :] if child not in leaving), None)
    with workspace.edit("Move", spot.document, *(node.document for node in nodes)):
        for node in nodes:
            staying = [child for child in spot.parent.children if child is not node.element]
            index = staying.index(following) if following else len(staying)
            if node.document is spot.document:
                spot.document.move(node.element, spot.parent, index)
                moved.append(node.element)
            else:
                moved += spot.document.paste(spot.parent, copy([node]), index)
                node.document.remove(node.element)
        settle(workspace, spot.document, moved, spot.nodes)
    return moved


def wrap(workspace: Workspace, nodes: Iterable[PlanNode], parent: NodeType) -> Element:
    nodes = outermost(nodes)
    spot = require_siblings(nodes)
    if len(nodes) > parent.children[1]:
        raise Error(f"{parent.tag} cannot take {len(nodes)} children", hint="wrap them in a Sequence first")
    with workspace.edit(f"Wrap in {parent.tag}", spot.document):
        element = spot.document.add(spot.parent, parent.tag, index=spot.position)
        for node in nodes:
            spot.document.move(node.element, element)
        cpp_compatibility.compact_children(spot.document, element)
    return element


def unwrap(workspace: Workspace, node: PlanNode) -> list[Element]:
    """Put a node's children in its place."""
    spot, children = spot_beside(node, after=False), list(node.element.children)
    if not children:
        raise Error(f"{node.name} has no children to take its place")
    _require_room(spot._replace(room=spot.room + 1), len(children))
    with workspace.edit("Unwrap", node.document):
        for offset, child in enumerate(children):
            node.document.move(child, spot.parent, spot.position + offset)
        node.document.remove(node.element)
        cpp_compatibility.compact_children(node.document, spot.parent)
    return children


def change_type(workspace: Workspace, node: PlanNode, new: NodeType) -> None:
    """Children and values stay. A value for which the new type has no port is left for the checker to point out."""
    element, document = node.element, node.document
    if len(element.children) > new.children[1]:
        raise Error(f"{new.tag} cannot take the {len(element.children)} children of {node.name}")
    tag, implied = spell(new.tag, {}, document.dialect)
    with workspace.edit(f"Change to {new.tag}", document):
        if element.tag in EXPLICIT_TAGS and "ID" in element.attributes and new.kind != "subtree":
            document.retag(element, MODEL_TAGS[new.kind])
            document.set(element, "ID", new.tag)
        else:
            for name in ["ID"] * is_call(element) + ["memory"] * bool(node.type.flow):
                document.set(element, name, None)
            document.retag(element, tag)
            for name, value in implied.items():
                document.set(element, name, value)
        cpp_compatibility.compact_children(document, element)


def set_attribute(workspace: Workspace, node: PlanNode | TreeDefinition, name: str, value: str | None) -> None:
    """A disabled node stays disabled when it gets a `_failureIf` or a `_successIf`."""
    document, element = node.document, node.element
    if name in (*CONDITIONS, "name") and value is not None and not value.strip():
        value = None
    if element.attributes.get(name) == value:
        return
    if name == "name" and is_call(element) and value in cpp_compatibility.other_call_names(element):
        raise Error(f"another SubTree in this tree is named '{value}'", hint="BehaviorTree.CPP needs them to differ")
    with workspace.edit("Set the note" if name == "_description" else f"Set {name}", document):
        if was_disabled := name in SET_ASIDE and is_disabled(element.attributes):
            _enable(document, element)
        if not (was_disabled and name == "_skipIf" and value is None):
            document.set(element, name, value)
        if was_disabled and name != "_skipIf":
            _disable(document, element)
        if name in ("ID", "_autoremap") and isinstance(node, PlanNode) and is_call(element):
            settle(workspace, document, [element], node.scope.nodes)


def set_disabled(workspace: Workspace, nodes: Iterable[PlanNode], disabled: bool) -> None:
    nodes = outermost(nodes)
    with workspace.edit("Disable" if disabled else "Enable", *(node.document for node in nodes)):
        for node in nodes:
            if is_disabled(node.element.attributes):
                _enable(node.document, node.element)
            if disabled:
                _disable(node.document, node.element)


def _disable(document: Document, element: Element) -> None:
    for name, aside in SET_ASIDE.items():
        if name in element.attributes:
            document.set(element, aside, None)
            document.rename_attribute(element, name, aside)
    document.set(element, "_skipIf", "true")


def _enable(document: Document, element: Element) -> None:
    document.set(element, "_skipIf", wrapped_condition(element.get("_skipIf")) or None)
    for name, aside in SET_ASIDE.items():
        if aside in element.attributes and name not in element.attributes:
            document.rename_attribute(element, aside, name)


def bare_node(text: str) -> Element | None:
    """The element, if the text is one with no children and no values, as a palette offers them."""
    elements = list(read_elements(text, "<clipboard>").walk())[1:]
    return elements[0] if len(elements) == 1 and elements[0].attributes.keys() <= {"ID"} else None
