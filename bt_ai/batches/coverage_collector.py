"""Collects the coverage and profile of one match.

An agent takes the same route through its tree for many ticks in a row, so work is done only where a route changes.
"""

import math
from collections import defaultdict
from itertools import compress
from operator import ne
from typing import Any

from bt_ai.batches.node_stats import Example, NodeStats
from bt_ai.engine.brain import Brain
from bt_ai.engine.profiling import TimedLog, idle_gap, last_logs, start_profiling, time_next_tick
from bt_ai.engine.tree import Tree
from bt_ai.match.match import Match
from bt_ai.match.observer import MatchObserver
from bt_ai.outline import Outline
from bt_ai.trace import ENTRIES, Log, TraceEventKind, control_flow, node_events

RAPID_SECONDS = 0.25
"""A branch that loses control within this much game time of gaining it was held only briefly."""
_TIMED_EVERY = 37
"""A prime, so that the timed ticks do not fall in step with something that a node does every few ticks."""
_MAX_TIMED = 200
_MAX_ROUTES = 20_000
_COUNTED_RESULTS = {TraceEventKind.SUCCESS: "succeeded", TraceEventKind.FAILURE: "failed"}
Branches = tuple[int, ...]


class Route:
    """The nodes that one tick visited, with their results and the branches that were in control."""

    __slots__ = ("choices", "counted", "owners")

    def __init__(self, log: Log, outline: Outline) -> None:
        nodes, open_nodes, acting = outline.nodes, [-1], set[int]()
        self.owners: list[int] = []
        """The node that was executing before each trace event."""
        self.counted: dict[str, set[int]] = {
            "reached": set(),
            "succeeded": set(),
            "failed": set(),
            "in_control": acting,
        }
        for event in node_events(log):
            self.owners.append(open_nodes[-1])
            if event is None:
                continue
            index, kind = event
            if kind in ENTRIES:
                open_nodes.append(index)
                self.counted["reached"].add(index)
                continue
            open_nodes.pop()
            if kind in _COUNTED_RESULTS:
                self.counted[_COUNTED_RESULTS[kind]].add(index)
            acted = nodes[index].kind == "action" or not acting.isdisjoint(nodes[index].children)
            if kind is TraceEventKind.RUNNING or (kind is TraceEventKind.SUCCESS and acted):
                acting.add(index)
        # A sequence does not choose: where its guard comes and goes, the node above it is the one that switches.
        selectors = (nodes[i] for i in acting if len(nodes[i].children) > 1 and nodes[i].flow != "sequence")
        selected = {node.index: tuple(filter(acting.__contains__, node.children)) for node in selectors}
        self.choices: dict[int, Branches] = {index: branches for index, branches in selected.items() if branches}


class RouteCache(dict[tuple[Any, ...], Route]):
    """The routes that a tree has taken, by their logs. They are kept from match to match."""

    def __init__(self, tree: Tree) -> None:
        self.outline = tree.outline

    def __missing__(self, log: tuple[Any, ...]) -> Route:
        if len(self) >= _MAX_ROUTES:
            self.clear()
        route = self[log] = Route(log, self.outline)
        return route


class _TreeCounts:
    """The counts of one tree in one match."""

    def __init__(self, routes: RouteCache) -> None:
        self.routes = routes
        self.stats: dict[int, NodeStats] = defaultdict(NodeStats)
        self.ticks: dict[Route, int] = {}
        self.examples: dict[Route, Example] = {}

    def total(self) -> None:
        for route, ticks in self.ticks.items():
            for what, indices in route.counted.items():
                for index in indices:
                    stats = self.stats[index]
                    setattr(stats, what, getattr(stats, what) + ticks)
                    if what != "succeeded" and what not in stats.examples:
                        stats.examples[what] = self.examples[route]


class _UnitRoute:
    """One unit's current route."""

    __slots__ = ("counts", "held", "name", "route", "since")

    def __init__(self, name: str, counts: _TreeCounts) -> None:
        self.name, self.counts, self.since = name, counts, 0
        self.route: Route | None = None
        self.held: dict[int, tuple[Branches, int, Branches, int]] = {}
        """For each node that selects: its branches, since which tick, its previous branches, and its quick returns."""

    def end_route(self, tick: int) -> None:
        if self.route:
            self.counts.ticks[self.route] += tick - self.since
        self.route, self.since = None, tick


class CoverageCollector(MatchObserver):
    """Counts the coverage of a match that it observes. Call `finish` at the end."""

    def __init__(self, match: Match, routes: dict[Tree, RouteCache]) -> None:
        self._match, self._rapid = match, max(RAPID_SECONDS * match.world.rate, 1)
        self._counts = {tree: _TreeCounts(known) for tree, known in routes.items()}
        self._by_brain = {brain: _UnitRoute(name, self._counts[brain.tree]) for name, brain in match.brains.items()}
        self._idle_gap, self._forcing = idle_gap(), bool(match.given)
        self._brains: list[Brain] = []
        self._units: list[_UnitRoute] = []
        self._logs: list[list[Any]] = []
        self._timed: dict[_UnitRoute, TimedLog] = {}
        for brain in match.brains.values():
            start_profiling(brain)

    def before_brains(self) -> None:
        match = self._match
        if match.living_brains is not self._brains:
            self._update_brains()
        turn, phase = divmod(match.tick + match.seed, _TIMED_EVERY)
        if not phase:
            self._timed = self._time(turn)

    def after_brains(self) -> None:
        logs = last_logs(self._brains)
        if logs != self._logs:
            for position in compress(range(len(logs)), map(ne, logs, self._logs)):
                self._change_route(self._units[position], logs[position])
            self._logs = logs
        if self._timed:
            self._add_times(self._timed)
            self._timed = {}

    def finish(self) -> dict[Tree, dict[int, NodeStats]]:
        for unit in self._units:
            unit.end_route(self._match.tick)
        for counts in self._counts.values():
            counts.total()
        return {tree: dict(counts.stats) for tree, counts in self._counts.items()}

    def _update_brains(self) -> None:
        """Update the list of living brains, after a unit has died or come back."""
        before = dict(zip(self._brains, self._logs, strict=True))
        self._brains = self._match.living_brains
        for brain in before.keys() - self._brains:
            self._by_brain[brain].end_route(self._match.tick)
        self._units = [self._by_brain[brain] for brain in self._brains]
        self._logs = [before.get(brain, []) for brain in self._brains]

    def _change_route(self, unit: _UnitRoute, log: list[Any]) -> None:
        tick, counts, before = self._match.tick, unit.counts, unit.route
        unit.end_route(tick)
        # A brain with a forced node is watched, so its log also has values and halts, which are no part of a route.
        route = unit.route = counts.routes[tuple(control_flow(log) if self._forcing else log)]
        if route not in counts.ticks:
            counts.ticks[route], counts.examples[route] = 0, Example(self._match.seed, tick, unit.name)
        if before and before.choices == route.choices:
            return
        for index, branches in route.choices.items():
            current, since, earlier, returns = unit.held.get(index, ((), 0, (), 0))
            if branches != current:
                # Going back once is an interruption. Going back again at once is rapid switching.
                returns = returns + 1 if branches == earlier and tick - since <= self._rapid else 0
                unit.held[index] = branches, tick, current, returns
                if returns > 1:
                    counts.stats[index].switches += 1
                    counts.stats[index].examples.setdefault("switches", Example(self._match.seed, tick, unit.name))

    @property
    def _group_count(self) -> int:
        """The number of groups in which the units of a crowd take turns at being timed."""
        return math.ceil(len(self._brains) / _MAX_TIMED) or 1

    def _time(self, turn: int) -> dict[_UnitRoute, TimedLog]:
        groups = self._group_count
        return {self._by_brain[brain]: time_next_tick(brain) for brain in self._brains[turn % groups :: groups]}

    def _add_times(self, logs: dict[_UnitRoute, TimedLog]) -> None:
        weight = _TIMED_EVERY * self._group_count
        for unit, log in logs.items():
            assert unit.route is not None
            for owner, seconds in zip(unit.route.owners, log.gaps, strict=True):
                if owner >= 0:
                    unit.counts.stats[owner].seconds += max(seconds - self._idle_gap, 0) * weight
