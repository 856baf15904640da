"""What each `[[expect]]` table assertions, judged tick by tick."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.match_recorder import MatchRecorder, require_agent
from bt_ai.debug.watches import NotSet, watch
from bt_ai.errors import Error, SourceLocation, choices
from bt_ai.match.expectations import Expect
from bt_ai.outline import OutlineNode
from bt_ai.script.operators import describe, truth
from bt_ai.testing.unit_values import UnitValues, placed
from bt_ai.trace import FAILED, STILL_RUNNING, STRIDE, SUCCEEDED


class Failure(NamedTuple):
    """An expectation that was not met. `node` is the index of the node to explain."""

    place: SourceLocation
    text: str
    tick: int
    unit: str = ""
    node: int | None = None


def results_that(verb: str, node: OutlineNode) -> tuple[int, ...]:
    """A branch that is only asked, and fails, has not run."""
    if verb == "runs":
        return (STILL_RUNNING, SUCCEEDED) if node.children else (STILL_RUNNING, SUCCEEDED, FAILED)
    return (SUCCEEDED,) if verb == "succeeds" else (FAILED,)


class Assertion(ABC):
    """It counts sightings of something from tick `first` to tick `last`, and wants from `least` to `most` of them."""

    unit = ""
    node: int | None = None

    def __init__(self, run: MatchRecorder, index: int, verb: str) -> None:
        self._run, self._file, self._where = run, run.match.scenario.file, ("expect", index)
        self._table: Expect = run.match.scenario.setup.expect[index]
        self._verb, self._target = verb, str(getattr(self._table, verb))
        self._count = 0
        forbids = verb.startswith("never") or verb == "always"
        self._least, self._most = 0 if forbids else 1, 0 if forbids else None
        self.settled = False
        self.failure: Failure | None = None
        self._read_span()
        with placed(self._file, (*self._where, "unit")):
            self._find_unit()
        with placed(self._file, (*self._where, verb)):
            self._find_target()

    def _read_span(self) -> None:
        table, ticks = self._table, self._run.match.ticks
        spans = {"at": table.at, "from": table.first, "within": table.within}
        given = [key for key, value in spans.items() if value is not None]
        strays = given if self._verb in ("at_end", "winner") else []
        strays += ["other"] if table.other and not isinstance(self, _EventAssertion) else []
        strays += ["times"] if table.times and self._verb != "happens" else []
        if strays:
            raise self._file.error((*self._where, strays[0]), f"{strays[0]} does not go with {self._verb}", "remove it")
        if table.at is not None and len(given) > 1:
            raise self._file.error((*self._where, "at"), f"at does not go with {given[1]}", "keep one of them")
        self.first = table.at or table.first or 0
        self.last = table.at if table.within is None else self.first + table.within
        # Nobody thinks in the tick in which a match is over, and no event leads to tick 0.
        latest = ticks - isinstance(self, _NodeAssertion)
        if self.first > latest or (self.last or 0) > ticks:
            where = (*self._where, given[-1] if given else self._verb)
            raise self._file.error(where, f"this looks beyond the end of the match, at ticks = {ticks}", "raise ticks")
        if isinstance(self, _EventAssertion) and 0 in (self.last, ticks):
            raise self._file.error(self._where, "no event can happen by tick 0", "look at later ticks too")

    def _find_unit(self) -> None:
        self._subject = UnitValues(self._run, self._table.unit)
        self.unit = self._subject.name

    @abstractmethod
    def _find_target(self) -> None:
        """Refuse a name that means nothing, since a assertion about it might never fail."""

    @abstractmethod
    def _sightings(self) -> int:
        """How many the present tick has."""

    @abstractmethod
    def _complaint(self, too_many: bool) -> str: ...

    @property
    def _span(self) -> str:
        if self.first == self.last:
            return f" at tick {self.first}"
        return (f" from tick {self.first}" if self.first else "") + (f" by tick {self.last}" if self.last else "")

    def judge(self) -> None:
        """Take in the run's present tick."""
        tick, over = self._run.match.tick, self._run.over
        try:
            sightings = self._sightings()
        except Error as error:
            message = f"at tick {tick}, {error.message}"
            raise self._file.error((*self._where, self._verb), message, error.hint) from error.__cause__
        self._count += sightings if tick >= self.first else 0
        if self._most is not None and self._count > self._most:
            self._fail(self._complaint(True))
        elif self._most is None and self._count >= self._least:
            self.settled = True
        elif over and tick < self.first + isinstance(self, _NodeAssertion):
            self._fail(f'the match was over at tick {tick}, too soon to judge {self._verb} = "{self._target}"')
        elif over or tick == self.last:
            self.settled = True
            if self._count < self._least:
                self._fail(self._complaint(False))

    def _fail(self, text: str) -> None:
        self.settled = True
        self.failure = Failure(
            self._file.place((*self._where, self._verb)), text, self._guilty_tick(), self.unit, self.node
        )

    def _guilty_tick(self) -> int:
        return self._run.match.tick


class _NodeAssertion(Assertion):
    def _find_target(self) -> None:
        self._nodes, verb = self._subject.outline.require(self._target), self._verb.removeprefix("never_")
        self._codes = [node.index * STRIDE + result for node in self._nodes for result in results_that(verb, node)]
        self._last_look: AgentView | None = None
        self.node = self._nodes[0].index

    def _sightings(self) -> int:
        if look := self._run.looks.get(self.unit):
            self._last_look = look
            for code in self._codes:
                if code in look.thought.log and look.tick >= self.first:
                    if self._verb.endswith("runs") and code not in look.executed:
                        continue
                    self.node = code // STRIDE
                    return 1
        return 0

    def _complaint(self, too_many: bool) -> str:
        verb = self._verb.removeprefix("never_").removesuffix("s")
        if too_many:
            return f"'{self._target}' of {self.unit} should never {verb}{self._span}, but it did"
        death = self._run.recording.header.dead_since(self.unit, self._run.match.tick)
        excuse = "it did not" if death is None else f"{self.unit} is dead since tick {death}"
        return f"'{self._target}' of {self.unit} should {verb}{self._span}, but {excuse}"

    def _guilty_tick(self) -> int:
        """The last one in which it had a chance."""
        return self._last_look.tick if self._last_look else self._run.match.tick


class _ScriptAssertion(Assertion):
    def _find_target(self) -> None:
        self._script = watch(self._target)
        self._subject.check(self._script)

    def _sightings(self) -> int:
        self._values = self._subject.read(self._script)
        if self._run.match.tick < self.first or (self._verb == "at_end" and not self._run.over):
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

    def _complaint(self, too_many: bool) -> str:
        values = self._values
        found = ", ".join(
            f"{n} = {describe(values[n])}" if n in values else f"{n} is not set" for n in self._script.names
        )
        wish = {"always": "always hold", "eventually": "come to hold", "at_end": "hold at the end"}[self._verb]
        wish = "hold" if self.first == self.last else wish
        return f'"{self._target}" should {wish}{self._span} for {self.unit}, but {found}'


class _EventAssertion(Assertion):
    def _find_unit(self) -> None:
        """Without one, any unit's event counts."""
        if self._table.unit:
            super()._find_unit()

    def _find_target(self) -> None:
        header = self._run.recording.header
        if self._target not in header.event_kinds:
            raise Error(f"this world has no event '{self._target}'", hint=choices(self._target, header.event_kinds))
        if self._table.other:
            require_agent(header.agents, self._table.other)
        if self._table.times:
            self._least = self._most = self._table.times

    def _sightings(self) -> int:
        self._events = [
            event
            for event in self._run.events
            if event.kind == self._target
            and (not self.unit or self.unit in event.units[:1])
            and (not self._table.other or self._table.other in event.units[1:])
        ]
        return len(self._events)

    def _complaint(self, too_many: bool) -> str:
        who = (f" for {self.unit}" if self.unit else "") + (f" with {self._table.other}" if self._table.other else "")
        wish = "never happen" if self._most == 0 else f"happen{f' {_times(self._most)}' if self._most else ''}"
        found = f"it happened {_times(self._count)}" if self._count else "it did not"
        if too_many:
            found = self._events[-1].text if self._most == 0 else f"{found}: {self._events[-1].text}"
            self.unit = self.unit or next(iter(self._events[-1].units), "")
        return f"'{self._target}' should {wish}{who}{self._span}, but {found}"


class _WinnerAssertion(Assertion):
    def _find_unit(self) -> None:
        if self._table.unit:
            raise Error("unit does not go with winner", hint="remove it")

    def _find_target(self) -> None:
        teams = {agent.team: agent.name for agent in reversed(self._run.recording.header.agents)}
        if self._target not in teams:
            raise Error(f"there is no team '{self._target}'", hint=choices(self._target, sorted(teams), "the teams"))
        self.unit = teams[self._target]
        self._run.follow([self.unit])

    def _sightings(self) -> int:
        return int(self._run.over and self._run.match.world.winner() == self._target)

    def _complaint(self, too_many: bool) -> str:
        return f"{self._target} should win, but {self._run.match.world.winner() or 'nobody'} did"


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count} times"


_KINDS: dict[str, type[Assertion]] = {
    **dict.fromkeys(("runs", "succeeds", "fails", "never_runs", "never_succeeds", "never_fails"), _NodeAssertion),
    **dict.fromkeys(("always", "eventually", "at_end"), _ScriptAssertion),
    **dict.fromkeys(("happens", "never_happens"), _EventAssertion),
    "winner": _WinnerAssertion,
}


def assertions_of(run: MatchRecorder) -> list[Assertion]:
    """For a run that has not yet stepped. A table makes one assertion for each verb in it."""
    scenario, assertions = run.match.scenario, []
    if not scenario.setup.expect:
        raise scenario.file.error((), "the scenario expects nothing", "add an [[expect]] table")
    for index, table in enumerate(scenario.setup.expect):
        if not (verbs := [verb for verb in _KINDS if getattr(table, verb) is not None]):
            raise scenario.file.error(("expect", index), "this expects nothing", f"add one of {', '.join(_KINDS)}")
        assertions += [_KINDS[verb](run, index, verb) for verb in verbs]
    return assertions
