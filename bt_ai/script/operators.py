"""The operators of scripts. They call no method of a user's object except for equality, truth and text."""

import math
import operator
import re
from enum import Enum
from functools import lru_cache
from numbers import Integral, Real
from types import CoroutineType, GeneratorType
from typing import Any

from bt_ai.captured_values import PLAIN, capture, show, text_of
from bt_ai.errors import Error
from bt_ai.literal_text import FloatLiteral, IntLiteral, plain

EPSILON = 2.0**-23
"""Numbers this close are equal: the precision of a C++ float."""
MAX_TEXT_LENGTH = 65_536
LARGEST_FLOAT_RESULT = 1e15
"""Arithmetic gives floats, as in C++. From this size on it gives whole numbers as ints, which stay exact."""
REALS = frozenset({float, int, bool, IntLiteral, FloatLiteral})
BOOLEANS = {"0": False, "false": False, "False": False, "FALSE": False}
BOOLEANS |= {"1": True, "true": True, "True": True, "TRUE": True}
_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_INTEGER = re.compile(r"\s*[+-]?[0-9]{1,308}\s*")
_BITWISE = {"|": operator.or_, "^": operator.xor, "&": operator.and_}


def describe(value: Any) -> str:
    return f"'{value[:60]}'" if isinstance(value, str) else show(capture(value))


def _numeric(value: Any) -> float | None:
    """The value as an int or a float, or None if it is no number."""
    try:
        if type(value) is float or type(value) is int:
            return value
        if type(value) is not str and isinstance(value, Enum):
            return _numeric(value.value)
        if isinstance(value, str):
            return BOOLEANS[value] + 0 if value in BOOLEANS else number_in(value)
        if type(value).__module__ == "numpy":
            value = value.item()
        return int(value) if isinstance(value, Integral) else float(value) if isinstance(value, Real) else None
    except (AttributeError, ValueError, TypeError, OverflowError):
        return None


@lru_cache(maxsize=1024)
def number_in(text: str) -> float | None:
    """The number that the text spells, or None. Python's own `1_000` is not among the spellings."""
    try:
        return int(text) if _INTEGER.fullmatch(text) else None if "_" in text else float(text)
    except ValueError:
        return None


def number(value: Any) -> float:
    if (result := _numeric(value)) is None:
        raise Error(f"{describe(value)} is not a number")
    return result


def whole(value: Any) -> int:
    if type(result := number(value)) is float and not result.is_integer():
        raise Error(f"{describe(value)} is not a whole number")
    return int(result)


def truth(value: Any) -> bool:
    if isinstance(value, CoroutineType | GeneratorType):
        raise Error(f"a {type(value).__name__} is neither true nor false", hint="return the value itself")
    if not isinstance(value, str | Enum):
        return bool(value)
    if (result := _numeric(value)) is None:
        raise Error(f"{describe(value)} is neither true nor false", hint="compare it with something")
    return result != 0


def equal(left: Any, right: Any) -> bool:
    if type(left) is type(right) and type(left) in (str, float, int):
        return left == right or (type(left) is float and abs(left - right) <= EPSILON)
    for member, other in () if type(left) in PLAIN and type(right) in PLAIN else ((left, right), (right, left)):
        if isinstance(member, Enum) and isinstance(other, str) and other in (member.name, member.value):
            return True
    if not (isinstance(left, str) and isinstance(right, str)):
        first, second = _numeric(left), _numeric(right)
        if first is not None and second is not None:
            small = abs(first) < LARGEST_FLOAT_RESULT > abs(second)
            return abs(first - second) <= EPSILON if small else first == second
    return bool(left == right)


def compare(sign: str, left: Any, right: Any) -> bool:
    if sign in ("==", "!="):
        return equal(left, right) == (sign == "==")
    if isinstance(left, str) and isinstance(right, str):
        return bool(_ORDERS[sign](left, right))
    return bool(_ORDERS[sign](number(left), number(right)))


def compare_all(signs: tuple[str, ...], *values: Any) -> bool:
    return all(map(compare, signs, values, values[1:]))


def add(left: Any, right: Any) -> float | str:
    if not isinstance(left, str) and not isinstance(right, str):
        return calculate("+", number(left), number(right))
    if not (isinstance(left, str) and isinstance(right, str)):
        raise Error(f"cannot add {describe(left)} and {describe(right)}", hint="join text and a number with ..")
    return join(left, right)


def join(left: Any, right: Any) -> str:
    result = text(left) + text(right)
    if len(result) > MAX_TEXT_LENGTH:
        raise Error(f"the text is longer than the limit of {MAX_TEXT_LENGTH:,} characters")
    return result


def text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return value if isinstance(value, str) else text_of(value)


def calculate(sign: str, left: float, right: float) -> float:
    """`+`, `-`, `*` or `/`, exact where both operands and the result are whole numbers."""
    if sign == "/" and not right:
        return math.nan if not left or left != left else (math.inf if left > 0 else -math.inf) * math.copysign(1, right)
    result = _ARITHMETIC[sign](left, right)
    if abs(result) < LARGEST_FLOAT_RESULT:
        return float(result)
    if not (_is_exact(left) and _is_exact(right)) or (sign == "/" and int(left) % int(right)):
        return float(result)
    return _whole_result(int(left) // int(right) if sign == "/" else _ARITHMETIC[sign](int(left), int(right)))


def _is_exact(operand: float) -> bool:
    return isinstance(operand, int) or (operand.is_integer() and abs(operand) < LARGEST_FLOAT_RESULT)


def _whole_result(result: int) -> float:
    """A whole result as a float or an int. Past a float's range it is infinite, so numbers cannot grow unbounded."""
    if result.bit_length() > 1024:
        return math.inf if result > 0 else -math.inf
    return float(result) if abs(result) < LARGEST_FLOAT_RESULT else result


def bitwise(sign: str, left: Any, right: Any) -> float:
    operands = whole(left), whole(right)
    if max(map(abs, operands)) >= 2**64:
        raise Error(f"{sign} needs numbers that fit in 64 bits")
    return _whole_result(_BITWISE[sign](*operands))


def kept(name: str, old: Any, new: Any) -> Any:
    """`new` in the type of the entry that it replaces. Only numbers and text have a type to keep."""
    old, new = plain(old), plain(new)
    if isinstance(old, str):
        if type(new) in REALS:
            raise Error(f"'{name}' holds text, and cannot take {describe(new)}", hint="write '' .. before a number")
        return new
    if type(old) not in REALS or new is None:
        return new
    if (value := _numeric(new)) is None:
        raise Error(f"'{name}' holds a number, and cannot take {describe(new)}")
    if type(old) is float:
        return float(value) if abs(value) <= 2**53 else value
    if abs(old) >= LARGEST_FLOAT_RESULT > abs(value):  # the entry may have been computed from floats
        return value
    if type(value) is float and not value.is_integer():
        raise Error(f"'{name}' holds a whole number, and cannot take {show(value)}", hint=f"start it as {old:d}.0")
    return bool(value) if type(old) is bool and value in (0, 1) else int(value)
