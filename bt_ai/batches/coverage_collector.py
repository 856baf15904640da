"""Measuring the coverage and profile of one match.

An agent takes the same route through its tree for many ticks on end, so the work is done only where a route changes.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from operator import ne
from typing import Any

from bt_ai.batches.node_stats import Example, NodeStats
from bt_ai.engine.brain import Brain
from bt_ai.engine.profiling import TimedLog, idle_gap, last_logs, start_profiling, time_next_tick
from bt_ai.engine.tree import Tree
from bt_ai.match.match import Match
from bt_ai.outline import Outline
from bt_ai.trace import FAILED, HALTED, HALTING, RESUME, STILL_RUNNING, STRIDE, SUCCEEDED

RAPID_SECONDS = 0.25
"""A branch that loses control within this much game time of gaining it was held only briefly."""
_TIMED_EVERY = 37
"""A prime, so that the timed ticks do not fall in step with something that a node does every few ticks."""
_MAX_TIMED = 200
_MAX_ROUTES = 20_000
Branches = tuple[int, ...]


class Route:
    """One way through a tree."""

    __slots__ = ("choices", "counted", "owners")

    def __init__(self, log: Sequence[Any], outline: Outline) -> None:
        nodes, open_nodes, acting = outline.nodes, [-1], set[int]()
        self.owners: list[int] = []
        """The node that was at work before each entry."""
        self.counted: dict[str, set[int]] = {
            "reached": set(),
            "succeeded": set(),
            "failed": set(),
            "in_control": acting,
        }
        for entry in log:
            self.owners.append(open_nodes[-1])
            if type(entry) is not int:
                continue
            index, happening = divmod(entry, STRIDE)
            if happening <= RESUME:
                open_nodes.append(index)
                self.counted["reached"].add(index)
                continue
            open_nodes.pop()
            if happening in (SUCCEEDED, FAILED):
                self.counted["succeeded" if happening == SUCCEEDED else "failed"].add(index)
            acted = nodes[index].kind == "action" or not acting.isdisjoint(nodes[index].children)
            if happening == STILL_RUNNING or (happening == SUCCEEDED and acted):
                acting.add(index)
        # A sequence does not choose: where its guard comes and goes, the node above it is the one that switches.
        choosers = (nodes[index] for index in acting if len(nodes[index].children) > 1)
        chosen = ((n.index, tuple(filter(acting.__contains__, n.children))) for n in choosers if n.flow != "sequence")
        self.choices: dict[int, Branches] = {index: branches for index, branches in chosen if branches}


class RouteCache(dict[tuple[Any, ...], Route]):
    """Those that a tree has taken. They are kept from match to match."""

    def __init__(self, tree: Tree) -> None:
        self.outline = tree.outline

    def __missing__(self, log: tuple[Any, ...]) -> Route:
        if len(self) >= _MAX_ROUTES:
            self.clear()
        route = self[log] = Route(log, self.outline)
        return route


def _steps(log: list[Any]) -> list[int | None]:
    """A brain with a forced node is watched, so its log also has values and halts, which are no part of a route."""
    steps, halting = list[int | None](), 0
    for entry in log:
        happening = entry % STRIDE if type(entry) is int else None
        halting += happening == HALTING
        steps.append(None if halting or happening is None else entry)
        halting -= happening == HALTED
    return steps


class _Tally:
    """One tree in one match."""

    def __init__(self, routes: RouteCache) -> None:
        self.routes = routes
        self.usage: dict[int, NodeStats] = defaultdict(NodeStats)
        self.ticks: dict[Route, int] = {}
        self.examples: dict[Route, Example] = {}

    def settle(self) -> None:
        for route, ticks in self.ticks.items():
            for what, indices in route.counted.items():
                for index in indices:
                    usage = self.usage[index]
                    setattr(usage, what, getattr(usage, what) + ticks)
                    if what != "succeeded" and what not in usage.examples:
                        usage.examples[what] = self.examples[route]


class _Track:
    """One unit: its present route, and for each chooser its branches, since when, those before, and the returns."""

    __slots__ = ("held", "name", "route", "since", "tally")

    def __init__(self, name: str, tally: _Tally) -> None:
        self.name, self.tally, self.since = name, tally, 0
        self.route: Route | None = None
        self.held: dict[int, tuple[Branches, int, Branches, int]] = {}

    def leave(self, tick: int) -> None:
        if self.route:
            self.tally.ticks[self.route] += tick - self.since
        self.route, self.since = None, tick


class CoverageCollector:
    """Call `step` in place of the match's own, and `finish` at the end."""

    def __init__(self, match: Match, routes: dict[Tree, RouteCache]) -> None:
        self._match, self._rapid = match, max(RAPID_SECONDS * match.world.rate, 1)
        self._tallies = {tree: _Tally(known) for tree, known in routes.items()}
        self._by_brain = {brain: _Track(name, self._tallies[brain.tree]) for name, brain in match.brains.items()}
        self._idle_gap, self._forcing = idle_gap(), bool(match.given)
        self._thinking: list[Brain] = []
        self._tracks: list[_Track] = []
        self._logs: list[list[Any]] = []
        for brain in match.brains.values():
            start_profiling(brain)

    def step(self) -> None:
        match = self._match
        if match.given:
            match.apply_given()
        if match.thinking is not self._thinking:
            self._regroup()
        turn, phase = divmod(match.tick + match.seed, _TIMED_EVERY)
        timed = {} if phase else self._time(turn)
        match.think()
        logs = last_logs(self._thinking)
        if logs != self._logs:
            for seat in compress(range(len(logs)), map(ne, logs, self._logs)):
                self._turn(self._tracks[seat], logs[seat])
            self._logs = logs
        if timed:
            self._add_times(timed)
        match.advance()

    def finish(self) -> dict[Tree, dict[int, NodeStats]]:
        for track in self._tracks:
            track.leave(self._match.tick)
        for tally in self._tallies.values():
            tally.settle()
        return {tree: dict(tally.usage) for tree, tally in self._tallies.items()}

    def _regroup(self) -> None:
        """Somebody has died or come back."""
        before = dict(zip(self._thinking, self._logs, strict=True))
        self._thinking = self._match.thinking
        for brain in before.keys() - self._thinking:
            self._by_brain[brain].leave(self._match.tick)
        self._tracks = [self._by_brain[brain] for brain in self._thinking]
        self._logs = [before.get(brain, []) for brain in self._thinking]

    def _turn(self, track: _Track, log: list[Any]) -> None:
        tick, tally, before = self._match.tick, track.tally, track.route
        track.leave(tick)
        route = track.route = tally.routes[tuple(_steps(log) if self._forcing else log)]
        if route not in tally.ticks:
            tally.ticks[route], tally.examples[route] = 0, Example(self._match.seed, tick, track.name)
        if before and before.choices == route.choices:
            return
        for index, branches in route.choices.items():
            present, since, earlier, returns = track.held.get(index, ((), 0, (), 0))
            if branches != present:
                # Going back once is an interruption. Going back again at once is dithering.
                returns = returns + 1 if branches == earlier and tick - since <= self._rapid else 0
                track.held[index] = branches, tick, present, returns
                if returns > 1:
                    tally.usage[index].switches += 1
                    tally.usage[index].examples.setdefault("switches", Example(self._match.seed, tick, track.name))

    @property
    def _stride(self) -> int:
        """The units of a crowd take turns at being timed."""
        return math.ceil(len(self._thinking) / _MAX_TIMED) or 1

    def _time(self, turn: int) -> dict[_Track, TimedLog]:
        stride = self._stride
        return {self._by_brain[brain]: time_next_tick(brain) for brain in self._thinking[turn % stride :: stride]}

    def _add_times(self, logs: dict[_Track, TimedLog]) -> None:
        weight = _TIMED_EVERY * self._stride
        for track, log in logs.items():
            assert track.route is not None
            for owner, seconds in zip(track.route.owners, log.gaps, strict=True):
                if owner >= 0:
                    track.tally.usage[owner].seconds += max(seconds - self._idle_gap, 0) * weight
