"""The objects behind `In`, `Out` and the other port types, and the assignment of scripts."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bt_ai.blackboard import Blackboard
from bt_ai.captured_values import capture
from bt_ai.class_caches import class_cache
from bt_ai.errors import Error
from bt_ai.literal_text import WrittenLiteral, plain
from bt_ai.nodes.conversion import Unconverted, bare, converter, read_as
from bt_ai.nodes.declaration import Sense
from bt_ai.nodes.ports import REQUIRED, Entry, Expression, Key, Port
from bt_ai.plan.binding import literal_for
from bt_ai.plan.plan import PlanNode
from bt_ai.plan.scope import Address, Binding, Constant, Indirect
from bt_ai.script.operators import LARGEST_FLOAT_RESULT, REALS, kept, truth
from bt_ai.script.parser import Script
from bt_ai.trace import READ, UNSET, WRITE

if TYPE_CHECKING:
    from bt_ai.engine.brain import Brain


class MissingKey(Error):
    def __init__(self, key: str) -> None:
        super().__init__(f"'{key.rpartition('/')[2]}' has no value")
        self.key = key


def assign(brain: "Brain", store: Blackboard, key: str, value: Any, create: bool) -> Any:
    """A script's assignment, which keeps the entry's type."""
    entries, value = store.entries, plain(value)
    if key in entries:
        if (kind := type(entries[key])) is not type(value):
            whole = (
                kind is int and type(value) is float and value.is_integer() and abs(entries[key]) < LARGEST_FLOAT_RESULT
            )
            value = int(value) if whole else _in_type_of_entry(brain, store, key, value)
    elif not create and Address(key, store is brain._top) not in brain.tree.plan.port_types:
        raise Error(f"'{key.rpartition('/')[2]}' does not exist yet", hint="create it with := (or compare with ==)")
    entries[key] = value
    store.writes[key] = store.writes.get(key, 0) + 1
    if brain.watched:
        brain._log.append((WRITE, key, value if type(value) in REALS else capture(value)))
    return value


def _in_type_of_entry(brain: "Brain", store: Blackboard, key: str, value: Any) -> Any:
    """Convert a value to its key's type. As in C++, a key that a float port reads can always hold fractions."""
    old = store[key]
    if type(old) is int and bare(brain.tree.plan.port_types.get(Address(key, store is brain._top))) is float:
        old = 0.0
    return kept(key.rpartition("/")[2], old, value)


@class_cache
def _named_converter(name: str, kind: Any) -> Callable[[Any], Any]:
    convert = converter(kind)

    def named(value: Any) -> Any:
        try:
            return read_as(value, kind) if issubclass(type(value), WrittenLiteral) else convert(value)
        except Error as error:
            raise Error(f"port {name}: {error.message}", hint=error.hint) from None

    return named


def port_converter(port: Port) -> Callable[[Any], Any]:
    return _named_converter(port.name, port.type)


def _reader(brain: "Brain", port: Port) -> Callable[[Any], Any]:
    """The function that converts the value of a key or a sense for the port."""
    if not port.names_members:
        return port_converter(port)
    members, convert = brain.tree.plan.declared.constants, port_converter(port)
    return lambda value: members.get(text, text) if type(text := convert(value)) is str else text


class _ConstantHandle(Key, Entry):
    """A port with a literal, a default or no value. Writes to it are dropped."""

    __slots__ = ("_copy", "_value", "version")
    connected = False
    name = ""
    version: int

    def __init__(self, value: Any) -> None:
        self._value, self._copy, self.version = value, Constant(value).copier, int(value is not REQUIRED)

    def get(self) -> Any:
        return self._copy(self._value) if self._copy else self._value

    def set(self, value: Any) -> None:
        pass

    def unset(self) -> None:
        pass


class _SenseHandle(Key, Entry):
    __slots__ = ("_brain", "_convert", "_sense", "name")
    connected = True

    def __init__(self, brain: "Brain", sense: Sense, port: Port) -> None:
        self._brain, self._sense, self._convert, self.name = brain, sense, _reader(brain, port), sense.name

    @property
    def version(self) -> int:
        return self._brain.ticks or 1

    def get(self) -> Any:
        value = self._sense.code(self._brain.agent)
        if self._brain.watched:
            self._brain._log.append((READ, self._sense.name, capture(value)))
        return self._convert(value)

    def set(self, value: Any) -> None:
        self.unset()

    def unset(self) -> None:
        raise Error(f"'{self._sense.name}' is a sense, and cannot be written")


class _KeyHandle(Key, Entry):
    __slots__ = ("_brain", "_convert", "_entries", "_key", "_literal", "_writes", "name")
    connected = True

    def __init__(self, brain: "Brain", address: Address, port: Port) -> None:
        store = brain._top if address.top else brain._local
        self._brain, self._key, self._entries, self._writes = brain, address.key, store.entries, store.writes
        self._convert = plain if port.type is Any and not port.names_members else _reader(brain, port)
        self._literal = None
        if isinstance(literal := brain.tree.plan.initial.get(address), WrittenLiteral) and not port.names_members:
            self._literal = literal, _ConstantHandle(literal_for(port, literal).value)
        self.name = address.key.rpartition("/")[2]

    @property
    def version(self) -> int:
        return self._writes.get(self._key, 0) + 1 if self._key in self._entries else 0

    def get(self) -> Any:
        try:
            value = self._entries[self._key]
        except KeyError:
            raise MissingKey(self._key) from None
        if self._brain.watched:
            self._brain._log.append((READ, self._key, capture(value)))
        if self._literal and value is self._literal[0]:
            return self._literal[1].get()
        return self._convert(value)

    def set(self, value: Any) -> None:
        key = self._key
        self._entries[key] = value
        self._writes[key] = self._writes.get(key, 0) + 1
        if self._brain.watched:
            self._brain._log.append((WRITE, key, capture(value)))

    def unset(self) -> None:
        if self._entries.pop(self._key, REQUIRED) is not REQUIRED and self._brain.watched:
            self._brain._log.append((UNSET, self._key, None))


class _IndirectKeyHandle(Key, Entry):
    """A port whose key is named by the value of another key."""

    __slots__ = ("_brain", "_holder", "_node", "_port")
    connected = True

    def __init__(self, brain: "Brain", node: PlanNode, indirect: Indirect, port: Port) -> None:
        self._brain, self._node, self._port = brain, node, port
        self._holder = connect(brain, node, Port(port.name, str), indirect.holder)

    def _target(self) -> Any:
        source = self._node.scope.find_for(self._port, self._holder.get())
        return connect(self._brain, self._node, self._port, source)

    @property
    def name(self) -> str:  # type: ignore[override]
        return str(self._holder.get())

    @property
    def version(self) -> int:
        return int(self._target().version)

    def get(self) -> Any:
        return self._target().get()

    def set(self, value: Any) -> None:
        self._target().set(value)

    def unset(self) -> None:
        self._target().unset()


class _ScriptHandle(Expression):
    __slots__ = ("_brain", "_which")

    def __init__(self, brain: "Brain", node: PlanNode, port: Port) -> None:
        self._brain, self._which = brain, (node.index, port.name)

    def get(self) -> Any:
        return plain(self._brain._program.scripts[self._which](self._brain))

    def holds(self) -> bool:
        value = self._brain._program.scripts[self._which](self._brain)
        return value if type(value) is bool else truth(value)


class _IndirectScriptHandle(Expression):
    """A script port whose script is the text in a key. Any other value in the key is the result itself."""

    __slots__ = ("_brain", "_holder", "_node")

    def __init__(self, brain: "Brain", node: PlanNode, indirect: Indirect, port: Port) -> None:
        self._brain, self._node = brain, node
        self._holder = connect(brain, node, Port(port.name, Unconverted), indirect.holder)

    def get(self) -> Any:
        if type(value := plain(self._holder.get())) is not str:
            return value
        return plain(self._brain._program.compile_script(self._node, value)(self._brain))

    def holds(self) -> bool:
        return truth(self.get())


def connect(brain: "Brain", node: PlanNode, port: Port, binding: Binding | None) -> Any:
    match binding:
        case Address():
            return _KeyHandle(brain, binding, port)
        case Sense():
            return _SenseHandle(brain, binding, port)
        case Script():
            return _ScriptHandle(brain, node, port)
        case Indirect():
            return (_IndirectScriptHandle if port.form == "script" else _IndirectKeyHandle)(brain, node, binding, port)
        case Constant() if port.names_members:
            return _ConstantHandle(_reader(brain, port)(binding.value))
    return _ConstantHandle(port.default if binding is None else binding.value)
