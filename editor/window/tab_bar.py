"""A tab for each open tree, each with its own folds, selection and view."""

from pathlib import Path

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTabBar, QToolButton

from bt_ai.authoring.workspace import is_shipped
from bt_ai.debug.records import NodeKey
from bt_ai.outline import Outline

from ..canvas.tree_view import TreeView
from ..model import Tab
from ..storage.settings import Settings
from ..widgets import basic, theme

_CLOSE_COLOR = "#7f8999"
"""A grey that shows in both themes."""


class TreeTabBar(QTabBar):
    def __init__(self, canvas: TreeView, settings: Settings) -> None:
        super().__init__(expanding=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._canvas, self._trees, self._settings = canvas, canvas.trees, settings
        self._on_canvas: Tab | None = None
        self._trees.rebuilt.connect(self._relabel)
        self._trees.rebuilt.connect(self._show)
        self.tabBarClicked.connect(lambda index: index >= 0 and self._trees.switch(self._trees.tabs[index]))

    def next(self) -> None:
        if tabs := self._trees.tabs:
            self._trees.switch(tabs[(self.currentIndex() + 1) % len(tabs)])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.MiddleButton and (index := self.tabAt(event.position().toPoint())) >= 0:
            self.tabCloseRequested.emit(index)
        else:
            super().mouseReleaseEvent(event)

    def _add(self) -> None:
        index, button = self.addTab(""), QToolButton()
        button.setIconSize(QSize(14, 14))
        button.setFixedSize(18, 18)
        button.setProperty("role", "close")
        button.setToolTip("Close")
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setIcon(theme.icon("close", _CLOSE_COLOR))
        button.clicked.connect(lambda: self.tabCloseRequested.emit(index))
        self.setTabButton(index, QTabBar.ButtonPosition.RightSide, button)

    def _relabel(self) -> None:
        tabs = self._trees.tabs
        while self.count() != len(tabs):
            self.removeTab(self.count() - 1) if self.count() > len(tabs) else self._add()
        for index, tab in enumerate(tabs):
            document = tab.document
            suffix = (
                " (recorded)" if not document else " (read-only)" if is_shipped(document) else " •" * document.modified
            )
            self.setTabText(index, basic.caption(basic.shortened(tab.outline.name, 32) + suffix))
            self.setTabToolTip(index, basic.tooltip(document.file if document else ""))
        if self._trees.tab:
            self.setCurrentIndex(tabs.index(self._trees.tab))

    def _show(self) -> None:
        tab, canvas = self._trees.tab, self._canvas
        canvas.notice = (
            "Press Tab and type the name of a node, or drag one here." if tab else "Press Ctrl+N for a new tree."
        )
        switched = tab is not self._on_canvas
        if switched:
            self.save_view()
            self._on_canvas = tab
            if tab and tab.view is None:
                self._load_view(tab)
            canvas.toggled_folds, canvas.fitted = tab.toggled_folds if tab else set(), True
        canvas.show_outline(self._trees.outline)
        if switched and tab and tab.view:
            canvas.look_at(QPointF(*tab.view[:2]), tab.view[2])

    def save_view(self) -> None:
        """Store the canvas's folds, centre and zoom, in its tab and in the settings."""
        if (tab := self._on_canvas) is None:
            return
        canvas, centre = self._canvas, self._canvas.visible().center()
        tab.toggled_folds, tab.view = (
            canvas.toggled_folds,
            [] if canvas.fitted else [centre.x(), centre.y(), canvas.zoom],
        )
        if tab.document:
            paths = _paths(canvas.scene.outline)
            folds = [paths[key] for key in tab.toggled_folds if key in paths]
            self._settings.set_view(_name(tab), {"folds": folds, "view": tab.view})

    def _load_view(self, tab: Tab) -> None:
        stored = self._settings.get("views", {}).get(_name(tab), {}) if tab.document else {}
        if folds := stored.get("folds"):
            tab.toggled_folds = {key for key, path in _paths(tab.outline).items() if path in folds}
        tab.view = stored.get("view", [])


def _name(tab: Tab) -> str:
    return f"{Path(tab.document.file) if tab.document else ''}#{tab.outline.name}"


def _paths(outline: Outline) -> dict[NodeKey, str]:
    """Each node's position in the tree, by which the settings identify it."""
    paths = {node.index: "" for node in outline.nodes if node.parent < 0}
    for node in outline.nodes:
        paths.update({child: f"{paths[node.index]}/{number}" for number, child in enumerate(node.children)})
    return {node.key: f"{paths[node.index]} {node.tag}" for node in outline.nodes}
