"""Checks the arguments of the debugger's `set_value`, `force` and `order`, and makes interventions from them."""

from numbers import Real
from typing import Any

from msgspec import msgpack

from bt_ai.debug.records import Force, NodeKey, Order, SetValue, StoredTree
from bt_ai.engine.argument_checks import require, require_forceable
from bt_ai.errors import Error
from bt_ai.outline import Outline
from bt_ai.status import Status


def set_value(agent: str, tree: StoredTree, key: str, value: Any) -> SetValue:
    """The change that sets a key. It holds the value as a recording will give it back."""
    require(key, str, "the key", "a name")
    if key in tree.senses:
        raise Error(f"'{key}' is a sense, and cannot be written", hint="force the node that reads it")
    try:
        return SetValue(agent, key, msgpack.decode(msgpack.encode(value)))
    except (TypeError, ValueError, OverflowError, RecursionError):
        hint = "give a number, text, true or false, or a list or dict of those"
        raise Error(f"'{key}' cannot be set to a value that a recording could not keep", hint=hint) from None


def force(agent: str, outline: Outline, node: str | NodeKey, status: Status | None, once: bool) -> list[Force]:
    """The changes that force or release each node with that name or key."""
    require_forceable(status)
    require(node, (str, tuple), "the node", "a name, or the key of a node of the outline")
    if not isinstance(node, str) and not (node and outline.at(node)):
        raise Error(f"the tree '{outline.name}' has no node with the key {node}", hint="give the node's name")
    keys = [each.key for each in outline.require(node)] if isinstance(node, str) else [node]
    return [Force(agent, key, status.name if status else "", bool(once)) for key in keys]


def order(agent: str, x: float, y: float) -> Order:
    """The change that orders a unit to a point."""
    require(x, Real, "x", "a number")
    require(y, Real, "y", "a number")
    return Order(agent, float(x), float(y))
