"""Checks of the arguments that programs give to the debugger and to brains."""

from contextlib import suppress
from typing import Any

from bt_ai.errors import Error
from bt_ai.script.operators import describe
from bt_ai.status import FAILURE, SUCCESS


def require(value: Any, kind: Any, name: str, wanted: str) -> None:
    if not isinstance(value, kind):
        raise Error(f"{name} must be {wanted}, and not {describe(value)}")


def require_forceable(status: Any) -> None:
    if status is not SUCCESS and status is not FAILURE and status is not None:
        hint = "give Status.SUCCESS, Status.FAILURE, or None to release it"
        raise Error(f"a node can be forced only to SUCCESS or FAILURE, and not to {describe(status)}", hint=hint)


def require_seconds(dt: Any) -> float:
    """A tick's `dt` as Python's own float. A clock in numpy's float32 would lose whole ticks within hours."""
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(dt, str | bytes) and 0 <= (seconds := float(dt)) < 1e300:
            return seconds
    raise Error(f"dt must be a number of seconds, 0 or more, and not {describe(dt)}")
