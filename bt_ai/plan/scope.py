"""Resolves names to keys, senses and constants. Remapping is done at load, so a tick finds a key in one look-up."""

import copy
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from typing import Any

from bt_ai.nodes.declaration import Sense
from bt_ai.nodes.ports import Port
from bt_ai.nodes.registry import Nodes
from bt_ai.script.parser import Script


@dataclass(frozen=True, slots=True)
class Constant:
    value: Any

    @property
    def copier(self) -> Callable[[Any], Any] | None:
        """The function that copies a mutable value for each use, so that no agent changes it for the others."""
        if type(self.value) is list and not any(map(_is_mutable, self.value)):
            return list
        return copy.deepcopy if _is_mutable(self.value) else None


def _is_mutable(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_mutable, value))
    return isinstance(value, list | dict | deque) or is_dataclass(value)


@dataclass(frozen=True, slots=True)
class Address:
    """A key of the top blackboard, or one that belongs to a subtree call and starts with its path: `dodge/shell`."""

    key: str
    top: bool


@dataclass(frozen=True, slots=True)
class Indirect:
    """The key whose name stands in `holder` or, for a port that takes a script, the script whose text stands there."""

    holder: "Source"


Source = Constant | Address | Sense
Binding = Source | Script | Indirect


class Scope:
    """The names of one subtree call, or of the top tree."""

    def __init__(self, nodes: Nodes, parent: "Scope | None" = None, path: str = "", autoremap: bool = False) -> None:
        self.nodes = nodes
        self.parent = parent
        self.path = path
        self.autoremap = autoremap
        self.given: dict[str, Source] = {}
        """The ports that the call sets: each is an alias, or a key of this scope that starts with a value."""
        self._calls: dict[str, int] = {}

    def call(self, name: str, autoremap: bool) -> "Scope":
        count = self._calls[name] = self._calls.get(name, 0) + 1
        return Scope(self.nodes, self, f"{self.path}{name}{f'#{count}' if count > 1 else ''}/", autoremap)

    def own(self, name: str) -> Address:
        return Address(self.path + name, self.parent is None)

    def find(self, name: str) -> Source:
        scope = self
        if name.startswith("@"):
            name = name[1:]
            while scope.parent:
                scope = scope.parent
        while name not in scope.given and scope.parent and scope.autoremap and not name.startswith("_"):
            scope = scope.parent
        return scope.given.get(name) or self.nodes.senses.get(name) or scope.own(name)

    def find_for(self, port: Port, name: str) -> Source | None:
        """What a port's key resolves to, or None if the port may not reach outside this scope."""
        source = self.find(name)
        outside = isinstance(source, Address) and not name.startswith("@") and source != self.own(name)
        return None if port.own_blackboard and outside else source

    def find_in_script(self, name: str) -> Source:
        constants = self.nodes.constants
        return Constant(constants[name]) if name in constants else self.find(name)
