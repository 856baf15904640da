"""A lossless XML parser.

XML libraries drop layout, and refuse what BehaviorTree.CPP reads and real files hold: a raw `<` or `&` in a value,
`--` in a comment, no space between attributes, attributes in a closing tag, and more after `</root>`.
"""

import codecs
import re
from typing import NoReturn

from bt_ai.document.element import ATTRIBUTE, NAME, Element, unescape
from bt_ai.errors import Error, SourceLocation
from bt_ai.files import decode

MAX_NESTING = 256
MAX_ELEMENTS = 200_000
OUTER_LEVELS = 2
"""`root` and `BehaviorTree` enclose the nodes, and do not count as nesting."""

_ATTRIBUTES = rf"""(?:\s*+{NAME}\s*+=\s*+(?:"[^"]*+"|'[^']*+'))*+\s*+"""
_OPEN = re.compile(rf"<[ \t]*+({NAME})({_ATTRIBUTES})(/?>)?")
_CLOSE = re.compile(rf"</({NAME}){_ATTRIBUTES}>")
_DOCTYPE = r"<!DOCTYPE[^\[>]*+(?:\[(?:(?!<!ENTITY)[^\]])*+\]\s*+)?>"
_NON_ELEMENT = rf"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|{_DOCTYPE}|<!(?!--|\[CDATA\[|DOCTYPE|ENTITY)[^<>]*+>"
_BETWEEN = re.compile(rf"(?:[^<]++|{_NON_ELEMENT})*+", re.DOTALL)
_TRAILING = re.compile(r"(?:[ \t]*+(?><!--.*?-->))++(?=[ \t]*+[\r\n])", re.DOTALL)
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,200}?encoding\s*=\s*["']([\w.:-]{1,40})["']""")
BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def declared_encoding(data: bytes, file: str) -> str:
    encoding = declared[1].decode() if (declared := _DECLARED.match(data)) else "utf-8"
    try:
        "<".encode(encoding)
    except (LookupError, UnicodeError):
        raise Error(f"unknown encoding '{encoding}'", SourceLocation(file, 1), "save it as UTF-8") from None
    return encoding


def line_end(text: str) -> str:
    """The character by which lines are counted."""
    return "\n" if "\n" in text else "\r"


def decode_xml(data: bytes, file: str) -> tuple[str, str]:
    """The text, and the encoding that its byte order mark or declaration names. The mark stays in the text."""
    marked = next((encoding for mark, encoding in BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)
    encoding = marked or declared_encoding(data, file)
    try:
        if not marked and "<?xml".encode(encoding) != b"<?xml":
            raise Error(
                f"the file declares {encoding} but is not saved in it", SourceLocation(file, 1), 'write "UTF-8" there'
            )
        text = decode(data, encoding, file, "save it as UTF-8, or name its encoding in the <?xml ...?> line")
        if text.encode(encoding) != data:
            raise Error(
                f"the file cannot be saved again unchanged in {encoding}", SourceLocation(file, 1), "save it as UTF-8"
            )
    except UnicodeError:
        raise Error(f"the file cannot be read as {encoding}", SourceLocation(file, 1), "save it as UTF-8") from None
    if "\0" in text.rstrip("\0"):
        raise Error(
            "the file is not text, or is UTF-16 without a byte order mark", SourceLocation(file, 1), "save it as UTF-8"
        )
    return text, encoding


def read_elements(text: str, file: str) -> Element:
    """A nameless element that holds all of `text`."""
    top = parent = Element("")
    newline = line_end(text)
    position = counted = line_start = depth = count = 0
    line = 1
    while True:
        start = _BETWEEN.match(text, position).end()  # type: ignore[union-attr]
        if lines := text.count(newline, counted, start):
            line, line_start = line + lines, text.rfind(newline, counted, start) + 1
        counted, column = start, start - line_start + 1
        between = text[position:start]
        if "<!--" in between and (trailing := _TRAILING.match(between)):
            if parent.children:
                parent.children[-1].after, between = trailing[0], between[trailing.end() :]
            elif parent is not top and not text.startswith("</", start):
                parent.head, between = trailing[0], between[trailing.end() :]

        if (tag := _OPEN.match(text, start)) and tag[3]:
            element = Element(tag[1], tag[2])
            element.before, element.parent, element.line, element.column = between, parent, line, column
            element.opening = text[start : tag.start(1)]
            for _, name, quoted in ATTRIBUTE.findall(tag[2].rstrip()):
                if name in element.attributes:
                    raise Error(f"<{tag[1]}> has '{name}' twice", SourceLocation(file, line, column), "keep one")
                element.attributes[name] = unescape(quoted[1:-1]) if "&" in quoted or "\r" in quoted else quoted[1:-1]
            parent.children.append(element)
            count += 1
            if depth >= MAX_NESTING + OUTER_LEVELS:
                raise Error(
                    f"nodes are nested beyond the limit of {MAX_NESTING} levels", SourceLocation(file, line, column)
                )
            if count > MAX_ELEMENTS:
                raise Error(
                    f"the file is over the limit of {MAX_ELEMENTS:,} elements", SourceLocation(file, line, column)
                )
            if tag[3] == ">":
                parent, depth = element, depth + 1
        elif (tag := _CLOSE.match(text, start)) and tag[1] == parent.tag and parent.parent is not None:
            parent.inside, parent.closing = between, tag[0]
            parent, depth = parent.parent, depth - 1
        elif parent is top and (start == len(text) or (tag and top.children and top.children[0].tag == "root")):
            top.inside = between + text[start:]  # BehaviorTree.CPP stops reading at an extra closing tag
            return top
        else:
            _raise_syntax_error(text, start, parent, SourceLocation(file, line, column))
        position = tag.end()


def _raise_syntax_error(text: str, start: int, parent: Element, location: SourceLocation) -> NoReturn:
    if start == len(text):
        opened = SourceLocation(location.file, parent.line, parent.column)
        raise Error(f"<{parent.tag}> is never closed", opened, f"add </{parent.tag}>, or end the tag with />")
    if closing := _CLOSE.match(text, start):
        hint = f"<{parent.tag}> from line {parent.line} is still open" if parent.tag else "nothing is open"
        raise Error(f"</{closing[1]}> closes the wrong element", location, hint)
    if text.startswith("<!--", start):
        raise Error("this comment never ends", location, "add -->")
    if text.startswith(("<!DOCTYPE", "<!ENTITY"), start):
        raise Error("XML entities are never expanded", location, "remove the DOCTYPE and write their values out")
    if opening := _OPEN.match(text, start):
        rest = text[opening.end() : opening.end() + 30].split("\n")[0].strip()
        curly = any(quote in rest for quote in "\u201c\u201d\u2018\u2019")
        hint = "use straight quotes" if curly else 'write attributes as name="value", and end the tag with > or />'
        raise Error(f"cannot read the tag <{opening[1]}> at '{rest}'", location, hint)
    raise Error("this < starts no tag", location, "write &lt; for the character")
