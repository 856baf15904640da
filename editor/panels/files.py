"""The Trees panel: the project's trees and scenarios, and the shipped ones."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt

from bt_ai import files
from bt_ai.authoring.workspace import is_shipped
from bt_ai.document.document import Document

from ..model import Focus, Messages, OpenTrees
from ..widgets import basic, theme
from .panel import Panel


class FilesPanel(Panel):
    def __init__(self, trees: OpenTrees, messages: Messages, focus: Focus, open_file: Callable[[Path], object]) -> None:
        super().__init__(trees.project_changed, trees.checked)
        self._trees, self._messages, self._focus, self._open_file = trees, messages, focus, open_file
        self.table = basic.table(nested=True)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        basic.on_open(self.table, partial, self._open)
        basic.column(self.table, into=self)

    def refresh(self) -> None:
        workspace = self._trees.workspace
        own = [document for document in workspace.documents.values() if not is_shipped(document)]
        trees = [(document, tree.get("ID")) for document in own for tree in document.trees]
        scenarios = self._trees.project_scenarios()
        if not self.has_changed(trees, scenarios, [document.file for document in own]):
            return
        self.table.clear()
        counts = Counter(name for _, name in trees)
        mine = [(_label(d, name, counts[name]), d.file, partial(self._trees.show_tree, d, name)) for d, name in trees]
        self._section(workspace.folder.name if workspace.folder else "My trees", sorted(mine, key=lambda row: row[:2]))
        self._section("My scenarios", [(path.stem, str(path), partial(self._open_file, path)) for path in scenarios])
        for title, names in {"Scenarios": files.shipped_scenarios(), "Shipped trees": files.shipped_trees()}.items():
            self._section(title, [(name, "", partial(self._open_file, path)) for name, path in names.items()])

    def _section(self, title: str, rows: Sequence[tuple[str, str, Callable[[], object]]]) -> None:
        if rows:
            heading = basic.item(self.table, title)
            heading.setForeground(0, theme.color(theme.colors.faint))
            for name, tip, action in rows:
                basic.item(heading, name, data=action, tip=f"{name}\n{tip}".strip())
            heading.setExpanded(True)

    def _open(self, action: Callable[[], object]) -> None:
        self._focus.canvas_requested.emit()
        self._messages.attempt(action)


def _label(document: Document, tree: str, count: int) -> str:
    """A tree's ID, with its file's name where `count` trees have that ID."""
    stem = Path(document.file).stem
    return f"{stem}: {tree}" if tree and count > 1 else tree or stem
