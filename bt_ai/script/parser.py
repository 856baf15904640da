"""The parser of the script language."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from bt_ai.errors import Error
from bt_ai.script.operators import number_in

MAX_SCRIPT_LENGTH = 20_000
MAX_SCRIPT_NESTING = 256
WORD = re.compile(r"[^\W\d][\w\u0300-\u036f\u0900-\u0eff]*")
"""A name in any alphabet. The two ranges add accents and vowel signs, which `\\w` leaves out."""

_GRAMMAR = r"""
?start: assign (";" assign)* ";"?          -> statements
?assign: choice | NAME ASSIGN assign       -> assignment
?choice: either | either "?" assign ":" choice -> choice
?either: both | both (OR both)+            -> either
?both: compare | compare (AND compare)+    -> both
?compare: bit_or | bit_or (COMPARE bit_or)+ -> compare
?bit_or: bit_and | bit_and (BIT_OR bit_and)+ -> fold
?bit_and: sum | sum (BIT_AND sum)+         -> fold
?sum: product | product ((MINUS | ADD) product)+ -> fold
?product: unary | unary (MULTIPLY unary)+  -> fold
?unary: atom | (MINUS | NOT) unary         -> unary
?atom: NUMBER -> number | TEXT -> text | NAME -> name | "(" assign ")" -> group

ASSIGN.2: /[:+\-*\/]=|=(?!=)/
COMPARE.3: /[=!<>]=|[<>]/
OR.2: "||"
AND.2: "&&"
BIT_OR: /[|^]/
BIT_AND: "&"
ADD: "+" | ".."
MINUS: "-"
MULTIPLY: /[*\/]/
NOT: /[!~]/
NUMBER: /0[xX][0-9a-fA-F]+|([0-9]+(\.(?!\.)[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?/
TEXT: /'[^']*'|"[^"]*"/
NAME: /@?WORD/
%ignore /\s+/
"""
_HINTS = {
    "and": "write &&",
    "or": "write ||",
    "(": "scripts have no calls: declare a sense",
    ".": "scripts have no member access: declare a sense",
    "%": "scripts have no remainder operator",
    "{": "write a key without braces in a script",
    "=": "write == to compare",
    "'": "the closing quote is missing",
}


class Term(NamedTuple):
    """A node of a script's syntax tree. `value` is the literal, the name, or the operators between the `parts`."""

    form: str
    value: Any = None
    parts: tuple["Term", ...] = ()
    depth: int = 0

    def walk(self) -> Iterator["Term"]:
        waiting = [self]
        while waiting:
            term = waiting.pop()
            yield term
            waiting += term.parts


class Script(NamedTuple):
    text: str
    term: Term
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    creates: tuple[str, ...]
    """The names that it writes with `:=`."""
    replaces: tuple[str, ...]
    """The names that it writes with `=`."""


def _nested(form: str, value: Any, parts: list[Term], levels: int = 1) -> Term:
    depth = levels + max(part.depth for part in parts)
    if depth > MAX_SCRIPT_NESTING:
        raise Error(f"the script is nested beyond the limit of {MAX_SCRIPT_NESTING} levels")
    return Term(form, value, tuple(parts), depth)


def _chain(form: str) -> Any:
    return staticmethod(lambda items: _nested(form, tuple(map(str, items[1::2])), items[::2], 0))


class _Terms:
    either, both, compare, fold = map(_chain, ("either", "both", "compare", "fold"))

    def statements(self, items: list[Term]) -> Term:
        return items[0] if len(items) == 1 else _nested("statements", None, items, 0)

    def assignment(self, items: list[Any]) -> Term:
        if items[0] in ("true", "false"):
            raise Error(f"cannot assign to {items[0]}")
        return _nested("assignment", (str(items[0]), str(items[1])), items[2:])

    def choice(self, items: list[Term]) -> Term:
        return _nested("choice", None, items)

    def unary(self, items: list[Any]) -> Term:
        if items[0] == "-" and items[1].form == "literal" and type(items[1].value) in (int, float):
            return _nested("literal", -items[1].value, items[1:])._replace(parts=())
        return _nested("unary", str(items[0]), items[1:])

    def group(self, items: list[Term]) -> Term:
        return items[0]._replace(depth=_nested("group", None, items).depth)

    def number(self, items: list[str]) -> Term:
        text = items[0]
        if text[:2].lower() != "0x":
            return Term("literal", number_in(text))
        if len(text) > 18:
            raise Error(f"the number {text[:30]} does not fit in 64 bits")
        return Term("literal", int(text, 16))

    def text(self, items: list[str]) -> Term:
        return Term("literal", items[0][1:-1])

    def name(self, items: list[str]) -> Term:
        return Term("literal", items[0] == "true") if items[0] in ("true", "false") else Term("name", str(items[0]))


@cache
def _parser() -> Any:
    from lark import Lark  # takes longer than loading most trees, and many have no script

    return Lark(_GRAMMAR.replace("WORD", WORD.pattern), parser="lalr", lexer="basic", transformer=_Terms())


@lru_cache(maxsize=16_384)
def parse(text: str) -> Script:
    """Parse a script, or raise an `Error` without a location.

    >>> parse("hp -= damage; hp <= 0").reads
    ('damage', 'hp')
    """
    from lark import UnexpectedInput, UnexpectedToken

    if len(text) > MAX_SCRIPT_LENGTH:
        raise Error(f"the script is longer than the limit of {MAX_SCRIPT_LENGTH:,} characters")
    if not text.strip():
        raise Error("the script is empty")
    try:
        term = _parser().parse(text)
    except UnexpectedInput as error:
        shown = text if len(text) < 70 else text[:67] + "..."
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise Error(f'the script "{shown}" ends too early', hint="a value or a bracket is missing") from None
        position = error.pos_in_stream or 0
        found = str(error.token) if isinstance(error, UnexpectedToken) else text[position]
        hint = "write !" if text[:position].split()[-1:] == ["not"] else _HINTS.get(found, "")
        raise Error(f"unexpected '{found}' at character {position + 1} of the script \"{shown}\"", hint=hint) from None
    terms = list(term.walk())
    assignments = [inner.value for inner in terms if inner.form == "assignment"]
    reads = {inner.value for inner in terms if inner.form == "name"} | {n for n, how in assignments if how != ":="}
    creates, replaces = (tuple(sorted({name for name, how in assignments if how == sign})) for sign in (":=", "="))
    return Script(text, term, tuple(sorted(reads)), tuple(sorted(dict(assignments))), creates, replaces)
