"""Finding the arguments with which a py_trees behaviour was constructed, and their text in a tree file."""

import dis
import inspect
import json
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from types import FunctionType
from typing import Any

from py_trees.behaviour import Behaviour

from bt_ai.captured_values import PLAIN
from bt_ai.document.element import printable
from bt_ai.errors import Error
from bt_ai.nodes.conversion import from_literal, value_text
from bt_ai.plan.binding import key_in

_GIVEN_BY_THE_TREE = ("name", "child", "children", "behaviour_class_name")
_MAX_DEPTH = 8


@lru_cache(maxsize=1024)
def parameters(kind: type) -> list[str]:
    """A constructor's parameters, with those that `**kwargs` passes to a base class, except name and children."""
    names: list[str] = []
    for constructor in (vars(base)["__init__"] for base in kind.__mro__ if "__init__" in vars(base)):
        found = list(inspect.signature(constructor).parameters.values())[1:]
        names += [each.name for each in found if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
        if all(each.kind is not each.VAR_KEYWORD for each in found):
            break
    return [name for name in dict.fromkeys(names) if name not in _GIVEN_BY_THE_TREE]


def argument_attributes(behaviour: Behaviour) -> dict[str, str]:
    """The attribute that holds each argument: the one that it is assigned to, or else one with the same name."""
    kind, attributes, found = type(behaviour), vars(behaviour), {}
    stores = [store for method in methods(kind) if method.__name__ == "__init__" for store in assignments(method)]
    for name in parameters(kind):
        guesses = [*(attribute for attribute, source in stores if source == name), name, f"_{name}"]
        if attribute := next((guess for guess in guesses if guess in attributes), None):
            found[name] = attribute
    return found


def methods(kind: type) -> Iterator[FunctionType]:
    """The methods of a class and of its bases, except those of `Behaviour`."""
    for base in kind.__mro__:
        if base is not Behaviour:
            yield from (each for each in vars(base).values() if type(each) is FunctionType)


@lru_cache(maxsize=1024)
def assignments(function: FunctionType) -> list[tuple[str, str]]:
    """For each `self.attribute = ...`, the attribute and the variable that is assigned, if it is just a variable.

    It reads the bytecode, since a class that was typed at a prompt has no source.
    """
    found, loaded = [], ["", ""]
    for instruction in dis.get_instructions(function):
        operation, operand = instruction.opname, instruction.argval
        if operation == "STORE_ATTR":
            found.append((operand, loaded[-2]))
        if operation.startswith(("LOAD_FAST", "LOAD_DEREF")):
            loaded += operand if isinstance(operand, tuple) else [operand]
        elif operation != "EXTENDED_ARG":
            loaded.append("")
    return found


def is_data(value: Any, depth: int = _MAX_DEPTH) -> bool:
    """Whether a value is made of numbers, text and enum members alone."""
    kind = type(value)
    if kind in (list, tuple, dict):
        items = (*value, *value.values()) if kind is dict else value
        return depth > 0 and all(is_data(item, depth - 1) for item in items)
    return kind in PLAIN or issubclass(kind, Enum)


def literal_of(value: Any, kind: Any) -> str | None:
    """The text from which a port of type `kind` gets exactly that value, if there is any."""
    for spell in (value_text, repr, _as_json) if is_data(value) else ():
        with suppress(Error, ValueError, TypeError):
            text = spell(value)
            if text and text == printable(text) and not key_in(text, "port") and alike(value, from_literal(text, kind)):
                return text
    return None


def _as_json(value: Any) -> str:
    return f"json:{json.dumps(value, default=lambda member: member.name)}"


def alike(first: Any, second: Any, depth: int = _MAX_DEPTH) -> bool:
    """Whether two values have the same content. Objects and closures are compared by what they hold."""
    kind = type(first)
    if first is second or not depth:
        return True
    if {kind, type(second)} == {int, float}:
        return bool(first == second)
    if kind is not type(second) or issubclass(kind, Enum | type):
        return False
    if kind in PLAIN:
        return bool(first == second or (first != first and second != second))
    if issubclass(kind, list | tuple):
        return len(first) == len(second) and all(alike(*pair, depth - 1) for pair in zip(first, second, strict=True))
    if issubclass(kind, dict):
        return first.keys() == second.keys() and all(alike(first[key], second[key], depth - 1) for key in first)
    if kind is FunctionType:
        return first.__code__ is second.__code__ and alike(_closure_values(first), _closure_values(second), depth - 1)
    if inspect.ismethod(first):
        return first.__func__ is second.__func__
    if issubclass(kind, Behaviour):  # a reference to the behaviour itself, or to another one
        return bool(first.name == second.name)
    if hasattr(kind, "tolist"):
        return alike(first.tolist(), second.tolist(), depth - 1)
    if hasattr(first, "__dict__"):
        return alike(_content(first), _content(second), depth - 1)
    return getattr(kind, "__eq__", None) is object.__eq__ or bool(first == second)


def _closure_values(function: FunctionType) -> list[Any]:
    return [function.__defaults__, *(cell.cell_contents for cell in function.__closure__ or ())]


def _content(value: Any) -> dict[str, Any]:
    """An object's attributes, without the random ID of a py_trees blackboard client."""
    return {name: item for name, item in vars(value).items() if name != "unique_identifier"}
