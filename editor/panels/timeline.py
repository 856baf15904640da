"""The timeline. Dragging on it moves the world, the tree and the values together."""

import time

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from bt_ai.debug.timeline import TimelineEvent
from bt_ai.errors import Error

from ..model import Messages, Playback
from ..widgets import basic, theme
from .timeline_chart import EVENTS, LEFT, RULER, Axis, TimelineChart

_WIDEST_SPAN, _NARROWEST_SPAN = 6000, 30
_REDRAW_SECONDS = 0.2


class Timeline(QWidget):
    def __init__(self, playback: Playback, messages: Messages) -> None:
        super().__init__()
        self._playback, self._messages = playback, messages
        self.first, self.span = 0, 600
        self._zoomed = self._dragging = False
        self.chart: TimelineChart | None = None
        self._drawn_at = 0.0
        self._drawn: tuple[object, ...] = ()
        self.setMinimumHeight(70)
        playback.started.connect(self._restart)
        playback.moved.connect(self._follow)

    def _restart(self) -> None:
        self.first, self.span, self._zoomed, self.chart, self._drawn = 0, 600, False, None, ()

    def _follow(self) -> None:
        if debugger := self._playback.debugger:
            header = debugger.recording.header
            while not self._zoomed and self.span < min(header.last_tick - header.first_tick, _WIDEST_SPAN):
                limit = max(header.ticks, header.last_tick) if header.ticks else _WIDEST_SPAN
                self.span = min(self.span * 2, _WIDEST_SPAN, limit)
            if not self.first <= debugger.tick <= self.first + self.span:
                self.first = max(debugger.tick - self.span // 2, header.first_tick)
        self.update()

    @property
    def axis(self) -> Axis:
        return Axis(self.first, self.span, self.width())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = event.position().x() >= LEFT - 4
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._playback.debugger and self._dragging:
            x = event.position().x()
            near = self._events_near(x) if RULER < event.position().y() < RULER + EVENTS else []
            if near:  # an event results from the tick before, which holds the reasons
                self._playback.seek(near[0].tick - bool(near[0].kind))
            else:
                self._playback.seek(min(max(self.axis.tick_at(x), self.first - 1), self.first + self.span + 1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if debugger := self._playback.debugger:
            span = min(max(round(self.span / 1.002 ** event.angleDelta().y()), _NARROWEST_SPAN), 20 * _WIDEST_SPAN)
            self.first = max(debugger.tick - (debugger.tick - self.first) * span // self.span, 0)
            self.span, self._zoomed = span, True
            self.update()

    def _events_near(self, x: float) -> list[TimelineEvent]:
        near = [each for each in (self.chart.events if self.chart else ()) if abs(self.axis.x_of(each.tick) - x) < 4]
        own = self._playback.debugger and self._playback.debugger.agent
        return sorted(near, key=lambda each: (each.agent != own, abs(self.axis.x_of(each.tick) - x)))

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        lines = dict.fromkeys(f"tick {each.tick}: {each.text}" for each in self._events_near(event.pos().x())[:8])
        QToolTip.showText(event.globalPos(), basic.tooltip("\n".join(lines)), self)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        debugger, colors = self._playback.debugger, theme.colors
        with QPainter(self) as painter:
            if debugger is None:
                painter.fillRect(self.rect(), theme.color(colors.ground))
                return
            number = self._playback.tree_number
            state = (debugger.recording, debugger.agent, number, self.first, self.span, self.size(), colors.ground)
            due = not self._playback.playing or time.monotonic() > self._drawn_at + _REDRAW_SECONDS
            if state != self._drawn[1:] or (due and self._drawn[0] != debugger.recording.revision):
                self._drawn, self._drawn_at = (debugger.recording.revision, *state), time.monotonic()
                try:
                    self.chart = TimelineChart(debugger, self.axis, self.height(), self.devicePixelRatioF())
                except Error as error:  # a damaged part of a recording
                    self._messages.show(error)
            if self.chart:
                painter.drawPixmap(0, 0, self.chart.picture)
            painter.setFont(theme.font(10))
            target = debugger.course
            if target.ghost:
                compared = min(target.ghost.header.last_tick, debugger.recording.header.last_tick)
                same = f"same as the old run up to tick {compared}" if target.first_difference is None else ""
                self._draw_marker(painter, target.branched_at, colors.faint, same)
            if target.first_difference is not None:
                text = f"differs from tick {target.first_difference}"
                self._draw_marker(painter, target.first_difference, colors.warning, text)
            self._draw_marker(painter, debugger.tick, colors.text, "")

    def _draw_marker(self, painter: QPainter, tick: int, color: str, text: str) -> None:
        if self.first <= tick <= self.first + self.span:
            x = self.axis.x_of(tick)
            painter.setPen(QPen(theme.color(color), 1.5))
            painter.drawLine(QPointF(x, 0), QPointF(x, self.height()))
            if text:
                box = painter.boundingRect(QRectF(x + 5, 1, 300, RULER - 2), Qt.AlignmentFlag.AlignLeft, text)
                if box.right() > self.width():
                    box.moveRight(x - 5)
                painter.fillRect(box.adjusted(-3, 0, 3, 0), theme.color(theme.colors.ground))
                painter.drawText(box, text)
