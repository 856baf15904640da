"""Proxies for captured values, which behave in a script as the original values did."""

from enum import Enum
from functools import lru_cache
from typing import Any

from bt_ai.captured_values import MORE, CapturedEnum, CapturedObject, capture, show
from bt_ai.errors import Error


def proxy_for(value: Any) -> Any:
    """The value to give a script in place of a captured one."""
    if type(value) is CapturedEnum:
        return _enum_member(*value.parts)
    if type(value) is CapturedObject or (type(value) in (tuple, dict) and value and [*value][-1] == MORE):
        return _ObjectProxy(value)
    return value


def capture_result(value: Any) -> Any:
    """The captured value of a script's result, which may be a proxy."""
    return value.copy if type(value) is _ObjectProxy else capture(value)


@lru_cache(maxsize=4096)
def _enum_member(name: str, _enum: str, value: Any, is_text: bool) -> Enum:
    """A rebuilt enum member. It is cached, so that two copies of one member give the same object."""
    make: Any = Enum
    (member,) = make("Recorded", {"member": value}, type=str if is_text else None)
    member._name_ = name
    return member  # type: ignore[no-any-return]


class _ObjectProxy:
    """An object, or a collection that was cut short. A question that its copy cannot answer is an error."""

    def __init__(self, copy: Any) -> None:
        self.copy, self.name = copy, show(copy)

    def __bool__(self) -> bool:
        truth = getattr(self.copy, "truth", True)
        if truth is None:
            raise self._unknown("is true")
        return bool(truth)

    def __eq__(self, other: object) -> bool:
        if type(self.copy) is not CapturedObject:
            if isinstance(other, _ObjectProxy) and self.copy == other.copy:
                raise self._unknown("equals another long collection")
            return False
        if isinstance(other, _ObjectProxy) and self.name == other.name and not self.name.endswith(MORE):
            return True
        undecided = isinstance(other, _ObjectProxy) and (
            self.name == other.name or getattr(other.copy, "has_own_equality", False)
        )
        if self.copy.has_own_equality or undecided:
            raise self._unknown(f"equals {show(capture(other))}")
        return False

    def _unknown(self, question: str) -> Error:
        return Error(f"the debugger's copy of {self.name[:60]} does not tell whether it {question}", hint="use a sense")
