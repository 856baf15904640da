"""Chooses which of several sets of nodes a tree file was written for."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from bt_ai.builtin import BUILTIN
from bt_ai.document.dialect import CONDITIONS, is_call, type_name
from bt_ai.document.element import Element
from bt_ai.errors import Error, suggest
from bt_ai.nodes.declaration import NodeType
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.binding import key_in
from bt_ai.plan.library import Library
from bt_ai.script.parser import WORD, parse

_FREE_TEXT = ("ID", "name", "_description")
_MOST_SPELL_CHECKED = 20
_MANY_UNKNOWN_TAGS = 4
_ENOUGH_MATCHES = 3


def best_nodes(library: Library, alternatives: Sequence[Nodes]) -> Nodes:
    """The nodes to read a library with: `best_set`, without the shipped nodes that its models describe otherwise."""
    return yielding_to_models(library, best_set(library, alternatives))


def best_set(library: Library, alternatives: Sequence[Nodes]) -> Nodes:
    """The set that knows most of the library's tags and names. A tie goes to the one with the most near misses.

    A set with a shipped world's nodes is left out where the trees look like another program's.
    """
    if len(alternatives) < 2:
        return alternatives[0] if alternatives else Nodes()
    elements = [element for tree in library.trees.values() for element in tree.element.walk()]
    alternatives = [nodes for nodes in alternatives if _may_apply(nodes, library, elements)] or alternatives
    tags = set(map(type_name, elements))
    texts = {text for element in elements for name, text in element.attributes.items() if name not in _FREE_TEXT}
    names = {word for text in texts for word in WORD.findall(text)}
    known = [len(tags & nodes.types.keys()) + len(names & {*nodes.senses, *nodes.constants}) for nodes in alternatives]
    equals = [nodes for nodes, count in zip(alternatives, known, strict=True) if count == max(known)]
    unknown_tags = (
        sorted(tags - BUILTIN.keys() - library.models.keys())[:_MOST_SPELL_CHECKED] if len(equals) > 1 else []
    )
    return max(equals, key=lambda nodes: sum(bool(suggest(tag, nodes.types, likeness=0.8)) for tag in unknown_tags))


def yielding_to_models(library: Library, nodes: Nodes) -> Nodes:
    overridden = frozenset(_overridden(library, nodes))
    return _without(nodes, overridden) if overridden else nodes


def foreign_tags(library: Library) -> set[str]:
    """The node types in its trees that are not built in."""
    elements = (element for tree in library.trees.values() for element in tree.element.walk())
    return {type_name(element) for element in elements if not is_call(element)} - {*BUILTIN, "BehaviorTree"}


@lru_cache(maxsize=16)
def _without(nodes: Nodes, tags: frozenset[str]) -> Nodes:
    rest = Nodes(nodes)
    rest.types = {tag: node for tag, node in nodes.types.items() if tag not in tags}
    return rest


def is_shipped_code(code: Any) -> bool:
    return str(getattr(code, "__module__", "")).startswith("bt_ai.sim.")


def _overridden(library: Library, nodes: Nodes) -> Iterator[str]:
    """The shipped nodes that a model describes, unless it is the model that `bt-ai nodes` writes of them."""
    for tag, model in library.models.items():
        if (node := nodes.types.get(tag)) and is_shipped_code(node.code):
            same_ports = model.kind == node.kind and model.ports.keys() == node.ports.keys()
            if not (same_ports and (model.ports or model.description == node.description)):
                yield tag


def _may_apply(nodes: Nodes, library: Library, elements: list[Element]) -> bool:
    """Whether the trees look like those of the set's shipped world. A robot's `Wait` is not the tank's."""
    world = {tag: node for tag, node in nodes.types.items() if is_shipped_code(node.code)}
    senses = {name for name, sense in nodes.senses.items() if is_shipped_code(sense.code)}
    if not world:
        return True
    uses = [(element, world[type_name(element)]) for element in elements if type_name(element) in world]
    overridden = {node.tag for _, node in uses}.intersection(_overridden(library, nodes))
    fitting = {node.tag for element, node in uses if _fits(element, node)} - overridden
    with_ports = {node.tag for element, node in uses if node.ports.keys() & element.attributes.keys()} & fitting
    misfits = {node.tag for _, node in uses} - fitting
    unknown = sorted(foreign_tags(library) - nodes.types.keys())
    misspelt = [
        tag for tag in unknown[:_MOST_SPELL_CHECKED] if tag not in library.models and suggest(tag, world, likeness=0.8)
    ]
    unknown_tags = len(unknown) - len(misspelt)
    read, written = (senses & names for names in _names(elements))
    if not (uses or read or written):
        return unknown_tags < _MANY_UNKNOWN_TAGS
    if len(misfits) > len(fitting) or (misfits and len(fitting) == 1 and not (with_ports or read - written)):
        return False
    in_favour = 2 * len(fitting) + len(with_ports) + len(misspelt) + len(read - written)
    return len(fitting) >= _ENOUGH_MATCHES or in_favour > 2 * unknown_tags + len(misfits) + len(written)


def _fits(element: Element, node: NodeType) -> bool:
    """Whether each attribute is one of the node's ports, or a misspelling of one."""
    given = (name for name in element.attributes if name not in _FREE_TEXT and not name.startswith("_"))
    return all(name in node.ports or suggest(name, node.ports) for name in given)


def _names(elements: list[Element]) -> tuple[set[str], set[str]]:
    """The names that ports and scripts read, and those that scripts assign to."""
    read: set[str] = set()
    written: set[str] = set()
    for name, text in {pair for element in elements for pair in element.attributes.items()}:
        if key := key_in(text, name):
            read.add(key)
        elif name == "output_key":
            written.add(text)
        elif name in (*CONDITIONS, "code", "if", "_score"):
            try:
                script = parse(text)
            except Error:
                read.update(WORD.findall(text))
            else:
                read.update(script.reads)
                written.update(script.writes)
    return read, written
