"""The world view of the debugger's current tick."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from ..model import Playback
from .world_view import WorldView


class MatchView(WorldView):
    """A click selects a unit, and a right click gives an order."""

    ordered = Signal(float, float)

    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self._playback = playback
        self._indexes: dict[str, int] = {}
        playback.agents_changed.connect(self._read_agents)
        playback.moved.connect(self._refresh)

    def _read_agents(self) -> None:
        agents = self._playback.debugger.recording.header.agents if self._playback.debugger else []
        self._indexes = {agent.name: index for index, agent in enumerate(agents)}
        self.team_colors = {agent.team: agent.color for agent in agents}

    def _refresh(self) -> None:
        debugger, view, world = self._playback.debugger, self._playback.agent_view, self._playback.world_tick
        self.overlay = [*view.record.overlay, *view.drawings(debugger.upto)] if debugger and view else ()
        self.scores, self.ghost = world.scores if world else {}, None
        self.notice = "" if debugger else "Press Run to try the tree in a scenario."
        if debugger:
            target, header = debugger.course, debugger.recording.header
            self.selected_unit = self._indexes.get(debugger.agent)
            if (
                target.ghost
                and debugger.tick > target.branched_at
                and (earlier := target.ghost.world_tick(debugger.tick))
            ):
                self.ghost = earlier.frame
            if world and not world.frame:
                self.notice = "This game supplies no picture."
            elif not world and target.capabilities.live:
                self.notice = f"Waiting for {debugger.agent or 'an agent'} to tick."
            elif debugger.tick == header.last_tick:
                self.notice = header.outcome
        self.show_frame(world.frame if world else None)

    def clicked(self, point: QPointF, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.ordered.emit(point.x(), point.y())
        elif (unit := self.unit_at(point)) is not None:
            self._playback.select_agent(self._playback.require().recording.header.agents[unit].name)
