"""The picker: a pop-up in which the user types a few letters to choose a node, a command or a name."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QHeaderView, QLineEdit, QWidget

from bt_ai.authoring.workspace import ReadOnlyError
from bt_ai.errors import Error

from ..model import Messages
from . import basic, theme

_MAX_SHOWN = 200
_WIDTH, _ROWS = 540, 12


class Choice(NamedTuple):
    text: str
    detail: str
    choose: Callable[[], object]
    help: str = ""
    icon: QIcon | None = None


def rank(typed: str, text: str, description: str = "") -> int | None:
    """How well the typed letters match. Lower is better, and None is no match.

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
    def __init__(self, parent: QWidget, messages: Messages) -> None:
        super().__init__(parent)
        self._messages = messages
        self._source: Callable[[str], Sequence[Choice]] = lambda _: ()
        self._shown: Sequence[Choice] = ()
        self._previous_focus: QWidget | None = None
        self.title, self.entry = basic.label(role="heading"), QLineEdit()
        self.list, self.help = basic.table("", ""), basic.label(role="help", wrap=True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        basic.column(self.title, self.entry, self.list, self.help, into=self, margin=10, spacing=6)
        self.setProperty("role", "picker")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.entry)
        self.entry.textEdited.connect(self._filter)
        self.entry.installEventFilter(self)
        self.list.currentItemChanged.connect(lambda: self._describe())
        self.list.itemClicked.connect(self._accept)
        self.hide()

    def pick(self, title: str, choices: Sequence[Choice]) -> None:
        self.search(title, lambda typed: matching(choices, typed))

    def prompt(self, title: str, text: str, then: Callable[[str], object], help_text: str = "") -> None:
        """Ask for a text. One that is refused is shown again with the reason, so that it need not be retyped."""

        def answer(typed: str) -> None:
            try:
                then(typed.strip())
            except ReadOnlyError:
                raise
            except Error as error:
                self.prompt(title, typed, then, help_text)
                self._describe(problem=str(error))

        self.search(title, lambda typed: [Choice(typed, "", partial(answer, typed), help_text)], text, listed=False)

    def search(
        self, title: str, source: Callable[[str], Sequence[Choice]], text: str = "", listed: bool = True
    ) -> None:
        window = self.window()
        self._source, self._previous_focus = source, self._previous_focus if self.isVisible() else window.focusWidget()
        self.title.setText(title)
        self.list.setVisible(listed)
        self.entry.setText(text)
        self.entry.selectAll()
        self._filter(text)
        self.show()
        self.raise_()
        self.entry.setFocus()

    def dismiss(self) -> None:
        if self._previous_focus and self.entry.hasFocus():
            self._previous_focus.setFocus()
        self.hide()

    def _filter(self, typed: str) -> None:
        self._shown = self._source(typed)[:_MAX_SHOWN]
        self.list.clear()
        for choice in self._shown:
            row = basic.item(self.list, choice.text, basic.shortened(choice.detail, 30))
            row.setForeground(1, theme.color(theme.colors.faint))
            row.setIcon(0, choice.icon or QIcon())
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        self.list.setFixedHeight(min(len(self._shown), _ROWS) * max(self.list.sizeHintForRow(0), 0))
        self._describe()

    def _current(self) -> Choice | None:
        row = self.list.currentIndex().row()
        return self._shown[row] if 0 <= row < len(self._shown) else None

    def _describe(self, *, problem: str = "") -> None:
        about = basic.summary(choice.help) if (choice := self._current()) else "Nothing matches."
        self.help.setText(problem or about)
        basic.restyle(self.help, "role", "error" if problem else "help")
        self.help.setVisible(bool(self.help.text()))
        layout = self.layout()
        assert layout is not None
        height = max(layout.totalHeightForWidth(_WIDTH), layout.totalMinimumSize().height())
        self.setGeometry((self.window().width() - _WIDTH) // 2, 64, _WIDTH, height)

    def _accept(self) -> None:
        if choice := self._current():
            self.dismiss()
            self._messages.attempt(choice.choose)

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
