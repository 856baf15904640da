"""A tab for each open tree, each with its own folds, selection and view."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTabBar, QToolButton

from bt_ai.authoring.workspace import is_shipped
from bt_ai.outline import Outline

from ..canvas.scene import Key
from ..model.open_trees import Tab
from ..widgets import basic, theme

if TYPE_CHECKING:
    from .main_window import Studio

_CLOSE_INK = "#7f8999"
"""A grey that shows in both themes."""


class Tabs(QTabBar):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(expanding=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._studio, self._desk, self._canvas = studio, studio.desk, studio.canvas
        self._on_canvas: Tab | None = None
        self._desk.rebuilt.connect(self._show)
        self._desk.tabs_changed.connect(self._relabel)
        self.tabBarClicked.connect(lambda index: index >= 0 and self._desk.switch(self._desk.tabs[index]))

    def next(self) -> None:
        if tabs := self._desk.tabs:
            self._desk.switch(tabs[(self.currentIndex() + 1) % len(tabs)])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.MiddleButton and (index := self.tabAt(event.position().toPoint())) >= 0:
            self._close(index)
        else:
            super().mouseReleaseEvent(event)

    def _close(self, index: int) -> None:
        self._studio.commit_typing()
        self._studio.attempt(lambda: self._studio.filing.close_tab(self._desk.tabs[index]))

    def _add(self) -> None:
        index, button = self.addTab(""), QToolButton()
        button.setIconSize(QSize(14, 14))
        button.setFixedSize(18, 18)
        button.setProperty("role", "close")
        button.setToolTip("Close")
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setIcon(theme.icon("close", _CLOSE_INK))
        button.clicked.connect(lambda: self._close(index))
        self.setTabButton(index, QTabBar.ButtonPosition.RightSide, button)

    def _relabel(self) -> None:
        tabs = self._desk.tabs
        while self.count() != len(tabs):
            self.removeTab(self.count() - 1) if self.count() > len(tabs) else self._add()
        for index, tab in enumerate(tabs):
            document = tab.document
            mark = (
                " (recorded)" if not document else " (read-only)" if is_shipped(document) else " •" * document.modified
            )
            self.setTabText(index, basic.caption(basic.shortened(tab.outline.name, 32) + mark))
            self.setTabToolTip(index, basic.tooltip(document.file if document else ""))
        if self._desk.tab:
            self.setCurrentIndex(tabs.index(self._desk.tab))
        self._studio.setWindowTitle(f"{self._desk.tab.outline.name} - bt-ai" if self._desk.tab else "bt-ai")

    def _show(self) -> None:
        tab, canvas = self._desk.tab, self._canvas
        canvas.notice = (
            "Press Tab and type the name of a node, or drag one here." if tab else "Press Ctrl+N for a new tree."
        )
        if tab is self._on_canvas:
            canvas.show_outline(tab.outline if tab else Outline("", []))
        else:
            self.put_away()
            self._on_canvas = tab
            if tab and tab.view is None:
                self._recall(tab)
            canvas.flipped, canvas.selection, canvas.fitted = (
                set(tab.flipped if tab else ()),
                list(tab.selection if tab else ()),
                True,
            )
            canvas.findings = {}
            canvas.show_outline(tab.outline if tab else Outline("", []))
            if tab and tab.view:
                canvas.look_at(QPointF(*tab.view[:2]), tab.view[2])
            canvas.selection_changed.emit()
        self._studio.live.flag_problems()

    def put_away(self) -> None:
        """Note how the tree on the canvas is being looked at, for its tab and for the next start."""
        if (tab := self._on_canvas) is None:
            return
        canvas, centre = self._canvas, self._canvas.visible().center()
        tab.flipped, tab.selection = set(canvas.flipped), list(canvas.selection)
        tab.view = [] if canvas.fitted else [centre.x(), centre.y(), canvas.zoom]
        if tab.document:
            paths = _paths(canvas.scene.outline)
            self._studio.memory.note_view(
                _name(tab), {"folds": [paths[key] for key in tab.flipped if key in paths], "view": tab.view}
            )

    def _recall(self, tab: Tab) -> None:
        remembered: dict[str, Any] = self._studio.memory.get("views", {}).get(_name(tab), {}) if tab.document else {}
        tab.flipped = (
            {key for key, path in _paths(tab.outline).items() if path in remembered["folds"]} if remembered else set()
        )
        tab.view = remembered.get("view", [])


def _name(tab: Tab) -> str:
    return f"{Path(tab.document.file) if tab.document else ''}#{tab.outline.name}"


def _paths(outline: Outline) -> dict[Key, str]:
    """IDs end with the process, so between starts a node is known by its place."""
    paths = {node.index: "" for node in outline.nodes if node.parent < 0}
    for node in outline.nodes:
        paths.update({child: f"{paths[node.index]}/{place}" for place, child in enumerate(node.children)})
    return {node.key: f"{paths[node.index]} {node.tag}" for node in outline.nodes}
