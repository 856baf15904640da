"""The debugger on Qt's clock. Long work is done in slices between frames, so the window never freezes."""

import time
from collections.abc import Callable, Generator

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import Hit
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.records import REFUSED, WorldTick
from bt_ai.debug.stepping import Move
from bt_ai.debug.target import Job, TargetUpdate
from bt_ai.errors import Error

SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4, 8, 32)
_FRAME_MILLISECONDS = 15
_SLICE_SECONDS = 0.02
_MOURNING_SECONDS = 0.5


class Player(QObject):
    started = Signal()
    """There is another debugger, or none."""
    moved = Signal()
    """The tick, the step or the agent has changed, or playing has begun or ended."""
    ticked = Signal()
    """One more tick has passed while playing. Several may pass between two `moved`."""
    chose = Signal()
    stopped = Signal(object)
    working = Signal(str, float)
    failed = Signal(object)
    told = Signal(str)
    heard = Signal(object)
    """News of an attached game."""

    def __init__(self) -> None:
        super().__init__()
        self.debugger: Debugger | None = None
        self.look: AgentView | None = None
        self.moment: WorldTick | None = None
        self._chosen_for_user = True
        """Nobody has picked the agent that is being watched, so another may take its place when it dies."""
        self.playing = False
        self.speed = 1.0
        self._job: tuple[str, Job, Callable[[], object] | None] | None = None
        self._owed, self._last = 0.0, 0.0
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.frame)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def require(self) -> Debugger:
        if self.debugger is None:
            raise Error("no match is running", hint="press Run, or open a scenario or a recording")
        return self.debugger

    def take(self, debugger: Debugger | None) -> None:
        self.cancel()
        old, self.debugger, self.playing, self.look = self.debugger, debugger, False, None
        self.moment, self._chosen_for_user = None, True
        self._timer.stop()
        if old and debugger:
            debugger.breakpoints, debugger.watches = old.breakpoints, old.watches
            for point in debugger.breakpoints:
                point.rewind(0)
        if old:
            old.close()
        self.started.emit()
        self.chose.emit()
        self.refresh()

    def refresh(self) -> None:
        self.look = self.moment = None
        try:
            self._read()
        except Error as error:  # a damaged part of a recording
            self.playing = False
            self.failed.emit(error)
        self.moved.emit()

    def _read(self) -> None:
        if debugger := self.debugger:
            self.moment = debugger.moment
            self.look = look.checked() if (look := debugger.look) else None

    def choose(self, agent: str) -> None:
        self.require().choose(agent)
        self._chosen_for_user = False
        self.chose.emit()
        self.refresh()

    def play(self, on: bool = True) -> None:
        debugger = self.require()
        if on and debugger.at_end:
            debugger.seek(0)
        self.playing, self._owed, self._last = on, 0.0, time.monotonic()
        debugger.set_pace(on)
        self._timer.start()
        if on and (hit := debugger.judge_start()):
            self._note(hit)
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
        """A tick that is yet to come is played up to, unless a breakpoint stops on the way."""
        debugger = self.require()
        self.seek(tick)
        if tick > debugger.tick and debugger.course.backlog() is None:
            self.work(f"Playing to tick {tick}", debugger.play_to(tick), lambda: self._note(debugger.stop))

    def step(self) -> None:
        self._when_prepared(lambda: self._note(self.require().step()))

    def step_node(self, move: Move, backwards: bool = False) -> None:
        if backwards or (self.look and self.require().steps_within_tick(move)):
            self.cancel()
            self.pause()
            self.require().step_node(move, backwards)
            self.refresh()
        else:
            self._when_prepared(lambda: self._note(self.require().step_node(move)))

    def step_decision(self, backwards: bool = False) -> None:
        self.pause()
        debugger = self.require()
        self.work("Looking for a change", debugger.find_change(backwards), lambda: self._note(debugger.stop))

    def recover(self) -> None:
        debugger = self.require()
        self.pause()
        self.work("Simulating again", debugger.course.recover(debugger.agent))

    def _when_prepared(self, action: Callable[[], object]) -> None:
        debugger = self.require()
        self.pause()
        if debugger.course.needs_preparing(debugger.tick):
            self.work("Simulating up to here", debugger.prepare(), action)
        elif not self.busy:
            action()
            self.refresh()

    def work(self, title: str, job: Job, then: Callable[[], object] | None = None) -> None:
        self.cancel()
        self._job = title, job, then
        self.working.emit(title, 0.0)
        self._timer.start()

    def cancel(self) -> None:
        if self._job:
            job, self._job, self.playing = self._job[1], None, False
            if isinstance(job, Generator):
                job.close()
            self.working.emit("", 1.0)
            self.refresh()

    def frame(self) -> None:
        self._timer.stop()  # a job may open a dialog, whose event loop must not come back in here
        began = time.monotonic()
        try:
            if self._job:
                self._work_a_while()
            elif self.debugger and self.playing:
                self._play_a_while(self.debugger)
            elif self.debugger and self.debugger.course.backlog():
                self._catch_up(self.debugger)
            if self.debugger and (news := self.debugger.course.take_news()) != TargetUpdate():
                self.heard.emit(news)
        except Error as error:
            self.cancel()
            self.playing = False
            self.failed.emit(error)
            self.moved.emit()
        if self._job or self.playing or (self.debugger and self.debugger.course.backlog() is not None):
            spent = round(1000 * (time.monotonic() - began))
            self._timer.start(max(_FRAME_MILLISECONDS - spent, 1))  # Qt paints and reads input in what is left

    def _work_a_while(self) -> None:
        assert self._job is not None
        (title, job, then), deadline = self._job, time.monotonic() + _SLICE_SECONDS
        for share in job:
            if time.monotonic() > deadline:
                self.working.emit(title, share)
                return
        self._job, self._last = None, time.monotonic()
        self.working.emit("", 1.0)
        if then:
            then()
        self.refresh()

    def _play_a_while(self, debugger: Debugger) -> None:
        if debugger.course.needs_preparing(debugger.tick):
            self.work("Simulating up to here", debugger.prepare())
            return
        now, per_second = time.monotonic(), debugger.recording.header.rate * self.speed
        self._owed = min(self._owed + (now - self._last) * per_second, 2 + per_second * 0.05)
        if (backlog := debugger.course.backlog()) is not None and debugger.tick >= debugger.recording.header.last_tick:
            debugger.set_pace(True)
            self._owed = backlog
        self._last, before = now, debugger.tick
        while self._owed >= 1 and self.playing and (debugger.tick == before or time.monotonic() < now + _SLICE_SECONDS):
            self._owed -= 1
            self._note(debugger.step())
            self.look = debugger.look
            if self.look is None and self.playing and self._chosen_for_user and not debugger.breakpoints:
                self._watch_a_survivor(debugger)
            self.ticked.emit()
            self.playing = self.playing and not debugger.at_end
        if debugger.tick != before or not self.playing:
            self.moment = debugger.moment
            self.moved.emit()

    def _catch_up(self, debugger: Debugger) -> None:
        """An attached game ticks a few more times before a pause reaches it. Show where it really stands."""
        if debugger.tick >= debugger.recording.header.last_tick and debugger.position is None and not debugger.stop:
            while debugger.course.backlog() and not debugger.stop:
                self._note(debugger.step())
            debugger.set_pace(False)
            self.refresh()

    def _watch_a_survivor(self, debugger: Debugger) -> None:
        """A moment after a death, turn to the living unit whose team leads."""
        header, tick, fallen = debugger.recording.header, debugger.tick, debugger.agent
        death = header.dead_since(fallen, tick)
        if death is None or tick < death + header.rate * _MOURNING_SECONDS or not (moment := debugger.moment):
            return
        living = [a for a in header.agents if a.first_tree >= 0 and header.dead_since(a.name, tick) is None]
        if heir := max(living, key=lambda agent: moment.scores.get(agent.team, 0), default=None):
            debugger.choose(heir.name)
            self.look = debugger.look
            self.chose.emit()
            self.told.emit(f"{fallen} is dead, so this is now {heir.name}. Click any unit to watch it.")

    def _note(self, hit: Hit | None) -> None:
        debugger = self.require()
        for event in debugger.course.events if debugger.tick == debugger.recording.header.last_tick else ():
            if event.kind == REFUSED:
                self.failed.emit(Error(f"The change was refused: {event.text}"))
        if hit:
            self.playing = self._chosen_for_user = False
            debugger.set_pace(False)
            self.chose.emit()
            self.refresh()
            self.stopped.emit(hit)
