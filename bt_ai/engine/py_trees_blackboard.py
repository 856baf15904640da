"""Gives each agent a py_trees blackboard of its own.

py_trees keeps values, keys and clients in three global dicts. They are replaced by dicts that behave the same, except
while a hosted Behaviour or a match runs: then they lead to that agent's or that match's tables.
Other threads are not affected.
"""

from collections.abc import Iterable, MutableMapping
from contextvars import ContextVar
from typing import Any, NamedTuple

from py_trees.blackboard import Blackboard, Client


class Tables(NamedTuple):
    """The three tables of py_trees' `Blackboard`, under the same names."""

    storage: MutableMapping[str, Any]
    metadata: dict[str, Any]
    clients: dict[Any, str]


active_tables: ContextVar[Tables | None] = ContextVar("active_tables", default=None)


class _AgentKey(str):
    """A client's key that leads to its agent's tables even between calls, as from a callback or another thread."""

    tables: Tables


class _AgentRemappings(dict[str, str]):
    """A client's table of keys, in which those that it registers later also lead to its agent."""

    def __init__(self, remappings: dict[str, str], tables: Tables) -> None:
        self._tables = tables
        for name, target in remappings.items():
            self[name] = target

    def __setitem__(self, name: str, target: str) -> None:
        key = _AgentKey(target)
        key.tables = self._tables
        super().__setitem__(name, key)


class _RoutedDict(dict[Any, Any]):
    """One of py_trees' tables. It forwards to the active `Tables`, and its own entries are the global ones."""

    def __init__(self, entries: dict[Any, Any], position: int) -> None:
        super().__init__(entries)
        self.position = position

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.copy(),)

    def copy(self) -> dict[Any, Any]:
        return dict(self.items())


def _routed(name: str) -> Any:
    own = getattr(dict, name)

    def method(self: _RoutedDict, /, *arguments: Any, **options: Any) -> Any:
        tables = arguments[0].tables if arguments and type(arguments[0]) is _AgentKey else active_tables.get()
        if tables is None:
            return own(self, *arguments, **options)
        return getattr(tables[self.position], name)(*arguments, **options)

    return method


for _name in ("getitem", "setitem", "delitem", "contains", "iter", "len", "eq", "repr"):
    setattr(_RoutedDict, f"__{_name}__", _routed(f"__{_name}__"))
for _name in ("get", "keys", "values", "items", "pop", "popitem", "setdefault", "update", "clear"):
    setattr(_RoutedDict, _name, _routed(_name))


def install_routing() -> object:
    """Replace py_trees' tables with routed ones, unless they are already, and return the storage.

    Some programs reset py_trees by assigning new dicts, after which this must be called again.
    """
    for position, name in enumerate(Tables._fields):
        if type(table := getattr(Blackboard, name)) is not _RoutedDict:
            setattr(Blackboard, name, _RoutedDict(table, position))
    return Blackboard.storage


def call_with(tables: Tables, function: Any, /, *arguments: Any, **options: Any) -> Any:
    """Call a function for which py_trees' blackboard is `tables`."""
    install_routing()
    token = active_tables.set(tables)
    try:
        return function(*arguments, **options)
    finally:
        active_tables.reset(token)


def bind_clients(candidates: Iterable[Any], tables: Tables) -> None:
    """Bind the clients that belong to `tables`, so that they reach those tables from any caller."""
    for client in candidates:
        is_own = issubclass(type(client), Client) and client.unique_identifier in tables.clients
        if is_own and type(client.remappings) is dict:
            object.__setattr__(client, "remappings", _AgentRemappings(client.remappings, tables))
