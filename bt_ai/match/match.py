"""Playing a scenario: a pure function of the scenario, the trees and the seed."""

import copy
import hashlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from itertools import compress
from typing import Any

from msgspec import Struct, structs

from bt_ai.document.document_cache import DocumentCache
from bt_ai.engine.brain import Brain
from bt_ai.engine.tree import Tree
from bt_ai.errors import Error, TickError
from bt_ai.match import interventions
from bt_ai.match.checking import require_no_errors
from bt_ai.match.observer import MatchObserver
from bt_ai.match.process_state import Sandbox
from bt_ai.match.scenario import Scenario
from bt_ai.match.world import MAX_TICKS, Event, World, unknown_unit
from bt_ai.plan.builder import build_plan
from bt_ai.plan.library import Opener


class MatchResult(Struct):
    """The outcome of a match."""

    ticks: int
    winner: str | None
    scores: dict[str, float]
    digest: str
    """A hash of the final state. Equal matches have equal digests, on either engine and in any process."""
    seconds: float
    """The time spent on ticking alone."""


class Match:
    """One run of a scenario.

    `trees` gives units, by name, a loaded tree (or none) in place of the file that the scenario names.
    `given=False` leaves out the scenario's `[[given]]` tables. `short_end=False` plays past `World.over` and past the
    death of an only team, as the matches in recordings and coverage files of format 1 did.
    """

    def __init__(
        self,
        scenario: Scenario,
        seed: int | None = None,
        ticks: int | None = None,
        engine: str = "compiled",
        trees: Mapping[str, Tree | None] | None = None,
        opener: Opener | None = None,
        given: bool = True,
        short_end: bool = True,
    ) -> None:
        self.scenario = scenario = scenario.unused()
        self.engine, self.short_end = engine, short_end
        self.seed = scenario.setup.seed if seed is None else seed
        self.ticks = scenario.setup.ticks if ticks is None else ticks
        if not 0 <= self.ticks <= MAX_TICKS:
            raise Error(f"a match has from 0 to {MAX_TICKS:,} ticks, not {self.ticks:,}")
        setup = structs.replace(copy.deepcopy(scenario.setup), seed=self.seed, ticks=self.ticks)
        sandbox = _take_sandbox(scenario, trees or {})
        self.sandbox: AbstractContextManager[None] = sandbox or nullcontext()
        """Every method enters it. A loop that holds it for many steps saves some microseconds on each."""
        self.observing: Callable[[], AbstractContextManager[None]] = sandbox.observing if sandbox else nullcontext
        """Enter it to call the world or a sense from outside the match."""
        self.world = scenario.build_world_in(sandbox, setup)
        self.tick = 0
        """How many ticks have been played, which is also the number of the next one."""
        self.seconds = 0.0
        self.brains: dict[str, Brain] = {}
        self.events: Sequence[Event] = ()
        """The events of the world's last step."""
        self.errors: dict[str, TickError] = {}
        """The exceptions of nodes in this tick, by unit, if an observer records errors."""
        self._tick_played = False
        self._dt = 1 / self.world.rate
        self._teams = [member.team for member in self.world.members]
        has_opponents = len(set(self._teams)) > 1
        self._teams_needed = 0 if setup.rules.play_on else 2 if has_opponents else int(short_end)
        self._world_over = _over_method(self.world) if short_end else None
        self.alive = [True] * len(self._teams)
        with self.sandbox:
            self._spawn(self._load_trees(trees or {}, opener or DocumentCache()))
            self.given = interventions.read_given(self) if given else []
            """The changes of the `[[given]]` tables that the match has yet to make."""
            self._update_alive(list(self.world.alive()))
            self._ended = bool(self._world_over and self._world_over(self.world))

    def _load_trees(self, overrides: Mapping[str, Tree | None], opener: Opener) -> dict[str, Tree | None]:
        scenario, members = self.scenario, self.world.members
        load_tree = cache(lambda path: scenario.load_tree(path, self.engine, opener))
        tree_of = cache(lambda name: load_tree(scenario.tree_path(name)) if name else None)
        named = {member.name: tree_of(member.unit.tree) for member in members if member.name not in overrides}
        require_no_errors(scenario.setup, members, named)

        @cache
        def rebound(tree: Tree | None) -> Tree | None:
            if tree is None or not scenario.replaces(tree.plan.declared):
                return tree
            return Tree(build_plan(tree.plan.library, tree.plan.definition, scenario.nodes), tree.engine)

        return named | {name: rebound(tree) for name, tree in overrides.items()}

    def _spawn(self, trees: Mapping[str, Tree | None]) -> None:
        for member in self.world.members:
            if tree := trees[member.name]:
                board = copy.deepcopy(member.unit.blackboard) if member.unit.blackboard else None
                self.brains[member.name] = tree.spawn(member.agent, member.name, self.seed, board)
                self.brains[member.name].setup()
        self._member_brains = [self.brains.get(member.name) for member in self.world.members]

    def unit_named(self, name: str) -> str:
        """The name of the unit that a table's `unit` refers to. If that is empty, the only unit with a tree."""
        if not name and len(self.brains) != 1:
            raise Error("this does not say which unit it is about", hint='add unit = "..."')
        if name and name not in (names := [member.name for member in self.world.members]):
            raise unknown_unit(name, names)
        return name or next(iter(self.brains))

    def keys_of(self, unit: str) -> set[str]:
        """The keys that a unit has, or that its tree uses, as traces name them."""
        if (brain := self.brains.get(unit)) is None:
            return set()
        used = {key for node in brain.tree.outline.nodes for key in node.keys.values()}
        return used.union(key for key in brain.values() if isinstance(key, str)) - self.scenario.nodes.senses.keys()

    @property
    def over(self) -> bool:
        """Whether the match has ended: by deaths, by the world's own rule, or at its last tick."""
        return self._decided or self._ended or self.tick >= self.ticks

    @property
    def finished(self) -> bool:
        """Whether the match is over, and `play_tick` has shown its final state to the observers."""
        return self._tick_played and self.over

    def run(self, *observers: MatchObserver) -> MatchResult:
        """Play to the end. A node's exception is raised once the observers have seen its tick."""
        with nullcontext() if observers else self.sandbox:  # an observer's own work stays outside the sandbox
            for _ in self.play(*observers):
                for error in self.errors.values():
                    raise error
        return self.result()

    def play(self, *observers: MatchObserver) -> Iterator[int]:
        """Call `play_tick` until the match has finished, and yield the number of each tick after it."""
        while not self.finished:
            self.play_tick(observers)
            yield self.tick

    def play_tick(self, observers: Sequence[MatchObserver]) -> None:
        """Step the world, unless this is the first tick, and then tick the brains, unless the match is over."""
        if self._tick_played:
            self.step_world()
        self._tick_played, self.errors = True, {}
        if self.over:
            for observer in observers:
                observer.at_end()
            return
        keep_errors = False
        for observer in observers:
            observer.before_tick()
            keep_errors |= observer.records_errors
        if self.given:
            self._apply_given()
        for observer in observers:
            observer.before_brains()
        self.tick_brains(keep_errors)
        for observer in observers:
            observer.after_brains()

    def step(self) -> Sequence[Event]:
        """Tick the brain of every living unit, step the world, and return the world's events."""
        with self.sandbox:
            self.tick_brains()
            return self.step_world()

    def _apply_given(self) -> None:
        """Make the changes that `[[given]]` has for this tick."""
        due = [change for change in self.given if change.tick == self.tick]
        self.given = [change for change in self.given if change.tick > self.tick]
        for change in due:
            try:
                with self.sandbox:
                    interventions.apply(self, change)
            except Error as error:
                raise self.given_error(error) from None

    def given_error(self, error: Error) -> Error:
        """The error for a `[[given]]` change that could not be made in this tick."""
        return self.scenario.file.error(("given",), f"at tick {self.tick}, {error.message}", error.hint)

    def tick_brains(self, keep_errors: bool = False) -> None:
        """Tick the brains: the first half of `step`. With `keep_errors`, exceptions of nodes go into `errors`."""
        with self.sandbox:
            if self.given:
                self._apply_given()
            began, dt = time.perf_counter(), self._dt
            for brain in self.living_brains:
                try:
                    brain.tick(dt)
                except TickError as error:
                    if not keep_errors:
                        raise
                    self.errors[brain.name] = error
            self.seconds += time.perf_counter() - began

    def step_world(self) -> Sequence[Event]:
        """Step the world: the second half of `step`."""
        with self.sandbox:
            began, world = time.perf_counter(), self.world
            if (events := world.step()) is None:
                raise Error(f"{type(world).__name__}.step returned nothing", hint="return a list of events, or []")
            self.tick, self.events = self.tick + 1, events
            if (alive := list(world.alive())) != self.alive:
                self._update_alive(alive)
            if self._world_over:
                self._ended = bool(self._world_over(world))
            self.seconds += time.perf_counter() - began
        return events

    def _update_alive(self, alive: list[bool]) -> None:
        for brain, was, now in zip(self._member_brains, self.alive, alive, strict=True):
            if was and not now and brain:
                brain.halt()
        self.alive = alive
        self.living_brains: list[Brain] = [brain for brain in compress(self._member_brains, alive) if brain]
        self._decided = len(set(compress(self._teams, alive))) < self._teams_needed

    def states(self) -> list[tuple[Any, ...]]:
        """The world's states, with numpy's scalars converted to Python's."""
        return [tuple(map(_plain, row)) for row in self.world.states()]

    def scores(self) -> dict[str, float]:
        """The score of each team."""
        return {_plain(team): _number(_plain(score)) for team, score in self.world.scores().items()}

    def winner(self) -> str | None:
        """The team that has won if the match ends now."""
        winner: str | None = _plain(self.world.winner())
        return winner

    def digest(self) -> str:
        """A hash of the current tick, states and scores."""
        state = self.tick, self.states(), sorted(self.scores().items())
        return hashlib.sha256(repr(state).encode()).hexdigest()[:16]

    def result(self) -> MatchResult:
        """The outcome if the match ends now."""
        with self.sandbox:
            return MatchResult(self.tick, self.winner(), self.scores(), self.digest(), self.seconds)

    def close(self) -> None:
        """Halt and close every brain."""
        with self.sandbox:
            for brain in self.brains.values():
                brain.close()


def _take_sandbox(scenario: Scenario, trees: Mapping[str, Tree | None]) -> Sandbox | None:
    """The match's sandbox. None where only bt-ai's own code runs, which keeps no state in the process."""
    foreign_nodes = any(tree and tree.plan.declared is not scenario.nodes for tree in trees.values())
    if not (scenario.sandbox or foreign_nodes) and scenario.world_type.__module__.startswith("bt_ai."):
        return None
    sandbox = scenario.sandbox or Sandbox()
    sandbox.taken = True
    return sandbox


def _over_method(world: World) -> Callable[[World], bool] | None:
    """The world's own `over`, if any. It comes from the class, since an instance may have a flag of that name."""
    if not callable(over := type(world).over):
        raise Error(f"{type(world).__name__}.over is not a method", hint="write def over(self) -> bool")
    return None if over is World.over else over


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _number(score: Any) -> float:
    try:
        return score if type(score) is int else int(score) if isinstance(score, int) else float(score)
    except (TypeError, ValueError):
        raise Error(f"the world gave the score {score!r}", hint="give a number for each team") from None
