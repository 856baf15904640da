"""Playing a scenario: a pure function of the scenario, the trees and the seed."""

import copy
import hashlib
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import compress

from msgspec import Struct, structs

from bt_ai.document.document import Document
from bt_ai.engine.brain import Brain
from bt_ai.engine.tree import Tree, load
from bt_ai.errors import Error, TickError
from bt_ai.match.scenario import Scenario
from bt_ai.match.world import MAX_TICKS, Event
from bt_ai.plan.library import Opener


class Result(Struct):
    ticks: int
    winner: str | None
    scores: dict[str, float]
    digest: str
    """Of the final state. Equal matches have equal digests, on either engine and in any process."""
    seconds: float
    """Spent on ticking alone."""


class Match:
    """`trees` gives units, by name, a loaded tree (or none) in place of the file that the scenario names."""

    def __init__(
        self,
        scenario: Scenario,
        seed: int | None = None,
        ticks: int | None = None,
        engine: str = "compiled",
        trees: Mapping[str, Tree | None] | None = None,
        opener: Opener = Document.open,
    ) -> None:
        self.scenario, self.engine = scenario, engine
        self.seed = scenario.setup.seed if seed is None else seed
        self.ticks = scenario.setup.ticks if ticks is None else ticks
        if not 0 <= self.ticks <= MAX_TICKS:
            raise Error(f"a match has from 0 to {MAX_TICKS:,} ticks, not {self.ticks:,}")
        setup = structs.replace(copy.deepcopy(scenario.setup), seed=self.seed, ticks=self.ticks)
        self.world = scenario.build_world(setup)
        self.tick = 0
        """How many ticks have been played, which is also the number of the next one."""
        self.seconds = 0.0
        self.brains: dict[str, Brain] = {}
        load_tree = cache(lambda path: load(opener(path), scenario.nodes, engine, opener=opener))
        tree_of = cache(lambda name: load_tree(scenario.tree_path(name)) if name else None)
        for member in self.world.members:
            if tree := trees[member.name] if trees and member.name in trees else tree_of(member.unit.tree):
                board = copy.deepcopy(member.unit.blackboard) if member.unit.blackboard else None
                self.brains[member.name] = tree.spawn(member.agent, member.name, self.seed, board)
                self.brains[member.name].setup()
        self._dt = 1 / self.world.rate
        self._seats = [self.brains.get(member.name) for member in self.world.members]
        self._teams = [member.team for member in self.world.members]
        self._ends_early = not setup.rules.play_on and len(set(self._teams)) > 1
        self._alive = [True] * len(self._seats)
        self._take_roll(self.world.alive())

    @property
    def over(self) -> bool:
        return self._decided or self.tick >= self.ticks

    def step(self) -> Sequence[Event]:
        """Let every living unit think, and then move the world on."""
        self.think()
        return self.advance()

    def think(self, on_error: Callable[[Brain, TickError], None] | None = None) -> None:
        """The first half of a step. With `on_error`, one unit's fault does not keep the others from thinking."""
        began, dt = time.perf_counter(), self._dt
        for brain in self.thinking:
            try:
                brain.tick(dt)
            except TickError as error:
                if on_error is None:
                    raise
                on_error(brain, error)
        self.seconds += time.perf_counter() - began

    def advance(self) -> Sequence[Event]:
        """The second half of a step."""
        began = time.perf_counter()
        if (events := self.world.step()) is None:
            raise Error(f"{type(self.world).__name__}.step returned nothing", hint="return a list of events, or []")
        self.tick += 1
        if (alive := self.world.alive()) is not self._alive and alive != self._alive:
            self._take_roll(alive)
        self.seconds += time.perf_counter() - began
        return events

    def _take_roll(self, alive: list[bool]) -> None:
        for brain, was, now in zip(self._seats, self._alive, alive, strict=True):
            if was and not now and brain:
                brain.halt()
        self._alive = alive
        self.thinking: list[Brain] = [brain for brain in compress(self._seats, alive) if brain]
        self._decided = self._ends_early and len(set(compress(self._teams, alive))) <= 1

    def run(self) -> Result:
        """Play to the end."""
        while not self.over:
            self.step()
        return self.result()

    def digest(self) -> str:
        state = self.tick, [tuple(row) for row in self.world.states()], sorted(self.world.scores().items())
        return hashlib.sha256(repr(state).encode()).hexdigest()[:16]

    def result(self) -> Result:
        return Result(self.tick, self.world.winner(), dict(self.world.scores()), self.digest(), self.seconds)

    def close(self) -> None:
        """Halt and close every brain."""
        for brain in self.brains.values():
            brain.close()
