"""Checks of the arguments that programs give to the debugger and to brains."""

from typing import Any

from bt_ai.errors import Error
from bt_ai.script.values import describe
from bt_ai.status import FAILURE, SUCCESS


def require(value: Any, kind: Any, name: str, wanted: str) -> None:
    if not isinstance(value, kind):
        raise Error(f"{name} must be {wanted}, and not {describe(value)}")


def require_forceable(status: Any) -> None:
    if status is not SUCCESS and status is not FAILURE and status is not None:
        hint = "give Status.SUCCESS, Status.FAILURE, or None to release it"
        raise Error(f"a node can be forced only to SUCCESS or FAILURE, and not to {describe(status)}", hint=hint)
