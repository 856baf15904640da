"""Small widgets that show users' text as text."""

import html
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QMenu,
    QPushButton,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from bt_ai.errors import Error, Problem

T = TypeVar("T")
DATA = Qt.ItemDataRole.UserRole


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:  # one long word must not widen its panel
        made.setMinimumWidth(1)
    return made


def shortened(text: str, limit: int) -> str:
    """A text without its middle if it is too long, since long names often differ at their ends.

    >>> shortened("navigate_to_pose.xml:12", 15)
    'navigat….xml:12'
    """
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[-(limit // 2) :]}"


def summary(description: str) -> str:
    """The first paragraph of a docstring, without backticks."""
    return description.split("\n\n")[0].replace("`", "")


def with_hint(problem: Error | Problem) -> str:
    return f"{problem.message}; {problem.hint}" if problem.hint else problem.message


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet looks at."""
    if (widget.property(name) or None) != (value or None):
        widget.setProperty(name, value)
        widget.style().polish(widget)


def tooltip(text: str) -> str:
    """Plain text as HTML, since Qt takes a tooltip for HTML if it looks like it."""
    return f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>" if text else ""


def caption(text: str) -> str:
    """Text escaped for tabs, buttons and menus, where & marks a shortcut."""
    return text.replace("&", "&&")


def _filled(layout: QBoxLayout, parts: Sequence[QWidget], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addWidget(part)


def column(*parts: QWidget, into: QWidget | None = None, margin: int = 0, spacing: int = 3) -> QWidget:
    _filled(QVBoxLayout(holder := into or QWidget()), parts, margin, spacing)
    return holder


def row(*parts: QWidget, into: QWidget | None = None, margin: int = 0, spacing: int = 4) -> QWidget:
    _filled(QHBoxLayout(holder := into or QWidget()), parts, margin, spacing)
    return holder


def button(text: str, action: Callable[[], object]) -> QPushButton:
    made = QPushButton(caption(text))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a button that vanishes would hand the focus to any neighbour
    made.clicked.connect(lambda: action())
    return made


def toggle(text: str = "", tip: str = "") -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setToolTip(tip)
    made.setCheckable(True)
    return made


def table(*headings: str, nested: bool = False) -> QTreeWidget:
    made = QTreeWidget()
    made.setHeaderLabels(list(headings) or [""])
    made.setHeaderHidden(not any(headings))
    made.setRootIsDecorated(nested)
    made.setIndentation(12)
    made.setUniformRowHeights(True)
    made.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
    return made


def item(parent: QTreeWidget | QTreeWidgetItem, *texts: str, data: object = None, tip: str = "") -> QTreeWidgetItem:
    made = QTreeWidgetItem(parent, list(texts))
    made.setData(0, DATA, _Wrapped(data))
    for position in range(len(texts)):
        made.setToolTip(position, tooltip(tip))
    return made


class _Wrapped:
    """A value that Qt leaves alone. It would turn a tuple into a list."""

    def __init__(self, value: object) -> None:
        self.value = value


def data_of(entry: QTreeWidgetItem | None) -> object:
    wrapped = entry.data(0, DATA) if entry else None
    return wrapped.value if wrapped else None


def on_open(rows: QTreeWidget, kind: type[T], action: Callable[[T], object]) -> None:
    """Call `action` with the data of a row that is clicked or activated, if that data is of this kind."""
    for signal in (rows.itemClicked, rows.itemActivated):
        signal.connect(lambda entry: isinstance(data := data_of(entry), kind) and action(data))


def add_context_menu(widget: QWidget, fill: Callable[[QMenu, QPoint], object]) -> None:
    """Give a widget a context menu that is filled when it opens."""

    def show(at: QPoint) -> None:
        menu = QMenu(widget)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fill(menu, at)
        if not menu.isEmpty():
            menu.popup(QCursor.pos())

    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(show)


class ComboBox(QComboBox):
    """A combo box that ignores the wheel, so that scrolling never changes a value."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
