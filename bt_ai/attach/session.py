"""The game's end of one connection to a studio."""

import threading
import time
from collections import deque
from collections.abc import Iterable
from contextlib import closing, nullcontext

from bt_ai.attach.agent_registry import AgentRegistry
from bt_ai.attach.brain_hook import BrainHook
from bt_ai.attach.channel import Channel, shut_down
from bt_ai.attach.game_callbacks import NO_FRAME, GameCallbacks
from bt_ai.attach.messages import (
    AgentList,
    ApplyChange,
    Change,
    ClientProof,
    FlowControl,
    FromStudio,
    ReplaceSources,
    Subscribe,
    Tick,
)
from bt_ai.attach.tree_registry import TreeRegistry, replace_sources
from bt_ai.captured_values import error_text, key_text
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.brain_recorder import BrainRecorder
from bt_ai.debug.breakpoints import Breakpoint, find_hits
from bt_ai.debug.records import NOTICE, REFUSED, SourceFile
from bt_ai.engine.hooks import WatchableBrain
from bt_ai.engine.random_guard import random_state_restored
from bt_ai.errors import Error
from bt_ai.match.world import Event

MAX_TICKS_AHEAD = 240
"""When the studio is this far behind, the game stops sending ticks and runs on."""
_MAX_EVENTS = 1000
_REMEMBERED_NOTICES = 16
_PAUSE_POLL_SECONDS = 0.03


class Session:
    """Sends the ticks of the watched brains, and applies the studio's changes.

    A game has no common tick, so they are sent in rounds. One ends when every watched brain has ticked, or one twice.
    `serve` runs on the connection's thread and only stores the studio's requests. The rest runs on the game's.
    """

    def __init__(self, channel: Channel, proof: ClientProof, callbacks: GameCallbacks) -> None:
        self._channel, self._callbacks = channel, callbacks
        self.ended = threading.Event()
        self._lock = threading.Condition()
        self._agents, self._trees = AgentRegistry(), TreeRegistry(proof.trees)
        self._recorder = BrainRecorder(self._trees)
        self._hooks: dict[str, BrainHook] = {}
        self._followed: set[str] = set()
        self._breakpoints: list[Breakpoint] = []
        self._senses: list[str] = []
        self._watches_everyone = False
        self._sources: list[SourceFile] = []
        self._sent, self._flow = proof.last_tick, FlowControl(proof.last_tick, None)
        self._missed, self._last_round = 0, time.monotonic()
        self._notices: deque[str] = deque(maxlen=_REMEMBERED_NOTICES)
        self._ticked: set[str] = set()
        self._views: dict[str, tuple[AgentView, object]] = {}
        """This round's ticks, each with a reference to its tree."""
        self._events: list[Event] = []
        self._applied: list[Change] = []

    def serve(self) -> None:
        try:
            with self._lock:
                self._send_agent_list()
            with closing(self._channel.messages(FromStudio)) as messages:
                for message in messages:
                    with self._lock:
                        self._handle(message)
                        self._lock.notify_all()
        finally:
            self.end()

    def end(self) -> None:
        self.ended.set()
        shut_down(self._channel.connection)

    def _handle(self, message: FromStudio | None) -> None:
        match message:
            case None:
                self._send_agent_list()
            case FlowControl():
                self._flow = message
            case ReplaceSources():
                self._sources = list({each.file: each for each in (*self._sources, *message.sources)}.values())
            case ApplyChange():
                if hook := self._hook(message.change.agent):
                    hook.changes.append(message)
            case Subscribe():
                self._followed, self._senses = set(message.agents), message.senses
                self._breakpoints = [
                    Breakpoint(each.kind, each.target, each.node, each.agent, each.condition, log_only=each.log_only)
                    for each in message.breakpoints
                ]
                self._watches_everyone = any(point.watches_everyone for point in self._breakpoints)
                self._send_agent_list()
                self._update_hooks()

    def _send_agent_list(self) -> None:
        if not self._channel.congested and self._agents.refresh():
            self._channel.send(AgentList(list(self._agents.brains)), urgent=False)
            self._update_hooks()

    def _update_hooks(self) -> None:
        wanted = self._agents.brains.keys() if self._watches_everyone else self._followed
        for name, hook in list(self._hooks.items()):
            hook.wanted = name in wanted
            if getattr(self._agents.brain(name), "hook", None) is not hook or not (hook.wanted or hook.changes):
                del self._hooks[name]
                self._recorder.forget(name)
        for name in wanted:
            self._hook(name)

    def _hook(self, name: str) -> BrainHook | None:
        if name not in self._hooks and (brain := self._agents.brain(name)) is not None and not self.ended.is_set():
            self._recorder.forget(name)
            self._hooks[name] = BrainHook(self, name, brain)
            self._hooks[name].wanted = self._watches_everyone or name in self._followed
        return self._hooks.get(name)

    def event(self, kind: str, text: str, brains: Iterable[WatchableBrain]) -> None:
        with self._lock:
            if self._hooks and len(self._events) < _MAX_EVENTS:
                self._events.append(Event(key_text(kind), tuple(map(self._agents.name, brains)), key_text(text)))

    def before_tick(self, hook: BrainHook, brain: WatchableBrain) -> bool:
        """Apply pending changes to a brain that is about to tick, and return whether it is still to be watched."""
        with self._lock:
            if hook.name in self._ticked and not self.ended.is_set():
                self._end_round(brain.dt, False)
            if (self._sources or hook.changes) and not self.ended.is_set():
                self._apply_changes(hook, brain)
            if hook.wanted and not self.ended.is_set():
                return True
            if self._hooks.get(hook.name) is hook:
                del self._hooks[hook.name]
            if hook.name not in self._hooks:
                self._recorder.forget(hook.name)
            if brain.hook is hook:
                brain.intercept(None)
            return False

    def _apply_changes(self, hook: BrainHook, brain: WatchableBrain) -> None:
        sources, self._sources, changes, hook.changes = self._sources, [], hook.changes, []
        try:
            if sources:
                replace_sources(sources)
        except Error as error:
            self._events.append(Event(REFUSED, (hook.name,), f"the old tree runs on: {error}"))
        for message in changes:
            self._applied.append(message.change)
            try:
                hook.apply(brain, message)
            except Error as error:
                self._events.append(Event(REFUSED, (hook.name,), error.message))

    def after_tick(self, hook: BrainHook, brain: WatchableBrain, error: Exception | None) -> None:
        """Record a brain's tick. At a breakpoint, block until the studio continues or disconnects."""
        with self._lock:
            if self.ended.is_set():
                return
            try:
                stops = self._record(hook, brain, error)
            except Exception as problem:  # an error in watching must not end the game
                stops = False
                self._notify(f"{hook.name} cannot be shown: {error_text(problem)}")
            self._ticked.add(hook.name)
            if stops or len(self._ticked) >= len(self._hooks):
                self._end_round(brain.dt, stops)
        self._channel.yield_to_sender()

    def _record(self, hook: BrainHook, brain: WatchableBrain, error: Exception | None) -> bool:
        """Record the tick, and return whether a breakpoint stops the game."""
        tick, number = self._sent + 1, self._trees.number(brain.tree)
        with random_state_restored() if self._senses else nullcontext():
            view = self._recorder.record(hook.name, brain, tick, number, self._senses, error)
        events = [event for event in self._events if hook.name in event.units]
        hits = find_hits(self._breakpoints, tick, {hook.name: view}, events)
        if hits or hook.name in self._followed:
            self._views[hook.name] = view, self._trees.reference(number)
        return any(hit.stops for hit in hits)

    def _notify(self, text: str) -> None:
        """Send the studio a notice, unless it recently got the same one."""
        if text not in self._notices:
            self._notices.append(text)
            self._events.append(Event(NOTICE, (), text))

    def _end_round(self, dt: float, stops: bool) -> None:
        tick, now = self._sent + 1, time.monotonic()
        seconds, self._last_round = float(dt) or now - self._last_round, now
        if self._events and not stops:
            stops = any(hit.stops for hit in find_hits(self._breakpoints, tick, {}, self._events))
        waits = stops or (self._flow.until is not None and tick >= self._flow.until)
        if self._watches_everyone:
            self._send_agent_list()
        if waits or not (self._channel.congested or self._sent - self._flow.seen >= MAX_TICKS_AHEAD):
            self._send_round(seconds, waits)
        else:
            self._missed += 1
            self._events = [event for event in self._events if event.kind == REFUSED]
        self._ticked, self._views = set(), {}
        while waits and not self.ended.is_set() and self._must_wait(tick, stops):
            self._lock.wait(_PAUSE_POLL_SECONDS)
            if self._callbacks.while_held:
                self._callbacks.while_held()

    def _must_wait(self, tick: int, stopped: bool) -> bool:
        return (stopped and self._flow.seen < tick) or (self._flow.until is not None and tick >= self._flow.until)

    def _send_round(self, seconds: float, urgent: bool) -> None:
        tick, brains = self._sent + 1, (reference() for reference in self._agents.brains.values())
        frame = self._callbacks.encoded_frame(brains, self._notify)
        if self._missed:
            self._events.append(Event(NOTICE, (), f"the studio fell behind, and missed {self._missed:,} ticks"))
        records = {name: self._recorder.keep(view, bool(self._missed)) for name, (view, _) in self._views.items()}
        try:
            for record in records.values():
                if new_tree := self._trees.unsent(record.tree):
                    self._channel.send(new_tree)
            self._channel.send(Tick(tick, seconds, records, self._events, self._applied, frame), urgent)
            self._missed = 0
        except Error as error:
            self._channel.send(Tick(tick, seconds, {}, [Event(NOTICE, (), error.message)], self._applied, NO_FRAME))
            self._missed = 1
        self._sent, self._events, self._applied = tick, [], []
