"""The timeline's picture: a ruler, the events, and a lane for each behaviour."""

from collections import defaultdict
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPixmap

from bt_ai.debug.debugger import Debugger
from bt_ai.debug.timeline import Lanes, TimelineEvent, TimelineSpan
from bt_ai.match.world import TEAM_COLORS

from ..widgets import theme

LEFT, RIGHT, RULER, EVENTS = 148, 10, 16, 13
_LOWEST_LANE, _TALLEST_LANE = 11, 20
_GHOST_BAR = 2


class Axis(NamedTuple):
    first: int
    span: int
    width: int

    @property
    def last(self) -> int:
        return self.first + self.span

    def x_of(self, tick: float) -> float:
        return LEFT + (tick - self.first) / self.span * (self.width - LEFT - RIGHT)

    def tick_at(self, x: float) -> int:
        return round(self.first + (x - LEFT) / max(self.width - LEFT - RIGHT, 1) * self.span)


class TimelineChart:
    def __init__(self, debugger: Debugger, axis: Axis, height: int, density: float) -> None:
        self._debugger, self._axis = debugger, axis
        recording, ghost = debugger.recording, debugger.course.ghost
        self.spans = recording.spans(debugger.agent, axis.first, axis.last)
        branch = max(axis.first, debugger.course.branched_at + 1)
        old = ghost.spans(debugger.agent, branch, axis.last) if ghost else []
        self.ghost_spans = [span._replace(first=max(span.first, branch)) for span in old if span.last >= branch]
        self.events = recording.timeline_events(axis.first, axis.last) + _interventions(debugger)
        room = height - RULER - EVENTS - 2
        self.lanes, self.hidden = self._fitting_lanes(max(room // _LOWEST_LANE, 1))
        self._lane_height = min(room / max(len(self.lanes), 1), _TALLEST_LANE)
        self._tops = {lane: RULER + EVENTS + row * self._lane_height for row, lane in enumerate(self.lanes)}
        self.picture = QPixmap(QSize(axis.width, height) * density)
        self.picture.setDevicePixelRatio(density)
        self.picture.fill(theme.color(theme.colors.ground))
        with QPainter(self.picture) as painter:
            painter.setFont(theme.font(10))
            painter.setPen(theme.color(theme.colors.faint))
            self._draw_ruler(painter)
            self._draw_names(painter)
            painter.setClipRect(QRectF(LEFT - 4, 0, axis.width - LEFT - RIGHT + 8, height))
            painter.setPen(Qt.PenStyle.NoPen)
            self._draw_lanes(painter)
            self._draw_events(painter)

    def _fitting_lanes(self, room: int) -> tuple[list[str], int]:
        """The lanes that fit, and how many that ran are left out. Lanes that never ran are dropped first."""
        debugger = self._debugger
        number = debugger.course.tree_number(debugger.agent, debugger.tick)
        known = Lanes(debugger.recording.tree(number).outline).titles if number >= 0 else []
        seen = dict.fromkeys(span.lane for span in (*self.spans, *self.ghost_spans))
        lanes = list(dict.fromkeys([*known, *seen]))
        if len(lanes) > room:
            lanes = [lane for lane in lanes if lane in seen]
        return lanes[:room], len(lanes[room:])

    def _draw_ruler(self, painter: QPainter) -> None:
        axis = self._axis
        wanted = axis.span * 70 / max(axis.width - LEFT, 1)
        step = next(lead * 10**power for power in range(12) for lead in (1, 2, 5) if lead * 10**power >= wanted)
        for tick in range(-(-axis.first // step) * step, axis.last + 1, step):
            x = axis.x_of(tick)
            painter.drawLine(QPointF(x, RULER - 5), QPointF(x, RULER - 1))
            if x + 3 + painter.fontMetrics().horizontalAdvance(str(tick)) < axis.width:
                painter.drawText(QPointF(x + 3, RULER - 4), str(tick))

    def _draw_names(self, painter: QPainter) -> None:
        rows = [("events", float(RULER), float(EVENTS))]
        rows += [(lane, top, self._lane_height) for lane, top in self._tops.items()]
        if self.hidden:
            rows.append((f"{self.hidden} more if made taller", 0, RULER))
        for text, top, height in rows:
            name = painter.fontMetrics().elidedText(text.replace("\n", " "), Qt.TextElideMode.ElideRight, LEFT - 14)
            painter.drawText(QRectF(8, top, LEFT, height), Qt.AlignmentFlag.AlignVCenter, name)

    def _draw_lanes(self, painter: QPainter) -> None:
        """Draw the lanes, with the earlier run as a thin line along the bottom of each."""
        colors, height = theme.colors, self._lane_height - 2
        played = self._axis.x_of(min(self._debugger.recording.header.last_tick + 1, self._axis.last)) - LEFT
        bars, ghosts = self._bars(self.spans, 1, height), self._bars(self.ghost_spans, height - 1, _GHOST_BAR)
        for row, (lane, top) in enumerate(self._tops.items()):
            painter.fillRect(QRectF(LEFT, top + 1, played, height), theme.color(colors.panel))
            painter.setBrush(theme.color(colors.tint(TEAM_COLORS[(row + 1) % len(TEAM_COLORS)], 0.8)))
            painter.drawRects(bars[lane])
            painter.setBrush(theme.color(colors.text, 0.6))
            painter.drawRects(ghosts[lane])

    def _bars(self, spans: list[TimelineSpan], inset: float, height: float) -> dict[str, list[QRectF]]:
        bars = defaultdict(list)
        for lane, first, last in spans:
            if lane in self._tops:
                left = int(self._axis.x_of(first))
                width = max(int(self._axis.x_of(last + 1)) - left, 2)
                bars[lane].append(QRectF(left, self._tops[lane] + inset, width, height))
        return bars

    def _draw_events(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        agent, header = self._debugger.agent, self._debugger.recording.header
        kinds = {kind: index for index, kind in enumerate(header.event_kinds)}
        dots = {(event.agent == agent, round(self._axis.x_of(event.tick)), event.kind) for event in self.events}
        for own, x, kind in sorted(dots):
            color = TEAM_COLORS[kinds[kind] % len(TEAM_COLORS)] if kind in kinds else theme.colors.text
            painter.setBrush(theme.color(color, 1 if own else 0.4))
            painter.drawEllipse(QPointF(x, RULER + EVENTS / 2), *[3.2 if own else 1.8] * 2)


def _interventions(debugger: Debugger) -> list[TimelineEvent]:
    """The user's interventions, as events. A reload is shown as the selected agent's."""
    header = debugger.recording.header
    return [
        TimelineEvent(change.tick, getattr(change, "agent", debugger.agent), "", str(change))
        for change in header.interventions
        if change.tick <= header.last_tick
    ]
