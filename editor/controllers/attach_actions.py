"""The studio on a game that runs in another process."""

from functools import partial
from typing import TYPE_CHECKING

from bt_ai.attach import discovery
from bt_ai.attach.remote_target import RemoteTarget, connect
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.target import TargetUpdate

from ..widgets.picker import Choice

if TYPE_CHECKING:
    from ..window.main_window import Studio


class Attaching:
    def __init__(self, studio: "Studio") -> None:
        self._studio, self._player = studio, studio.player
        self._player.heard.connect(self._hear)
        self._player.chose.connect(self._find_files)

    def pick(self) -> None:
        if not (names := dict.fromkeys(door.name for door in discovery.announced())):
            raise discovery.GameNotFound()
        self._studio.picker.pick("Attach to", [Choice(name, "", partial(self._connect, name)) for name in names])

    def _connect(self, name: str) -> None:
        if self._course and self._course.recording.header.title == name:
            self._player.take(None)  # a game admits one studio
        self.take(connect(name))

    def take(self, debugger: Debugger) -> None:
        studio = self._studio
        assert isinstance(debugger.course, RemoteTarget)
        debugger.course.mirror.opener = studio.desk.workspace.open
        for tab in filter(studio.desk.is_blank, list(studio.desk.tabs)):
            studio.filing.close_tab(tab)
        studio.debugging.scenario = None
        studio.debugging.take(debugger, shares_documents=False)
        studio.sidebar.setCurrentWidget(studio.units)
        studio.details.setCurrentWidget(studio.why)
        self._player.play()

    @property
    def _course(self) -> RemoteTarget | None:
        debugger = self._player.debugger
        return debugger.course if debugger and isinstance(debugger.course, RemoteTarget) else None

    def _find_files(self) -> None:
        """A tree whose files are here is shown from them, and so can be edited. Any other is shown as it was sent."""
        if course := self._course:
            debugger = self._player.require()
            if (number := course.tree_number(debugger.agent, debugger.tick)) >= 0:
                self._studio.live.shares_documents = number in course.mirror.local

    def _hear(self, news: TargetUpdate) -> None:
        studio, debugger, course = self._studio, self._player.require(), self._course
        assert course is not None
        if news.agents:
            debugger.agent = debugger.agent or course.chosen
            studio.live.seat_agents()
            studio.units.invalidate()
        if news.tree:
            studio.desk.prefer(course.recording.header.title, course.mirror.nodes)
            self._player.chose.emit()
        if news.text:
            studio.tell(news.text)
        self._player.refresh()
