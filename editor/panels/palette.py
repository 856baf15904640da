"""The Nodes panel: every node that can go into the tree on the canvas."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QComboBox, QLineEdit, QTreeWidget, QTreeWidgetItem

from bt_ai.authoring import catalog

from ..model import Focus, Messages, OpenTrees
from ..widgets import basic, theme
from ..widgets.picker import rank
from .panel import Panel

_FIRST_GROUPS = ("Core", "Conditions", "Actions", "Undeclared", "Subtrees")


class _DraggableList(QTreeWidget):
    def mimeData(self, items: Sequence[QTreeWidgetItem]) -> QMimeData:
        """The same plain XML as on the clipboard."""
        data, node = QMimeData(), basic.data_of(items[0])
        data.setText(node.xml if isinstance(node, catalog.CatalogEntry) else "")
        return data


class Palette(Panel):
    def __init__(self, trees: OpenTrees, messages: Messages, focus: Focus, insert_xml: Callable[[str], object]) -> None:
        super().__init__(trees.checked)
        self._trees, self._messages, self._focus, self._insert_xml = trees, messages, focus, insert_xml
        self.sets, self.filter = QComboBox(), QLineEdit(placeholderText="Find a node")
        self.sets.setToolTip("The set of nodes that this tree uses")
        self.list = _DraggableList()
        self.list.setHeaderHidden(True)
        self.list.setDragEnabled(True)
        self.list.setIndentation(10)
        self.list.setUniformRowHeights(True)
        self.about = basic.label("Drag a node onto the canvas, or press Tab there.", "help", wrap=True)
        self.about.setContentsMargins(5, 0, 3, 3)
        basic.column(basic.column(self.sets, self.filter, margin=4, spacing=4), self.list, self.about, into=self)
        self.filter.textChanged.connect(self.refresh)
        self.filter.returnPressed.connect(lambda: self._insert(self.list.currentItem()))
        self.sets.textActivated.connect(self._use_set)
        self.list.currentItemChanged.connect(self._describe)
        self.list.itemActivated.connect(self._insert)

    def start_search(self) -> None:
        self._focus.panel_requested.emit("palette")
        self.filter.setFocus()
        self.filter.selectAll()

    def refresh(self) -> None:
        typed = self.filter.text()
        nodes = self._messages.attempt(lambda: catalog.entries(self._trees.workspace, self._trees.plan)) or []
        if not self.has_changed(nodes, typed, self._trees.node_set, list(self._trees.node_sets)):
            return
        self.sets.clear()
        self.sets.addItems(list(self._trees.node_sets))
        self.sets.setCurrentText(self._trees.node_set)
        self.list.clear()
        found = [node for node in nodes if rank(typed, node.name, node.description) in range(5)]
        best = min(found, key=lambda o: (rank(typed, o.name, o.description), len(o.name))) if typed and found else None
        present = [node.group for node in found]
        groups = {
            name: basic.item(self.list, name)
            for name in dict.fromkeys([*(g for g in _FIRST_GROUPS if g in present), *present])
        }
        for node in found:
            row = basic.item(groups[node.group], node.name, data=node, tip=node.description)
            row.setIcon(0, theme.sign(node.icon, node.kind))
            if node is best:
                self.list.setCurrentItem(row)
        for name, heading in groups.items():
            heading.setForeground(0, theme.color(theme.colors.faint))
            heading.setExpanded(bool(typed) or not name.startswith("From "))

    def _use_set(self, name: str) -> None:
        if tab := self._trees.tab:
            tab.node_set = name
            self._trees.rebuild()

    def _describe(self, entry: QTreeWidgetItem | None) -> None:
        if isinstance(node := basic.data_of(entry), catalog.CatalogEntry):
            self.about.setText(basic.summary(node.description))

    def _insert(self, entry: QTreeWidgetItem | None) -> None:
        if isinstance(node := basic.data_of(entry), catalog.CatalogEntry):
            self._focus.canvas_requested.emit()
            self._messages.attempt(lambda: self._insert_xml(node.xml))
