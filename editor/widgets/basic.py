"""Small widgets that show users' text as text."""

import html
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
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


def shortened(text: str, most: int) -> str:
    """Without its middle, since long names often differ at their ends.

    >>> shortened("navigate_to_pose.xml:12", 15)
    'navigat….xml:12'
    """
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most // 2) :]}"


def summary(description: str) -> str:
    """The first paragraph of a docstring, without its marks for code."""
    return description.split("\n\n")[0].replace("`", "")


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet looks at."""
    if (widget.property(name) or None) != (value or None):
        widget.setProperty(name, value)
        widget.style().polish(widget)


def tooltip(text: str) -> str:
    """Qt takes a tooltip for HTML if it looks like it, so plain text must be made into HTML."""
    return f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>" if text else ""


def caption(text: str) -> str:
    """For tabs, buttons and menus, where & marks a shortcut."""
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
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a button that vanishes would hand the keyboard to any neighbour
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
    """Qt would turn a tuple into a list."""

    def __init__(self, value: object) -> None:
        self.value = value


def data_of(entry: QTreeWidgetItem | None) -> object:
    wrapped = entry.data(0, DATA) if entry else None
    return wrapped.value if wrapped else None


def offer_menu(widget: QWidget, fill: Callable[[QMenu, QPoint], object]) -> None:
    """Give a widget a context menu that is filled when it opens."""

    def show(at: QPoint) -> None:
        menu = QMenu(widget)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fill(menu, at)
        if not menu.isEmpty():
            menu.popup(QCursor.pos())

    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(show)


class Chooser(QComboBox):
    """It leaves the wheel to the form around it, so that scrolling never changes a value."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Banner(QFrame):
    """A message with things to do about it, which keeps nobody from working on."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.text = label(wrap=True)
        self.buttons: dict[str, QPushButton] = {}
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(10, 3, 4, 3)
        self._layout.addWidget(self.text, 1)
        self.hide()

    def offer(self, text: str, choices: Mapping[str, Callable[[], object]]) -> None:
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self.buttons = {name: button(name, partial(self._choose, action)) for name, action in choices.items()}
        for each in self.buttons.values():
            self._layout.addWidget(each)
        self.text.setText(text)
        self.show()

    def withdraw(self, text: str) -> None:
        """Hide that message, unless another has taken its place."""
        if self.text.text() == text:
            self.hide()

    def _choose(self, action: Callable[[], object]) -> None:
        self.hide()
        action()
