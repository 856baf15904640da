"""What the script operators do with values. Nothing here calls a method of a user's object, bar == and truth."""

import math
import operator
from enum import Enum
from functools import lru_cache
from numbers import Real
from typing import Any

from bt_ai.errors import Error
from bt_ai.snapshot import show, snapshot

EPSILON = 2.0**-23
"""Numbers this close are equal: the precision of a C++ float."""
MAX_TEXT_LENGTH = 65_536
REALS = frozenset({float, int, bool})
BOOLEANS = {"0": False, "false": False, "False": False, "FALSE": False}
BOOLEANS |= {"1": True, "true": True, "True": True, "TRUE": True}
_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
_BITWISE = {"|": operator.or_, "^": operator.xor, "&": operator.and_}


def describe(value: Any) -> str:
    return f"'{value[:60]}'" if isinstance(value, str) else show(snapshot(value))


def _numeric(value: Any) -> float | None:
    try:
        if type(value) in REALS:
            return float(value)
        if isinstance(value, str):
            return _number_in(value)
        if isinstance(value, Enum):
            return _numeric(value.value)
        return float(value) if isinstance(value, Real) or type(value).__module__ == "numpy" else None
    except (ValueError, TypeError, OverflowError):
        return None


@lru_cache(maxsize=1024)
def _number_in(text: str) -> float | None:
    """Remembered, since finding that a word is no number costs an exception."""
    try:
        return float(BOOLEANS.get(text, text))
    except ValueError:
        return None


def number(value: Any) -> float:
    if (result := _numeric(value)) is None:
        raise Error(f"{describe(value)} is not a number")
    return result


def whole(value: Any) -> int:
    if type(value) is int:
        return value
    if not (result := number(value)).is_integer():
        raise Error(f"{describe(value)} is not a whole number")
    return int(result)


def truth(value: Any) -> bool:
    if not isinstance(value, str | Enum):
        return bool(value)
    if (result := _numeric(value)) is None:
        raise Error(f"{describe(value)} is neither true nor false", hint="compare it with something")
    return result != 0


def equal(left: Any, right: Any) -> bool:
    if type(left) is type(right) and type(left) in (str, float, bool):
        return left == right or (type(left) is float and abs(left - right) <= EPSILON)
    for member, other in ((left, right), (right, left)):
        if isinstance(member, Enum) and isinstance(other, str) and other in (member.name, member.value):
            return True
    first, second = _numeric(left), _numeric(right)
    if first is not None and second is not None:
        return first == second or abs(first - second) <= EPSILON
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
        return number(left) + number(right)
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
    return value if isinstance(value, str) else show(snapshot(value))


def divide(left: float, right: float) -> float:
    if right:
        return left / right
    return math.copysign(math.inf, left) * math.copysign(1, right) if left and not math.isnan(left) else math.nan


def bitwise(sign: str, left: Any, right: Any) -> float:
    operands = whole(left), whole(right)
    if max(map(abs, operands)) >= 2**64:
        raise Error(f"{sign} needs numbers that fit in 64 bits")
    return float(_BITWISE[sign](*operands))


def kept(name: str, old: Any, new: Any) -> Any:
    """`new` in the type of the entry that it replaces. Only numbers and text have a type to keep."""
    if isinstance(old, str):
        if type(new) in REALS:
            raise Error(f"'{name}' holds text, and cannot take {describe(new)}", hint="write '' .. before a number")
        return new
    if type(old) not in REALS or new is None:
        return new
    if (value := _numeric(new)) is None:
        raise Error(f"'{name}' holds a number, and cannot take {describe(new)}")
    if type(old) is float:
        return value
    if not value.is_integer():
        raise Error(f"'{name}' holds a whole number, and cannot take {show(value)}", hint=f"start it as {old:d}.0")
    return bool(value) if type(old) is bool and value in (0, 1) else new if type(new) is int else int(value)
