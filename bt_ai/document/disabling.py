"""Disabled nodes, which a file marks with `_skipIf="true"` so that BehaviorTree.CPP skips them too."""

from collections.abc import Mapping

SAVED_CONDITIONS = {name: f"_disabled{name}" for name in ("_failureIf", "_successIf", "_skipIf")}
"""The attributes in which a disabled node keeps its own preconditions. BehaviorTree.CPP and bt-ai ignore them."""
_WRAPPED = "true || ("
"""Version 0.1.0 disabled a node by putting this prefix before its own `_skipIf`."""


def is_disabled(attributes: Mapping[str, str]) -> bool:
    text = attributes.get("_skipIf", "")
    return text == "true" or bool(wrapped_condition(text))


def wrapped_condition(skip_if: str) -> str:
    return skip_if[len(_WRAPPED) : -1] if skip_if.startswith(_WRAPPED) and skip_if.endswith(")") else ""
