"""What the checker has found."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTreeWidgetItem

from bt_ai.errors import Problem
from bt_ai.plan.repeated_problems import fold_repeats

from ..widgets import basic, theme
from .panel import Panel

if TYPE_CHECKING:
    from ..window.main_window import Studio

_MOST_LISTED = 300


class ProblemsPanel(Panel):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio.desk.checked)
        self._studio = studio
        self._listed: object = None
        self.heading, self.table = basic.label(role="help"), basic.table()
        self.table.itemClicked.connect(self._visit)
        self.table.itemActivated.connect(self._visit)
        basic.column(self.heading, self.table, into=self)

    def refresh(self) -> None:
        desk = self._studio.desk
        unreadable = [problem for found in desk.file_problems.values() for problem in found]
        problems = fold_repeats([*unreadable, *desk.problems])
        self.heading.setText(f" {len(problems) or 'No'} problem{'s' * (len(problems) != 1)}")
        if self._listed == (listed := (problems, theme.colors)):
            return
        self._listed = listed
        self.table.clear()
        icons = {
            "error": theme.icon("alert-circle", theme.colors.bad),
            "warning": theme.icon("alert", theme.colors.warning),
        }
        for problem in problems[:_MOST_LISTED]:
            text = f"{problem.message}{f'; {problem.hint}' if problem.hint else ''}"
            where = f"{Path(problem.place.file).name}:{problem.place.line}"
            basic.item(self.table, text, data=problem, tip=f"{where}: {text}").setIcon(0, icons[problem.severity])

    def visit_next(self) -> None:
        self._studio.desk.check()
        self.refresh()
        row = self.table.currentIndex().row()
        if entry := self.table.topLevelItem((row + 1) % max(self.table.topLevelItemCount(), 1)):
            self.table.setCurrentItem(entry)
            self._visit(entry)

    def _visit(self, entry: QTreeWidgetItem) -> None:
        if isinstance(problem := basic.data_of(entry), Problem):
            self._studio.attempt(lambda: self._studio.filing.show_place(problem.place))
            self._studio.tell(f"{Path(problem.place.file).name}:{problem.place.line}: {entry.text(0)}")
