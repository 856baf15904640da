"""Playing and stepping the debugger. Long work is done in slices between frames, so the window never freezes."""

import time
from collections.abc import Callable, Generator

from psygnal import Signal

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import Hit
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.records import REFUSED, StoredTree, WorldTick
from bt_ai.debug.stepping import Move
from bt_ai.debug.target import DebugTarget, Job, TargetUpdate
from bt_ai.errors import Error

from .messages import Messages

SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4, 8, 32)
_FRAME_MILLISECONDS = 15
_SLICE_SECONDS = 0.02
_SECONDS_AFTER_DEATH = 0.5


class Playback:
    started = Signal()
    """There is another debugger, or none."""
    moved = Signal()
    """The tick, the step or the agent has changed, or playing has begun or ended."""
    ticked = Signal()
    """One more tick has passed while playing. Several may pass between two `moved`."""
    agent_changed = Signal()
    """Another agent is selected, or the selected one has another tree."""
    agents_changed = Signal()
    breakpoint_hit = Signal(Hit)
    job_progressed = Signal(str, float)
    """The job's title, which is empty once it has ended, and the share that is done."""
    target_updated = Signal(TargetUpdate)
    frame_requested = Signal(int)
    """`frame` is to be called in this many milliseconds."""

    def __init__(self, messages: Messages) -> None:
        self._messages = messages
        self.debugger: Debugger | None = None
        self.agent_view: AgentView | None = None
        self.world_tick: WorldTick | None = None
        self._auto_select = True
        """The user has not selected an agent, so another may be selected when this one dies."""
        self.playing = False
        self.speed = 1.0
        self._job: tuple[str, Job, Callable[[], object] | None] | None = None
        self._ticks_due, self._last_frame = 0.0, 0.0

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def attached_game(self) -> DebugTarget | None:
        return self.debugger.course if self.debugger and self.debugger.course.capabilities.live else None

    @property
    def tree_number(self) -> int:
        """Which of the recording's trees the selected agent has at the current tick. -1 if it has none."""
        return self.debugger.course.tree_number(self.debugger.agent, self.debugger.tick) if self.debugger else -1

    @property
    def stored_tree(self) -> StoredTree | None:
        """That tree. If the recording is damaged there, the user is told, and this is None."""
        number = self.tree_number
        return self._messages.attempt(lambda: self.require().recording.tree(number)) if number >= 0 else None

    def require(self) -> Debugger:
        if self.debugger is None:
            raise Error("no match is running", hint="press Run, or open a scenario or a recording")
        return self.debugger

    def set_debugger(self, debugger: Debugger | None) -> None:
        self.cancel()
        old, self.debugger, self.playing, self.agent_view = self.debugger, debugger, False, None
        self.world_tick, self._auto_select = None, True
        if old and debugger:
            debugger.breakpoints, debugger.watches = old.breakpoints, old.watches
            for point in debugger.breakpoints:
                point.rewind(0)
        if old:
            old.close()
        self.agents_changed.emit()
        self.started.emit()
        self.agent_changed.emit()
        self.refresh()

    def refresh(self) -> None:
        self.agent_view = self.world_tick = None
        try:
            if debugger := self.debugger:
                self.world_tick = debugger.world_tick
                self.agent_view = view.checked() if (view := debugger.look) else None
        except Error as error:  # a damaged part of a recording
            self.playing = False
            self._messages.show(error)
        self.moved.emit()

    def select_agent(self, agent: str) -> None:
        self.require().choose(agent)
        self._auto_select = False
        self.agent_changed.emit()
        self.refresh()

    def play(self, on: bool = True) -> None:
        debugger = self.require()
        if on and debugger.at_end:
            debugger.seek(0)
        self.playing, self._ticks_due, self._last_frame = on, 0.0, time.monotonic()
        debugger.set_pace(on)
        self.frame_requested.emit(_FRAME_MILLISECONDS)
        if on and (hit := debugger.check_first_tick()):
            self._after_step(hit)
        self.refresh()

    def pause(self) -> None:
        if self.playing:
            self.play(False)

    def seek(self, tick: int) -> None:
        self.cancel()
        self.pause()
        self.require().seek(tick)
        self.refresh()

    def go_to(self, tick: int) -> None:
        """Go to a tick. If it is in the future, play up to it or to a breakpoint."""
        debugger = self.require()
        self.seek(tick)
        if tick > debugger.tick and not self.attached_game:
            self.start_job(f"Playing to tick {tick}", debugger.play_to(tick), lambda: self._after_step(debugger.stop))

    def step(self) -> None:
        self._when_prepared(lambda: self._after_step(self.require().step()))

    def step_back(self) -> None:
        self.seek(self.require().tick - 1)

    def step_node(self, move: Move, backwards: bool = False) -> None:
        if backwards or (self.agent_view and self.require().steps_within_tick(move)):
            self.cancel()
            self.pause()
            self.require().step_node(move, backwards)
            self.refresh()
        else:
            self._when_prepared(lambda: self._after_step(self.require().step_node(move)))

    def step_decision(self, backwards: bool = False) -> None:
        self.pause()
        debugger = self.require()
        self.start_job("Looking for a change", debugger.find_change(backwards), lambda: self._after_step(debugger.stop))

    def recover(self) -> None:
        debugger = self.require()
        self.pause()
        self.start_job("Simulating again", debugger.course.recover(debugger.agent))

    def _when_prepared(self, action: Callable[[], object]) -> None:
        debugger = self.require()
        self.pause()
        if debugger.course.needs_preparing(debugger.tick):
            self.start_job("Simulating up to here", debugger.prepare(), action)
        elif not self.busy:
            action()
            self.refresh()

    def start_job(self, title: str, job: Job, then: Callable[[], object] | None = None) -> None:
        self.cancel()
        self._job = title, job, then
        self.job_progressed.emit(title, 0.0)
        self.frame_requested.emit(_FRAME_MILLISECONDS)

    def cancel(self) -> None:
        if self._job:
            job, self._job, self.playing = self._job[1], None, False
            if isinstance(job, Generator):
                job.close()
            self.job_progressed.emit("", 1.0)
            self.refresh()

    def frame(self) -> None:
        """Do one frame's work. The next is requested only at the end, since a job may open a modal dialog."""
        began = time.monotonic()
        try:
            if self._job:
                self._run_job_slice()
            elif self.debugger and self.playing:
                self._play_slice(self.debugger)
            elif self.debugger and self.debugger.course.backlog():
                self._catch_up(self.debugger)
            if self.debugger and (update := self.debugger.course.take_update()) != TargetUpdate():
                self.target_updated.emit(update)
        except Error as error:
            self.cancel()
            self.playing = False
            self._messages.show(error)
            self.moved.emit()
        if self._job or self.playing or self.attached_game:
            spent = round(1000 * (time.monotonic() - began))
            self.frame_requested.emit(max(_FRAME_MILLISECONDS - spent, 1))  # the rest is for painting and input

    def _run_job_slice(self) -> None:
        assert self._job is not None
        (title, job, then), deadline = self._job, time.monotonic() + _SLICE_SECONDS
        for share in job:
            if time.monotonic() > deadline:
                self.job_progressed.emit(title, share)
                return
        self._job, self._last_frame = None, time.monotonic()
        self.job_progressed.emit("", 1.0)
        if then:
            then()
        self.refresh()

    def _play_slice(self, debugger: Debugger) -> None:
        if debugger.course.needs_preparing(debugger.tick):
            self.start_job("Simulating up to here", debugger.prepare())
            return
        now, per_second = time.monotonic(), debugger.recording.header.rate * self.speed
        self._ticks_due = min(self._ticks_due + (now - self._last_frame) * per_second, 2 + per_second * 0.05)
        if self.attached_game and debugger.tick >= debugger.recording.header.last_tick:
            debugger.set_pace(True)
            self._ticks_due = debugger.course.backlog() or 0
        self._last_frame, before = now, debugger.tick
        while (
            self._ticks_due >= 1
            and self.playing
            and (debugger.tick == before or time.monotonic() < now + _SLICE_SECONDS)
        ):
            self._ticks_due -= 1
            self._after_step(debugger.step())
            self.agent_view = debugger.look
            if self.agent_view is None and self.playing and self._auto_select and not debugger.breakpoints:
                self._select_survivor(debugger)
            self.ticked.emit()
            self.playing = self.playing and not debugger.at_end
        if debugger.tick != before or not self.playing:
            self.world_tick = debugger.world_tick
            self.moved.emit()

    def _catch_up(self, debugger: Debugger) -> None:
        """An attached game ticks a few more times before a pause reaches it. Show its latest tick."""
        if debugger.tick >= debugger.recording.header.last_tick and debugger.position is None and not debugger.stop:
            while debugger.course.backlog() and not debugger.stop:
                self._after_step(debugger.step())
            debugger.set_pace(False)
            self.refresh()

    def _select_survivor(self, debugger: Debugger) -> None:
        """Shortly after the selected agent's death, select a living one of the leading team."""
        header, tick, dead = debugger.recording.header, debugger.tick, debugger.agent
        death = header.dead_since(dead, tick)
        if death is None or tick < death + header.rate * _SECONDS_AFTER_DEATH or not (world := debugger.world_tick):
            return
        living = [a for a in header.agents if a.first_tree >= 0 and header.dead_since(a.name, tick) is None]
        if survivor := max(living, key=lambda agent: world.scores.get(agent.team, 0), default=None):
            debugger.choose(survivor.name)
            self.agent_view = debugger.look
            self.agent_changed.emit()
            self._messages.show(f"{dead} is dead, so {survivor.name} is now selected. Click any unit to watch it.")

    def _after_step(self, hit: Hit | None) -> None:
        """Report a change that the world refused, and pause if a breakpoint was hit."""
        debugger = self.require()
        for event in debugger.course.events if debugger.tick == debugger.recording.header.last_tick else ():
            if event.kind == REFUSED:
                self._messages.show(Error(f"The change was refused: {event.text}"))
        if hit:
            self.playing = self._auto_select = False
            debugger.set_pace(False)
            self.agent_changed.emit()
            self.refresh()
            self.breakpoint_hit.emit(hit)
