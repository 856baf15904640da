"""Escapes users' text for Markdown. Code, lists and paragraphs are kept; HTML, links and headings become text."""

import re

from bt_ai.errors import escape_controls

_MARKUP = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>``?)(?!`).+?(?<!`)(?P=ticks)(?!`))"
    r"|[\\`<]|&(?=#?\w+;)|\](?=[(:])|~(?=~)|(?<!\s)\*|\*(?!\s)|(?<![^\W_])_|_(?![^\W_])"
)
_HEADING_MARK = re.compile(r"^((?:[\s>+*-]|\d+[.)])*?)(#|[=-](?=[=-]*\s*$))")
_FENCED_BLOCK = re.compile(r"(^```\w*\n(?:(?!.*```).*\n)*```$)", re.MULTILINE)
_LIST_ITEM = re.compile(r"\s*([+*-]|\d+[.)])(\s|$)")


def inline(text: str) -> str:
    """Text escaped for one line, such as a heading.

    >>> inline("Use <b> or `<i>`")
    'Use &lt;b> or `<i>`'
    """
    return _MARKUP.sub(_escaped, escape_controls(" ".join(text.split())))


def paragraphs(text: str) -> str:
    """A docstring, escaped. Its first line follows other text, and so cannot begin a block of code."""
    first, newline, rest = escape_controls(text).partition("\n")
    parts = _FENCED_BLOCK.split(rest)
    parts[0] = first + newline + parts[0]
    return "".join(part if number % 2 else _prose(part) for number, part in enumerate(parts))


def _prose(text: str) -> str:
    lines: list[str] = []
    code_may_follow = after_list = False
    for line in text.split("\n"):
        if not line.strip(" \t") or (code_may_follow and line.startswith("    ")):
            code_may_follow = bool(lines) and not after_list  # below a list item, an indented line is more prose
            lines.append(line)
        else:
            code_may_follow, after_list = False, after_list or bool(_LIST_ITEM.match(line))
            lines.append(_HEADING_MARK.sub(r"\1\\\2", _MARKUP.sub(_escaped, line)))
    return "\n".join(lines)


def _escaped(found: re.Match[str]) -> str:
    return found["code"] or {"<": "&lt;", "&": "&amp;", "`": "&#96;"}.get(found[0], f"\\{found[0]}")
