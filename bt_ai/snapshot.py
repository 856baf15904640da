"""Values as a trace keeps them: plain, bounded, and beyond the reach of later changes."""

import re
import reprlib
from collections import deque
from collections.abc import Mapping
from enum import Enum
from itertools import islice
from numbers import Integral, Real
from typing import Any

PLAIN = frozenset({bool, int, float, str, type(None)})
_MOST_ITEMS = 32
_FIELD = re.compile(r"\{(\w+)(?::([+,]?(?:\.\d)?[dfg%]?))?\}")
_repr = reprlib.Repr()
_repr.maxother = 120


def snapshot(value: Any, depth: int = 3) -> Any:
    """Numbers and text as they are, collections as copies, whatever has a `name` by that name, else a short repr.

    >>> snapshot([1, {"at": (2.5, 3)}, range(4)])
    (1, {'at': (2.5, 3)}, 'range(0, 4)')
    """
    if type(value) in PLAIN:
        return value
    if isinstance(value, Enum) or type(getattr(value, "name", None)) is str:
        return value.name
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if type(value).__module__ == "numpy" and getattr(value, "size", _MOST_ITEMS + 1) <= _MOST_ITEMS:
        value = value.tolist()
        if type(value) in PLAIN:
            return value
    if depth and isinstance(value, list | tuple | deque):
        items = tuple([snapshot(item, depth - 1) for item in islice(value, _MOST_ITEMS)])
        return items if len(value) <= _MOST_ITEMS else (*items, "...")
    if depth and isinstance(value, dict):
        entries = {str(key): snapshot(item, depth - 1) for key, item in islice(value.items(), _MOST_ITEMS)}
        return entries if len(value) <= _MOST_ITEMS else {**entries, "...": "..."}
    return _repr.repr(value)


def show(value: Any) -> str:
    """A snapshot as a person would write it."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, tuple | list):
        return f"({', '.join(map(show, value))})"
    return "none" if value is None else str(value)


def fill(template: str, values: Mapping[str, Any]) -> str:
    """Fill in `{name}` and `{name:.1f}`. Unlike `str.format` it is safe on a template from a file, and cannot fail.

    >>> fill("{near} at {angle:.0f}, {unknown}", {"near": True, "angle": 59.7})
    'true at 60, {unknown}'
    """

    def filled(field: re.Match[str]) -> str:
        if field[1] not in values:
            return field[0]
        try:
            return format(values[field[1]], field[2]) if field[2] else show(values[field[1]])
        except (ValueError, TypeError):
            return show(values[field[1]])

    return _FIELD.sub(filled, template)
