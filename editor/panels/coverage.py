"""The Coverage panel: running a batch, and its findings about a tree."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QHeaderView, QLineEdit, QSizePolicy

from bt_ai.batches.coverage_findings import NEVER_FINISHED, VIEWS, Finding, View

from ..model import Messages, OpenCoverage
from ..widgets import basic, theme
from .panel import Panel

_VIEWS: dict[str, View] = {"Findings": "findings", "In control": "control", "Time spent": "time"}
_MAX_LISTED = 300


class CoveragePanel(Panel):
    def __init__(self, coverage: OpenCoverage, messages: Messages) -> None:
        super().__init__(coverage.changed)
        self._coverage, self._messages = coverage, messages
        self.seeds = QLineEdit("1-20")
        self.seeds.setMaximumWidth(70)
        self.seeds.setToolTip("The seeds to play")
        self.seeds.returnPressed.connect(self.measure)
        self.start = basic.button("Measure", self.measure)
        self.trees, self.views = QComboBox(), QComboBox()
        self.trees.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.views.addItems(list(_VIEWS))
        self.trees.activated.connect(self._show_on_canvas)
        self.views.activated.connect(self._show_on_canvas)
        self.on_canvas = basic.toggle("Colours", "Show these on the canvas, in place of the live statuses")
        self.on_canvas.clicked.connect(lambda on: self._show_on_canvas() if on else self._coverage.set_on_canvas(False))
        self.heading, self.table = basic.label(role="help", wrap=True), basic.table("", "", "", nested=True)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        basic.on_open(self.table, Finding, lambda finding: messages.attempt(lambda: coverage.play_example(finding)))
        self._coverage.progressed.connect(self._show_progress)
        controls = basic.row(self.seeds, self.start, self.views, self.on_canvas)
        basic.column(controls, self.trees, self.heading, self.table, into=self, margin=4)

    def measure(self) -> None:
        self._messages.attempt(lambda: self._coverage.measure(self.seeds.text()))

    def _show_on_canvas(self) -> None:
        self._messages.attempt(lambda: self._coverage.show(_VIEWS[self.views.currentText()], self.trees.currentIndex()))

    def _show_progress(self) -> None:
        covered, batch = self._coverage.of_tree, self._coverage.batch
        self.start.setText("Stop" if batch else "Measure")
        if batch:
            self.heading.setText(f"Played {batch.played:,} of {len(batch.seeds):,} matches…")
        elif covered:
            self.heading.setText(f"{covered.headline}. Click a row for an example.")
        else:
            self.heading.setText("Measure plays these seeds, and shows which nodes were used and what they cost.")

    def refresh(self) -> None:
        coverage, covered = self._coverage, self._coverage.of_tree
        self._show_progress()
        self.on_canvas.setChecked(coverage.on_canvas)
        self.trees.setVisible(coverage.data is not None and len(coverage.data.usage) > 1)
        for control in (self.views, self.on_canvas):
            control.setEnabled(covered is not None)
        if covered is None or coverage.data is None or not self.has_changed(covered):
            return
        self.trees.clear()
        self.trees.addItems([tree.outline.name for tree in coverage.data.job.trees])
        self.trees.setCurrentIndex(coverage.tree_number)
        self.views.setCurrentIndex(list(_VIEWS.values()).index(coverage.view))
        self.views.setToolTip(VIEWS[coverage.view])
        self.table.clear()
        groups: dict[str, list[Finding]] = {}
        for finding in covered.findings(coverage.view):
            groups.setdefault(finding.kind, []).append(finding)
        for kind, findings in groups.items():
            group = basic.item(self.table, f"{kind.capitalize()} ({len(findings)})")
            group.setForeground(0, theme.color(covered.color(kind, theme.colors)))
            for finding in findings[:_MAX_LISTED]:
                node = finding.node
                texts = (basic.shortened(text, 36) for text in (node.title, finding.text, node.scope.rstrip("/")))
                tip = f"{Path(node.file).name}:{node.line}\n{finding.example or ''}"
                basic.item(group, *texts, data=finding, tip=tip)
            group.setExpanded(kind != NEVER_FINISHED)
