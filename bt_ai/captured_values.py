"""Captured values: copies for traces and recordings that are plain, bounded, and safe from later changes.

Capturing calls no method or property that a game has defined, since that could raise or change the game.
"""

import dataclasses
import gc
import re
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from itertools import islice
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType, WrapperDescriptorType
from typing import Any

from bt_ai.class_caches import class_cache
from bt_ai.literal_text import WrittenLiteral

PLAIN = frozenset({bool, int, float, str, type(None)})
MORE = "..."
"""The last item of a collection that was cut short."""
_MAX_ITEMS = 32
_MAX_FIELDS = 8
_MAX_CHARACTERS = 120
_MAX_DECIMAL_BITS = 2000
"""Python may refuse to write a longer integer in decimal."""
_FIELD = re.compile(r"\{(\w+)(?::([+,]?(?:\.\d)?[dfg%]?))?\}")
_CONTAINERS: tuple[Any, ...] = (list, tuple, deque, dict, set, frozenset, bytes, bytearray, range)


class CapturedEnum(str):
    """The name of an enum member, with the rest of what a script needs to compare it."""

    __slots__ = ("enum", "is_text", "value")
    enum: str
    value: Any
    is_text: bool

    def __new__(cls, name: str, enum: str = "", value: Any = None, is_text: bool = False) -> "CapturedEnum":
        self = super().__new__(cls, name)
        self.enum, self.value, self.is_text = enum, value, is_text
        return self

    @property
    def parts(self) -> tuple[Any, ...]:
        return str(self), self.enum, self.value, self.is_text


class CapturedObject(str):
    """The name or description of an object. `truth` is None where only the object's own code could tell."""

    __slots__ = ("has_own_equality", "truth")
    truth: bool | None
    has_own_equality: bool

    def __new__(cls, text: str, truth: bool | None = None, has_own_equality: bool = True) -> "CapturedObject":
        self = super().__new__(cls, text)
        self.truth, self.has_own_equality = truth, has_own_equality
        return self

    @property
    def parts(self) -> tuple[Any, ...]:
        return str(self), self.truth, self.has_own_equality


def capture(value: Any, depth: int = 3) -> Any:
    """A copy of a value. Numbers, text and collections stay such, and an object becomes its `name` or a description.

    >>> capture([1, {"at": (2.5, 3)}, range(4)])
    (1, {'at': (2.5, 3)}, 'range(0, 4)')
    """
    kind: Any = type(value)
    try:
        return value if kind in PLAIN else _copier(kind)(value, depth)
    except Exception:  # such as a dead weak proxy, or a list that another thread is changing
        return CapturedObject(f"<{kind.__name__}>")


@class_cache
def _copier(kind: Any) -> Callable[[Any, int], Any]:
    """The capture function for a class. It is picked by class, since even `isinstance` can run an object's code."""
    if kind in (CapturedEnum, CapturedObject):
        return lambda value, _: value
    if issubclass(kind, WrittenLiteral):
        return lambda literal, _: literal.plain
    if issubclass(kind, Enum):
        return _enum_member
    for base, exact in ((int, int.__int__), (float, float.__float__), (str, str.__str__)):
        if issubclass(kind, base):
            return lambda value, _: exact(value)
    if kind in weakref.ProxyTypes:
        return lambda proxy, depth: capture(proxy.__sizeof__.__self__, depth)
    if kind.__module__ == "fractions":
        return lambda value, _: float(value)
    for base in kind.__mro__:
        if base.__module__ == "numpy" and base.__name__ in ("ndarray", "generic"):
            return partial(_numpy_value, base)
    return _ObjectCopier(kind)


def _enum_member(member: Enum, _: int) -> CapturedEnum:
    fields, kind = object.__getattribute__(member, "__dict__"), type(member)
    value = capture(fields["_value_"], 1)
    name = fields["_name_"] or show(value)  # an empty flag has no name
    return CapturedEnum(name, kind.__qualname__, value if type(value) in PLAIN else None, issubclass(kind, str))


def _numpy_value(base: Any, value: Any, depth: int) -> Any:
    if base.size.__get__(value) <= _MAX_ITEMS:
        plain = base.tolist(value)
        return float(value) if type(plain) is type(value) else capture(plain, depth)  # a long double stays one
    first = base.view(value, base).flat[: _MAX_ITEMS + 1]
    return CapturedObject(_shortened(f"array of shape {base.shape.__get__(value)}: {show(capture(first.tolist(), 1))}"))


class _ObjectCopier:
    """Captures the objects of one class, from the data that they store."""

    def __init__(self, kind: type) -> None:
        members = {name: each for base in reversed(kind.__mro__) for name, each in vars(base).items()}
        self._title, self._members = kind.__name__, members
        self._container = next((base for base in _CONTAINERS if issubclass(kind, base)), None)
        self._slots = {
            name: each
            for name, each in members.items()
            if (type(each) is MemberDescriptorType or type(each).__name__ == "_tuplegetter") and name[:2] != "__"
        }
        self._has_dict = type(members.get("__dict__")) in (GetSetDescriptorType, MemberDescriptorType)
        self._has_name_property = type(members.get("name")) is property
        self._has_library_repr = kind.__module__.partition(".")[0] in ("pathlib", "uuid")
        self._has_native_repr = (
            type(members["__repr__"]) is WrapperDescriptorType
            and members["__repr__"] is not object.__repr__
            and not issubclass(kind, weakref.ref)
            and not any(type(each) is FunctionType for each in members.values())
        )
        self._truth_test = members.get("__bool__", members.get("__len__"))
        usual: Any = self._container or object
        self._has_own_equality = members["__eq__"] is not usual.__eq__ and not dataclasses.is_dataclass(kind)

    def __call__(self, value: Any, depth: int) -> Any:
        attributes = self._members["__dict__"].__get__(value) if self._has_dict else {}
        if attributes is value:  # a dict that serves as its own attributes
            attributes = dict(dict.items(value))
        text = self._name(value, attributes)
        if text is None and depth and self._container in (list, tuple, deque, dict):
            return self._collection(value, depth - 1)
        if text is None:
            text = _shortened(self._description(value, attributes, depth))
        return CapturedObject(text, self._truth(value), self._has_own_equality)

    def _name(self, value: Any, attributes: Mapping[str, Any]) -> str | None:
        key = "_name" if self._has_name_property else "name"
        name = attributes.get(key, self._members.get(key))
        if key in self._slots:
            with suppress(AttributeError):
                name = self._slots[key].__get__(value)
        return str.__str__(name) if issubclass(type(name), str) else None

    def _collection(self, value: Any, depth: int) -> Any:
        base: Any = self._container
        whole = base.__len__(value) <= _MAX_ITEMS
        if base is dict:
            pairs = islice(dict.items(value), _MAX_ITEMS)
            entries = {key_text(key): capture(item, depth) for key, item in pairs}
            return entries if whole else {**entries, MORE: MORE}
        items = tuple([capture(item, depth) for item in islice(base.__iter__(value), _MAX_ITEMS)])
        return items if whole else (*items, MORE)

    def _description(self, value: Any, attributes: Mapping[str, Any], depth: int) -> str:
        base: Any = self._container
        if base in (set, frozenset) and depth:
            items = [show(capture(item, 0)) for item in islice(base.__iter__(value), _MAX_ITEMS)]
            return f"{{{', '.join(sorted(items))}}}"
        if base in (bytes, bytearray):
            return repr(base.__getitem__(value, slice(_MAX_CHARACTERS)))
        is_short = base in (None, range) or base.__len__(value) <= _MAX_ITEMS
        if self._has_library_repr or (self._has_native_repr and is_short and _are_plain(gc.get_referents(value))):
            return repr(value)
        fields = dict(attributes) if depth else {}
        for name, slot in self._slots.items() if depth else ():
            with suppress(AttributeError):
                fields[name] = slot.__get__(value)
        shown = [
            f"{key_text(name)}={show(capture(item, min(depth - 1, 1)))}"
            for name, item in islice(fields.items(), _MAX_FIELDS)
        ]
        return f"{self._title}({', '.join(shown)})" if shown else f"<{self._title}>"

    def _truth(self, value: Any) -> bool | None:
        if self._truth_test is None:
            return True
        return bool(self._truth_test(value)) if type(self._truth_test) is WrapperDescriptorType else None


def _are_plain(values: Iterable[Any]) -> bool:
    return all(type(each) in PLAIN or type(each) is type for each in values)


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_CHARACTERS else text[: _MAX_CHARACTERS - len(MORE)] + MORE


def key_text(value: Any) -> str:
    """Any value as plain text, without running its code."""
    return value if type(value) is str else show(capture(value, 1))


def text_of(value: Any) -> str:
    """Any value as text, for a tree that asks for it. Unlike `capture`, this uses a `name` property or `__repr__`."""
    copy = capture(value)
    if type(copy) is not CapturedObject:
        return show(copy)
    return name if type(name := getattr(value, "name", None)) is str else _shortened(repr(value))


def error_text(error: BaseException) -> str:
    """An exception's class and message, even if making the message raises."""
    try:
        return f"{type(error).__name__}: {error}"
    except Exception:
        return type(error).__name__


def same(old: Any, new: Any) -> bool:
    """Whether two captured values show the same value. Here nan is the same as nan."""
    kind = type(new)
    if kind in (CapturedEnum, CapturedObject) or type(old) in (CapturedEnum, CapturedObject):
        return kind is type(old) and old.parts == new.parts
    if old == new:
        return True
    if kind is not type(old):
        return False
    if kind is dict:
        return old.keys() == new.keys() and all(same(old[key], new[key]) for key in new)
    if kind is tuple:
        return len(old) == len(new) and all(map(same, old, new))
    return bool(old != old and new != new)


def show(value: Any) -> str:
    """A captured value as a person would write it."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, int) and value.bit_length() > _MAX_DECIMAL_BITS:
        return hex(value)
    if isinstance(value, tuple | list):
        return f"({', '.join(map(show, value))})"
    try:
        return "none" if value is None else str(value)
    except ValueError:  # a dict that holds such an integer
        return f"{{{', '.join(f'{key!r}: {show(item)}' for key, item in value.items())}}}"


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
        except (ValueError, TypeError, OverflowError):
            return show(values[field[1]])

    return _FIELD.sub(filled, template)
