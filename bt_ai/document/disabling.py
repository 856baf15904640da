"""How a file says that a node is disabled: `_skipIf="true"`, which BehaviorTree.CPP honours."""

from collections.abc import Mapping

SET_ASIDE = {name: f"_disabled{name}" for name in ("_failureIf", "_successIf", "_skipIf")}
"""Where a disabled node keeps the conditions that would otherwise decide first. Both libraries ignore these."""
_WRAPPED = "true || ("
"""Version 0.1.0 kept a node's own `_skipIf` behind this."""


def is_disabled(attributes: Mapping[str, str]) -> bool:
    text = attributes.get("_skipIf", "")
    return text == "true" or bool(wrapped_condition(text))


def wrapped_condition(skip_if: str) -> str:
    return skip_if[len(_WRAPPED) : -1] if skip_if.startswith(_WRAPPED) and skip_if.endswith(")") else ""
