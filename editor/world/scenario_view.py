"""The world view while a scenario is laid out: pieces are chosen, dragged and drawn."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from bt_ai.authoring.scenario_draft import Area
from bt_ai.shapes import Box

from ..widgets import theme
from .world_view import WorldView

if TYPE_CHECKING:
    from ..panels.scenario import Designer

REACH_PIXELS = 22


class Board(WorldView):
    def __init__(self, designer: "Designer") -> None:
        super().__init__()
        self._designer = designer
        self._start = QPointF()
        self._dragged: Area | None = None

    def outline(self, area: Area | None) -> None:
        self.overlay = []
        if area:
            left, top, right, bottom = area
            room = (2 * REACH_PIXELS if area[:2] == area[2:] else 6) / self.zoom
            size = abs(right - left) + room, abs(bottom - top) + room
            self.overlay = [Box((left + right) / 2, (top + bottom) / 2, *size, stroke=theme.colors.accent, dashed=True)]
        self.update()

    def clicked(self, point: QPointF, event: object) -> None:
        self._designer.gesture(point, point)

    def drag_began(self, point: QPointF, event: object) -> bool:
        designer, self._start = self._designer, point
        piece = designer.piece_at(point) if designer.tool == "move" else None
        self._dragged = designer.draft.extents()[piece] if designer.draft and piece else None
        return designer.tool != "move" or piece is not None

    def dragged(self, point: QPointF) -> None:
        dx, dy, area = point.x() - self._start.x(), point.y() - self._start.y(), self._dragged
        drawn = (self._start.x(), self._start.y(), point.x(), point.y())
        self.outline((area[0] + dx, area[1] + dy, area[2] + dx, area[3] + dy) if area else drawn)

    def drag_ended(self, point: QPointF) -> None:
        self._designer.gesture(self._start, point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self._designer.piece:
            self._designer.buttons["Remove"].click()
        else:
            super().keyPressEvent(event)
