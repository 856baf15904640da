"""Turning a literal, or a value from the blackboard, into a port's type."""

import dataclasses
import json
import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from bt_ai.errors import Error, choices
from bt_ai.script import values
from bt_ai.script.values import describe

Converter = Callable[[Any], Any]
_LISTS = (list, tuple, deque, Sequence, Iterable)


@dataclasses.dataclass(frozen=True)
class AtLeast:
    """A lower bound for a port, as in `Annotated[int, AtLeast(0)]`."""

    least: float


def bare(kind: Any) -> Any:
    """A type without its bounds and without `| None`."""
    if get_origin(kind) is Annotated:
        return bare(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType) and len(rest := [k for k in get_args(kind) if k is not NoneType]) == 1:
        return bare(rest[0])
    return kind


def options(kind: Any) -> dict[str, Any]:
    """The values of a `Literal` or an `Enum`, by the text that names them."""
    kind = bare(kind)
    if get_origin(kind) is Literal:
        return {str(option): option for option in get_args(kind)}
    return dict(kind.__members__) if isinstance(kind, type) and issubclass(kind, Enum) else {}


def is_list(kind: Any) -> bool:
    return (get_origin(bare(kind)) or bare(kind)) in _LISTS


def type_text(kind: Any) -> str:
    kind = bare(kind)
    if named := options(kind):
        return " | ".join(named)
    if get_origin(kind) in (Union, UnionType):
        return " | ".join(map(type_text, get_args(kind)))
    if is_list(kind) and get_args(kind):
        return f"list of {type_text(get_args(kind)[0])}"
    return "any" if kind is Any else getattr(kind, "__name__", str(kind))


def value_text(value: Any) -> str:
    """A value as a tree file writes it."""
    if isinstance(value, list | tuple):
        return ";".join(map(value_text, value))
    return "" if value is None else values.text(value)


def from_literal(text: str, kind: Any) -> Any:
    """
    >>> from_literal("1;2.5", list[float]), from_literal("TRUE", bool), from_literal('json:{"a": 1}', dict)
    ([1.0, 2.5], True, {'a': 1})
    """
    if not text.startswith("json:"):
        return converter(kind)(text)
    try:
        data = json.loads(text.removeprefix("json:"))
        if dataclasses.is_dataclass(bare(kind)) and isinstance(data, dict):
            return bare(kind)(**data)
    except (ValueError, RecursionError, TypeError) as error:
        raise Error(f"the JSON cannot be read: {error}") from None
    return converter(kind)(data)


@lru_cache(maxsize=1024)
def converter(kind: Any) -> Converter:
    """A function that gives a value in type `kind`, or raises an `Error` that has no place yet."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        bound = next((note.least for note in arguments if isinstance(note, AtLeast)), None)
        return converter(arguments[0]) if bound is None else _bounded(converter(arguments[0]), bound)
    if origin in (Union, UnionType):
        return _any_of(kind)
    if named := options(kind):
        return _one_of(named)
    if (origin or kind) in _LISTS:
        return _listing(origin or kind, arguments)
    simple: dict[Any, Converter] = {float: _float, int: _int, bool: _bool, str: _str, Any: _same, object: _same}
    return simple.get(kind) or _object(kind)


def _same(value: Any) -> Any:
    return value


def _float(value: Any) -> float:
    if isinstance(value, str) and (value.strip().lower() in ("true", "false", "nan") or "," in value):
        raise Error(f"{describe(value)} is not a number", hint="write a decimal point" if "," in value else "")
    return values.number(value)


def _int(value: Any) -> int:
    number = _float(value)
    digits = isinstance(value, str) and math.isfinite(number) and value.strip().lstrip("+-").isdecimal()
    return int(value) if digits and len(value) < 400 else values.whole(value)


def _bool(value: Any) -> bool:
    if not isinstance(value, str):
        return bool(value)
    if value.strip() not in values.BOOLEANS:
        raise Error(f"{describe(value)} is neither true nor false")
    return values.BOOLEANS[value.strip()]


def _str(value: Any) -> str:
    if value is None:
        raise Error("none is not text")
    return values.text(value)


def _bounded(convert: Converter, least: float) -> Converter:
    def bounded(value: Any) -> Any:
        if not (result := convert(value)) >= least:
            raise Error(f"{describe(value)} is below {least}, the least that it may be")
        return result

    return bounded


def _any_of(kind: Any) -> Converter:
    members = get_args(kind)
    converters = [converter(member) for member in members if member is not NoneType]

    def convert(value: Any) -> Any:
        if type(value) in members:
            return value
        for attempt in converters[:-1]:
            try:
                return attempt(value)
            except Error:
                continue
        return converters[-1](value)

    return convert


def _one_of(named: dict[str, Any]) -> Converter:
    def convert(value: Any) -> Any:
        if type(value) is str and value.strip() in named:
            return named[value.strip()]
        for option in named.values():
            if option is value or values.equal(option, value):
                return option
        raise Error(f"{describe(value)} is not one of its values", hint=choices(values.text(value), named))

    return convert


def _listing(container: Any, arguments: tuple[Any, ...]) -> Converter:
    fixed = container is tuple and arguments and Ellipsis not in arguments
    converters = [converter(argument) for argument in arguments if argument is not Ellipsis] or [_same]
    build = container if container in (tuple, deque) else list

    def convert(value: Any) -> Any:
        if isinstance(value, str):
            value = value.removesuffix(";").split(";") if value.strip() else []
        elif not isinstance(value, Iterable):
            raise Error(f"{describe(value)} is not a list")
        elif isinstance(value, container) and not fixed:
            return value
        items = list(value)
        if fixed and len(items) != len(converters):
            raise Error(f"it takes {len(converters)} values, not {len(items)}", hint="separate them with ;")
        return build(converters[index if fixed else 0](item) for index, item in enumerate(items))

    return convert


def _object(kind: Any) -> Converter:
    """Objects pass unchecked, as Python's own annotations do. Text passes only where the class can be made from it."""
    fields = getattr(kind, "_fields", None) and getattr(kind, "__annotations__", None)

    def convert(value: Any) -> Any:
        if not isinstance(value, str) or not isinstance(get_origin(kind) or kind, type):
            return value
        if fields:
            return kind(*_listing(tuple, tuple(fields.values()))(value))
        if getattr(kind, "__module__", "").startswith("pathlib"):
            return kind(value)
        raise Error(f"{describe(value)} is not a {type_text(kind)}", hint="connect a key or a sense, as in {name}")

    return convert
