"""Indentation, line endings and quotes that make edited XML match the text around it."""

import re
from functools import lru_cache

from bt_ai.document.element import ATTRIBUTE, Element, escape, require_name

_LAST_LINE = re.compile(r"[\r\n]([ \t]*)\Z")
_DECLARATION = re.compile(r"\A\ufeff?(<\?xml.*?\?>)?", re.DOTALL)
_NEW_LINE = re.compile(r"\r\n|\r|\n")


def newline_of(text: str) -> str:
    found = _NEW_LINE.search(text)
    return found[0] if found else "\n"


def indent_of(element: Element) -> str | None:
    """The white space that an element's line starts with, or None if it does not start a line."""
    found = _LAST_LINE.search(element.before)
    return found[1] if found else None


def indent_step(root: Element) -> str:
    for element in root.walk():
        outer, inner = (indent_of(element.parent) or "") if element.parent else "", indent_of(element) or ""
        if inner.startswith(outer) and inner != outer:
            return inner[len(outer) :]
    return "  "


def child_indent(parent: Element, root: Element) -> str:
    for child in parent.children:
        if (indent := indent_of(child)) is not None:
            return indent
    return (indent_of(parent) or "") + indent_step(root)


def shift(element: Element, old: str, new: str, newline: str) -> None:
    """Change the indentation of one element's own lines. Its values stay as they are."""
    lines = re.compile(rf"(?:\r\n|\r|\n)(?:({re.escape(old)})(?![\r\n]))?")

    def shifted(text: str) -> str:
        return lines.sub(lambda line: newline if line[1] is None else newline + new, text)

    element.before, element.inside = shifted(element.before), shifted(element.inside)
    element.attribute_text = ATTRIBUTE.sub(
        lambda found: shifted(found[1]) + found[0][len(found[1]) :], element.attribute_text
    )


@lru_cache(maxsize=1)
def attribute_positions(text: str) -> dict[str, tuple[int, int]]:
    """The line and column offset of each attribute. Cached, since every error in a tag asks for them."""
    positions, lines, line_start, counted = {}, 0, 0, 0
    for found in ATTRIBUTE.finditer(text.rstrip()):
        for line_end in _NEW_LINE.finditer(text, counted, found.start(2)):
            lines, line_start = lines + 1, line_end.end()
        counted = found.start(2)
        positions[found[2]] = lines, counted - line_start
    return positions


def with_attribute(element: Element, name: str, value: str | None) -> str:
    """The element's attribute text with one value set, added or (for None) removed."""
    text = element.attribute_text
    written = list(ATTRIBUTE.finditer(text.rstrip()))
    for found in written:
        if found[2] != name:
            continue
        if value is not None:
            return text[: found.start(3) + 1] + escape(value, found[3][0]) + text[found.end(3) - 1 :]
        rest = text[found.end() :]
        if found is written[0] and len(written) > 1:
            return (found[1] or " ") + rest.lstrip()
        return text[: found.start()] + rest
    if value is None:
        return text
    end, gap, quote = (written[-1].end(), written[-1][1] or " ", written[-1][3][0]) if written else (0, " ", '"')
    return f"{text[:end]}{gap}{require_name(name)}={quote}{escape(value, quote)}{quote}{text[end:]}"


def make_well_formed(element: Element) -> None:
    """Fix the syntax in a pasted element that our reader accepts but other XML tools reject."""

    def fixed(found: re.Match[str]) -> str:
        quote, value = found[3][0], found[3][1:-1]
        if "<" in value or "&" in value:
            value = escape(element.attributes[found[2]], quote)
        return f"{found[1] or ' '}{require_name(found[2])}={quote}{value}{quote}"

    element.attribute_text = ATTRIBUTE.sub(fixed, element.attribute_text)
    element.opening, element.closing = "<", element.closing and f"</{element.tag}>"
    element.before = _DECLARATION.sub("", element.before)


def with_attribute_renamed(element: Element, old: str, new: str) -> str:
    require_name(new)
    return ATTRIBUTE.sub(
        lambda found: found[1] + new + found[0][len(found[1] + old) :] if found[2] == old else found[0],
        element.attribute_text,
    )
