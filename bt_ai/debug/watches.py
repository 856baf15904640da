"""Scripts that only look: watch expressions, conditions of breakpoints, expectations."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from bt_ai.captured_values import error_text, show
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.name_resolution import resolve
from bt_ai.debug.value_proxies import snapshot_of_result, stand_in
from bt_ai.errors import Error, suggest
from bt_ai.nodes.declaration import Sense
from bt_ai.plan.scope import Address, Constant, Source
from bt_ai.script.codegen import RUNTIME, PythonExpression, translate
from bt_ai.script.operators import truth
from bt_ai.script.parser import parse


class NotRead(Error):
    """The name is that of a sense, which the tick did not read."""


class NotSet(Error):
    """The name is that of a key, which has no value yet."""


class Watch:
    def __init__(self, text: str) -> None:
        self.text, script = text, parse(text)
        if script.writes:
            raise Error(f"this would change '{script.writes[0]}'", hint="write == to compare")
        self.names = script.reads
        self._globals: dict[str, Any] = dict(RUNTIME)
        self._function = self._define(translate(script.term, self).text)

    def evaluate(self, read: Callable[[str], Any]) -> Any:
        """Run the script. `read` gives the value of a name."""
        try:
            return self._globals[self._function](read)
        except (ArithmeticError, ValueError, TypeError, RecursionError) as error:
            raise Error(error_text(error)) from error

    def value(self, look: AgentView, node: int | None = None, upto: int | None = None) -> Any:
        """Names mean what they mean at `node`, and else what they mean at the top."""
        return snapshot_of_result(self._result(look, node, upto))

    def holds(self, look: AgentView, node: int | None = None) -> bool:
        return truth(self._result(look, node, None))

    def check(self, look: AgentView) -> None:
        """Refuse a name that means nothing anywhere in the agent's tree."""
        names = {name for node in look.outline.nodes for name in node.keys} | _known_names(look)
        for name in self.names:
            if name not in names and name.removeprefix("@") not in names:
                raise _unknown(name, look)

    def _result(self, look: AgentView, node: int | None, upto: int | None) -> Any:
        sources = self._sources(look, node)
        return self.evaluate(lambda name: stand_in(_recorded_value(sources[name], look, upto)))

    def _sources(self, look: AgentView, node: int | None) -> dict[str, Source]:
        scope, sources = look.scope(node), dict[str, Source]()
        for name in self.names:
            own = scope.find_in_script(name)
            if not isinstance(own, Address) or own.key in look.blackboard():
                sources[name] = own
            elif source := resolve(name, scope, _keys(look)):
                sources[name] = source
            elif name == "tick":
                sources[name] = Constant(look.tick)
            else:
                self.check(look)
                sources[name] = own
        return sources

    def shown(self, look: AgentView | None, node: int | None = None, upto: int | None = None) -> str:
        try:
            return show(self.value(look, node, upto)) if look else "not read"
        except Error as error:
            return {NotRead: "not read", NotSet: "not set"}.get(type(error), str(error))

    def _define(self, expression: str) -> str:
        name = f"part_{len(self._globals)}"
        self._globals[name] = eval(f"lambda read: {expression}", self._globals)
        return name

    # What `translate` asks for. As in the compiler, the script's own text reaches the code only as constants.

    def read(self, name: str) -> PythonExpression:
        return PythonExpression(f"read({self.constant(name)})")

    def assign(self, name: str, value: str, create: bool) -> str:
        raise AssertionError("a script that assigns was refused")

    def constant(self, value: Any) -> str:
        name = f"constant_{len(self._globals)}"
        self._globals[name] = value
        return name

    def extract(self, expression: str) -> str:
        return f"{self._define(expression)}(read)"


watch = lru_cache(maxsize=256)(Watch)


def _keys(look: AgentView) -> set[str]:
    """The keys that the agent has, or that its tree uses."""
    used = {key for node in look.outline.nodes for key in node.keys.values()}
    return used.difference(look.stored_tree.senses).union(look.blackboard())


def _known_names(look: AgentView) -> set[str]:
    return {"tick", *look.stored_tree.senses, *(key.rpartition("/")[2] for key in _keys(look))}


def _unknown(name: str, look: AgentView) -> Error:
    return Error(f"no key or sense is called '{name}'", hint=suggest(name, _known_names(look)))


def _recorded_value(source: Source, look: AgentView, upto: int | None) -> Any:
    if isinstance(source, Constant):
        return source.value
    if isinstance(source, Sense):
        name, senses = source.name, look.senses()
        # Format 1 kept a constant as if it were a sense, and kept only its name.
        if name in senses and (look.has_name_table or senses[name] != name):
            return senses[name]
        if name == "tick":
            return look.tick
        raise NotRead(f"'{name}' was not read in this tick", hint="Play on from here reads it")
    if held := look.blackboard(upto).get(source.key):
        return held.value
    raise NotSet(f"'{source.key.rpartition('/')[2]}' is not set")


def typed_value(text: str) -> Any:
    """What a person means by typing a value: a script's literal or sum, or else the text itself.

    >>> [typed_value(text) for text in ("3", "1 / 4", "true", "'3'", "north")]
    [3, 0.25, True, '3', 'north']
    """
    try:
        return text if watch(text).names else watch(text).evaluate(str)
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
