"""The debugger: playing, stepping, breakpoints, and changes to a run."""

from collections import deque
from collections.abc import Sequence
from numbers import Real
from typing import Any, get_args

from bt_ai import files
from bt_ai.debug import user_interventions
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import NODE_KINDS, Breakpoint, Hit, find_hits
from bt_ai.debug.cursor import Cursor, finish, require_capability
from bt_ai.debug.match_recorder import require_agent
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import NodeKey
from bt_ai.debug.simulated_target import SimulatedTarget
from bt_ai.debug.stepping import Move, next_stop
from bt_ai.debug.target import DebugTarget, Job
from bt_ai.debug.watches import watch
from bt_ai.engine.argument_checks import require
from bt_ai.errors import Error, choices
from bt_ai.match.match import Match
from bt_ai.match.scenario import Consent, Scenario
from bt_ai.match.world import Event
from bt_ai.plan.library import Opener
from bt_ai.status import Status

LOG_LINES = 1000


class Debugger(Cursor):
    """Plays, steps through and changes a match, a recording or a running game.

    >>> with Debugger.start("tanks-duel") as debugger:
    ...     point = debugger.add_breakpoint(Breakpoint("event", "hit"))
    ...     hit = debugger.play()
    ...     debugger.tick == hit.tick > 0
    True
    """

    def __init__(self, target: DebugTarget) -> None:
        super().__init__(target)
        self.breakpoints: list[Breakpoint] = []
        self.watches: list[str] = []
        self.log: deque[Hit] = deque(maxlen=LOG_LINES)
        """The latest hits, including those that did not stop."""
        self.stop: Hit | None = None
        """The breakpoint's hit that ended the last step, if one did."""

    @classmethod
    def start(cls, source: files.PathLike | Scenario | Match, opener: Opener | None = None) -> "Debugger":
        """Start a scenario, or a match that has not begun, and pause once the brains have made tick 0."""
        if not isinstance(source, Match):
            scenario = source if isinstance(source, Scenario) else Scenario.open(source)
            source = Match(scenario, opener=opener)
        return cls(SimulatedTarget.start(source, opener))

    @classmethod
    def open(cls, path: files.PathLike, consent: Consent = lambda _: False) -> "Debugger":
        """Open a recording. `consent` is asked before simulating again imports any of the user's Python files."""
        return cls(SimulatedTarget(Recording.open(path), consent=consent))

    def close(self) -> None:
        """End the run, and remove its temporary files."""
        self.course.close()

    def __enter__(self) -> "Debugger":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def at_end(self) -> bool:
        """Whether no tick can follow the current one."""
        return self.tick >= self.recording.header.last_tick and not self.course.can_extend

    def add_breakpoint(self, point: Breakpoint) -> Breakpoint:
        """Add a breakpoint and return it. One with a misspelt name, which could never stop, is refused."""
        require(point, Breakpoint, "the breakpoint", "a bt_ai.Breakpoint")
        header = self.recording.header
        agents = [require_agent(header.agents, point.agent)] if point.agent else header.agents
        if point.kind == "event" and header.event_kinds and point.target not in header.event_kinds:
            raise Error(f"this world has no event '{point.target}'", hint=choices(point.target, header.event_kinds))
        if point.kind in NODE_KINDS and not point.node:
            names = {agent.first_tree: agent.name for agent in agents if agent.first_tree >= 0}.values()
            outlines = [self._tree(name).outline for name in names]
            if outlines and not any(point.nodes(outline) for outline in outlines):
                outlines[0].require(point.target)
        self.check_condition(point)
        self.breakpoints.append(point)
        return point

    def check_condition(self, point: Breakpoint) -> None:
        """Refuse an unknown name in the condition of a breakpoint for the selected agent.

        A condition for any agent may name the keys of other trees, so it is checked only where it is reached.
        """
        if point.condition.strip() and point.agent == self.agent and (view := self.look):
            watch(point.condition).check(view)

    def add_watch(self, text: str) -> None:
        """Add a watch expression. Its senses are read in every tick from now on."""
        require(text, str, "a watch", "a script")
        require_capability(self.course.capabilities.values, "report values")
        if view := self.look:
            watch(text).check(view)
        if watch(text).text not in self.watches:
            self.watches.append(text)
        self.course.read_senses(self.tick, self._senses())

    def prepare(self) -> Job:
        """A job that simulates the match again up to this tick, if a change in the past needs that."""
        return self.course.prepare(self.tick)

    def step(self) -> Hit | None:
        """Advance one tick, playing it if it is new. If a breakpoint stops there, go to its hit and return that."""
        finish(self.prepare())
        points = self._enabled()
        if self.tick < self.recording.header.last_tick:
            views, events = self._recorded(self.tick + 1, points)
        else:
            if not self.course.extend(points, self._senses()):
                return None
            views, events = self.course.views, self.course.events
        self.tick, self.position = self.tick + 1, None
        return self._stop_at(find_hits(points, self.tick, views, events))

    def _enabled(self) -> list[Breakpoint]:
        return [point for point in self.breakpoints if point.enabled]

    def _senses(self) -> set[str]:
        """The names that watches and conditions need in each tick."""
        watched = {name for text in self.watches for name in watch(text).names}
        return watched.union(*(point.senses for point in self.breakpoints))

    def set_pace(self, playing: bool) -> None:
        """Let an attached game run, or pause it. A simulated match moves only when it is stepped."""
        runs = playing and self.tick >= self.recording.header.last_tick
        self.course.set_pace(runs, self._enabled(), self._senses())

    def _stop_at(self, hits: list[Hit]) -> Hit | None:
        """Log the hits, and go to the first one that stops. Those of the selected agent come first."""
        replayed = self.tick < self.recording.header.last_tick or (self.log and self.log[-1].tick >= self.tick)
        self.log += [hit for hit in hits if hit not in self.log] if replayed else hits
        stopping = sorted((hit for hit in hits if hit.stops), key=lambda hit: hit.step or 0)
        if stop := next((hit for hit in stopping if hit.agent == self.agent), next(iter(stopping), None)):
            self.agent, self.position = stop.agent or self.agent, stop.step
            self.course.follow(self.agent)
        self.stop = stop
        return stop

    def check_first_tick(self) -> Hit | None:
        """Try the breakpoints on the first tick, if that is the current one, since no step leads to it."""
        if self.tick != self.recording.header.first_tick or self._first_tick_checked or self.position is not None:
            return None
        self._first_tick_checked, points = True, self._enabled()
        self.course.read_senses(self.tick, self._senses())
        return self._stop_at(find_hits(points, self.tick, *self._recorded(self.tick, points)))

    def _recorded(self, tick: int, points: Sequence[Breakpoint]) -> tuple[dict[str, AgentView], Sequence[Event]]:
        everyone = any(point.agent is None for point in points)
        names = self.recording.header.followed if everyone else {self.agent, *(point.agent or "" for point in points)}
        views = {name: view for name in names if (view := AgentView.at(self.recording, name, tick))}
        return views, world_tick.events if (world_tick := self.recording.world_tick(tick)) else ()

    def play(self, ticks: int | None = None) -> Hit | None:
        """Step until a breakpoint stops, the match ends, or that many ticks have passed."""
        require(ticks, (Real, type(None)), "ticks", "a number")
        end = None if ticks is None else self.tick + ticks
        if hit := self.check_first_tick():
            return hit
        while not self.at_end and (end is None or self.tick < end):
            if hit := self.step():
                return hit
        return None

    def play_to(self, tick: int) -> Job:
        """A job that plays up to `tick`. If a breakpoint ends it early, the hit is in `stop`."""
        first, self.stop = self.tick, None
        yield from self.prepare()
        while self.tick < tick and not self.at_end and not self.step():
            yield (self.tick - first) / (tick - first)

    def step_node(self, move: Move = "into", backwards: bool = False) -> Hit | None:
        """Step "into", "over" or "out" of a node. At the end of a tick, continue in the adjacent one."""
        if move not in (moves := get_args(Move)):
            raise Error(f"there is no move '{move}'", hint=choices(str(move), moves, "the moves"))
        view = self.look
        if view and (position := next_stop(view, self.position, move, backwards)) is not None:
            self.position = position
        elif not (self.tick <= self.recording.header.first_tick if backwards else self.at_end):
            if backwards:
                self.seek(self.tick - 1)
            elif hit := self.step():
                return hit
            self.position = next_stop(view, None, move, backwards) if (view := self.look) else None
        return None

    def steps_within_tick(self, move: Move) -> bool:
        """Whether `step_node(move)` would stay in the current tick."""
        return (view := self.look) is not None and next_stop(view, self.position, move, False) is not None

    def find_change(self, backwards: bool = False) -> Job:
        """`step_decision` as a job."""
        header, self.stop = self.recording.header, None

        def decision(tick: int) -> object:
            return view.decision() if (view := AgentView.at(self.recording, self.agent, tick)) else None

        if backwards:
            self.seek(self.tick - 1)
            while self.tick > header.first_tick and decision(self.tick) == decision(self.tick - 1):
                self.seek(self.tick - 1)
                yield 1 - self.tick / max(header.last_tick, 1)
            return
        yield from self.prepare()
        before = decision(self.tick)
        while not self.at_end and not self.step() and decision(self.tick) == before:
            yield self.tick / max(header.ticks, header.last_tick, 1)

    def step_decision(self, backwards: bool = False) -> None:
        """Go to the next or the previous tick in which the selected agent's running actions change."""
        finish(self.find_change(backwards))

    # Changes apply from the next tick. One made in the past starts a new run there, and the old run becomes `ghost`.

    def set_value(self, key: str, value: Any) -> None:
        """Set a key, named as in `look.blackboard()`, to plain data that a recording can store."""
        require_capability(self.course.capabilities.setting_values, "set values")
        self.course.pending.append(user_interventions.set_value(self.agent, self._tree(self.agent), key, value))

    def force(self, node: str | NodeKey, status: Status | None, once: bool = False) -> None:
        """Force the result of the nodes with that name or key, or release them with None."""
        require_capability(self.course.capabilities.forcing, "force results")
        self.course.pending += user_interventions.force(self.agent, self._tree(self.agent).outline, node, status, once)

    def order(self, x: float, y: float) -> None:
        """Order the selected unit to a point, in a world that takes orders."""
        if not self.course.capabilities.orders:
            raise Error("the units of this world take no orders")
        self.course.pending.append(user_interventions.order(self.agent, x, y))

    def reload(self) -> bool:
        """Apply edits of the tree files, and return whether there were any. On an `Error` the old trees run on."""
        require_capability(self.course.capabilities.editing_trees, "reload its trees")
        return self.course.reload(self.tick)

    def play_on(self) -> None:
        """Start a new run from here even without a change."""
        if not self.course.capabilities.simulating:
            raise Error("only a scenario can be played on from its past", hint="an attached game goes on with Play")
        self.course.branch_wanted = True

    def save(self, path: files.PathLike) -> None:
        """Write the run as a recording, which opens at the current tick and agent."""
        self.recording.save(path, (self.tick, self.agent, ()))
