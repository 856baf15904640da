"""A place in a run, and the ways to move from it."""

from collections import deque
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, get_args

from msgspec import msgpack

from bt_ai import files
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import NODE_KINDS, Breakpoint, Hit, find_hits
from bt_ai.debug.match_recorder import require_agent
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import Force, NodeKey, Order, SetValue, WorldTick
from bt_ai.debug.simulated_target import SimulatedTarget
from bt_ai.debug.stepping import Move, next_stop
from bt_ai.debug.target import DebugTarget, Job
from bt_ai.debug.watches import watch
from bt_ai.debug.why import why_named, why_silent
from bt_ai.document.document import Document
from bt_ai.engine.argument_checks import require, require_forceable
from bt_ai.errors import Error, choices
from bt_ai.match.match import Match
from bt_ai.match.scenario import Consent, Scenario
from bt_ai.match.world import Event
from bt_ai.outline import Outline
from bt_ai.plan.library import Opener
from bt_ai.status import Status

LOG_LINES = 1000


class Debugger:
    """
    >>> with Debugger.start("tanks-duel") as debugger:
    ...     point = debugger.add_breakpoint(Breakpoint("event", "hit"))
    ...     hit = debugger.play()
    ...     debugger.tick == hit.tick > 0
    True
    """

    def __init__(self, course: DebugTarget) -> None:
        self.course = course
        header = course.recording.header
        self.tick = max(header.first_tick, 0)
        self.agent = next(iter(header.followed or [agent.name for agent in header.agents]), "")
        self.position: int | None = None
        """The step of the agent's trace at which stepping stands. None means the whole tick."""
        self.breakpoints: list[Breakpoint] = []
        self.watches: list[str] = []
        self.log: deque[Hit] = deque(maxlen=LOG_LINES)
        self.stop: Hit | None = None
        """The breakpoint's hit that ended the last step, if one did."""
        self._start_judged = False
        if header.opens_at:
            self.seek(header.opens_at[0])
            self.agent = header.opens_at[1] or self.agent

    @classmethod
    def start(cls, source: files.PathLike | Scenario | Match, opener: Opener | None = None) -> "Debugger":
        """Play a scenario, or a match that has not begun, as far as the thoughts of tick 0."""
        if not isinstance(source, Match):
            source = Match(
                source if isinstance(source, Scenario) else Scenario.open(source), opener=opener or Document.open
            )
        return cls(SimulatedTarget.start(source, opener))

    @classmethod
    def open(cls, path: files.PathLike, consent: Consent = lambda _: False) -> "Debugger":
        """Open a recording. `consent` is asked before simulating again imports any of the user's Python files."""
        return cls(SimulatedTarget(Recording.open(path), consent=consent))

    def close(self) -> None:
        self.course.close()

    def __enter__(self) -> "Debugger":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def recording(self) -> Recording:
        return self.course.recording

    @property
    def look(self) -> AgentView | None:
        """The chosen agent in the present tick, if it thought and was followed."""
        return AgentView.at(self.recording, self.agent, self.tick)

    @property
    def moment(self) -> WorldTick | None:
        return self.recording.moment(self.tick)

    @property
    def upto(self) -> int | None:
        return None if self.position is None else self.position + 1

    @property
    def at_end(self) -> bool:
        return self.tick >= self.recording.header.last_tick and not self.course.can_extend

    def choose(self, agent: str) -> None:
        require(agent, str, "the agent", "a name")
        require_agent(self.recording.header.agents, agent)
        self.agent, self.position = agent, None
        self.course.follow(agent)

    def why(self, node: str) -> str:
        """Explain the nodes of that name."""
        require(node, str, "the node", "a name")
        self._recover()
        if look := self.look:
            return why_named(look, node)
        self._outline().require(node)
        return f"{node} did not run: {why_silent(self.recording, self.agent, self.tick)}"

    def add_breakpoint(self, point: Breakpoint) -> Breakpoint:
        """Refuse one that could never stop, for a mistake in a name."""
        require(point, Breakpoint, "the breakpoint", "a bt_ai.Breakpoint")
        header = self.recording.header
        agents = [require_agent(header.agents, point.agent)] if point.agent else header.agents
        if point.kind == "event" and header.event_kinds and point.target not in header.event_kinds:
            raise Error(f"this world has no event '{point.target}'", hint=choices(point.target, header.event_kinds))
        if point.kind in NODE_KINDS and not point.node:
            names = {agent.first_tree: agent.name for agent in agents if agent.first_tree >= 0}.values()
            outlines = [self._outline(name) for name in names]
            if outlines and not any(point.nodes(outline) for outline in outlines):
                outlines[0].require(point.target)
        self.check_condition(point)
        self.breakpoints.append(point)
        return point

    def check_condition(self, point: Breakpoint) -> None:
        """A condition for any agent may name the keys of other trees, and is checked only where it is reached."""
        if point.condition.strip() and point.agent == self.agent and (look := self.look):
            watch(point.condition).check(look)

    def add_watch(self, text: str) -> None:
        require(text, str, "a watch", "a script")
        if look := self.look:
            watch(text).check(look)
        if watch(text).text not in self.watches:
            self.watches.append(text)
        self.course.read_senses(self.tick, self._senses())

    def evaluate(self, text: str) -> Any:
        """The value of a script, for the chosen agent at the present step."""
        require(text, str, "the expression", "a script")
        self._recover()
        self.course.read_senses(self.tick, watch(text).names)
        return watch(text).value(self.require_look(), upto=self.upto)

    def _outline(self, agent: str | None = None) -> Outline:
        if (number := self.course.tree_number(agent or self.agent, self.tick)) < 0:
            raise Error(f"{agent or self.agent} has no tree")
        return self.recording.tree(number).outline

    def _recover(self) -> None:
        if self.course.can_recover(self.agent, self.tick):
            _finish(self.course.recover(self.agent))

    def require_look(self) -> AgentView:
        self._recover()
        if look := self.look:
            return look
        raise Error(
            f"there is nothing to show at tick {self.tick}: {why_silent(self.recording, self.agent, self.tick)}"
        )

    def seek(self, tick: int) -> None:
        """Go to a tick that has been played."""
        require(tick, Integral, "the tick", "a whole number")
        header, tick = self.recording.header, int(tick)
        self.tick, self.position = max(min(tick, header.last_tick), header.first_tick), None
        self._start_judged = False

    def prepare(self) -> Job:
        """Do whatever must come before the next step: a change in the past needs the match simulated up to here."""
        return self.course.prepare(self.tick)

    def step(self) -> Hit | None:
        """Go on by one tick, playing it if it is new. If a breakpoint stops there, go to its agent and step."""
        _finish(self.prepare())
        points = [point for point in self.breakpoints if point.enabled]
        if self.tick < self.recording.header.last_tick:
            looks, events = self._recorded(self.tick + 1, points)
        else:
            if not self.course.extend(points, self._senses()):
                return None
            looks, events = self.course.looks, self.course.events
        self.tick, self.position = self.tick + 1, None
        return self.stop_at(find_hits(points, self.tick, looks, events))

    def _senses(self) -> set[str]:
        """What watches and conditions need to have read in each tick."""
        return {name for text in self.watches for name in watch(text).names}.union(
            *(p.senses for p in self.breakpoints)
        )

    def set_pace(self, playing: bool) -> None:
        """Let an attached game run, or hold it. A simulated match moves only when it is stepped."""
        runs = playing and self.tick >= self.recording.header.last_tick
        self.course.set_pace(runs, [point for point in self.breakpoints if point.enabled], self._senses())

    def stop_at(self, hits: list[Hit]) -> Hit | None:
        replayed = self.tick < self.recording.header.last_tick or (self.log and self.log[-1].tick >= self.tick)
        self.log += [hit for hit in hits if hit not in self.log] if replayed else hits
        stopping = sorted((hit for hit in hits if hit.stops), key=lambda hit: hit.step or 0)
        if stop := next((hit for hit in stopping if hit.agent == self.agent), next(iter(stopping), None)):
            self.agent, self.position = stop.agent or self.agent, stop.step
            self.course.follow(self.agent)
        self.stop = stop
        return stop

    def judge_start(self) -> Hit | None:
        """No step leads to the first tick, so playing from there begins by trying the breakpoints on it."""
        if self.tick != self.recording.header.first_tick or self._start_judged or self.position is not None:
            return None
        self._start_judged, points = True, [point for point in self.breakpoints if point.enabled]
        self.course.read_senses(self.tick, self._senses())
        return self.stop_at(find_hits(points, self.tick, *self._recorded(self.tick, points)))

    def _recorded(self, tick: int, points: Sequence[Breakpoint]) -> tuple[dict[str, AgentView], Sequence[Event]]:
        everyone = any(point.agent is None for point in points)
        names = self.recording.header.followed if everyone else {self.agent, *(point.agent or "" for point in points)}
        looks = {name: look for name in names if (look := AgentView.at(self.recording, name, tick))}
        return looks, moment.events if (moment := self.recording.moment(tick)) else ()

    def play(self, ticks: int | None = None) -> Hit | None:
        """Step until a breakpoint stops, the match ends, or that many ticks have passed."""
        require(ticks, (Real, type(None)), "ticks", "a number")
        end = None if ticks is None else self.tick + ticks
        if hit := self.judge_start():
            return hit
        while not self.at_end and (end is None or self.tick < end):
            if hit := self.step():
                return hit
        return None

    def play_to(self, tick: int) -> Job:
        """`play` as a job. It leaves in `stop` the hit that ended it early."""
        first, self.stop = self.tick, None
        yield from self.prepare()
        while self.tick < tick and not self.at_end and not self.step():
            yield (self.tick - first) / (tick - first)

    def step_node(self, move: Move = "into", backwards: bool = False) -> Hit | None:
        """Move within the tick, and on into the next or the one before."""
        if move not in (moves := get_args(Move)):
            raise Error(f"there is no move '{move}'", hint=choices(str(move), moves, "the moves"))
        look = self.look
        if look and (position := next_stop(look, self.position, move, backwards)) is not None:
            self.position = position
        elif not (self.tick <= self.recording.header.first_tick if backwards else self.at_end):
            if backwards:
                self.seek(self.tick - 1)
            elif hit := self.step():
                return hit
            self.position = next_stop(look, None, move, backwards) if (look := self.look) else None
        return None

    def steps_within_tick(self, move: Move) -> bool:
        return (look := self.look) is not None and next_stop(look, self.position, move, False) is not None

    def find_change(self, backwards: bool = False) -> Job:
        """Go to the next tick, or the last one before this, in which the agent changed what it does."""
        header, self.stop = self.recording.header, None

        def decision(tick: int) -> object:
            return look.decision() if (look := AgentView.at(self.recording, self.agent, tick)) else None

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
        _finish(self.find_change(backwards))

    # Changes apply from the next tick. Made in the past, they start a new run from there, beside a ghost of the old.

    def set_value(self, key: str, value: Any) -> None:
        """`key` is named as `AgentView.blackboard` names it. `value` is plain data, which a recording can keep."""
        require(key, str, "the key", "a name")
        self._outline()
        if key in self.recording.tree(self.course.tree_number(self.agent, self.tick)).senses:
            raise Error(f"'{key}' is a sense, and cannot be written", hint="force the node that reads it")
        try:
            value = msgpack.decode(msgpack.encode(value))
        except (TypeError, ValueError, OverflowError, RecursionError):
            hint = "give a number, text, true or false, or a list or dict of those"
            raise Error(f"'{key}' cannot be set to a value that a recording could not keep", hint=hint) from None
        self.course.pending.append(SetValue(self.agent, key, value))

    def force(self, node: str | NodeKey, status: Status | None, once: bool = False) -> None:
        """Dictate a node's result, or release it with None."""
        require_forceable(status)
        require(node, (str, tuple), "the node", "a name, or the key of a node of the outline")
        outline = self._outline()
        keys = [each.key for each in outline.require(node)] if isinstance(node, str) else [node]
        if not isinstance(node, str) and not (node and outline.at(node)):
            raise Error(f"the tree '{outline.name}' has no node with the key {node}", hint="give the node's name")
        self.course.pending += [Force(self.agent, key, status.name if status else "", bool(once)) for key in keys]

    def order(self, x: float, y: float) -> None:
        if not self.course.capabilities.orders:
            raise Error("the units of this world take no orders")
        require(x, Real, "x", "a number")
        require(y, Real, "y", "a number")
        self.course.pending.append(Order(self.agent, float(x), float(y)))

    def reload(self) -> bool:
        """Take in changes to the tree files, and tell whether there were any. On an `Error` the old trees run on."""
        return self.course.reload(self.tick)

    def play_on(self) -> None:
        """Start a new run from here even without a change."""
        if not self.course.capabilities.simulating:
            raise Error("only a scenario can be played on from its past", hint="an attached game goes on with Play")
        self.course.branch_wanted = True

    def save(self, path: files.PathLike) -> None:
        """Write the run as a recording, which opens at the present tick and agent."""
        self.recording.save(path, (self.tick, self.agent, ()))


def _finish(job: Job) -> None:
    deque(job, maxlen=0)
