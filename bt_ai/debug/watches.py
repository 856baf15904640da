"""Read-only scripts: watch expressions, conditions of breakpoints, and expectations of tests."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from bt_ai.captured_values import error_text, show
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.name_resolution import resolve
from bt_ai.debug.value_proxies import capture_result, proxy_for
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
    """A compiled read-only script. `watch` makes one, with a cache."""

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

    def value(self, view: AgentView, node: int | None = None, upto: int | None = None) -> Any:
        """The script's captured value. Names are resolved in the scope of `node`, or else at the top."""
        return capture_result(self._result(view, node, upto))

    def holds(self, view: AgentView, node: int | None = None) -> bool:
        """Whether the script is true at the end of the tick."""
        return truth(self._result(view, node, None))

    def check(self, view: AgentView) -> None:
        """Refuse a name that means nothing anywhere in the agent's tree."""
        names = {name for node in view.outline.nodes for name in node.keys} | _known_names(view)
        for name in self.names:
            if name not in names and name.removeprefix("@") not in names:
                raise _unknown(name, view)

    def _result(self, view: AgentView, node: int | None, upto: int | None) -> Any:
        sources = self._sources(view, node)
        return self.evaluate(lambda name: proxy_for(_recorded_value(sources[name], view, upto)))

    def _sources(self, view: AgentView, node: int | None) -> dict[str, Source]:
        scope, sources = view.scope(node), dict[str, Source]()
        for name in self.names:
            own = scope.find_in_script(name)
            if not isinstance(own, Address) or own.key in view.blackboard():
                sources[name] = own
            elif source := resolve(name, scope, _keys(view)):
                sources[name] = source
            elif name == "tick":
                sources[name] = Constant(view.tick)
            else:
                self.check(view)
                sources[name] = own
        return sources

    def shown(self, view: AgentView | None, node: int | None = None, upto: int | None = None) -> str:
        """The value as text, or the reason why there is none."""
        try:
            return show(self.value(view, node, upto)) if view else "not read"
        except Error as error:
            return {NotRead: "not read", NotSet: "not set"}.get(type(error), str(error))

    def _define(self, expression: str) -> str:
        name = f"part_{len(self._globals)}"
        self._globals[name] = eval(f"lambda read: {expression}", self._globals)
        return name

    # The interface that `translate` uses. As in the compiler, the script's own text reaches the code only as constants.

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


def _keys(view: AgentView) -> set[str]:
    """The keys that the agent has, or that its tree uses."""
    used = {key for node in view.outline.nodes for key in node.keys.values()}
    return used.difference(view.stored_tree.senses).union(view.blackboard())


def _known_names(view: AgentView) -> set[str]:
    return {"tick", *view.stored_tree.senses, *(key.rpartition("/")[2] for key in _keys(view))}


def _unknown(name: str, view: AgentView) -> Error:
    return Error(f"no key or sense is called '{name}'", hint=suggest(name, _known_names(view)))


def _recorded_value(source: Source, view: AgentView, upto: int | None) -> Any:
    if isinstance(source, Constant):
        return source.value
    if isinstance(source, Sense):
        name, senses = source.name, view.senses()
        # Format 1 kept a constant as if it were a sense, and kept only its name.
        if name in senses and (view.has_name_table or senses[name] != name):
            return senses[name]
        if name == "tick":
            return view.tick
        raise NotRead(f"'{name}' was not read in this tick", hint="Play on from here reads it")
    if entry := view.blackboard(upto).get(source.key):
        return entry.value
    raise NotSet(f"'{source.key.rpartition('/')[2]}' is not set")


def typed_value(text: str) -> Any:
    """The value that typed text stands for: a script's literal or arithmetic, or else the text itself.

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
