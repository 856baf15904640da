"""Type a few letters and press Enter: for adding nodes, running commands, searching and naming things."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QHeaderView, QLineEdit, QWidget

from . import theme, widgets

_MOST_SHOWN = 200


class Choice(NamedTuple):
    text: str
    aside: str
    choose: Callable[[], object]
    help: str = ""


def rank(typed: str, text: str, description: str = "") -> int | None:
    """Lower is better, and None is no match.

    >>> [rank(typed, "ReactiveSequence") for typed in ("reac", "seq", "rs", "zz")]
    [1, 2, 3, None]
    """
    wanted, name = typed.lower().replace(" ", ""), text.lower().replace(" ", "")
    letters = iter(name)
    initials = "".join(letter for letter in text if letter.isupper()).lower()
    tests = [wanted == name, name.startswith(wanted), wanted in name, initials.startswith(wanted)]
    tests += [all(word in description.lower() for word in typed.lower().split()), all(c in letters for c in wanted)]
    return tests.index(True) if any(tests) else None


def matching(choices: Sequence[Choice], typed: str) -> list[Choice]:
    ranked = [(rank(typed, choice.text, choice.help), choice) for choice in choices]
    found = [(score, len(choice.text) if typed else 0, choice) for score, choice in ranked if score is not None]
    return [choice for _, _, choice in sorted(found, key=lambda entry: entry[:2])]


class Picker(QFrame):
    def __init__(self, window: QWidget, attempt: Callable[[Callable[[], object]], object]) -> None:
        super().__init__(window)
        self._attempt = attempt
        self._source: Callable[[str], Sequence[Choice]] = lambda _: ()
        self._shown: Sequence[Choice] = ()
        self._came_from: QWidget | None = None
        self.title, self.entry = widgets.label(role="heading"), QLineEdit()
        self.list, self.help = widgets.table("", ""), widgets.label(role="help", wrap=True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.help.setFixedHeight(52)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        widgets.column(self.title, self.entry, self.list, self.help, into=self, margin=10, spacing=6)
        self.setProperty("role", "picker")
        self.entry.textEdited.connect(self._filter)
        self.entry.installEventFilter(self)
        self.list.currentItemChanged.connect(self._describe)
        self.list.itemClicked.connect(self._accept)
        self.hide()

    def pick(self, title: str, choices: Sequence[Choice]) -> None:
        self.search(title, lambda typed: matching(choices, typed))

    def prompt(self, title: str, text: str, then: Callable[[str], object], help_text: str = "") -> None:
        self.search(
            title, lambda typed: [Choice(typed, "", lambda: then(typed.strip()), help_text)], text, listed=False
        )

    def search(
        self, title: str, source: Callable[[str], Sequence[Choice]], text: str = "", listed: bool = True
    ) -> None:
        window = self.parentWidget()
        assert window is not None
        self._source, self._came_from = source, self._came_from if self.isVisible() else window.focusWidget()
        self.title.setText(title)
        self.list.setVisible(listed)
        self.entry.setText(text)
        self.entry.selectAll()
        self._filter(text)
        self.setGeometry((window.width() - 560) // 2, 70, 560, min(420, window.height() - 90) if listed else 140)
        self.show()
        self.raise_()
        self.entry.setFocus()

    def dismiss(self) -> None:
        if self._came_from and self.entry.hasFocus():
            self._came_from.setFocus()
        self.hide()

    def _filter(self, typed: str) -> None:
        self._shown = self._source(typed)[:_MOST_SHOWN]
        self.list.clear()
        for choice in self._shown:
            widgets.item(self.list, choice.text, choice.aside).setForeground(1, theme.color(theme.colors.faint))
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        self._describe()

    def _current(self) -> Choice | None:
        row = self.list.currentIndex().row()
        return self._shown[row] if 0 <= row < len(self._shown) else None

    def _describe(self) -> None:
        self.help.setText(choice.help if (choice := self._current()) else "Nothing matches.")

    def _accept(self) -> None:
        if choice := self._current():
            self.dismiss()
            self._attempt(choice.choose)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and self.window().isActiveWindow():
            self.hide()
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            QApplication.sendEvent(self.list, event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab):
            self._accept()
        elif event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            return False
        return True
