"""Scripts that only look: watch expressions, conditions of breakpoints, expectations."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from bt_ai.debug.look import Look
from bt_ai.errors import Error, suggest
from bt_ai.script.source import RUNTIME, Code, translate
from bt_ai.script.syntax import parse
from bt_ai.script.values import truth
from bt_ai.snapshot import show


class NotRead(Error):
    """The name is that of a sense, which the tick did not read."""


class NotSet(Error):
    """The name is that of a key, which has no value yet."""


class Watch:
    def __init__(self, text: str) -> None:
        self.text, script = text, parse(text)
        if script.writes:
            raise Error(f"this would change '{script.writes[0]}'", hint="write == to compare")
        self.names = tuple(name.removeprefix("@") for name in script.reads)
        self._globals: dict[str, Any] = dict(RUNTIME)
        self._function = self._define(translate(script.term, self).text)

    def value(self, look: Look, node: int | None = None, upto: int | None = None) -> Any:
        """Names mean what they mean at `node`, and else what they mean at the top."""
        inputs = self.inputs(look, node, upto)
        self.check(look, inputs)
        try:
            return self._globals[self._function](inputs)
        except KeyError as error:
            name = error.args[0]
            if name in look.stored_tree.senses:
                raise NotRead(f"'{name}' was not read in this tick", hint="Play on from here reads it") from None
            raise NotSet(f"'{name}' is not set") from None

    def check(self, look: Look, given: Collection[str] = ()) -> None:
        """Refuse a name that is no sense, and no key that the agent has or that its tree uses."""
        if wanted := [name for name in self.names if name not in given]:
            keys = {*look.blackboard(), *look.senses(), "tick"}
            keys.update(name for node in look.outline.nodes for pair in node.keys.items() for name in pair)
            known = {*look.stored_tree.senses, *keys, *(key.rpartition("/")[2] for key in keys)}
            for name in wanted:
                if name not in known:
                    raise Error(f"no key or sense is called '{name}'", hint=suggest(name, known))

    def holds(self, look: Look, node: int | None = None) -> bool:
        return truth(self.value(look, node))

    def evaluate(self, inputs: Mapping[str, Any]) -> Any:
        try:
            return self._globals[self._function](inputs)
        except KeyError as error:
            raise NotRead(f"'{error.args[0]}' was not read") from None

    def inputs(self, look: Look, node: int | None = None, upto: int | None = None) -> dict[str, Any]:
        known = {"tick": look.tick, **look.senses(), **{key: held.value for key, held in look.blackboard(upto).items()}}
        at = look.outline.nodes[node] if node is not None else None
        found = {}
        for name in self.names:
            meanings = [at.keys.get(name, ""), at.scope + name, name] if at else [name]
            meanings += sorted(key for key in known if key.endswith(f"/{name}"))
            if key := next((key for key in meanings if key in known), None):
                found[name] = known[key]
        return found

    def shown(self, look: Look | None, node: int | None = None, upto: int | None = None) -> str:
        try:
            return show(self.value(look, node, upto)) if look else "not read"
        except Error as error:
            return {NotRead: "not read", NotSet: "not set"}.get(type(error), str(error))

    def _define(self, expression: str) -> str:
        name = f"part_{len(self._globals)}"
        self._globals[name] = eval(f"lambda inputs: {expression}", self._globals)
        return name

    # What `translate` asks for. As in the compiler, the script's own text reaches the code only as constants.

    def read(self, name: str) -> Code:
        return Code(f"inputs[{self.constant(name.removeprefix('@'))}]")

    def assign(self, name: str, value: str, create: bool) -> str:
        raise AssertionError("a script that assigns was refused")

    def constant(self, value: Any) -> str:
        name = f"constant_{len(self._globals)}"
        self._globals[name] = value
        return name

    def extract(self, expression: str) -> str:
        return f"{self._define(expression)}(inputs)"


watch = lru_cache(maxsize=256)(Watch)


def typed_value(text: str) -> Any:
    """What a person means by typing a value: a script's literal or sum, or else the text itself.

    >>> [typed_value(text) for text in ("3", "1 / 4", "true", "'3'", "north")]
    [3, 0.25, True, '3', 'north']
    """
    try:
        return watch(text).evaluate({})
    except Error:
        return text


def as_typed(value: Any) -> str:
    """The text from which `typed_value` makes that value again.

    >>> [as_typed(value) for value in (3, "3", "north", 0.123456789)]
    ['3', "'3'", 'north', '0.123456789']
    """
    if isinstance(value, str):
        return value if typed_value(value) == value else f"'{value}'"
    return repr(value) if isinstance(value, float) else show(value)
