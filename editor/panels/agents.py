"""The agents of the run, to choose one by name."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLineEdit, QTreeWidgetItem

from ..widgets import basic, theme
from .panel import Panel

if TYPE_CHECKING:
    from ..window.main_window import Studio

_MOST_LISTED = 500


class UnitsPanel(Panel):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio.player.chose)
        self._studio = studio
        self.filter, self.table = QLineEdit(placeholderText="Find a unit"), basic.table()
        self.filter.textChanged.connect(self.refresh)
        self.table.itemClicked.connect(self._choose)
        self.table.itemActivated.connect(self._choose)
        basic.column(self.filter, self.table, into=self)

    def refresh(self) -> None:
        debugger, typed, scrolled = (
            self._studio.player.debugger,
            self.filter.text().lower(),
            self.table.verticalScrollBar().value(),
        )
        self.table.clear()
        if debugger is None:
            return
        agents = [agent for agent in debugger.recording.header.agents if typed in agent.name.lower()]
        for agent in agents[:_MOST_LISTED]:
            entry, swatch = basic.item(self.table, agent.name, data=agent.name), QPixmap(9, 9)
            swatch.fill(theme.color(agent.color or theme.colors.faint))
            entry.setIcon(0, swatch)
            if agent.name == debugger.agent:
                self.table.setCurrentItem(entry)
        if len(agents) > _MOST_LISTED:
            basic.item(self.table, f"and {len(agents) - _MOST_LISTED:,} more").setDisabled(True)
        self.table.verticalScrollBar().setValue(scrolled)

    def _choose(self, entry: QTreeWidgetItem) -> None:
        if isinstance(name := basic.data_of(entry), str):
            self._studio.player.choose(name)
