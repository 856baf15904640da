"""The statuses, coverage and badges that are drawn over the tree on the canvas."""

import time

from PySide6.QtCore import QObject, QTimer

from bt_ai.batches.coverage_findings import NEVER_FINISHED, NEVER_REACHED, NEVER_SUCCEEDED, SWITCHING
from bt_ai.debug.agent_view import AgentView
from bt_ai.export.colors import STATUS_SIGNS
from bt_ai.trace import ENTRIES, TraceEventKind

from ..model import OpenCoverage, Playback, RunningTree
from ..widgets import theme
from .painting import Decorations, Highlight
from .problem_badges import problem_badges
from .tree_view import TreeView

FADE_SECONDS = 1.2
_BRIEF_TICKS = 2
_MIN_STRENGTH = 0.5
"""Below this strength the text of a sign is hard to read."""
_SIGNS = {NEVER_REACHED: "not reached", NEVER_SUCCEEDED: "no success", SWITCHING: "switches", NEVER_FINISHED: ""}


class CanvasOverlay(QObject):
    def __init__(self, canvas: TreeView, playback: Playback, running: RunningTree, coverage: OpenCoverage) -> None:
        super().__init__(canvas)
        self._canvas, self._playback, self._running, self._coverage = canvas, playback, running, coverage
        self._trees = canvas.trees
        self.coverage_highlights: dict[int, Highlight] = {}
        """Shown in place of the live statuses while there are any."""
        self._mapping: dict[int, int] = {}
        self._since: dict[int, tuple[TraceEventKind, int]] = {}
        self._fading: dict[int, tuple[TraceEventKind, float]] = {}
        self._problem_badges: dict[int, tuple[str, str]] = {}
        self._revealed: int | None = None
        self._fade_timer = QTimer(self, singleShot=True, interval=60)
        self._fade_timer.timeout.connect(self.refresh)
        playback.agent_changed.connect(self._clear_fades)
        playback.ticked.connect(self._track_brief_results)
        playback.moved.connect(self.refresh)
        for signal in (self._trees.rebuilt, self._trees.checked, coverage.changed):
            signal.connect(self._refresh_findings)

    def _clear_fades(self) -> None:
        self._since, self._fading = {}, {}

    def _statuses(self, view: AgentView, upto: int | None = None) -> dict[int, TraceEventKind]:
        if (mapping := self._running.to_canvas(view.outline)) is not self._mapping:
            self._mapping = mapping
            self._clear_fades()
        return {mapping[index]: status for index, status in view.trace.statuses(upto).items() if index in mapping}

    def _track_brief_results(self) -> None:
        """Let results that came and went fade out, since at full speed nobody would see them."""
        view, now = self._playback.agent_view, time.monotonic()
        statuses, tick = (self._statuses(view), view.tick) if view else ({}, 0)
        for index, (status, since) in self._since.items():
            if statuses.get(index) is not status and (index not in statuses or tick - since <= _BRIEF_TICKS):
                self._fading[index] = status, now
        self._since = {
            i: self._since[i] if self._since.get(i, (0,))[0] is s else (s, tick) for i, s in statuses.items()
        }

    def _refresh_findings(self) -> None:
        """Take over what the checker and the coverage have found."""
        self._problem_badges, self._canvas.problem_texts = problem_badges(self._trees, self._canvas.scene)
        self.coverage_highlights = highlights = {}
        if self._coverage.on_canvas and (covered := self._coverage.of_tree):
            shades, inside = (
                covered.highlights(self._coverage.view, theme.colors),
                covered.findings_inside(self._coverage.view),
            )
            for shown, index in self._coverage.from_canvas().items():
                shade = shades.get(index)
                sign = _SIGNS.get(shade.text, shade.text.split(",")[0]) if shade else ""
                if not sign and index in inside:  # a subtree call is often folded
                    highlights[shown] = Highlight(theme.colors.warning, f"{inside[index]} inside", _MIN_STRENGTH)
                elif shade and sign:
                    highlights[shown] = Highlight(shade.color, sign, max(shade.strength, _MIN_STRENGTH))
        self.refresh()

    def refresh(self) -> None:
        debugger, view, playing = self._playback.debugger, self._playback.agent_view, self._playback.playing
        decorations, highlights = Decorations(badges=self._badges()), {}
        if debugger and view:
            for index, status in self._statuses(view, debugger.upto).items():
                active = status is TraceEventKind.RUNNING or status in ENTRIES
                highlights[index] = Highlight(theme.colors.status(status), STATUS_SIGNS.get(status, "…"), active=active)
            if not playing:
                order = view.visit_order(debugger.upto).items()
                decorations.order = {self._mapping[i]: number for i, number in order if i in self._mapping}
                if debugger.position is not None:
                    decorations.current = self._mapping.get(view.trace.events[debugger.position].node)
        now = time.monotonic()
        self._fading = {i: fade for i, fade in self._fading.items() if playing and now - fade[1] < FADE_SECONDS}
        for index, (status, began) in self._fading.items():
            strength = round(3 * (1 - (now - began) / FADE_SECONDS) + 0.5) / 4
            if index not in highlights or (strength >= 0.5 and not highlights[index].active):
                highlights[index] = Highlight(theme.colors.status(status), STATUS_SIGNS.get(status, ""), strength)
        if self._fading:
            self._fade_timer.start()
        decorations.highlights = self.coverage_highlights or highlights
        if decorations != self._canvas.decorations:
            self._canvas.decorations = decorations
            self._canvas.update()
        revealed, self._revealed = self._revealed, decorations.current
        if decorations.current not in (None, revealed):
            self._trees.go_to(self._trees.outline.nodes[decorations.current].key)

    def _badges(self) -> dict[int, tuple[str, str]]:
        badges, trees = dict(self._problem_badges), self._trees
        if debugger := self._playback.debugger:
            for point in debugger.breakpoints:
                shown = [trees.indexes[key]] if (key := trees.shown_key(point.node)) else []
                for index in (*shown, *point.nodes(trees.outline)):
                    badges[index] = "●", theme.colors.bad if point.enabled else theme.colors.line
            for node, status in debugger.course.forced(debugger.agent, debugger.tick).items():
                if key := trees.shown_key(node):
                    badges[trees.indexes[key]] = f"forced {STATUS_SIGNS[TraceEventKind[status]]}", theme.colors.warning
        return badges
