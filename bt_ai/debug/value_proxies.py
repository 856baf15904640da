"""Values that behave in a script as the originals of their snapshots did."""

from enum import Enum
from functools import lru_cache
from typing import Any

from bt_ai.captured_values import MORE, CapturedEnum, CapturedObject, capture, show
from bt_ai.errors import Error


def stand_in(value: Any) -> Any:
    if type(value) is CapturedEnum:
        return _enum_member(*value.parts)
    if type(value) is CapturedObject or (type(value) in (tuple, dict) and value and [*value][-1] == MORE):
        return _RecordedObject(value)
    return value


def snapshot_of_result(value: Any) -> Any:
    """The snapshot of what a script gave, which may be a stand-in."""
    return value.copy if type(value) is _RecordedObject else capture(value)


@lru_cache(maxsize=4096)
def _enum_member(name: str, _enum: str, value: Any, is_text: bool) -> Enum:
    """Cached, so that two snapshots of one member give the same object."""
    make: Any = Enum
    (member,) = make("Recorded", {"member": value}, type=str if is_text else None)
    member._name_ = name
    return member  # type: ignore[no-any-return]


class _RecordedObject:
    """An object, or a collection that was cut short. What its snapshot cannot settle is an error, and never a guess."""

    def __init__(self, copy: Any) -> None:
        self.copy, self.name = copy, show(copy)

    def __bool__(self) -> bool:
        truth = getattr(self.copy, "truth", True)
        if truth is None:
            raise self._unknown("is true")
        return bool(truth)

    def __eq__(self, other: object) -> bool:
        if type(self.copy) is not CapturedObject:
            if isinstance(other, _RecordedObject) and self.copy == other.copy:
                raise self._unknown("equals another long collection")
            return False
        if isinstance(other, _RecordedObject) and self.name == other.name and not self.name.endswith(MORE):
            return True
        undecided = isinstance(other, _RecordedObject) and (
            self.name == other.name or getattr(other.copy, "has_own_equality", False)
        )
        if self.copy.has_own_equality or undecided:
            raise self._unknown(f"equals {show(capture(other))}")
        return False

    def _unknown(self, question: str) -> Error:
        return Error(f"the debugger's copy of {self.name[:60]} does not tell whether it {question}", hint="use a sense")
