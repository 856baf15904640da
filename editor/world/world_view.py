"""A view that draws the frames of any world, with the scores and a notice."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPen

from bt_ai.export.colors import DARK
from bt_ai.shapes import Frame, Shape

from ..widgets import theme
from ..widgets.viewport import Viewport
from . import shape_painter

_REACH_PIXELS = 14
_SCORE_HEIGHT = 24


class WorldView(Viewport):
    margin = 6.0

    def __init__(self) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.ghost: Frame | None = None
        self.overlay: Sequence[Shape] = ()
        self.selected_unit: int | None = None
        self.scores: Mapping[str, float] = {}
        self.team_colors: Mapping[str, str] = {}
        self.notice = ""

    def show_frame(self, frame: Frame | None) -> None:
        resized = frame is not None and (self.frame is None or self.frame.size != frame.size)
        self.frame = frame
        if resized:
            self.fit()
        self.update()

    def content(self) -> QRectF:
        width, height = self.frame.size if self.frame else (1, 1)
        strip = _SCORE_HEIGHT * max(width / max(self.width(), 1), height / max(self.height() - _SCORE_HEIGHT, 1))
        return QRectF(0, -strip, width, height + strip)

    def unit_at(self, point: QPointF) -> int | None:
        if not self.frame or not len(units := _units(self.frame)):
            return None
        gaps = np.hypot(units[:, 0] - point.x(), units[:, 1] - point.y()) - units[:, 2]
        nearest = int(np.argmin(np.nan_to_num(gaps, nan=np.inf)))
        return nearest if gaps[nearest] * self.zoom <= _REACH_PIXELS else None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.color(DARK.ground if self.frame else theme.colors.ground))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.frame:
                painter.setTransform(self.transform())
                shape_painter.paint(painter, self.frame.shapes, self.zoom)
                self._paint_ghost(painter, self.frame)
                self._paint_selection(painter, self.frame)
                shape_painter.paint(painter, self.overlay, self.zoom)
                painter.resetTransform()
                self._paint_scores(painter)
            self._paint_notice(painter)

    def _paint_ghost(self, painter: QPainter, frame: Frame) -> None:
        """Paint, half transparent, the shapes of the earlier run that differ from this one's."""
        if self.ghost:
            painter.setOpacity(0.42)
            same = frame.shapes if len(frame.shapes) < 500 else frame.shapes[:50]
            shape_painter.paint(painter, [shape for shape in self.ghost.shapes if shape not in same], self.zoom)
            painter.setOpacity(1)

    def _paint_selection(self, painter: QPainter, frame: Frame) -> None:
        if self.selected_unit is not None and self.selected_unit < len(units := _units(frame)):
            x, y, radius = units[self.selected_unit].tolist()
            pen = QPen(theme.color("#ffffffcc"), 1.6)
            pen.setCosmetic(True)
            painter.setPen(pen)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            radius += 5 / self.zoom
            for quarter in range(4):
                painter.drawArc(QRectF(x - radius, y - radius, 2 * radius, 2 * radius), (quarter * 90 + 20) * 16, 800)

    def _paint_scores(self, painter: QPainter) -> None:
        painter.fillRect(QRectF(0, 0, self.width(), _SCORE_HEIGHT), theme.color(DARK.ground, 0.85))
        painter.setFont(theme.font(12))
        x = 10.0
        for team, score in sorted(self.scores.items(), key=lambda entry: -entry[1])[:16]:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.color(self.team_colors.get(team, DARK.faint)))
            painter.drawEllipse(QPointF(x + 4, _SCORE_HEIGHT / 2), 4, 4)
            painter.setPen(theme.color(DARK.text))
            painter.drawText(QPointF(x + 12, _SCORE_HEIGHT / 2 + 4), text := f"{team} {score:g}")
            x += 24 + QFontMetricsF(painter.font()).horizontalAdvance(text)

    def _paint_notice(self, painter: QPainter) -> None:
        if not self.notice:
            return
        painter.setFont(theme.font(15 if self.frame else 12, bool(self.frame)))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        box = painter.boundingRect(QRectF(self.rect()).adjusted(30, 0, -30, 0), flags, self.notice)
        if self.frame:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.color(DARK.panel, 0.9))
            painter.drawRoundedRect(box.adjusted(-16, -9, 16, 9), 8, 8)
        painter.setPen(theme.color(DARK.text if self.frame else theme.colors.faint))
        painter.drawText(box, flags, self.notice)


def _units(frame: Frame) -> np.ndarray:
    return np.frombuffer(frame.units, "<f4", len(frame.units) // 12 * 3).reshape(-1, 3)
