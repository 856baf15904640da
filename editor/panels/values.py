"""The blackboards, the senses that were read, the selected node's ports, and watch expressions."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPoint
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QLineEdit, QMenu, QTreeWidgetItem

from bt_ai.captured_values import show
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import Breakpoint
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.records import BlackboardEntry, NodeKey, SetValue
from bt_ai.debug.watches import as_typed, typed_value, watch

from ..widgets import basic, theme
from .panel import Panel

if TYPE_CHECKING:
    from ..window.main_window import Studio

_FLASH_SECONDS = 0.7
_MOST_ROWS = 400


class Row(NamedTuple):
    section: str
    name: str
    value: str
    origin: str = ""
    key: str = ""
    writer: NodeKey = ()
    held: object = None


class ValuesPanel(Panel):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio.player.moved, studio.canvas.selection_changed, interval=80)
        self._studio = studio
        self.rows: list[Row] = []
        self._whose: tuple[Debugger, str] | None = None
        self.items: list[QTreeWidgetItem] = []
        self._changed: dict[tuple[str, str], float] = {}
        self.table = basic.table("Name", "Value", "Written by", nested=True)
        self.table.setColumnWidth(0, 170)
        self.table.setColumnWidth(1, 170)
        self._folded: set[str] = set()
        self.table.itemCollapsed.connect(lambda section: self._folded.add(section.text(0)))
        self.table.itemExpanded.connect(lambda section: self._folded.discard(section.text(0)))
        self.table.itemDoubleClicked.connect(self._activate)
        basic.offer_menu(self.table, self._menu)
        self.entry = QLineEdit(placeholderText="Watch an expression, such as crew < 50")
        self.entry.returnPressed.connect(lambda: studio.attempt(self._add_watch))
        basic.column(self.table, self.entry, into=self)

    def refresh(self) -> None:
        debugger, look = self._studio.player.debugger, self._studio.player.look
        rows = list(self._rows(debugger, look))[:_MOST_ROWS] if debugger else []
        whose, self._whose = self._whose, (debugger, debugger.agent) if debugger else None
        before, now = {row[:2]: row.value for row in self.rows if whose == self._whose}, time.monotonic()
        if [row[:2] for row in rows] != [row[:2] for row in self.rows]:
            self._lay_out(rows)
        for row, entry in zip(rows, self.items, strict=True):
            if before.get(row[:2], "" if before and row.key else row.value) != row.value:
                self._changed[row[:2]] = now
            flashing = row[:2] in self._changed and now - self._changed[row[:2]] < _FLASH_SECONDS
            if entry.text(1) != row.value:
                entry.setText(1, row.value)
                entry.setToolTip(1, basic.tooltip(row.value))
            entry.setText(2, row.origin)
            entry.setBackground(1, theme.color(theme.colors.warning, 0.3) if flashing else QBrush())
        self.rows, self._changed = rows, {k: at for k, at in self._changed.items() if now - at < _FLASH_SECONDS}
        if self._changed:
            self.invalidate()

    def _lay_out(self, rows: list[Row]) -> None:
        scrolled = self.table.verticalScrollBar().value()
        self.table.clear()
        sections = {name: basic.item(self.table, name) for name in dict.fromkeys(row.section for row in rows)}
        self.items = [basic.item(sections[row.section], row.name, data=index) for index, row in enumerate(rows)]
        for name, section in sections.items():
            section.setExpanded(name not in self._folded)
            section.setForeground(0, theme.color(theme.colors.faint))
            section.setFirstColumnSpanned(True)
        self.table.verticalScrollBar().setValue(scrolled)

    def _rows(self, debugger: Debugger, look: AgentView | None) -> Iterator[Row]:
        selected, upto = self._studio.canvas.selected, debugger.upto
        node = self._studio.live.running_node(selected[-1], look) if look and selected else None
        for text in debugger.watches:
            yield Row("Watches", text, watch(text).shown(look, node, upto))
        if look is None:
            return
        if node is not None:
            described, values = look.outline.nodes[node], look.ports(node, upto)
            for port, text in described.ports.items():
                if (name := text.strip("{} ")) not in described.keys or name == text:
                    yield Row(described.title, port, text)
            for name, key in described.keys.items():
                ports = [port for port, text in described.ports.items() if text.strip() == f"{{{name}}}"]
                title = f"{', '.join(ports)} = {{{name}}}" if ports and ports != [name] else name
                yield Row(described.title, title, show(values[key]) if key in values else "not read")
        waiting = {c.key: c.value for c in debugger.course.pending if isinstance(c, SetValue) and c.agent == look.agent}
        for key, held in _in_order(look, upto, look.outline.nodes[node].scope if node is not None else ""):
            scope, _, name = key.rpartition("/")
            origin, writer = (f"becomes {show(waiting[key])} next tick", ()) if key in waiting else _origin(look, held)
            section = f"Blackboard of {scope}" if scope else "Blackboard"
            yield Row(section, name, show(held.value), origin, key, writer, held.value)
        for name, value in sorted(look.senses(upto).items()):
            yield Row("Senses that were read", name, show(value))

    def _row(self, entry: QTreeWidgetItem | None) -> Row | None:
        index = basic.data_of(entry)
        return self.rows[index] if isinstance(index, int) else None

    def _add_watch(self) -> None:
        player, text = self._studio.player, self.entry.text().strip()
        if text:
            player.require().add_watch(text)
        self.entry.clear()
        player.refresh()

    def _activate(self, entry: QTreeWidgetItem, column: int) -> None:
        if (row := self._row(entry)) and column == 2 and row.writer:
            self._studio.show_running_node(row.writer)
        elif row and row.key:
            self._edit(row)

    def _edit(self, row: Row) -> None:
        player = self._studio.player

        def set_value(text: str) -> None:
            player.require().set_value(row.key, typed_value(text))
            player.refresh()

        self._studio.picker.prompt(f"Set {row.key}", as_typed(row.held), set_value, "It applies from the next tick.")

    def _menu(self, menu: QMenu, at: QPoint) -> None:
        player = self._studio.player
        if (row := self._row(self.table.itemAt(at))) and row.key:
            point = Breakpoint("key", row.key, agent=player.require().agent)
            menu.addAction("Change the value…", lambda: self._edit(row))
            menu.addAction("Stop when it changes", lambda: self._studio.interfering.add_breakpoint(point))
        elif row and row.section == "Watches":
            menu.addAction("Remove", lambda: self._remove_watch(row.name))

    def _remove_watch(self, text: str) -> None:
        self._studio.player.require().watches.remove(text)
        self.refresh()


def _in_order(look: AgentView, upto: int | None, selected_scope: str) -> list[tuple[str, BlackboardEntry]]:
    """The selected node's blackboard, then those that have been written to, then those that hold only defaults."""
    written = {"", *(key.rpartition("/")[0] for key, held in look.blackboard().items() if held.tick >= 0)}

    def rank(entry: tuple[str, BlackboardEntry]) -> tuple[bool, bool, str, str]:
        scope, _, name = entry[0].rpartition("/")
        return scope != selected_scope.rstrip("/"), scope not in written, scope, name

    return sorted(look.blackboard(upto).items(), key=rank)


def _origin(look: AgentView, held: BlackboardEntry) -> tuple[str, NodeKey]:
    if held.node < 0:
        return "given at the start" if held.tick < 0 else f"from outside, tick {held.tick}", ()
    writer = look.recording.tree(held.tree).outline.nodes[held.node]
    return f"{writer.title}, tick {held.tick}", writer.key
