"""Edits of a tree's structure. Each is one undo step, and raises an `Error` if the result would be invalid."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bt_ai.authoring import cpp_adjustments
from bt_ai.authoring.references import add_missing_includes
from bt_ai.authoring.workspace import ReadOnlyError, Workspace, is_shipped
from bt_ai.document import formatting
from bt_ai.document.dialect import CONDITIONS, EXPLICIT_TAGS, is_call, spell
from bt_ai.document.disabling import SAVED_CONDITIONS, is_disabled, wrapped_condition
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
    """Where nodes can be inserted: before child `position` of `parent`, which takes at most `room` children."""

    document: Document
    parent: Element
    position: int
    max_children: int
    parent_name: str
    nodes: Nodes
    calls: tuple[int, ...] = ()


def point_at_top(plan: Plan) -> InsertionPoint:
    tree = plan.definition
    return InsertionPoint(tree.document, tree.element, len(tree.element.children), 1, "a tree", plan.declared)


def point_inside(node: PlanNode) -> InsertionPoint:
    element, room = node.element, node.type.children[1]
    return InsertionPoint(node.document, element, len(element.children), room, node.name, node.scope.nodes, node.calls)


def point_beside(node: PlanNode, after: bool) -> InsertionPoint:
    parent = node.element.parent
    assert parent is not None
    index = parent.children.index(node.element) + after
    if node.parent and node.parent.element is parent:
        return point_inside(node.parent)._replace(position=index)
    return InsertionPoint(node.document, parent, index, 1, "a tree", node.scope.nodes, node.calls)


def default_insertion_point(plan: Plan, node: PlanNode | None, count: int = 1) -> InsertionPoint:
    """Where new nodes go by default: inside the node, or else after it or after its nearest ancestor with room.

    An unknown node without children is treated as a leaf.
    """
    if not plan.nodes:
        return point_at_top(plan)
    node = node or plan.nodes[0]
    points, above = [point_inside(node)], node
    while above:
        points.append(point_beside(above, after=True))
        above = above.parent  # type: ignore[assignment]
    is_leaf = node.type.kind == "unknown" and not node.children and node.parent is not None
    return next(
        (point for point in points[is_leaf:] if len(point.parent.children) + count <= point.max_children), points[1]
    )


def insertion_error(point: InsertionPoint, count: int = 1, moving: Sequence[PlanNode] = ()) -> str:
    """The reason why that many nodes cannot be inserted at a point, or "" if they can."""
    for document in (point.document, *(node.document for node in moving)):
        if is_shipped(document):
            return ReadOnlyError(document).message
    elements = {node.element for node in moving}
    if elements & {point.parent, *point.parent.ancestors()} or {e.id for e in elements} & set(point.calls):
        return "a node cannot go inside itself"
    if len(set(point.parent.children) - elements) + count <= point.max_children:
        return ""
    if point.parent_name == "a tree" and point.parent.tag == "BehaviorTree":
        return "a tree has one top node: wrap it in a Sequence or a Fallback first"
    limit = {0: "no children", 1: "only one child"}.get(point.max_children, f"at most {point.max_children} children")
    return f"{point.parent_name} takes {limit}"


def _require_room(point: InsertionPoint, count: int = 1, moving: Sequence[PlanNode] = ()) -> None:
    if is_shipped(point.document):
        raise ReadOnlyError(point.document)
    if reason := insertion_error(point, count, moving):
        raise Error(reason)


def outermost(nodes: Iterable[PlanNode]) -> list[PlanNode]:
    """The nodes in tree order, each element once, without those that are inside another of them."""
    selected = {node.element: node for node in sorted(nodes, key=lambda node: node.index)}
    ids = {element.id for element in selected}
    return [n for n in selected.values() if not ids & {*n.calls, *(above.id for above in n.element.ancestors())}]


def require_siblings(nodes: Sequence[PlanNode]) -> InsertionPoint:
    """The insertion point before the first node. Raise an `Error` unless the nodes are adjacent siblings."""
    point = point_beside(nodes[0], after=False)
    if point.parent.children[point.position : point.position + len(nodes)] != [node.element for node in nodes]:
        raise Error("select neighbours under one parent")
    return point


def integrate(workspace: Workspace, document: Document, elements: Sequence[Element], nodes: Nodes) -> None:
    """Add the includes that newly placed elements need, and make them portable. Call it inside an edit."""
    add_missing_includes(workspace, document, elements, nodes)
    cpp_adjustments.make_portable(workspace.library(document), document, elements, nodes)


def add(workspace: Workspace, point: InsertionPoint, tag: str, attributes: dict[str, str] | None = None) -> Element:
    _require_room(point)
    with workspace.edit(f"Add {tag}", point.document):
        element = point.document.add(point.parent, tag, attributes, point.position)
        integrate(workspace, point.document, [element], point.nodes)
    return element


def copy(nodes: Iterable[PlanNode]) -> str:
    """The nodes as unindented XML with their comments, for the clipboard."""
    texts = []
    for node in outermost(nodes):
        (clone,) = read_elements(node.element.source(), node.document.file).children
        for element in clone.walk():
            formatting.shift(element, formatting.indent_of(node.element) or "", "", "\n")
        texts.append(clone.source().strip() + "\n")
    return "".join(texts)


def paste(workspace: Workspace, point: InsertionPoint, text: str) -> list[Element]:
    if not count_nodes(text := node_text(text)):
        raise Error("the text holds no node", hint="copy nodes from the canvas, or their XML from a text editor")
    _require_room(point, count_nodes(text))
    with workspace.edit("Paste", point.document):
        elements = point.document.paste(point.parent, text, point.position)
        integrate(workspace, point.document, elements, point.nodes)
    return elements


def node_text(text: str) -> str:
    """The XML to paste. If the text is a whole file or tree, that is the content of its main tree."""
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


def move(workspace: Workspace, nodes: Iterable[PlanNode], point: InsertionPoint) -> list[Element]:
    nodes, moved = outermost(nodes), []
    _require_room(point, len(nodes), nodes)
    leaving = {node.element for node in nodes}
    following = next((child for child in point.parent.children[point.position :] if child not in leaving), None)
    with workspace.edit("Move", point.document, *(node.document for node in nodes)):
        for node in nodes:
            staying = [child for child in point.parent.children if child is not node.element]
            index = staying.index(following) if following else len(staying)
            if node.document is point.document:
                point.document.move(node.element, point.parent, index)
                moved.append(node.element)
            else:
                moved += point.document.paste(point.parent, copy([node]), index)
                node.document.remove(node.element)
        integrate(workspace, point.document, moved, point.nodes)
    return moved


def wrap(workspace: Workspace, nodes: Iterable[PlanNode], parent: NodeType) -> Element:
    nodes = outermost(nodes)
    point = require_siblings(nodes)
    if len(nodes) > parent.children[1]:
        raise Error(f"{parent.tag} cannot take {len(nodes)} children", hint="wrap them in a Sequence first")
    with workspace.edit(f"Wrap in {parent.tag}", point.document):
        element = point.document.add(point.parent, parent.tag, index=point.position)
        for node in nodes:
            point.document.move(node.element, element)
        cpp_adjustments.use_compact_tags(point.document, element)
    return element


def unwrap(workspace: Workspace, node: PlanNode) -> list[Element]:
    """Replace a node with its children."""
    point, children = point_beside(node, after=False), list(node.element.children)
    if not children:
        raise Error(f"{node.name} has no children to take its place")
    _require_room(point._replace(max_children=point.max_children + 1), len(children))
    with workspace.edit("Unwrap", node.document):
        for offset, child in enumerate(children):
            node.document.move(child, point.parent, point.position + offset)
        node.document.remove(node.element)
        cpp_adjustments.use_compact_tags(node.document, point.parent)
    return children


def change_type(workspace: Workspace, node: PlanNode, new: NodeType) -> None:
    """Change a node's type, keeping its children and attributes. The checker reports those that no longer fit."""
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
        cpp_adjustments.use_compact_tags(document, element)


def set_attribute(workspace: Workspace, node: PlanNode | TreeDefinition, name: str, value: str | None) -> None:
    """Set an attribute, or remove it with None. A disabled node stays disabled unless `_skipIf` is set."""
    document, element = node.document, node.element
    if name in (*CONDITIONS, "name") and value is not None and not value.strip():
        value = None
    if element.attributes.get(name) == value:
        return
    if name == "name" and is_call(element) and value in cpp_adjustments.other_call_names(element):
        raise Error(f"another SubTree in this tree is named '{value}'", hint="BehaviorTree.CPP needs them to differ")
    with workspace.edit("Set the note" if name == "_description" else f"Set {name}", document):
        if was_disabled := name in SAVED_CONDITIONS and is_disabled(element.attributes):
            _enable(document, element)
        if not (was_disabled and name == "_skipIf" and value is None):
            document.set(element, name, value)
        if was_disabled and name != "_skipIf":
            _disable(document, element)
        if name in ("ID", "_autoremap") and isinstance(node, PlanNode) and is_call(element):
            integrate(workspace, document, [element], node.scope.nodes)


def set_disabled(workspace: Workspace, nodes: Iterable[PlanNode], disabled: bool) -> None:
    nodes = outermost(nodes)
    with workspace.edit("Disable" if disabled else "Enable", *(node.document for node in nodes)):
        for node in nodes:
            if is_disabled(node.element.attributes):
                _enable(node.document, node.element)
            if disabled:
                _disable(node.document, node.element)


def _disable(document: Document, element: Element) -> None:
    for name, aside in SAVED_CONDITIONS.items():
        if name in element.attributes:
            document.set(element, aside, None)
            document.rename_attribute(element, name, aside)
    document.set(element, "_skipIf", "true")


def _enable(document: Document, element: Element) -> None:
    document.set(element, "_skipIf", wrapped_condition(element.get("_skipIf")) or None)
    for name, aside in SAVED_CONDITIONS.items():
        if aside in element.attributes and name not in element.attributes:
            document.rename_attribute(element, aside, name)


def bare_node(text: str) -> Element | None:
    """The element, if the text is a single one without children or values, like an entry of the palette."""
    elements = list(read_elements(text, "<clipboard>").walk())[1:]
    return elements[0] if len(elements) == 1 and elements[0].attributes.keys() <= {"ID"} else None
