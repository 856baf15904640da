"""An agent's ends of its ports: the objects behind `In`, `Out` and their kin, and what scripts write through."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from bt_ai.blackboard import Blackboard
from bt_ai.errors import Error
from bt_ai.nodes.conversion import converter
from bt_ai.nodes.declaration import Sense
from bt_ai.nodes.ports import REQUIRED, Entry, Expression, Key, Port
from bt_ai.plan.plan import PlanNode
from bt_ai.plan.scope import Address, Binding, Constant, Indirect
from bt_ai.script.syntax import Script
from bt_ai.script.values import REALS, kept, truth
from bt_ai.snapshot import snapshot
from bt_ai.trace import READ, UNSET, WRITE

if TYPE_CHECKING:
    from bt_ai.engine.brain import Brain


class MissingKey(Error):
    def __init__(self, key: str) -> None:
        super().__init__(f"'{key.rpartition('/')[2]}' has no value")
        self.key = key


def assign(brain: "Brain", store: Blackboard, key: str, value: Any, create: bool) -> Any:
    """A script's assignment, which keeps the entry's type."""
    entries = store.entries
    if key in entries:
        if (kind := type(entries[key])) is not type(value):
            whole = kind is int and type(value) is float and value.is_integer()
            value = int(value) if whole else kept(key.rpartition("/")[2], entries[key], value)
    elif not create:
        raise Error(f"'{key.rpartition('/')[2]}' does not exist yet", hint="create it with := (or compare with ==)")
    entries[key] = value
    store.writes[key] = store.writes.get(key, 0) + 1
    if brain.watched:
        brain._log.append((WRITE, key, value if type(value) in REALS else snapshot(value)))
    return value


@lru_cache(maxsize=4096)
def _named_converter(name: str, kind: Any) -> Callable[[Any], Any]:
    convert = converter(kind)

    def named(value: Any) -> Any:
        try:
            return convert(value)
        except Error as error:
            raise Error(f"port {name}: {error.message}", hint=error.hint) from None

    return named


def port_converter(port: Port) -> Callable[[Any], Any]:
    return _named_converter(port.name, port.type)


class _Fixed(Key, Entry):
    """A literal, a default, or nothing. What is written to it is dropped."""

    __slots__ = ("_copy", "_value", "version")
    connected = False
    version: int

    def __init__(self, value: Any) -> None:
        self._value, self._copy, self.version = value, Constant(value).copier, int(value is not REQUIRED)

    def get(self) -> Any:
        return self._copy(self._value) if self._copy else self._value

    def set(self, value: Any) -> None:
        pass

    def unset(self) -> None:
        pass


class _Sensed(Key, Entry):
    __slots__ = ("_brain", "_convert", "_sense")
    connected = True

    def __init__(self, brain: "Brain", sense: Sense, port: Port) -> None:
        self._brain, self._sense, self._convert = brain, sense, port_converter(port)

    @property
    def version(self) -> int:
        return self._brain.ticks or 1

    def get(self) -> Any:
        value = self._sense.code(self._brain.agent)
        if self._brain.watched:
            self._brain._log.append((READ, self._sense.name, snapshot(value)))
        return self._convert(value)

    def set(self, value: Any) -> None:
        self.unset()

    def unset(self) -> None:
        raise Error(f"'{self._sense.name}' is a sense, and cannot be written")


class _Stored(Key, Entry):
    __slots__ = ("_brain", "_convert", "_entries", "_key", "_writes")
    connected = True

    def __init__(self, brain: "Brain", address: Address, port: Port) -> None:
        store = brain._top if address.top else brain._local
        self._brain, self._key, self._entries, self._writes = brain, address.key, store.entries, store.writes
        self._convert = None if port.type is Any else port_converter(port)

    @property
    def version(self) -> int:
        return self._writes.get(self._key, 0) + 1 if self._key in self._entries else 0

    def get(self) -> Any:
        try:
            value = self._entries[self._key]
        except KeyError:
            raise MissingKey(self._key) from None
        if self._brain.watched:
            self._brain._log.append((READ, self._key, snapshot(value)))
        return self._convert(value) if self._convert else value

    def set(self, value: Any) -> None:
        key = self._key
        self._entries[key] = value
        self._writes[key] = self._writes.get(key, 0) + 1
        if self._brain.watched:
            self._brain._log.append((WRITE, key, snapshot(value)))

    def unset(self) -> None:
        if self._entries.pop(self._key, REQUIRED) is not REQUIRED and self._brain.watched:
            self._brain._log.append((UNSET, self._key, None))


class _Named(Key, Entry):
    """The key whose name another key holds."""

    __slots__ = ("_brain", "_holder", "_node", "_port")
    connected = True

    def __init__(self, brain: "Brain", node: PlanNode, indirect: Indirect, port: Port) -> None:
        self._brain, self._node, self._port = brain, node, port
        self._holder = connect(brain, node, Port(port.name, str), indirect.holder)

    def _target(self) -> Any:
        return connect(self._brain, self._node, self._port, self._node.scope.find(self._holder.get()))

    @property
    def version(self) -> int:
        return int(self._target().version)

    def get(self) -> Any:
        return self._target().get()

    def set(self, value: Any) -> None:
        self._target().set(value)

    def unset(self) -> None:
        self._target().unset()


class _Scripted(Expression):
    __slots__ = ("_brain", "_which")

    def __init__(self, brain: "Brain", node: PlanNode, port: Port) -> None:
        self._brain, self._which = brain, (node.index, port.name)

    def get(self) -> Any:
        return self._brain._program.scripts[self._which](self._brain)

    def holds(self) -> bool:
        value = self._brain._program.scripts[self._which](self._brain)
        return value if type(value) is bool else truth(value)


def connect(brain: "Brain", node: PlanNode, port: Port, binding: Binding | None) -> Any:
    match binding:
        case Address():
            return _Stored(brain, binding, port)
        case Sense():
            return _Sensed(brain, binding, port)
        case Script():
            return _Scripted(brain, node, port)
        case Indirect():
            return _Named(brain, node, binding, port)
    return _Fixed(port.default if binding is None else binding.value)
