"""Scripts that only look: watch expressions, conditions of breakpoints, expectations."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from bt_ai.debug.look import Look
from bt_ai.errors import Error
from bt_ai.script.source import RUNTIME, Code, translate
from bt_ai.script.syntax import parse
from bt_ai.script.values import truth
from bt_ai.snapshot import show


class NotRead(Error):
    """The tick did not read that sense, and no key has that name."""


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
        return self.evaluate(self.inputs(look, node, upto))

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
            return "not read" if isinstance(error, NotRead) else error.message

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
