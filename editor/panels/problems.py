"""The list of the checker's problems."""

from pathlib import Path

from bt_ai.errors import Problem
from bt_ai.plan.repeated_problems import fold_repeats

from ..model import Messages, OpenTrees
from ..widgets import basic, theme
from .panel import Panel

_MAX_LISTED = 300


class ProblemsPanel(Panel):
    def __init__(self, trees: OpenTrees, messages: Messages) -> None:
        super().__init__(trees.checked)
        self._trees, self._messages = trees, messages
        self.heading, self.table = basic.label(role="help"), basic.table()
        basic.on_open(self.table, Problem, self._go_to)
        basic.column(self.heading, self.table, into=self)

    def refresh(self) -> None:
        unreadable = [problem for found in self._trees.file_problems.values() for problem in found]
        problems = fold_repeats([*unreadable, *self._trees.problems])
        self.heading.setText(f" {len(problems) or 'No'} problem{'s' * (len(problems) != 1)}")
        if not self.has_changed(problems):
            return
        self.table.clear()
        icons = {
            "error": theme.icon("alert-circle", theme.colors.bad),
            "warning": theme.icon("alert", theme.colors.warning),
        }
        for problem in problems[:_MAX_LISTED]:
            entry = basic.item(self.table, basic.with_hint(problem), data=problem, tip=_describe(problem))
            entry.setIcon(0, icons[problem.severity])

    def go_to_next(self) -> None:
        self._trees.check()
        self.refresh()
        row = self.table.currentIndex().row()
        if entry := self.table.topLevelItem((row + 1) % max(self.table.topLevelItemCount(), 1)):
            self.table.setCurrentItem(entry)
            self.table.itemActivated.emit(entry, 0)

    def _go_to(self, problem: Problem) -> None:
        self._messages.attempt(lambda: self._trees.show_location(problem.place))
        self._messages.show(_describe(problem))


def _describe(problem: Problem) -> str:
    return f"{Path(problem.place.file).name}:{problem.place.line}: {basic.with_hint(problem)}"
