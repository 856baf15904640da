"""Adjustments that keep an edited tree loadable in BehaviorTree.CPP."""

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


def portable_id(library: Library, name: str, nodes: Nodes | None = None) -> str:
    """`name`, or the closest tree ID to it that BehaviorTree.CPP accepts in this library."""
    used = {type_name(element) for tree in library.trees.values() for element in tree.element.walk()}
    return tree_id(name, {*used, *library.models, *(nodes.types if nodes else ())} - {"BehaviorTree"})


def name_main_tree(document: Document, taken: Container[str] = ()) -> None:
    """Give a file's only tree an ID and make it the main tree. Call it inside an edit that adds to `<root>`."""
    if len(trees := document.trees) == 1:
        if not trees[0].get("ID"):
            stem = tree_id(tree_name(document, trees[0]), set(map(type_name, trees[0].walk())))
            document.set(trees[0], "ID", unique_name(stem, taken))
        if not document.root.get("main_tree_to_execute"):
            document.set(document.root, "main_tree_to_execute", trees[0].get("ID"))


def make_portable(
    library: Library, document: Document, elements: Iterable[Element], nodes: Nodes | None = None
) -> None:
    """Give newly placed nodes compact tags, unique call names and required ports. Call it inside the same edit."""
    placed = [inner for element in elements for inner in element.walk()]
    for parent in dict.fromkeys(element.parent for element in placed):
        if parent:
            use_compact_tags(document, parent)
    pending = dict.fromkeys(filter(is_call, placed))
    for call in list(pending):
        del pending[call]
        if name := call.get("name"):
            document.set(call, "name", unique_name(name, other_call_names(call, pending), " "))
        fill_required_ports(document, call, library.subtree_models.get(call.get("ID")), nodes)


def other_call_names(call: Element, ignored: Container[Element] = ()) -> set[str]:
    return {other.get("name") for other in calls_in(_tree_of(call)) if other is not call and other not in ignored}


def fill_required_ports(document: Document, call: Element, model: NodeType | None, nodes: Nodes | None = None) -> None:
    """Map each port without a default to the caller's key of the same name. An output gets an unused key."""
    if Dialect.V4 not in document.dialect:
        return
    for port in [port for port in ports_left_out(call, model) if is_name(port.name)]:
        key = port.name
        if port.form == "out":
            texts = (text for element in _tree_of(call).walk() for text in element.attributes.values())
            taken = {word for text in texts for word in WORD.findall(text)}
            key = unique_name(key, {*taken, *(nodes.senses if nodes else ())})
        document.set(call, port.name, "" if port.default == "" and port.form != "out" else f"{{{key}}}")


def unique_name(name: str, taken: Container[str], gap: str = "_") -> str:
    """`name`, with the lowest number appended that keeps it out of `taken`.

    >>> unique_name("left", {"left", "left_2"})
    'left_3'
    """
    return next(each for n in count(1) if (each := f"{name}{gap}{n}" if n > 1 else name) not in taken)


def use_compact_tags(document: Document, parent: Element) -> None:
    """Write `<Fire/>` for `<Action ID="Fire"/>` under a ReactiveSequence, where version 4 rejects the long form."""
    if type_name(parent) == "ReactiveSequence" and document.dialect is Dialect.V4:
        for child in parent.children:
            if child.tag in EXPLICIT_TAGS and is_name(tag := child.get("ID")):
                document.retag(child, tag)
                document.set(child, "ID", None)


def _tree_of(element: Element) -> Element:
    return next((above for above in element.ancestors() if above.tag == "BehaviorTree"), element)
