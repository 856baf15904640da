"""The meaning of names in the scripts of the debugger and of tests, which follows the tree's own `Scope`."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
from msgspec import Struct, msgpack

from bt_ai.captured_values import capture
from bt_ai.debug.serialization import encode, restore
from bt_ai.errors import Error
from bt_ai.nodes.declaration import Sense
from bt_ai.nodes.registry import Nodes
from bt_ai.outline import Outline
from bt_ai.plan.plan import Plan
from bt_ai.plan.scope import Address, Scope, Source

NAME_TABLE = "#names"
"""Records keep a tree's `_NameTable` beside the blackboard, under this key."""


class _StoredScope(Struct, array_like=True):
    path: str
    parent: str
    autoremap: bool
    keys: dict[str, str]
    senses: dict[str, str]


class _NameTable(Struct, array_like=True):
    """The data that rebuilds a tree's scopes without its code. A scope comes after its parent."""

    constants: dict[str, Any]
    scopes: list[_StoredScope]


_tables: WeakKeyDictionary[Plan, bytes] = WeakKeyDictionary()
_scopes: WeakKeyDictionary[Plan, list[Scope]] = WeakKeyDictionary()


def name_table(plan: Plan) -> bytes:
    """The plan's `_NameTable`, encoded."""
    if plan not in _tables:
        constants = {name: capture(member) for name, member in plan.declared.constants.items()}
        _tables[plan] = encode(_NameTable(constants, [_stored(scope) for scope in scopes_of(plan) if scope.parent]))
    return _tables[plan]


def scopes_of(plan: Plan) -> list[Scope]:
    if plan not in _scopes:
        _scopes[plan] = list(dict.fromkeys(node.scope for node in plan.nodes))
    return _scopes[plan]


def _stored(scope: Scope) -> _StoredScope:
    keys = {name: source.key for name, source in scope.given.items() if isinstance(source, Address)}
    senses = {name: source.name for name, source in scope.given.items() if isinstance(source, Sense)}
    return _StoredScope(scope.path, scope.parent.path if scope.parent else "", scope.autoremap, keys, senses)


def recorded_scope(table: bytes | None, senses: Iterable[str], outline: Outline, node: int | None) -> Scope:
    """The scope of a node, or the top one. Its constants are captured values, and its senses have no code."""
    at = None if node is None else outline.nodes[node]
    scopes = _rebuild(table or encode(_NameTable({}, [])), tuple(senses))
    if at is None or (table and at.scope in scopes):
        return scopes[at.scope if at else ""]
    # A py_trees tree and a recording of format 1 have no table, but their outlines have the names that nodes use.
    scope = Scope(scopes[""].nodes, scopes[""], at.scope)
    for each in (*(other for other in outline.nodes if other.scope == at.scope), at):
        scope.given |= {name: scope.nodes.senses.get(key) or _address(key) for name, key in each.keys.items()}
    return scope


@lru_cache(maxsize=64)
def _rebuild(data: bytes, senses: tuple[str, ...]) -> dict[str, Scope]:
    nodes = Nodes()
    scopes = {"": Scope(nodes)}
    try:
        table = msgpack.decode(data, type=_NameTable)
        nodes.constants = restore(table.constants)
        nodes.senses = {name: Sense(name, id, object, "") for name in senses if name not in nodes.constants}
        for stored in table.scopes:
            scope = scopes[stored.path] = Scope(nodes, scopes[stored.parent], stored.path, stored.autoremap)
            scope.given |= {name: _address(key) for name, key in stored.keys.items()}
            scope.given |= {name: nodes.senses[sense] for name, sense in stored.senses.items()}
    except (msgspec.MsgspecError, KeyError, TypeError):
        raise Error("the recording's table of names is damaged", hint="record the match again") from None
    return scopes


def _address(key: str) -> Address:
    return Address(key, "/" not in key)


def meanings(name: str, scope: Scope, keys: Collection[str]) -> list[Source]:
    """What a name could mean: the tree's own meaning or, if that is not in `keys`, a top key or keys of subtrees."""
    source = scope.find_in_script(name)
    if not isinstance(source, Address) or source.key in keys:
        return [source]
    if name in keys:
        return [_address(name)]
    return [_address(key) for key in sorted(keys) if key.endswith(f"/{name}")]


def resolve(name: str, scope: Scope, keys: Collection[str]) -> Source | None:
    """The one meaning of a name, or None. Several meanings are an `Error`."""
    found = meanings(name, scope, keys)
    if len(found) > 1:
        listed = ", ".join([each.key for each in found if isinstance(each, Address)][:5])
        raise Error(f"'{name}' could be any of {listed}", hint="pass it out of the subtree through a port")
    return found[0] if found else None
