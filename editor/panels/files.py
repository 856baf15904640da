"""The project's trees and scenarios, and the shipped ones."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidgetItem

from bt_ai import files
from bt_ai.authoring.workspace import is_shipped
from bt_ai.document.document import Document

from ..widgets import basic, theme
from .panel import Panel

if TYPE_CHECKING:
    from ..window.main_window import Studio


class FilesPanel(Panel):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio.desk.project_changed, studio.desk.checked)
        self._studio = studio
        self._listed: object = None
        self.table = basic.table(nested=True)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.itemClicked.connect(self._open)
        self.table.itemActivated.connect(self._open)
        basic.column(self.table, into=self)

    def refresh(self) -> None:
        studio, workspace = self._studio, self._studio.desk.workspace
        own = [document for document in workspace.documents.values() if not is_shipped(document)]
        trees = [(document, tree.get("ID")) for document in own for tree in document.trees]
        scenarios = studio.debugging.project_scenarios()
        if self._listed == (listed := (trees, scenarios, [document.file for document in own], theme.colors)):
            return
        self._listed = listed
        self.table.clear()
        counts = Counter(name for _, name in trees)
        mine = [(_label(d, name, counts[name]), d.file, partial(studio.desk.show_tree, d, name)) for d, name in trees]
        self._section(workspace.folder.name if workspace.folder else "My trees", sorted(mine, key=lambda row: row[:2]))
        self._section("My scenarios", [(path.stem, str(path), partial(studio.filing.open, path)) for path in scenarios])
        for title, names in {"Scenarios": files.shipped_scenarios(), "Shipped trees": files.shipped_trees()}.items():
            self._section(title, [(name, "", partial(studio.filing.open, path)) for name, path in names.items()])

    def _section(self, title: str, rows: Sequence[tuple[str, str, Callable[[], object]]]) -> None:
        if rows:
            heading = basic.item(self.table, title)
            heading.setForeground(0, theme.color(theme.colors.faint))
            for name, tip, action in rows:
                basic.item(heading, name, data=action, tip=f"{name}\n{tip}".strip())
            heading.setExpanded(True)

    def _open(self, entry: QTreeWidgetItem) -> None:
        if callable(action := basic.data_of(entry)):
            self._studio.canvas.setFocus()
            self._studio.attempt(action)


def _label(document: Document, tree: str, count: int) -> str:
    """A tree's ID, with its file's name where `count` trees have that ID."""
    stem = Path(document.file).stem
    return f"{stem}: {tree}" if tree and count > 1 else tree or stem
