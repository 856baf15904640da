"""Converts a literal, or a value from the blackboard, to a port's type."""

import dataclasses
import inspect
import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from bt_ai.class_caches import class_cache
from bt_ai.errors import Error, choices
from bt_ai.literal_text import Syntax, WrittenLiteral
from bt_ai.script import operators
from bt_ai.script.operators import describe

Converter = Callable[[Any], Any]
_LISTS = (list, tuple, deque, Sequence, Iterable)
_PY_TREES_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

Unconverted = Annotated[Any, "as it is on the blackboard"]
"""The type of a port that copies an entry, and with it the spelling of a subtree's literal."""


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
    return "" if value is None else operators.text(value)


def from_literal(text: str, kind: Any, syntax: Syntax = "cpp") -> Any:
    """The value that a literal has for a port of type `kind`. Errors have no location.

    >>> from_literal("1;2.5", list[float]), from_literal("TRUE", bool), from_literal('json:{"a": 1}', dict)
    ([1.0, 2.5], True, {'a': 1})
    >>> from_literal("a, b", list[str], "py_trees"), from_literal("a, b", list[str])
    (['a', 'b'], ['a, b'])
    """
    if syntax == "either":
        return _in_either_syntax(text, kind)
    if syntax == "py_trees" and (bare(kind) is str or not text.startswith("json:")):
        return _in_py_trees_syntax(text, kind)
    if not text.startswith("json:"):
        return converter(kind)(text)
    try:
        return _from_json(json.loads(text.removeprefix("json:")), kind)
    except (ValueError, RecursionError) as error:
        raise Error(f"the JSON cannot be read: {error}") from None


def _in_either_syntax(text: str, kind: Any) -> Any:
    try:
        value = from_literal(text, kind)
    except Error as error:
        with suppress(Error):
            return from_literal(text, kind, "py_trees")
        raise error from None
    try:
        other = value if text.startswith("json:") else from_literal(text, kind, "py_trees")
    except Error:
        return value
    if other != value:
        message = f"'{text}' is {value!r} in BehaviorTree.CPP, but {other!r} in py_trees"
        raise Error(message, hint='settle it with BTCPP_format="4" on <root>, or write it as json:')
    return value


def _in_py_trees_syntax(text: str, kind: Any) -> Any:
    """Parse a literal as py_trees' parser does. Text that it refuses is read as in BehaviorTree.CPP."""
    origin, arguments, word = get_origin(kind) or kind, get_args(kind), text.strip().lower()
    if origin is Annotated:
        return converter(kind)(_in_py_trees_syntax(text, arguments[0]))
    if origin in (Union, UnionType):
        if NoneType in arguments and word in ("", "none", "null"):
            return None
        *others, last = (member for member in arguments if member is not NoneType)
        for member in others:
            with suppress(Error):
                if member is not int or type(operators.number_in(word)) is not float:
                    return _in_py_trees_syntax(text, member)
        return _in_py_trees_syntax(text, last)
    if origin in _LISTS:
        parts = [part.strip() for part in re.split("[,;]", text)] if word or origin is tuple else []
        kinds = arguments if origin is tuple and Ellipsis not in arguments else arguments[:1] * len(parts)
        items = map(_in_py_trees_syntax, parts, (*kinds, *[str] * len(parts)))
        return origin(items) if origin in (tuple, deque) else list(items)
    if kind is float and word.lstrip("+-") == "nan":
        return float(word)
    named = _PY_TREES_BOOLEANS if kind is bool else {name.lower(): value for name, value in options(kind).items()}
    return named[word] if word in named and text not in options(kind) else converter(kind)(text)


def _from_json(data: Any, kind: Any) -> Any:
    """Convert parsed JSON to type `kind`, including each item of a list."""
    if data is None and NoneType in get_args(kind):
        return None
    inner, arguments = bare(kind), get_args(bare(kind))
    if isinstance(data, dict | list) and (fields := _fields(inner)):
        given = data if isinstance(data, dict) else _by_position(inner, data)
        return _build(inner, {name: _from_json(item, fields.get(name, Any)) for name, item in given.items()})
    if isinstance(data, list) and is_list(inner) and arguments:
        kinds = arguments if get_origin(inner) is tuple and Ellipsis not in arguments else arguments[:1] * len(data)
        data = list(map(_from_json, data, (*kinds, *[Any] * len(data))))
    return converter(kind)(data)


def read_as(value: Any, kind: Any) -> Any:
    """A value from the blackboard in type `kind`. A subtree's literal gives what it would give on the port itself.

    A port without a type has nothing to convert to. As in BehaviorTree.CPP, it gets a number as the number.
    """
    if not issubclass(type(value), WrittenLiteral) or kind == Unconverted:
        return converter(kind)(value)
    if bare(kind) in (Any, object) and not isinstance(value, str):
        return value.plain
    return from_literal(value.spelling.text, kind, value.spelling.syntax)


@class_cache
def converter(kind: Any) -> Converter:
    """A function that converts a value to type `kind`, or raises an `Error` without a location."""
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


def _number(value: Any) -> float:
    if not isinstance(value, str) or isinstance(value, Enum):
        return operators.number(value)
    number = operators.number_in(re.sub(r"(?<=\d)_(?=\d)", "", value))
    if number is None or number != number:
        raise Error(f"{describe(value)} is not a number", hint="write a decimal point" if "," in value else "")
    return number


def _float(value: Any) -> float:
    try:
        return float(_number(value))
    except OverflowError:
        raise Error("the number is too large for a float") from None


def _int(value: Any) -> int:
    return operators.whole(_number(value))


def _bool(value: Any) -> bool:
    if not isinstance(value, str):
        return bool(value) if isinstance(value, Enum) else operators.truth(value)
    if value.strip() not in operators.BOOLEANS:
        raise Error(f"{describe(value)} is neither true nor false")
    return operators.BOOLEANS[value.strip()]


def _str(value: Any) -> str:
    if value is None:
        raise Error("none is not text")
    return operators.text(value)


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
            if option is value or operators.equal(option, value):
                return option
        raise Error(f"{describe(value)} is not one of its values", hint=choices(operators.text(value), named))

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
    """The converter for a class. Objects pass unchecked, and text only where the class can be built from it."""
    fields = _fields(kind)

    def convert(value: Any) -> Any:
        if not isinstance(value, str) or not isinstance(get_origin(kind) or kind, type):
            return value
        if fields:
            given = _by_position(kind, value.removesuffix(";").split(";"))
            return _build(kind, {name: converter(fields[name])(text) for name, text in given.items()})
        if getattr(kind, "__module__", "").startswith("pathlib"):
            return kind(value)
        raise NoLiteralForm(
            f"{describe(value)} is not a {type_text(kind)}", hint="connect a key or a sense, as in {name}"
        )

    return convert


class NoLiteralForm(Error):
    """No literal can be of the port's type."""


def _fields(kind: Any) -> dict[str, Any]:
    """The types of the constructor's arguments, for a dataclass or a named tuple."""
    if not (isinstance(kind, type) and (dataclasses.is_dataclass(kind) or hasattr(kind, "_fields"))):
        return {}
    hints: dict[str, Any] = {}
    with suppress(NameError):  # an annotation whose names exist only for type checkers
        hints = get_type_hints(kind, include_extras=True)
    return {name: hints.get(name, Any) for name in inspect.signature(kind).parameters}


def _by_position(kind: Any, items: list[Any]) -> dict[str, Any]:
    parameters = inspect.signature(kind).parameters
    least, most = sum(p.default is p.empty for p in parameters.values()), len(parameters)
    if not least <= len(items) <= most:
        count = f"{least} to {most}" if least < most else most
        raise Error(f"it takes {count} values, not {len(items)}", hint=f"write {';'.join(parameters)}")
    return dict(zip(parameters, items, strict=False))


def _build(kind: Any, arguments: dict[str, Any]) -> Any:
    try:
        return kind(**arguments)
    except (TypeError, ValueError) as error:
        raise Error(f"it is not a {type_text(kind)}: {error}") from None
