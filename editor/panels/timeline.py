"""What ran when. Dragging moves the world, the tree and the values together."""

import time
from collections import defaultdict

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from bt_ai.debug.debugger import Debugger
from bt_ai.debug.observer import Lanes
from bt_ai.debug.recording import Mark
from bt_ai.errors import Error
from bt_ai.match.world import TEAM_COLORS

from .. import theme, widgets
from ..player import Player

_LEFT, _RIGHT, _RULER, _EVENTS = 148, 10, 16, 13
_WIDEST_SPAN, _NARROWEST_SPAN = 6000, 30
_REDRAW_SECONDS = 0.2


class Timeline(QWidget):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.first, self.span = 0, 600
        self._zoomed = self._dragging = False
        self.lanes: list[str] = []
        self._marks: list[Mark] = []
        self._picture, self._drawn_at = QPixmap(), 0.0
        self._drawn: tuple[object, ...] = ()
        self.setMinimumHeight(70)
        player.started.connect(self._restart)
        player.moved.connect(self._follow)

    def _restart(self) -> None:
        self.first, self.span, self._zoomed = 0, 600, False

    def _follow(self) -> None:
        if debugger := self._player.debugger:
            header = debugger.recording.header
            while not self._zoomed and self.span < min(header.last_tick - header.first_tick, _WIDEST_SPAN):
                self.span = min(
                    self.span * 2,
                    _WIDEST_SPAN,
                    max(header.ticks, header.last_tick, 1) if header.ticks else _WIDEST_SPAN,
                )
            if not self.first <= debugger.tick <= self.first + self.span:
                self.first = max(debugger.tick - self.span // 2, header.first_tick)
        self.update()

    def x_of(self, tick: float) -> float:
        return _LEFT + (tick - self.first) / self.span * (self.width() - _LEFT - _RIGHT)

    def tick_at(self, x: float) -> int:
        return round(self.first + (x - _LEFT) / max(self.width() - _LEFT - _RIGHT, 1) * self.span)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = event.position().x() >= _LEFT - 4
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._player.debugger and self._dragging:
            x = event.position().x()
            near = self._marks_near(x) if _RULER < event.position().y() < _RULER + _EVENTS else []
            if near:  # an event is the world's answer to the tick before, and that tick holds the reasons
                self._player.seek(near[0].tick - bool(near[0].kind))
            else:
                self._player.seek(min(max(self.tick_at(x), self.first - 1), self.first + self.span + 1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if debugger := self._player.debugger:
            span = min(max(round(self.span / 1.002 ** event.angleDelta().y()), _NARROWEST_SPAN), 20 * _WIDEST_SPAN)
            self.first = max(debugger.tick - (debugger.tick - self.first) * span // self.span, 0)
            self.span, self._zoomed = span, True
            self.update()

    def _marks_near(self, x: float) -> list[Mark]:
        near = [mark for mark in self._marks if abs(self.x_of(mark.tick) - x) < 4]
        own = self._player.debugger and self._player.debugger.agent
        return sorted(near, key=lambda mark: (mark.agent != own, abs(self.x_of(mark.tick) - x)))

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        lines = dict.fromkeys(f"tick {mark.tick}: {mark.text}" for mark in self._marks_near(event.pos().x())[:8])
        QToolTip.showText(event.globalPos(), widgets.tooltip("\n".join(lines)), self)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        debugger, colors = self._player.debugger, theme.colors
        with QPainter(self) as painter:
            if debugger is None:
                painter.fillRect(self.rect(), theme.color(colors.ground))
                return
            number = debugger.course.tree_number(debugger.agent, debugger.tick)
            state = (debugger.recording, debugger.agent, number, self.first, self.span, self.size(), colors.ground)
            due = not self._player.playing or time.monotonic() > self._drawn_at + _REDRAW_SECONDS
            if state != self._drawn[1:] or (due and self._drawn[0] != debugger.recording.revision):
                self._drawn, self._drawn_at = (debugger.recording.revision, *state), time.monotonic()
                try:
                    self._redraw(debugger)
                except Error as error:  # a damaged part of a recording
                    self._player.failed.emit(error)
            painter.drawPixmap(0, 0, self._picture)
            painter.setFont(theme.font(10))
            course = debugger.course
            if course.ghost:
                self._upright(painter, course.branched_at, colors.faint, "")
            if course.first_difference is not None:
                self._upright(
                    painter, course.first_difference, colors.warning, f"differs from tick {course.first_difference}"
                )
            self._upright(painter, debugger.tick, colors.text, "")

    def _upright(self, painter: QPainter, tick: int, color: str, text: str) -> None:
        if self.first <= tick <= self.first + self.span:
            x = self.x_of(tick)
            painter.setPen(QPen(theme.color(color), 1.5))
            painter.drawLine(QPointF(x, 0), QPointF(x, self.height()))
            if text:
                box = painter.boundingRect(QRectF(x + 5, 1, 300, _RULER - 2), Qt.AlignmentFlag.AlignLeft, text)
                if box.right() > self.width():
                    box.moveRight(x - 5)
                painter.fillRect(box.adjusted(-3, 0, 3, 0), theme.color(theme.colors.ground))
                painter.drawText(box, text)

    def _redraw(self, debugger: Debugger) -> None:
        colors, recording, last = theme.colors, debugger.recording, self.first + self.span
        number = debugger.course.tree_number(debugger.agent, debugger.tick)
        spans = recording.spans(debugger.agent, self.first, last)
        known = Lanes(recording.tree(number).outline).titles if number >= 0 else []
        seen = dict.fromkeys(span.lane for span in spans)
        room = max((self.height() - _RULER - _EVENTS - 2) // 11, 1)
        self.lanes = [lane for lane in dict.fromkeys([*known, *seen]) if lane in seen or len(known) <= room][:room]
        self._marks = recording.marks(self.first, last) + _changes(debugger)
        self._picture = QPixmap(self.size() * self.devicePixelRatioF())
        self._picture.setDevicePixelRatio(self.devicePixelRatioF())
        self._picture.fill(theme.color(colors.ground))
        height = min((self.height() - _RULER - _EVENTS - 2) / max(len(self.lanes), 1), 20)
        tops = {lane: _RULER + _EVENTS + row * height for row, lane in enumerate(self.lanes)}
        with QPainter(self._picture) as painter:
            painter.setFont(theme.font(10))
            self._draw_ruler(painter)
            played = self.x_of(min(recording.header.last_tick + 1, last)) - _LEFT
            for lane, top in {"events": _RULER, **tops}.items():
                name = painter.fontMetrics().elidedText(lane, Qt.TextElideMode.ElideRight, _LEFT - 14)
                painter.drawText(
                    QRectF(8, top, _LEFT, height if lane in tops else _EVENTS), Qt.AlignmentFlag.AlignVCenter, name
                )
            painter.setClipRect(QRectF(_LEFT - 4, 0, self.width() - _LEFT - _RIGHT + 8, self.height()))
            for top in tops.values():
                painter.fillRect(QRectF(_LEFT, top + 1, played, height - 2), theme.color(colors.panel))
            bars = defaultdict(list)
            for lane, first, end in spans:
                if lane in tops:
                    left = int(self.x_of(first))
                    bars[lane].append(QRectF(left, tops[lane] + 1, max(int(self.x_of(end + 1)) - left, 2), height - 2))
            painter.setPen(Qt.PenStyle.NoPen)
            for row, lane in enumerate(self.lanes):
                painter.setBrush(theme.color(colors.tint(TEAM_COLORS[(row + 1) % len(TEAM_COLORS)], 0.8)))
                painter.drawRects(bars[lane])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            kinds = {kind: index for index, kind in enumerate(recording.header.event_kinds)}
            dots = {(mark.agent == debugger.agent, round(self.x_of(mark.tick)), mark.kind) for mark in self._marks}
            for own, x, kind in sorted(dots):
                ink = TEAM_COLORS[kinds[kind] % len(TEAM_COLORS)] if kind in kinds else colors.text
                painter.setBrush(theme.color(ink, 1 if own else 0.4))
                painter.drawEllipse(QPointF(x, _RULER + _EVENTS / 2), *[3.2 if own else 1.8] * 2)

    def _draw_ruler(self, painter: QPainter) -> None:
        wanted = self.span * 70 / max(self.width() - _LEFT, 1)
        step = next(lead * 10**power for power in range(12) for lead in (1, 2, 5) if lead * 10**power >= wanted)
        painter.setPen(theme.color(theme.colors.faint))
        for tick in range(-(-self.first // step) * step, self.first + self.span + 1, step):
            painter.drawLine(QPointF(self.x_of(tick), _RULER - 5), QPointF(self.x_of(tick), _RULER - 1))
            if self.x_of(tick) + 3 + painter.fontMetrics().horizontalAdvance(str(tick)) < self.width():
                painter.drawText(QPointF(self.x_of(tick) + 3, _RULER - 4), str(tick))


def _changes(debugger: Debugger) -> list[Mark]:
    """What the user did to the run. A reload shows as the chosen agent's."""
    header = debugger.recording.header
    return [
        Mark(change.tick, getattr(change, "agent", debugger.agent), "", str(change))
        for change in header.interventions
        if change.tick <= header.last_tick
    ]
