"""The world view of the scenario editor, in which pieces are selected, dragged and drawn."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from bt_ai.authoring.scenario_draft import Area
from bt_ai.errors import Error
from bt_ai.match.world import team_colors
from bt_ai.shapes import Box

from ..model import Messages, ScenarioEditor
from ..widgets import theme
from .world_view import WorldView

_REACH_PIXELS = 22


class ScenarioView(WorldView):
    def __init__(self, editor: ScenarioEditor, messages: Messages) -> None:
        super().__init__()
        self._editor, self._messages = editor, messages
        self._start = 0.0, 0.0
        self._dragged: Area | None = None
        editor.changed.connect(lambda: messages.attempt(self._refresh))

    def _refresh(self) -> None:
        if draft := self._editor.draft:
            self.team_colors = team_colors(draft.world.members)
            self._mark(draft.bounds()[self._editor.piece] if self._editor.piece else None)
            self.show_frame(draft.world.frame())

    def _mark(self, area: Area | None) -> None:
        self.overlay = []
        if area:
            left, top, right, bottom = area
            margin = (2 * _REACH_PIXELS if area[:2] == area[2:] else 6) / self.zoom
            size = abs(right - left) + margin, abs(bottom - top) + margin
            self.overlay = [Box((left + right) / 2, (top + bottom) / 2, *size, stroke=theme.colors.accent, dashed=True)]
        self.update()

    def clicked(self, point: QPointF, event: object) -> None:
        self._start = point.x(), point.y()
        self.drag_ended(point)

    def drag_began(self, point: QPointF, event: object) -> bool:
        editor, self._start = self._editor, (point.x(), point.y())
        piece = editor.piece_at(self._start, _REACH_PIXELS / self.zoom) if editor.tool == "move" else None
        self._dragged = editor.draft.bounds()[piece] if editor.draft and piece else None
        return editor.tool != "move" or piece is not None

    def dragged(self, point: QPointF) -> None:
        dx, dy, area = point.x() - self._start[0], point.y() - self._start[1], self._dragged
        drawn = (*self._start, point.x(), point.y())
        self._mark((area[0] + dx, area[1] + dy, area[2] + dx, area[3] + dy) if area else drawn)

    def drag_ended(self, point: QPointF) -> None:
        try:
            self._editor.use_tool(self._start, (point.x(), point.y()), _REACH_PIXELS / self.zoom)
        except Error as error:
            self._messages.show(error.message, error=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self._editor.piece:
            self._messages.attempt(self._editor.remove)
        else:
            super().keyPressEvent(event)
