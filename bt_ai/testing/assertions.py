"""The assertions of `[[expect]]` tables, which are checked tick by tick."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.match_recorder import MatchRecorder, require_agent
from bt_ai.debug.watches import NotSet, watch
from bt_ai.errors import Error, SourceLocation, choices
from bt_ai.match.expect_and_given import Expect
from bt_ai.outline import OutlineNode
from bt_ai.script.operators import describe, truth
from bt_ai.testing.unit_values import UnitValues, located_at
from bt_ai.trace import TraceEventKind


class Failure(NamedTuple):
    """An assertion that failed. `node` is the index of the node to explain."""

    location: SourceLocation
    text: str
    tick: int
    unit: str = ""
    node: int | None = None


def results_that(verb: str, node: OutlineNode) -> list[TraceEventKind]:
    """The results for which a node runs, succeeds or fails. A branch that is ticked and fails has not run."""
    if verb != "runs":
        return [TraceEventKind.SUCCESS if verb == "succeeds" else TraceEventKind.FAILURE]
    return [TraceEventKind.RUNNING, TraceEventKind.SUCCESS, *([] if node.children else [TraceEventKind.FAILURE])]


class Assertion(ABC):
    """Counts occurrences of something from tick `first` to tick `last`, and fails if there are too few or too many."""

    unit = ""
    node: int | None = None

    def __init__(self, recorder: MatchRecorder, index: int, verb: str) -> None:
        self._recorder, self._file, self._where = recorder, recorder.match.scenario.file, ("expect", index)
        self._table: Expect = recorder.match.scenario.setup.expect[index]
        self._verb, self._target = verb, str(getattr(self._table, verb))
        self._count = 0
        forbids = verb.startswith("never") or verb == "always"
        self._minimum, self._maximum = 0 if forbids else 1, 0 if forbids else None
        self.settled = False
        self.failure: Failure | None = None
        self._read_span()
        with located_at(self._file, (*self._where, "unit")):
            self._find_unit()
        with located_at(self._file, (*self._where, verb)):
            self._find_target()

    def _read_span(self) -> None:
        table, ticks = self._table, self._recorder.match.ticks
        spans = {"at": table.at, "from": table.first, "within": table.within}
        given = [key for key, value in spans.items() if value is not None]
        misplaced = given if self._verb in ("at_end", "winner") else []
        misplaced += ["other"] if table.other and not isinstance(self, _EventAssertion) else []
        misplaced += ["times"] if table.times and self._verb != "happens" else []
        if misplaced:
            raise self._file.error(
                (*self._where, misplaced[0]), f"{misplaced[0]} does not go with {self._verb}", "remove it"
            )
        if table.at is not None and len(given) > 1:
            raise self._file.error((*self._where, "at"), f"at does not go with {given[1]}", "keep one of them")
        self.first = table.at or table.first or 0
        self.last = table.at if table.within is None else self.first + table.within
        # No brain ticks once a match is over, and no event leads to tick 0.
        latest = ticks - isinstance(self, _NodeAssertion)
        if self.first > latest or (self.last or 0) > ticks:
            where = (*self._where, given[-1] if given else self._verb)
            raise self._file.error(
                where, f"this reaches beyond the end of the match, at ticks = {ticks}", "raise ticks"
            )
        if isinstance(self, _EventAssertion) and 0 in (self.last, ticks):
            raise self._file.error(self._where, "no event can happen by tick 0", "include later ticks")

    def _find_unit(self) -> None:
        self._unit_values = UnitValues(self._recorder, self._table.unit)
        self.unit = self._unit_values.name

    @abstractmethod
    def _find_target(self) -> None:
        """Resolve the node, script, event or team. An unknown name is refused, since it might never fail."""

    @abstractmethod
    def _occurrences(self) -> int:
        """The number of occurrences in the current tick."""

    @abstractmethod
    def _describe_failure(self, too_many: bool) -> str: ...

    @property
    def _span(self) -> str:
        if self.first == self.last:
            return f" at tick {self.first}"
        return (f" from tick {self.first}" if self.first else "") + (f" by tick {self.last}" if self.last else "")

    def check(self) -> None:
        """Count the current tick, and settle the assertion if its result is now certain."""
        tick, over = self._recorder.match.tick, self._recorder.match.finished
        try:
            occurrences = self._occurrences()
        except Error as error:
            message = f"at tick {tick}, {error.message}"
            raise self._file.error((*self._where, self._verb), message, error.hint) from error.__cause__
        self._count += occurrences if tick >= self.first else 0
        if self._maximum is not None and self._count > self._maximum:
            self._fail(self._describe_failure(True))
        elif self._maximum is None and self._count >= self._minimum:
            self.settled = True
        elif over and tick < self.first + isinstance(self, _NodeAssertion):
            self._fail(f'the match was over at tick {tick}, too soon to check {self._verb} = "{self._target}"')
        elif over or tick == self.last:
            self.settled = True
            if self._count < self._minimum:
                self._fail(self._describe_failure(False))

    def _fail(self, text: str) -> None:
        self.settled = True
        self.failure = Failure(
            self._file.location((*self._where, self._verb)), text, self._failure_tick(), self.unit, self.node
        )

    def _failure_tick(self) -> int:
        return self._recorder.match.tick


class _NodeAssertion(Assertion):
    def _find_target(self) -> None:
        self._nodes, verb = self._unit_values.outline.require(self._target), self._verb.removeprefix("never_")
        self._results = [(node.index, result) for node in self._nodes for result in results_that(verb, node)]
        self._last_view: AgentView | None = None
        self.node = self._nodes[0].index

    def _occurrences(self) -> int:
        if view := self._recorder.views.get(self.unit):
            self._last_view = view
            for node, result in self._results if view.tick >= self.first else ():
                if view.ran(node, result) if self._verb.endswith("runs") else view.has(node, result):
                    self.node = node
                    return 1
        return 0

    def _describe_failure(self, too_many: bool) -> str:
        verb = self._verb.removeprefix("never_").removesuffix("s")
        if too_many:
            return f"'{self._target}' of {self.unit} should never {verb}{self._span}, but it did"
        death = self._recorder.recording.header.dead_since(self.unit, self._recorder.match.tick)
        found = "it did not" if death is None else f"{self.unit} is dead since tick {death}"
        return f"'{self._target}' of {self.unit} should {verb}{self._span}, but {found}"

    def _failure_tick(self) -> int:
        """The last tick in which the unit's tree was ticked."""
        return self._last_view.tick if self._last_view else self._recorder.match.tick


class _ScriptAssertion(Assertion):
    def _find_target(self) -> None:
        self._script = watch(self._target)
        self._unit_values.check(self._script)

    def _occurrences(self) -> int:
        self._values = self._unit_values.read(self._script)
        if self._recorder.match.tick < self.first or (self._verb == "at_end" and not self._recorder.match.finished):
            return 0
        try:
            holds = truth(self._script.evaluate(self._value))
        except NotSet:  # a key that is not set makes nothing true
            holds = False
        return int(holds != (self._verb == "always"))

    def _value(self, name: str) -> Any:
        if name not in self._values:
            raise NotSet(f"'{name}' is not set")
        return self._values[name]

    def _describe_failure(self, too_many: bool) -> str:
        values = self._values
        found = ", ".join(
            f"{n} = {describe(values[n])}" if n in values else f"{n} is not set" for n in self._script.names
        )
        expected = {"always": "always hold", "eventually": "come to hold", "at_end": "hold at the end"}[self._verb]
        expected = "hold" if self.first == self.last else expected
        return f'"{self._target}" should {expected}{self._span} for {self.unit}, but {found}'


class _EventAssertion(Assertion):
    def _find_unit(self) -> None:
        """Find the unit, if one is named. Otherwise any unit's event counts."""
        if self._table.unit:
            super()._find_unit()

    def _find_target(self) -> None:
        header = self._recorder.recording.header
        if self._target not in header.event_kinds:
            raise Error(f"this world has no event '{self._target}'", hint=choices(self._target, header.event_kinds))
        if self._table.other:
            require_agent(header.agents, self._table.other)
        if self._table.times:
            self._minimum = self._maximum = self._table.times

    def _occurrences(self) -> int:
        self._events = [
            event
            for event in self._recorder.events
            if event.kind == self._target
            and (not self.unit or self.unit in event.units[:1])
            and (not self._table.other or self._table.other in event.units[1:])
        ]
        return len(self._events)

    def _describe_failure(self, too_many: bool) -> str:
        who = (f" for {self.unit}" if self.unit else "") + (f" with {self._table.other}" if self._table.other else "")
        expected = (
            "never happen" if self._maximum == 0 else f"happen{f' {_times(self._maximum)}' if self._maximum else ''}"
        )
        found = f"it happened {_times(self._count)}" if self._count else "it did not"
        if too_many:
            found = self._events[-1].text if self._maximum == 0 else f"{found}: {self._events[-1].text}"
            self.unit = self.unit or next(iter(self._events[-1].units), "")
        return f"'{self._target}' should {expected}{who}{self._span}, but {found}"


class _WinnerAssertion(Assertion):
    def _find_unit(self) -> None:
        if self._table.unit:
            raise Error("unit does not go with winner", hint="remove it")

    def _find_target(self) -> None:
        teams = {agent.team: agent.name for agent in reversed(self._recorder.recording.header.agents)}
        if self._target not in teams:
            raise Error(f"there is no team '{self._target}'", hint=choices(self._target, sorted(teams), "the teams"))
        self.unit = teams[self._target]
        self._recorder.follow([self.unit])

    def _occurrences(self) -> int:
        return int(self._recorder.match.finished and self._recorder.match.world.winner() == self._target)

    def _describe_failure(self, too_many: bool) -> str:
        return f"{self._target} should win, but {self._recorder.match.world.winner() or 'nobody'} did"


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count} times"


_KINDS: dict[str, type[Assertion]] = {
    **dict.fromkeys(("runs", "succeeds", "fails", "never_runs", "never_succeeds", "never_fails"), _NodeAssertion),
    **dict.fromkeys(("always", "eventually", "at_end"), _ScriptAssertion),
    **dict.fromkeys(("happens", "never_happens"), _EventAssertion),
    "winner": _WinnerAssertion,
}


def assertions_of(recorder: MatchRecorder) -> list[Assertion]:
    """The assertions of a match that has not begun: one for each verb in each table."""
    scenario, assertions = recorder.match.scenario, []
    if not scenario.setup.expect:
        raise scenario.file.error((), "the scenario expects nothing", "add an [[expect]] table")
    for index, table in enumerate(scenario.setup.expect):
        if not (verbs := [verb for verb in _KINDS if getattr(table, verb) is not None]):
            raise scenario.file.error(("expect", index), "this expects nothing", f"add one of {', '.join(_KINDS)}")
        assertions += [_KINDS[verb](recorder, index, verb) for verb in verbs]
    return assertions
