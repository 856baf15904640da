"""A game's side of one connection to a studio."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import closing, nullcontext
from typing import Any, NamedTuple, cast

from msgspec import Raw

from bt_ai.attach.agent_registry import AgentRegistry
from bt_ai.attach.brain_hook import BrainHook
from bt_ai.attach.channel import Channel, hang_up
from bt_ai.attach.messages import Agents, Change, FromStudio, Hello, Interest, Interfere, Pace, Rename, Replace, Tick
from bt_ai.attach.tree_registry import TreeRegistry, replace_sources
from bt_ai.captured_values import error_text, key_text
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import Breakpoint, find_hits
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import NOTICE, REFUSED, SourceFile
from bt_ai.debug.serialization import encode
from bt_ai.engine.random_state import random_state_restored
from bt_ai.errors import Error
from bt_ai.match.world import Event
from bt_ai.shapes import NOWHERE, UNIT, Frame

MOST_TICKS_AHEAD = 240
"""When the studio is this far behind, the game goes on without telling it."""
_MOST_EVENTS = 1000
_REMEMBERED_COMPLAINTS = 16
_HELD_SECONDS = 0.03


class Stage(NamedTuple):
    frame: Callable[[], Frame] | None
    position: Callable[[Any], tuple[float, float, float] | None] | None
    while_held: Callable[[], object] | None


class Session:
    """A game has no common tick, so one is made up: a round ends when every watched brain has ticked, or one again.

    `serve` runs on the connection's thread and only notes what the studio wants. The rest runs on the game's.
    """

    def __init__(self, channel: Channel, hello: Hello, stage: Stage) -> None:
        self._channel, self._stage = channel, stage
        self.ended = threading.Event()
        self._turn = threading.Condition()
        self._roster, self._shelf = AgentRegistry(), TreeRegistry(hello.trees)
        self._taps: dict[str, BrainHook] = {}
        self._followed: set[str] = set()
        self._points: list[Breakpoint] = []
        self._senses: list[str] = []
        self._everyone = False
        self._sources: list[SourceFile] = []
        self._sent, self._pace = hello.last_tick, Pace(hello.last_tick, None)
        self._missed, self._last_round = 0, time.monotonic()
        self._complaints: deque[str] = deque(maxlen=_REMEMBERED_COMPLAINTS)
        self._ticked: set[str] = set()
        self._looks: dict[str, tuple[AgentView, BrainHook, object]] = {}
        self._events: list[Event] = []
        self._applied: list[Change] = []

    def serve(self) -> None:
        try:
            with self._turn:
                self._muster()
            with closing(self._channel.messages(FromStudio)) as messages:
                for message in messages:
                    with self._turn:
                        self._take(message)
                        self._turn.notify_all()
        finally:
            self.end()

    def end(self) -> None:
        self.ended.set()
        hang_up(self._channel.connection)

    def _take(self, message: FromStudio | None) -> None:
        match message:
            case None:
                self._muster()
            case Pace():
                self._pace = message
            case Rename():
                self._shelf.rename(message)
            case Replace():
                self._sources = list({each.file: each for each in (*self._sources, *message.sources)}.values())
            case Interfere():
                if tap := self._tap(message.change.agent):
                    tap.changes.append(message.change)
            case Interest():
                self._followed, self._senses = set(message.agents), message.senses
                self._points = [
                    Breakpoint(each.kind, each.target, each.node, each.agent, each.condition, log_only=each.log_only)
                    for each in message.triggers
                ]
                self._everyone = any(point.watches_everyone for point in self._points)
                self._muster()
                self._place_taps()

    def _muster(self) -> None:
        if not self._channel.congested and self._roster.refresh():
            self._channel.send(Agents(list(self._roster.brains)), urgent=False)
            self._place_taps()

    def _place_taps(self) -> None:
        wanted = self._roster.brains.keys() if self._everyone else self._followed
        for name, tap in list(self._taps.items()):
            tap.wanted = name in wanted
            if getattr(self._roster.brain(name), "hook", None) is not tap or not (tap.wanted or tap.changes):
                del self._taps[name]
        for name in wanted:
            self._tap(name)

    def _tap(self, name: str) -> BrainHook | None:
        if name not in self._taps and (brain := self._roster.brain(name)) is not None and not self.ended.is_set():
            self._taps[name] = BrainHook(self, name, brain)
            self._taps[name].wanted = self._everyone or name in self._followed
        return self._taps.get(name)

    def event(self, kind: str, text: str, brains: Iterable[Any]) -> None:
        with self._turn:
            if self._taps and len(self._events) < _MOST_EVENTS:
                self._events.append(Event(key_text(kind), tuple(map(self._roster.name, brains)), key_text(text)))

    def begin(self, tap: BrainHook, brain: Any) -> bool:
        """Apply what is due to a brain that is about to tick, and tell whether it is still to be watched."""
        with self._turn:
            if tap.name in self._ticked and not self.ended.is_set():
                self._end_round(brain.dt, False)
            if (self._sources or tap.changes) and not self.ended.is_set():
                self._interfere(tap, brain)
            if tap.wanted and not self.ended.is_set():
                return True
            if self._taps.get(tap.name) is tap:
                del self._taps[tap.name]
            if brain.hook is tap:
                brain.intercept(None)
            return False

    def _interfere(self, tap: BrainHook, brain: Any) -> None:
        sources, self._sources, changes, tap.changes = self._sources, [], tap.changes, []
        try:
            if sources:
                replace_sources(sources)
        except Error as error:
            self._events.append(Event(REFUSED, (tap.name,), f"the old tree runs on: {error}"))
        for change in changes:
            self._applied.append(change)
            try:
                tap.apply(brain, change, self._shelf.tree(self._shelf.number(brain.tree)).outline)
            except Error as error:
                self._events.append(Event(REFUSED, (tap.name,), error.message))

    def finish(self, tap: BrainHook, brain: Any, error: Exception | None) -> None:
        """Note what a brain has just done. At a breakpoint this returns only when the studio says so, or is gone."""
        with self._turn:
            if self.ended.is_set():
                return
            try:
                stops = self._record(tap, brain, error)
            except Exception as problem:  # whatever goes wrong in looking at a game must not end it
                stops = False
                self._complain(f"{tap.name} cannot be shown: {error_text(problem)}")
            self._ticked.add(tap.name)
            if stops or len(self._ticked) >= len(self._taps):
                self._end_round(brain.dt, stops)
        self._channel.make_way()

    def _record(self, tap: BrainHook, brain: Any, error: Exception | None) -> bool:
        """Tell whether a breakpoint stops the game."""
        tick, number = self._sent + 1, self._shelf.number(brain.tree)
        with random_state_restored() if self._senses else nullcontext():
            thought = tap.observer.observe_brain(tick, number, brain, self._senses)
        thought.error = "" if error is None else str(error) if isinstance(error, Error) else error_text(error)
        look = AgentView(cast(Recording, self._shelf), tap.name, tick, thought, tap.observer.held)
        hits = find_hits(self._points, tick, {tap.name: look}, self._events_of(tap.name))
        if hits or tap.name in self._followed:
            self._looks[tap.name] = look, tap, self._shelf.keep(number)
        return any(hit.stops for hit in hits)

    def _complain(self, text: str) -> None:
        """Tell the studio, unless it has just been told the same."""
        if text not in self._complaints:
            self._complaints.append(text)
            self._events.append(Event(NOTICE, (), text))

    def _events_of(self, name: str) -> list[Event]:
        return [event for event in self._events if name in event.units]

    def _end_round(self, dt: float, stops: bool) -> None:
        tick, now = self._sent + 1, time.monotonic()
        seconds, self._last_round = float(dt) or now - self._last_round, now
        if self._events and not stops:
            stops = any(hit.stops for hit in find_hits(self._points, tick, {}, self._events))
        waits = stops or (self._pace.until is not None and tick >= self._pace.until)
        if self._everyone:
            self._muster()
        if waits or not (self._channel.congested or self._sent - self._pace.seen >= MOST_TICKS_AHEAD):
            self._send_round(seconds, waits)
        else:
            self._missed += 1
            self._events = [event for event in self._events if event.kind == REFUSED]
        self._ticked, self._looks = set(), {}
        while waits and not self.ended.is_set() and self._must_wait(tick, stops):
            self._turn.wait(_HELD_SECONDS)
            if self._stage.while_held:
                self._stage.while_held()

    def _must_wait(self, tick: int, stopped: bool) -> bool:
        return (stopped and self._pace.seen < tick) or (self._pace.until is not None and tick >= self._pace.until)

    def _send_round(self, seconds: float, urgent: bool) -> None:
        with nullcontext() if self._stage.frame is None else random_state_restored():
            tick, frame = self._sent + 1, self._frame()
        if self._missed:
            self._events.append(Event(NOTICE, (), f"the studio fell behind, and missed {self._missed:,} ticks"))
        thoughts = {}
        for name, (look, tap, _) in self._looks.items():
            thought = thoughts[name] = look.thought
            if self._missed or tap.last_sent != tick - 1:
                thought.changes, thought.whole = dict(tap.observer.held), True
            tap.last_sent = tick
        message = Tick(tick, seconds, thoughts, self._events, self._applied, frame)
        try:
            for thought in thoughts.values():
                if new_tree := self._shelf.unsent(thought.tree):
                    self._channel.send(new_tree)
            self._channel.send(message, urgent)
            self._missed = 0
        except Error as error:
            self._channel.send(Tick(tick, seconds, {}, [Event(NOTICE, (), error.message)], self._applied, _raw(None)))
            self._missed = 1
        self._sent, self._events, self._applied = tick, [], []

    def _frame(self) -> Raw:
        try:
            frame = None if self._stage.frame is None else self._stage.frame()
            if isinstance(frame, Frame) and self._stage.position is not None:
                units = [self._unit(each(), self._stage.position) for each in self._roster.brains.values()]
                frame = Frame(frame.size, frame.shapes, b"".join(units))
            return _raw(frame)
        except Exception as error:  # a mistake in a picture for the debugger must not end the game
            self._complain(f"the game's frame raised {error_text(error)}")
            return _raw(None)

    def _unit(self, brain: Any, position: Callable[[Any], Any]) -> bytes:
        try:
            if brain is not None and (place := position(brain.agent)) is not None:
                return UNIT.pack(*place)
        except Exception as error:
            self._complain(f"the game's position raised {error_text(error)}")
        return UNIT.pack(*NOWHERE)


def _raw(frame: Frame | None) -> Raw:
    return Raw(encode(frame))
