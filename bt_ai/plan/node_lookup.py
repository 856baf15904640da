"""Finds the node type that an XML element stands for, in any of the dialects."""

import inspect
from dataclasses import replace
from functools import cached_property
from typing import Any

from bt_ai.builtin import BUILTIN, VARIANTS
from bt_ai.builtin.core import SCRIPTS_FROM_KEYS, SUBTREE
from bt_ai.builtin.py_trees_dialect import CHILDLESS
from bt_ai.document.dialect import EXPLICIT_TAGS, KEY, Dialect, is_call, type_name
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error, SpellingSuggester
from bt_ai.nodes.conversion import converter
from bt_ai.nodes.declaration import CHILD_COUNTS, NodeType, annotated_parameters
from bt_ai.nodes.ports import Port
from bt_ai.nodes.py_trees_ports import has_ports
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.library import Library
from bt_ai.plan.node_models import KINDS

_OLD_TAGS = {"RetryUntilSuccesful": "RetryUntilSuccessful", "Selector": "Fallback"}
_OLD_PORTS = {"success_threshold": "success_count", "failure_threshold": "failure_count", "threshold": "success_count"}
_PY_TREES_TAGS = {
    tag.lower(): tag
    for tag in ["Sequence", "Selector", "Fallback", "Inverter", *VARIANTS]
    + [tag for tag, node in BUILTIN.items() if node.origin == "py_trees"]
}


class NodeLookup:
    """Finds node types. A user's node wins over a built-in one, so a new built-in node never breaks a program."""

    def __init__(self, nodes: Nodes, library: Library) -> None:
        self._nodes, self._library = nodes, library
        self._hints: dict[str, str] = {}
        self._speller = SpellingSuggester()
        self._own = {alias: node for node in nodes.types.values() for alias in node.aliases} | nodes.types

    def dialect(self, document: Document) -> Dialect:
        """The file's dialect. If that is ambiguous, a Behaviour with py_trees' ports among the nodes decides it."""
        dialect = document.dialect
        if dialect is not Dialect.V4 and Dialect.PY_TREES in dialect and self._uses_py_trees_ports:
            return Dialect.PY_TREES
        return dialect

    @cached_property
    def _uses_py_trees_ports(self) -> bool:
        tags = {tag for tag, node in self._own.items() if node.style == "behaviour" and has_ports(node.code)}
        return bool(tags) and any(e.tag in tags for tree in self._library.trees.values() for e in tree.element.walk())

    def find(self, element: Element, dialect: Dialect) -> tuple[NodeType, dict[str, str]]:
        """An element's node type, and its attributes under that type's port names. Errors have no location."""
        if is_call(element):
            return SUBTREE, element.attributes
        tag, attributes = type_name(element), element.attributes
        if tag != element.tag:
            attributes = {name: value for name, value in attributes.items() if name != "ID"}
        if own := self._own.get(tag):
            open_ended = own.style == "behaviour" and dialect is Dialect.PY_TREES
            return _with_keyword_ports(own, attributes) if open_ended else own, attributes
        if (model := self._library.models.get(tag)) and _describes_other_node(model):
            return model, attributes
        if tag not in BUILTIN and not model and Dialect.PY_TREES in dialect:
            tag = _PY_TREES_TAGS.get(tag.lower(), tag)
        tag = _OLD_TAGS.get(tag, tag)
        if dialect is Dialect.PY_TREES and not element.children and tag in CHILDLESS:
            return replace(CHILDLESS[tag], tag=element.tag), {k: v for k, v in attributes.items() if k[0] == "_"}
        if tag in SCRIPTS_FROM_KEYS and KEY.fullmatch(attributes.get("code", "")):
            return SCRIPTS_FROM_KEYS[tag], attributes
        if tag in ("Sequence", "Fallback") and "memory" in attributes:
            attributes = dict(attributes)
            memory = attributes.pop("memory").lower()
            remembers = memory == "true" if Dialect.PY_TREES in dialect else converter(bool)(memory)
            tag = tag if remembers else f"Reactive{tag}"
        if tag in VARIANTS and self._is_py_trees(tag, attributes, dialect):
            return VARIANTS[tag], attributes
        if tag == "Parallel":
            attributes = {_OLD_PORTS.get(name, name): value for name, value in attributes.items()}
        if (node := BUILTIN.get(tag) or model) and not _is_other_node(node, attributes, dialect):
            return node, attributes
        if tag in EXPLICIT_TAGS:
            raise Error(f"<{tag}> names no node", hint='add ID="NodeName"')
        raise Error(f"unknown node {tag}", hint=self._hint(tag))

    def _is_py_trees(self, tag: str, attributes: dict[str, str], dialect: Dialect) -> bool:
        if attributes.keys() & VARIANTS[tag].ports.keys():
            return True
        if tag not in BUILTIN or attributes.keys() & {*BUILTIN[tag].ports, *_OLD_PORTS}:
            return False
        if tag == "Parallel" and Dialect.PY_TREES in dialect and dialect is not Dialect.PY_TREES:
            raise Error(
                "this Parallel waits for all children in BehaviorTree.CPP, but for one in py_trees",
                hint='settle it with BTCPP_format="4" on <root>, or with success_count or policy here',
            )
        return dialect is Dialect.PY_TREES

    def _hint(self, tag: str) -> str:
        if tag in self._library.trees:
            return f'that is a tree: write <SubTree ID="{tag}"/>'
        if tag not in self._hints and tag not in BUILTIN:
            self._hints[tag] = self._speller.suggest(tag, [*self._library.models, *BUILTIN, *self._nodes.types])
        return self._hints.get(tag) or "declare it in Python, or describe it in a TreeNodesModel"


def _with_keyword_ports(node: NodeType, attributes: dict[str, str]) -> NodeType:
    """The node type with a port for each other attribute, if its constructor takes `**kwargs`, as in py_trees."""
    others = [name for name in attributes if name not in node.ports and name != "name" and name[0] != "_"]
    if not others or node.code.__init__.__module__.partition(".")[0] == "py_trees":
        return node
    for parameter in annotated_parameters(node.code.__init__)[0]:
        if parameter.kind is inspect.Parameter.VAR_KEYWORD:
            kind = Any if parameter.annotation is parameter.empty else parameter.annotation
            return replace(node, ports=node.ports | {name: Port(name, kind, parameter=name) for name in others})
    return node


def _describes_other_node(model: NodeType) -> bool:
    """Whether a model describes a C++ program's own node, whose tag bt-ai happens to use for another one."""
    ours = BUILTIN.get(model.tag)
    if ours is None or ours.origin not in ("py_trees", "bt_ai"):
        return False
    return model.kind != ours.kind or not model.ports.keys() <= ours.ports.keys()


def _is_other_node(node: NodeType, attributes: dict[str, str], dialect: Dialect) -> bool:
    """Whether an element of a C++ file has one of py_trees' tags but none of its ports, and so is another node."""
    if node.origin != "py_trees" or Dialect.PY_TREES in dialect:
        return False
    ports = {name for name in attributes if name != "name" and name[0] != "_"}
    return bool(ports) and ports.isdisjoint(node.ports)


def placeholder(element: Element) -> NodeType:
    """A node type for an unknown tag, so that the rest of the tree can still be checked and drawn."""
    kind = KINDS[element.tag] if element.tag in EXPLICIT_TAGS else "unknown"
    return NodeType(type_name(element), kind, "missing", children=CHILD_COUNTS["unknown"])
