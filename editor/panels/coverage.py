"""What a batch has found out about a tree."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QHeaderView, QLineEdit, QSizePolicy, QTreeWidgetItem

from bt_ai.batches.coverage_findings import NEVER_FINISHED, VIEWS, Finding, View

from ..widgets import basic, theme
from .panel import Panel

if TYPE_CHECKING:
    from ..window.main_window import Studio

_VIEWS: dict[str, View] = {"Findings": "findings", "In control": "control", "Time spent": "time"}
_MOST_LISTED = 300


class FindingsPanel(Panel):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio.proving.changed)
        self._studio, self._proving = studio, studio.proving
        self._listed: object = None
        self.seeds = QLineEdit("1-20")
        self.seeds.setMaximumWidth(70)
        self.seeds.setToolTip("The seeds to play")
        self.seeds.returnPressed.connect(self.measure)
        self.start = basic.button("Measure", self.measure)
        self.trees, self.views = QComboBox(), QComboBox()
        self.trees.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.views.addItems(list(_VIEWS))
        self.trees.activated.connect(self._choose)
        self.views.activated.connect(self._choose)
        self.colored = basic.toggle("Colours", "Show these on the canvas, in place of the live statuses")
        self.colored.clicked.connect(lambda on: self._choose() if on else self._proving.set_colored(False))
        self.heading, self.table = basic.label(role="help", wrap=True), basic.table("", "", "", nested=True)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.itemClicked.connect(self._visit)
        self.table.itemActivated.connect(self._visit)
        self._proving.progressed.connect(self._show_progress)
        controls = basic.row(self.seeds, self.start, self.views, self.colored)
        basic.column(controls, self.trees, self.heading, self.table, into=self, margin=4)

    def measure(self) -> None:
        self._studio.attempt(lambda: self._proving.measure(self.seeds.text()))

    def _choose(self) -> None:
        self._studio.attempt(lambda: self._proving.show(_VIEWS[self.views.currentText()], self.trees.currentIndex()))

    def _show_progress(self) -> None:
        survey, measuring = self._proving.survey, self._proving.measuring
        self.start.setText("Stop" if measuring else "Measure")
        if measuring:
            self.heading.setText(f"Played {measuring.done:,} of {len(measuring.seeds):,} matches…")
        elif survey:
            self.heading.setText(f"{survey.headline}. Click a row for an example.")
        else:
            self.heading.setText("Measure plays these seeds, and shows which nodes were used and what they cost.")

    def refresh(self) -> None:
        proving, survey = self._proving, self._proving.survey
        self._show_progress()
        self.colored.setChecked(proving.colored)
        self.trees.setVisible(proving.coverage is not None and len(proving.coverage.usage) > 1)
        for control in (self.views, self.colored):
            control.setEnabled(survey is not None)
        if survey is None or proving.coverage is None or self._listed == (survey, theme.colors):
            return
        self._listed = survey, theme.colors
        self.trees.clear()
        self.trees.addItems([tree.outline.name for tree in proving.coverage.job.trees])
        self.trees.setCurrentIndex(proving.tree)
        self.views.setCurrentIndex(list(_VIEWS.values()).index(proving.view))
        self.views.setToolTip(VIEWS[proving.view])
        self.table.clear()
        groups: dict[str, list[Finding]] = {}
        for finding in survey.findings(proving.view):
            groups.setdefault(finding.kind, []).append(finding)
        for kind, findings in groups.items():
            group = basic.item(self.table, f"{kind.capitalize()} ({len(findings)})")
            group.setForeground(0, theme.color(survey.color(kind, theme.colors)))
            for finding in findings[:_MOST_LISTED]:
                node = finding.node
                texts = (basic.shortened(text, 36) for text in (node.title, finding.text, node.scope.rstrip("/")))
                basic.item(
                    group, *texts, data=finding, tip=f"{Path(node.file).name}:{node.line}\n{finding.example or ''}"
                )
            group.setExpanded(kind != NEVER_FINISHED)

    def _visit(self, entry: QTreeWidgetItem) -> None:
        if isinstance(finding := basic.data_of(entry), Finding):
            self._studio.attempt(lambda: self._proving.visit(finding))
