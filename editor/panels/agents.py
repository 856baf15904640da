"""The Units panel: the agents of the run, to select one by name."""

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLineEdit

from ..model import Playback
from ..widgets import basic, theme
from .panel import Panel

_MAX_LISTED = 500


class AgentsPanel(Panel):
    def __init__(self, playback: Playback) -> None:
        super().__init__(playback.agent_changed, playback.agents_changed)
        self._playback = playback
        self.filter, self.table = QLineEdit(placeholderText="Find a unit"), basic.table()
        self.filter.textChanged.connect(self.refresh)
        basic.on_open(self.table, str, playback.select_agent)
        basic.column(self.filter, self.table, into=self)

    def refresh(self) -> None:
        debugger, typed = self._playback.debugger, self.filter.text().lower()
        scrolled = self.table.verticalScrollBar().value()
        self.table.clear()
        if debugger is None:
            return
        agents = [agent for agent in debugger.recording.header.agents if typed in agent.name.lower()]
        for agent in agents[:_MAX_LISTED]:
            entry, swatch = basic.item(self.table, agent.name, data=agent.name), QPixmap(9, 9)
            swatch.fill(theme.color(agent.color or theme.colors.faint))
            entry.setIcon(0, swatch)
            if agent.name == debugger.agent:
                self.table.setCurrentItem(entry)
        if len(agents) > _MAX_LISTED:
            basic.item(self.table, f"and {len(agents) - _MAX_LISTED:,} more").setDisabled(True)
        self.table.verticalScrollBar().setValue(scrolled)
