"""Translates a parsed script into one Python expression, with short cuts where types are known."""

import math
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Protocol

from bt_ai.script import operators
from bt_ai.script.parser import Term

DEEPEST = 12
"""Deeper expressions move into functions of their own, as CPython's parser stops at 200 brackets."""

Known = Literal["bool", "int", "float", "number", "computed", "text", "any"]
"""The type of an expression. `computed` is the result of arithmetic: Python's own int or float, and never numpy's."""
_NUMERIC = ("bool", "int", "float", "number", "computed")
_KNOWN: dict[Any, Known] = {bool: "bool", int: "int", float: "float", str: "text"}

RUNTIME: dict[str, Any] = {
    name: getattr(operators, name)
    for name in ("REALS", "add", "bitwise", "calculate", "compare", "compare_all", "equal", "join", "number", "truth")
}
"""The names that the expressions use."""


class PythonExpression(NamedTuple):
    text: str
    known: Known = "any"
    depth: int = 0
    literal: Any = None


class Names(Protocol):
    """The interface through which a translated script reaches keys, senses and constants."""

    def read(self, name: str) -> PythonExpression: ...
    def assign(self, name: str, value: str, create: bool) -> str: ...
    def constant(self, value: Any) -> str: ...
    def extract(self, expression: str) -> str: ...


def literal(value: Any, names: Names) -> PythonExpression:
    plain = type(value) in (bool, int) or (type(value) is float and math.isfinite(value))
    return PythonExpression(repr(value) if plain else names.constant(value), _KNOWN.get(type(value), "any"), 0, value)


def as_truth(code: PythonExpression) -> str:
    """The expression as a condition for an `if`."""
    if code.known in _NUMERIC:
        return code.text
    return f"(value if type(value := {code.text}) in REALS else truth(value))"


def _as_number(code: PythonExpression) -> str:
    if code.known in _NUMERIC:
        return code.text
    return f"(value if type(value := {code.text}) in REALS else number(value))"


def _as_operand(code: PythonExpression) -> str:
    """The expression as an operand of arithmetic. A sense may give numpy's numbers, which overflow silently."""
    trusted = code.known == "computed" or (code.known in _NUMERIC and code.literal is not None)
    return _as_number(code if trusted else PythonExpression(code.text))


def translate(term: Term, names: Names) -> PythonExpression:
    """The Python for a term. It does not recurse, since scripts at the nesting limit would exhaust the stack."""
    done: dict[int, PythonExpression] = {}
    for inner in reversed(list(term.walk())):
        done[id(inner)] = _translate(inner, [done[id(part)] for part in inner.parts], names)
    return done[id(term)]


def _translate(term: Term, parts: list[PythonExpression], names: Names) -> PythonExpression:
    def made(text: str, known: Known, *inputs: PythonExpression) -> PythonExpression:
        depth = 1 + max(code.depth for code in inputs or parts)
        return PythonExpression(text, known, depth) if depth < DEEPEST else PythonExpression(names.extract(text), known)

    match term.form:
        case "literal":
            return literal(term.value, names)
        case "name":
            return names.read(term.value)
        case "statements":
            return made(f"({', '.join(part.text for part in parts)})[-1]", parts[-1].known)
        case "assignment":
            return made(names.assign(*assignment(term, parts[0], names)), "any")
        case "choice":
            known = parts[1].known if parts[1].known == parts[2].known else "any"
            return made(f"({parts[1].text} if {as_truth(parts[0])} else {parts[2].text})", known)
        case "either" | "both":
            tests = [as_truth(part) for part in parts]
            if any(inner.form == "assignment" for part in term.parts[1:] for inner in part.walk()):
                return made(f"{'any' if term.form == 'either' else 'all'}(({', '.join(tests)}))", "bool")
            joined = (" or " if term.form == "either" else " and ").join(tests)
            exact = all(part.known == "bool" for part in parts)
            return made(f"({joined})" if exact else f"(True if {joined} else False)", "bool")
        case "compare":
            return made(_comparison(term.value, parts, names), "bool")
        case "unary" if term.value == "!":
            return made(f"(not {as_truth(parts[0])})", "bool")
        case "unary":
            return made(*_arithmetic("*" if term.value == "-" else "^", parts[0], literal(-1, names)))
    result = parts[0]
    for sign, part in zip(term.value, parts[1:], strict=True):
        result = made(*_arithmetic(sign, result, part), result, part)
    return result


def assignment(term: Term, operand: PythonExpression, names: Names) -> tuple[str, str, bool]:
    """The parts of an assignment: the name, the expression for its value, and whether it may create the key."""
    name, sign = term.value
    value = operand.text if sign in (":=", "=") else _arithmetic(sign[0], names.read(name), operand)[0]
    return name, value, sign == ":="


def _arithmetic(sign: str, left: PythonExpression, right: PythonExpression) -> tuple[str, Known]:
    if sign == "..":
        return f"join({left.text}, {right.text})", "text"
    if sign in "|^&":
        return f"bitwise({sign!r}, {left.text}, {right.text})", "computed"
    numbers = [code.known in _NUMERIC for code in (left, right)]
    if sign == "+" and not any(numbers):
        return f"add({left.text}, {right.text})", "any"
    constant = numbers[1] and right.literal is not None
    if sign == "/" and not (constant and right.literal):
        return f"calculate('/', {_as_operand(left)}, {_as_operand(right)})", "computed"
    if sign == "+" and not all(numbers):  # text is an error here, and is not converted
        if not constant:
            return f"add({left.text}, {right.text})", "computed"
        quick = _calculation("+", "value", right.text, 0)
        return f"({quick} if type(value := {left.text}) in REALS else add(value, {right.text}))", "computed"
    return _calculation(sign, _as_operand(left), _as_operand(right), right.depth), "computed"


def _calculation(sign: str, left: str, right: str, depth: int) -> str:
    """`calculate`, with its usual case written out. `depth` is that of `right`, which must not overwrite the left."""
    kept, limit = f"left{depth}", operators.LARGEST_FLOAT_RESULT
    small = f"{-limit:g} < (value := ({kept} := {left}) {sign} (right := {right})) < {limit:g}"
    return f"(1.0 * value if {small} else calculate({sign!r}, {kept}, right))"


def _comparison(signs: tuple[str, ...], parts: list[PythonExpression], names: Names) -> str:
    if not {"==", "!="} & set(signs) and all(
        left.known in _NUMERIC or right.known in _NUMERIC for left, right in pairwise(parts)
    ):
        rest = "".join(f" {sign} {_as_number(part)}" for sign, part in zip(signs, parts[1:], strict=True))
        return f"({_as_number(parts[0])}{rest})"
    if len(signs) > 1:
        return f"compare_all({names.constant(signs)}, {', '.join(part.text for part in parts)})"
    sign, (left, right) = signs[0], parts
    if sign not in ("==", "!="):
        return f"compare({sign!r}, {left.text}, {right.text})"
    if {left.known, right.known} <= {"bool", "int"}:
        return f"({left.text} {sign} {right.text})"
    same = f"equal({left.text}, {right.text})"
    if type(right.literal) in (str, int, bool):
        exact = f"type(value := {left.text}) is {type(right.literal).__name__}"
        same = f"equal(value, {right.text})"
        if (
            type(right.literal) is int and abs(right.literal) < operators.LARGEST_FLOAT_RESULT
        ):  # arithmetic gives floats
            same = f"abs(value - {right.text}) <= {operators.EPSILON!r} if type(value) is float else {same}"
        same = f"(value == {right.text} if {exact} else {same})"
    return same if sign == "==" else f"(not {same})"
