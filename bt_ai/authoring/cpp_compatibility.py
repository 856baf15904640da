"""Keeping what the editor writes within what BehaviorTree.CPP loads."""

from collections.abc import Container, Iterable
from itertools import count

from bt_ai.checker.cpp_names import ports_left_out, tree_id
from bt_ai.document.dialect import EXPLICIT_TAGS, Dialect, is_call, type_name
from bt_ai.document.document import Document
from bt_ai.document.element import Element, is_name
from bt_ai.nodes.declaration import NodeType
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.library import Library, calls_in, tree_name
from bt_ai.script.parser import WORD


def acceptable_id(library: Library, name: str, nodes: Nodes | None = None) -> str:
    """`name` or, where BehaviorTree.CPP refuses that as the ID of a tree here, the nearest that it accepts."""
    used = {type_name(element) for tree in library.trees.values() for element in tree.element.walk()}
    return tree_id(name, {*used, *library.models, *(nodes.types if nodes else ())} - {"BehaviorTree"})


def name_main_tree(document: Document, taken: Container[str] = ()) -> None:
    """Call it within an edit that adds to `<root>`: only a tree that stands alone needs no ID and no mention."""
    if len(trees := document.trees) == 1:
        if not trees[0].get("ID"):
            stem = tree_id(tree_name(document, trees[0]), set(map(type_name, trees[0].walk())))
            document.set(trees[0], "ID", unused(stem, taken))
        if not document.root.get("main_tree_to_execute"):
            document.set(document.root, "main_tree_to_execute", trees[0].get("ID"))


def adapt(library: Library, document: Document, elements: Iterable[Element], nodes: Nodes | None = None) -> None:
    """Fit nodes to the place that an edit has just given them. Call it within that edit."""
    placed = [inner for element in elements for inner in element.walk()]
    for parent in dict.fromkeys(element.parent for element in placed):
        if parent:
            compact_children(document, parent)
    waiting = dict.fromkeys(filter(is_call, placed))
    for call in list(waiting):
        del waiting[call]
        if name := call.get("name"):
            document.set(call, "name", unused(name, other_call_names(call, waiting), " "))
        give_ports(document, call, library.subtree_models.get(call.get("ID")), nodes)


def other_call_names(call: Element, ignored: Container[Element] = ()) -> set[str]:
    return {other.get("name") for other in calls_in(_tree_of(call)) if other is not call and other not in ignored}


def give_ports(document: Document, call: Element, model: NodeType | None, nodes: Nodes | None = None) -> None:
    """Give each port that has no default the caller's key of that name. An output gets a key that nothing uses."""
    if Dialect.V4 not in document.dialect:
        return
    for port in [port for port in ports_left_out(call, model) if is_name(port.name)]:
        key = port.name
        if port.form == "out":
            texts = (text for element in _tree_of(call).walk() for text in element.attributes.values())
            taken = {word for text in texts for word in WORD.findall(text)}
            key = unused(key, {*taken, *(nodes.senses if nodes else ())})
        document.set(call, port.name, "" if port.default == "" and port.form != "out" else f"{{{key}}}")


def unused(name: str, taken: Container[str], gap: str = "_") -> str:
    """
    >>> unused("left", {"left", "left_2"})
    'left_3'
    """
    return next(each for n in count(1) if (each := f"{name}{gap}{n}" if n > 1 else name) not in taken)


def compact_children(document: Document, parent: Element) -> None:
    """Write `<Fire/>` for `<Action ID="Fire"/>` below a ReactiveSequence, where version 4 refuses the long form."""
    if type_name(parent) == "ReactiveSequence" and document.dialect is Dialect.V4:
        for child in parent.children:
            if child.tag in EXPLICIT_TAGS and is_name(tag := child.get("ID")):
                document.retag(child, tag)
                document.set(child, "ID", None)


def _tree_of(element: Element) -> Element:
    return next((above for above in element.ancestors() if above.tag == "BehaviorTree"), element)
