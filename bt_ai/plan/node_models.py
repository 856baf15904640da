"""Reads and writes TreeNodesModel, in which a file describes nodes that have no Python code."""

from collections.abc import Iterable, Iterator
from typing import Any
from weakref import WeakKeyDictionary

from bt_ai.document.document import Document
from bt_ai.document.element import Element, escape
from bt_ai.nodes.conversion import bare, options, type_text, value_text
from bt_ai.nodes.declaration import CHILD_COUNTS, Kind, NodeType
from bt_ai.nodes.ports import REQUIRED, Form, Port

MODEL_TAGS: dict[Kind, str] = {
    "action": "Action",
    "condition": "Condition",
    "control": "Control",
    "decorator": "Decorator",
    "subtree": "SubTree",
}
KINDS = {tag: kind for kind, tag in MODEL_TAGS.items()}
_FORMS: dict[str, Form] = {"input_port": "value", "output_port": "out", "inout_port": "inout"}
_FORMS["bidirectional_port"] = "inout"
_CPP_TYPES: dict[Any, str] = {float: "double", int: "int", bool: "bool", str: "std::string"}
_TYPES = {text: kind for kind, text in _CPP_TYPES.items()} | {"float": float, "string": str}
_TYPES |= dict.fromkeys(["unsigned", "unsigned int", "long", "size_t", "int32_t", "uint32_t", "uint16_t"], int)
_read: WeakKeyDictionary[Document, tuple[str, list[NodeType]]] = WeakKeyDictionary()


def model_entries(document: Document) -> Iterator[Element]:
    for section in document.root.children:
        if section.tag == "TreeNodesModel":
            yield from (entry for entry in section.children if entry.tag in KINDS and entry.get("ID"))


def models_in(document: Document) -> list[NodeType]:
    """`read_models`, read again only when the document's text has changed."""
    if document not in _read or _read[document][0] is not document.text:
        _read[document] = document.text, list(read_models(document))
    return _read[document][1]


def read_models(document: Document) -> Iterator[NodeType]:
    """The node types that a document's models describe. A port's default is its text, or else REQUIRED."""
    for entry in model_entries(document):
        kind = KINDS[entry.tag]
        node = NodeType(entry.get("ID"), kind, children=CHILD_COUNTS.get(kind, (0, 0)), may_run=kind != "condition")
        for part in entry.walk():
            if part.tag in _FORMS and (name := part.get("name")):
                default = part.attributes.get("default", REQUIRED)
                node.ports[name] = Port(name, _TYPES.get(part.get("type"), Any), default, _FORMS[part.tag], part.text)
            elif part.tag == "Metadata" and part.get("description"):
                node.description = part.get("description")
        yield node


def write_models(nodes: Iterable[NodeType]) -> str:
    head = ['<?xml version="1.0" encoding="UTF-8"?>', '<root BTCPP_format="4">']
    return "\n".join([*head, *model_lines(nodes), "</root>", ""])


def model_lines(nodes: Iterable[NodeType]) -> list[str]:
    lines = ["  <TreeNodesModel>"]
    for node in nodes:
        lines.append(f'    <{MODEL_TAGS[node.kind]} ID="{escape(node.tag)}">')
        for port in node.ports.values():
            kind = "std::string" if options(port.type) else _CPP_TYPES.get(bare(port.type), type_text(port.type))
            attributes = f'name="{escape(port.name)}"' + ("" if kind == "any" else f' type="{escape(kind)}"')
            if port.default is not REQUIRED and port.default is not None:
                attributes += f' default="{escape(value_text(port.default))}"'
            tag = f"{port.direction}_port"
            lines.append(f"      <{tag} {attributes}>{escape(port.help).replace('>', '&gt;')}</{tag}>")
        if node.description:
            lines.append(f'      <MetadataFields><Metadata description="{escape(node.description)}"/></MetadataFields>')
        lines.append(f"    </{MODEL_TAGS[node.kind]}>")
    return [*lines, "  </TreeNodesModel>"]
