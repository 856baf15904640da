"""The Values panel: the blackboards, the senses that were read, the selected node's ports, and watches."""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QPoint
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QLineEdit, QMenu, QTreeWidgetItem

from bt_ai.captured_values import show
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import Breakpoint
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.records import BlackboardEntry, NodeKey, SetValue
from bt_ai.debug.watches import as_typed, typed_value, watch

from ..model import Messages, OpenTrees, Playback, RunningTree
from ..widgets import basic, theme
from ..widgets.picker import Picker
from .panel import Panel

_FLASH_SECONDS = 0.7
_MAX_ROWS = 400


class Row(NamedTuple):
    section: str
    name: str
    value: str
    origin: str = ""
    key: str = ""
    writer: NodeKey = ()
    raw_value: object = None


class ValuesPanel(Panel):
    def __init__(
        self,
        trees: OpenTrees,
        playback: Playback,
        running: RunningTree,
        messages: Messages,
        picker: Picker,
        add_breakpoint: Callable[[Breakpoint], object],
    ) -> None:
        super().__init__(playback.moved, trees.selection_changed, trees.rebuilt, interval=80)
        self._trees, self._playback, self._running = trees, playback, running
        self._picker, self._add_breakpoint = picker, add_breakpoint
        self.rows: list[Row] = []
        self._owner: tuple[Debugger, str] | None = None
        self.items: list[QTreeWidgetItem] = []
        self._changed: dict[tuple[str, str], float] = {}
        self.table = basic.table("Name", "Value", "Written by", nested=True)
        self.table.setColumnWidth(0, 170)
        self.table.setColumnWidth(1, 170)
        self._folded: set[str] = set()
        self.table.itemCollapsed.connect(lambda section: self._folded.add(section.text(0)))
        self.table.itemExpanded.connect(lambda section: self._folded.discard(section.text(0)))
        self.table.itemDoubleClicked.connect(self._activate)
        basic.add_context_menu(self.table, self._fill_menu)
        self.entry = QLineEdit(placeholderText="Watch an expression, such as crew < 50")
        self.entry.returnPressed.connect(lambda: messages.attempt(self._add_watch))
        basic.column(self.table, self.entry, into=self)

    def refresh(self) -> None:
        debugger, view = self._playback.debugger, self._playback.agent_view
        rows = list(self._rows(debugger, view))[:_MAX_ROWS] if debugger else []
        owner, self._owner = self._owner, (debugger, debugger.agent) if debugger else None
        before, now = {row[:2]: row.value for row in self.rows if owner == self._owner}, time.monotonic()
        if [row[:2] for row in rows] != [row[:2] for row in self.rows]:
            self._build_rows(rows)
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

    def _build_rows(self, rows: list[Row]) -> None:
        scrolled = self.table.verticalScrollBar().value()
        self.table.clear()
        sections = {name: basic.item(self.table, name) for name in dict.fromkeys(row.section for row in rows)}
        self.items = [basic.item(sections[row.section], row.name, data=index) for index, row in enumerate(rows)]
        for name, section in sections.items():
            section.setExpanded(name not in self._folded)
            section.setForeground(0, theme.color(theme.colors.faint))
            section.setFirstColumnSpanned(True)
        self.table.verticalScrollBar().setValue(scrolled)

    def _rows(self, debugger: Debugger, view: AgentView | None) -> Iterator[Row]:
        selected, upto = self._trees.selected, debugger.upto
        node = self._running.from_canvas(selected[-1], view) if view and selected else None
        for text in debugger.watches:
            yield Row("Watches", text, watch(text).shown(view, node, upto))
        if view is None:
            return
        if node is not None:
            described, values = view.outline.nodes[node], view.ports(node, upto)
            for port, text in described.ports.items():
                if (name := text.strip("{} ")) not in described.keys or name == text:
                    yield Row(described.title, port, text)
            for name, key in described.keys.items():
                ports = [port for port, text in described.ports.items() if text.strip() == f"{{{name}}}"]
                title = f"{', '.join(ports)} = {{{name}}}" if ports and ports != [name] else name
                yield Row(described.title, title, show(values[key]) if key in values else "not read")
        waiting = {c.key: c.value for c in debugger.course.pending if isinstance(c, SetValue) and c.agent == view.agent}
        for key, entry in _in_order(view, upto, view.outline.nodes[node].scope if node is not None else ""):
            scope, _, name = key.rpartition("/")
            origin, writer = (f"becomes {show(waiting[key])} next tick", ()) if key in waiting else _origin(view, entry)
            section = f"Blackboard of {scope}" if scope else "Blackboard"
            yield Row(section, name, show(entry.value), origin, key, writer, entry.value)
        for name, value in sorted(view.senses(upto).items()):
            yield Row("Senses that were read", name, show(value))

    def _row(self, entry: QTreeWidgetItem | None) -> Row | None:
        index = basic.data_of(entry)
        return self.rows[index] if isinstance(index, int) else None

    def _add_watch(self) -> None:
        text = self.entry.text().strip()
        if text:
            self._playback.require().add_watch(text)
        self.entry.clear()
        self._playback.refresh()

    def _activate(self, entry: QTreeWidgetItem, column: int) -> None:
        if (row := self._row(entry)) and column == 2 and row.writer:
            self._running.show_node(row.writer)
        elif row and row.key:
            self._edit(row)

    def _edit(self, row: Row) -> None:
        def set_value(text: str) -> None:
            self._playback.require().set_value(row.key, typed_value(text))
            self._playback.refresh()

        self._picker.prompt(f"Set {row.key}", as_typed(row.raw_value), set_value, "It applies from the next tick.")

    def _fill_menu(self, menu: QMenu, at: QPoint) -> None:
        if (row := self._row(self.table.itemAt(at))) and row.key:
            point = Breakpoint("key", row.key, agent=self._playback.require().agent)
            menu.addAction("Change the value…", lambda: self._edit(row))
            menu.addAction("Stop when it changes", lambda: self._add_breakpoint(point))
        elif row and row.section == "Watches":
            menu.addAction("Remove", lambda: self._remove_watch(row.name))

    def _remove_watch(self, text: str) -> None:
        self._playback.require().watches.remove(text)
        self.refresh()


def _in_order(view: AgentView, upto: int | None, selected_scope: str) -> list[tuple[str, BlackboardEntry]]:
    """The entries of the selected node's blackboard, then of those that were written to, then of all others."""
    written = {"", *(key.rpartition("/")[0] for key, entry in view.blackboard().items() if entry.tick >= 0)}

    def rank(item: tuple[str, BlackboardEntry]) -> tuple[bool, bool, str, str]:
        scope, _, name = item[0].rpartition("/")
        return scope != selected_scope.rstrip("/"), scope not in written, scope, name

    return sorted(view.blackboard(upto).items(), key=rank)


def _origin(view: AgentView, entry: BlackboardEntry) -> tuple[str, NodeKey]:
    if entry.node < 0:
        return "given at the start" if entry.tick < 0 else f"from outside, tick {entry.tick}", ()
    writer = view.recording.tree(entry.tree).outline.nodes[entry.node]
    return f"{writer.title}, tick {entry.tick}", writer.key
