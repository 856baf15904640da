"""Every node that can go into the tree on the canvas."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QComboBox, QLineEdit, QTreeWidget, QTreeWidgetItem

from bt_ai.authoring import catalog

from ..widgets import basic, theme
from ..widgets.picker import rank
from .panel import Panel

if TYPE_CHECKING:
    from ..window.main_window import Studio

_FIRST_GROUPS = ("Core", "Conditions", "Actions", "Undeclared", "Subtrees")


class _Draggable(QTreeWidget):
    def mimeData(self, items: Sequence[QTreeWidgetItem]) -> QMimeData:
        """The same plain XML as on the clipboard."""
        data, thing = QMimeData(), basic.data_of(items[0])
        data.setText(thing.xml if isinstance(thing, catalog.CatalogEntry) else "")
        return data


class Palette(Panel):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio.desk.checked)
        self._studio = studio
        self._listed: object = None
        self.sets, self.filter = QComboBox(), QLineEdit(placeholderText="Find a node")
        self.sets.setToolTip("Whose nodes this tree uses")
        self.list = _Draggable()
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

    def enter(self) -> None:
        self._studio.sidebar.setCurrentWidget(self)
        self.filter.setFocus()
        self.filter.selectAll()

    def refresh(self) -> None:
        desk, typed = self._studio.desk, self.filter.text()
        things = self._studio.attempt(lambda: catalog.offers(desk.workspace, desk.plan)) or []
        if self._listed == (listed := (things, typed, desk.node_set, list(desk.node_sets), theme.colors)):
            return
        self._listed = listed
        self.sets.clear()
        self.sets.addItems(list(desk.node_sets))
        self.sets.setCurrentText(desk.node_set)
        self.list.clear()
        found = [thing for thing in things if rank(typed, thing.name, thing.description) in range(5)]
        best = min(found, key=lambda o: (rank(typed, o.name, o.description), len(o.name))) if typed and found else None
        present = [offer.group for offer in found]
        groups = {
            name: basic.item(self.list, name)
            for name in dict.fromkeys([*(g for g in _FIRST_GROUPS if g in present), *present])
        }
        for offer in found:
            row = basic.item(groups[offer.group], offer.name, data=offer, tip=offer.description)
            row.setIcon(0, theme.sign(offer.icon, offer.kind))
            if offer is best:
                self.list.setCurrentItem(row)
        for name, heading in groups.items():
            heading.setForeground(0, theme.color(theme.colors.faint))
            heading.setExpanded(bool(typed) or not name.startswith("From "))

    def _use_set(self, name: str) -> None:
        if tab := self._studio.desk.tab:
            tab.node_set = name
            self._studio.desk.rebuild()

    def _describe(self, entry: QTreeWidgetItem | None) -> None:
        if isinstance(thing := basic.data_of(entry), catalog.CatalogEntry):
            self.about.setText(basic.summary(thing.description))

    def _insert(self, entry: QTreeWidgetItem | None) -> None:
        if isinstance(thing := basic.data_of(entry), catalog.CatalogEntry):
            self._studio.canvas.setFocus()
            self._studio.attempt(lambda: self._studio.editing.insert(thing.xml))
