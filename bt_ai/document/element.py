"""An XML element that remembers exactly how it was written."""

import re
from collections.abc import Iterator
from typing import Any

from bt_ai.errors import Error

NAME = r"[^\s<>/=\"'&!?\x00-\x1f][^\s<>/=\"'&\x00-\x1f]*+"
ATTRIBUTE = re.compile(rf"""(\s*+)({NAME})\s*+=\s*+("[^"]*+"|'[^']*+')""")
COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)
_WELL_FORMED_NAME = re.compile(r"[^\W\d][\w.:-]*")
_REFERENCE = re.compile(r"&(?:(lt|gt|amp|quot|apos)|#([0-9]{1,7})|#x([0-9a-fA-F]{1,6}));")
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = {"&": "&amp;", "<": "&lt;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


class Element:
    """One element. Read it freely, but change it only through its `Document`.

    Its text is `before <tag attribute_text> head children inside closing after`. `before` holds the comments above it
    and `after` those on its last line, so both move with it. `closing` is empty where the tag closes itself.
    """

    __slots__ = (
        "after",
        "attribute_text",
        "attributes",
        "before",
        "children",
        "closing",
        "column",
        "head",
        "id",
        "inside",
        "line",
        "opening",
        "parent",
        "tag",
    )

    def __init__(self, tag: str, attribute_text: str = "", attributes: dict[str, str] | None = None) -> None:
        self.id = -id(self)
        """Negative until its document assigns one (see `node_ids`), which then lasts through edits and reloads."""
        self.tag = tag
        self.attribute_text = attribute_text
        self.attributes = attributes or {}
        self.children: list[Element] = []
        self.parent: Element | None = None
        self.before = self.head = self.inside = self.closing = self.after = ""
        self.opening = "<"
        """The `<`, with any white space between it and the tag."""
        self.line = self.column = 0

    def __repr__(self) -> str:
        return f"<{self.tag} at line {self.line}>"

    def get(self, name: str, default: str = "") -> str:
        """The value of an attribute."""
        return self.attributes.get(name, default)

    @property
    def text(self) -> str:
        """The character data of an element without children, such as the description of a port."""
        return unescape(COMMENT.sub("", self.inside)).strip()

    def walk(self) -> Iterator["Element"]:
        """This element and all below it, in the order of the file."""
        stack = [self]
        while stack:
            element = stack.pop()
            yield element
            stack += reversed(element.children)

    def ancestors(self) -> Iterator["Element"]:
        """The parent, its parent, and so on."""
        element = self.parent
        while element is not None:
            yield element
            element = element.parent

    def height(self) -> int:
        """The number of levels in this element's subtree, which is 1 for a leaf."""
        levels, row = 0, [self]
        while row:
            levels, row = levels + 1, [child for element in row for child in element.children]
        return levels

    def pieces(self) -> Iterator[tuple["Element | None", str]]:
        """The pieces of the element's text in order. Each opening tag is paired with its element."""
        stack: list[Element | str] = [self]
        while stack:
            item = stack.pop()
            if isinstance(item, str):
                yield None, item
                continue
            yield None, item.before
            yield item, f"{item.opening}{item.tag}{item.attribute_text}{'>' if item.closing else '/>'}{item.head}"
            stack.append(item.inside + item.closing + item.after)
            stack += reversed(item.children)

    def source(self) -> str:
        """The XML of this element, with its comments."""
        return "".join(text for _, text in self.pieces())

    def state(self) -> dict[str, Any]:
        """A copy of the element's fields, for undo."""
        return {**{name: getattr(self, name) for name in self.__slots__}, "children": list(self.children)}

    def restore(self, state: dict[str, Any]) -> None:
        """Set the fields back to an earlier `state()`."""
        for name, value in state.items():
            setattr(self, name, value)
        self.children = list(self.children)


def unescape(text: str) -> str:
    """Resolve XML's own references. Any other `&` is plain text, so a declared entity is never expanded."""
    return _REFERENCE.sub(_resolve, text.replace("\r\n", "\n"))


def _resolve(reference: re.Match[str]) -> str:
    if reference[1]:
        return _ENTITIES[reference[1]]
    code = int(reference[2]) if reference[2] else int(reference[3], 16)
    return chr(code) if code <= 0x10FFFF and not _FORBIDDEN.match(chr(code)) else reference[0]


def escape(value: str, quote: str = '"') -> str:
    escapes = {**_ESCAPES, quote: "&quot;" if quote == '"' else "&apos;"}
    return require_characters(value).translate(str.maketrans(escapes))


def printable(text: str) -> str:
    """The text, with U+FFFD for each character that XML cannot hold."""
    return _FORBIDDEN.sub("\ufffd", text)


def require_characters(text: str) -> str:
    if found := _FORBIDDEN.search(text):
        raise Error(f"XML cannot hold the character U+{ord(found[0]):04X}")
    return text


def is_name(name: str) -> bool:
    return bool(_WELL_FORMED_NAME.fullmatch(name))


def require_name(name: str) -> str:
    if not is_name(name):
        raise Error(f"'{name}' cannot be a tag or an attribute", hint="use letters, digits and underscores")
    return name
