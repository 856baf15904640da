"""The Breakpoints panel: the breakpoints, their settings, and the log of their hits."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QTreeWidgetItem

from bt_ai.debug.breakpoints import NODE_KINDS, Breakpoint, Hit

from ..model import Messages, Playback, RunningTree
from ..widgets import basic
from .panel import Panel

_LOG_ROWS = 100


class BreakpointsPanel(Panel):
    def __init__(self, playback: Playback, running: RunningTree, messages: Messages) -> None:
        super().__init__(playback.moved, interval=80)
        self._playback, self._running, self._messages = playback, running, messages
        self._listed: list[Breakpoint] = []
        self._last_hit: Hit | None = None
        self.table, self.log = basic.table("Stop when", "Hits"), basic.table("Log")
        self.table.setColumnWidth(0, 330)
        self.kind, self.from_hit = QComboBox(), QSpinBox(minimum=1, maximum=10**9, prefix="from hit ")
        self.kind.addItems(list(NODE_KINDS))
        self.condition = QLineEdit(placeholderText="only if, such as tick > 150")
        self.any_agent, self.log_only = QCheckBox("any unit"), QCheckBox("only log")
        remove = basic.button("Remove", self._remove)
        self.settings = basic.column(
            basic.row(self.kind, self.condition), basic.row(self.from_hit, self.any_agent, self.log_only, remove)
        )
        self.hint = basic.label("Select a node and press F9, or see the Debug menu.", "help", wrap=True)
        basic.column(self.hint, self.table, self.settings, self.log, into=self, margin=3)
        for signal in (self.kind.activated, self.any_agent.clicked, self.log_only.clicked):
            signal.connect(lambda _: self._messages.attempt(self._apply))
        for signal in (self.condition.editingFinished, self.from_hit.editingFinished):
            signal.connect(lambda: self._messages.attempt(self._apply))
        self.table.currentItemChanged.connect(self._show_settings)
        self.table.itemChanged.connect(self._toggled)
        self.log.itemClicked.connect(self._go_to_hit)

    @property
    def _current(self) -> Breakpoint | None:
        row = self.table.currentIndex().row()
        return self._listed[row] if 0 <= row < len(self._listed) else None

    def refresh(self) -> None:
        debugger = self._playback.debugger
        points, log = (debugger.breakpoints, list(debugger.log)[-_LOG_ROWS:]) if debugger else ([], [])
        if points != self._listed:
            row = self.table.currentIndex().row() if len(points) == len(self._listed) else len(points) - 1
            self._listed = list(points)
            self.table.clear()
            entries = [basic.item(self.table, str(point), "") for point in points]
            if entries:
                self.table.setCurrentItem(entries[row])
        for row, point in enumerate(points):
            if entry := self.table.topLevelItem(row):
                entry.setText(1, str(point.hits))
                entry.setCheckState(0, Qt.CheckState.Checked if point.enabled else Qt.CheckState.Unchecked)
        self.hint.setVisible(not points)
        self.settings.setVisible(bool(points))
        if (last := log[-1] if log else None) is not self._last_hit:
            self._last_hit = last
            self.log.clear()
            for hit in reversed(log):
                basic.item(self.log, str(hit), data=hit)

    def _show_settings(self) -> None:
        if point := self._current:
            self.kind.setEnabled(point.kind in NODE_KINDS)
            self.kind.setCurrentIndex(self.kind.findText(point.kind))
            self.condition.setText(point.condition)
            self.from_hit.setValue(point.from_hit)
            self.any_agent.setChecked(point.agent is None)
            self.log_only.setChecked(point.log_only)

    def _apply(self) -> None:
        if (point := self._current) and point in (debugger := self._playback.require()).breakpoints:
            kind = self.kind.currentText() or point.kind
            changed = replace(
                point,
                kind=kind,  # type: ignore[arg-type]
                condition=self.condition.text().strip(),
                from_hit=self.from_hit.value(),
                agent=None if self.any_agent.isChecked() else point.agent or debugger.agent,
                log_only=self.log_only.isChecked(),
            )
            if str(changed) != str(point):
                debugger.check_condition(changed)
                debugger.breakpoints[debugger.breakpoints.index(point)] = changed
                self.refresh()

    def _toggled(self, entry: QTreeWidgetItem) -> None:
        if entry.data(0, Qt.ItemDataRole.CheckStateRole) is not None:
            point = self._listed[self.table.indexOfTopLevelItem(entry)]
            on = entry.checkState(0) == Qt.CheckState.Checked
            if point.enabled != on:
                point.enabled = on
                self._playback.refresh()

    def _remove(self) -> None:
        if point := self._current:
            self._playback.require().breakpoints.remove(point)
            self._playback.refresh()

    def _go_to_hit(self, entry: QTreeWidgetItem) -> None:
        if isinstance(hit := basic.data_of(entry), Hit):
            self._playback.seek(hit.tick)
            if hit.agent:
                self._playback.select_agent(hit.agent)
            self._running.show_node(hit.node)
