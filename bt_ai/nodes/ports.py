"""Ports: the values that a tree file gives to a node, and those that a node gives back."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

T = TypeVar("T")
REQUIRED: Any = type("Required", (), {"__repr__": lambda _: "REQUIRED"})()
"""The default of a port that has none."""


class In(ABC, Generic[T]):
    """An input port that is read on demand: for a value that changes while a generator runs, or may be missing."""

    __slots__ = ()

    @abstractmethod
    def get(self) -> T:
        """The port's current value, converted to its type."""

    @property
    @abstractmethod
    def version(self) -> int:
        """A number that grows with each write of the key. It is 0 while there is no value."""

    connected: bool
    """Whether the tree file gave a key or a sense, and not a literal."""


class Out(ABC, Generic[T]):
    """An output port. If the tree file connects no key to it, values are dropped."""

    __slots__ = ()

    @abstractmethod
    def set(self, value: T) -> None:
        """Write the value to the connected key."""


class InOut(In[T], Out[T]):
    """A port whose key the node both reads and writes."""

    __slots__ = ()

    @abstractmethod
    def unset(self) -> None:
        """Remove the key from the blackboard."""


class Key(InOut[Any]):
    """Like `InOut`, but the attribute is the bare name of the key. `{k}` means the key whose name `k` holds."""

    __slots__ = ()
    name: str
    """The key's name, for messages."""


class Entry(In[Any]):
    """Like `In`, but the attribute names a key, with or without braces."""

    __slots__ = ()


class Expression(ABC):
    """An input port whose attribute is a script."""

    __slots__ = ()

    @abstractmethod
    def get(self) -> Any:
        """Run the script, and return its value."""

    @abstractmethod
    def holds(self) -> bool:
        """Whether the script's value counts as true."""


Form = Literal["value", "in", "out", "inout", "key", "entry", "script"]
FORMS: dict[Any, Form] = {In: "in", Out: "out", InOut: "inout", Key: "key", Entry: "entry", Expression: "script"}


@dataclass(frozen=True, slots=True)
class Port:
    name: str
    type: Any = Any
    default: Any = REQUIRED
    form: Form = "value"
    help: str = ""
    parameter: str = ""
    """The name in Python: a port that is called `if` is declared as `if_`."""
    own_blackboard: bool = False
    """For a `Key`: it never reaches a caller's key through a subtree's ports. Only `@key` leaves the subtree."""
    names_members: bool = False
    """For an `In`: text that is the name of a declared enum's member gives that member."""

    @property
    def required(self) -> bool:
        return self.default is REQUIRED and self.form != "out"

    @property
    def writes(self) -> bool:
        return self.form in ("out", "inout", "key")

    @property
    def direction(self) -> str:
        return {"out": "output", "inout": "inout"}.get(self.form, "input")
