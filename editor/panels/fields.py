"""An input for each kind of value, with completion, and with its error shown as it is typed."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QLineEdit, QWidget

from bt_ai.errors import Error
from bt_ai.nodes.conversion import bare, options, value_text
from bt_ai.nodes.ports import REQUIRED, Port
from bt_ai.script.values import BOOLEANS

from .. import theme, widgets

_WORD_BEFORE = re.compile(r"[A-Za-z_]\w*$")


class Entry(QLineEdit):
    """It completes names in a script, or after `{`. The up and down keys step a number."""

    def __init__(self, names: Callable[[], Sequence[str]], is_script: bool) -> None:
        super().__init__()
        self._names, self._is_script = names, is_script
        self._model = QStringListModel(self)
        self.completion = QCompleter(self._model, self)
        self.completion.setWidget(self)
        self.completion.activated.connect(self._complete)
        self.textEdited.connect(self._offer)

    def _word(self) -> str:
        found = _WORD_BEFORE.search(self.text()[: self.cursorPosition()])
        return found[0] if found else ""

    def _offer(self) -> None:
        word, popup = self._word(), self.completion.popup()
        assert popup is not None
        wanted = bool(word) if self._is_script else self.text().lstrip().startswith("{") and "}" not in self.text()
        names = list(self._names()) if wanted else []
        self._model.setStringList([] if word in names else names)
        self.completion.setCompletionPrefix(word)
        if self.completion.completionCount():
            self.completion.complete()
            popup.setCurrentIndex(self.completion.completionModel().index(0, 0))
        else:
            popup.hide()

    def _complete(self, name: str) -> None:
        self.setSelection(self.cursorPosition() - len(self._word()), len(self._word()))
        self.insert(name if self._is_script else f"{name}}}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completion.popup()
        if popup and popup.isVisible() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab):
            event.ignore()  # the completer takes it
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and (
            number := re.fullmatch(r"-?\d+(\.(\d+))?", self.text())
        ):
            places = len(number[2] or "")
            self.selectAll()
            self.insert(f"{float(number[0]) + 10**-places * (1 if event.key() == Qt.Key.Key_Up else -1):.{places}f}")
        else:
            super().keyPressEvent(event)


class Field(QWidget):
    """One attribute. A choice or a check box gives way to text where the value is a key."""

    committed = Signal(object)
    """The new text, or None to remove the attribute."""
    finished = Signal()

    def __init__(
        self, port: Port, text: str | None, names: Callable[[], Sequence[str]], validate: Callable[[str], object]
    ) -> None:
        super().__init__()
        self.port, self.text, self._validate = port, text, validate
        default = "" if port.default is REQUIRED else value_text(port.default)
        self.entry = Entry(names, port.form == "script")
        self.entry.setText(text or "")
        self.entry.setCursorPosition(0)
        self.entry.setPlaceholderText(default or ("{key}" if port.writes else "required" if port.required else ""))
        self.entry.textChanged.connect(self.check)
        self.entry.editingFinished.connect(lambda: self._commit(self.entry.text() or None))
        self.entry.returnPressed.connect(self.finished)
        self.message = widgets.label(wrap=True)
        self.chooser = self._chooser(text or default) if port.form in ("value", "in") else None
        self.as_key = widgets.toggle(tip="Read a key or a sense")
        self.as_key.setIcon(theme.icon("code-braces"))
        self.as_key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        parts = [part for part in (self.chooser, self.entry, self.as_key) if part]
        widgets.column(widgets.row(*parts, spacing=2), self.message, into=self, spacing=1)
        self.as_key.setVisible(port.form in ("value", "in") and bool(port.parameter))
        self.as_key.setChecked((text or "").lstrip().startswith("{") or (self.chooser is not None and not self.check()))
        self.as_key.clicked.connect(self._switch)
        self._show_one()
        self.check()

    def _chooser(self, current: str) -> QWidget | None:
        if bare(self.port.type) is bool:
            box = QCheckBox()
            box.setChecked(BOOLEANS.get(current, False))
            box.clicked.connect(lambda on: self._commit("true" if on else "false"))
            return box
        if not (named := options(self.port.type)):
            return None
        combo = QComboBox()
        combo.addItems(list(named))
        combo.setCurrentIndex(combo.findText(current))
        combo.textActivated.connect(self._commit)
        return combo

    def _show_one(self) -> None:
        typing = self.chooser is None or self.as_key.isChecked()
        self.entry.setVisible(typing)
        if self.chooser:
            self.chooser.setVisible(not typing)
        self.setFocusProxy(self.entry if typing or not self.chooser else self.chooser)

    def _switch(self, to_key: bool) -> None:
        self._show_one()
        self.entry.setText("{" if to_key else "")
        self.setFocus()
        if to_key:
            self.entry.textEdited.emit("{")
        else:
            self._commit(None)

    def check(self) -> bool:
        problem = ""
        try:
            if self.entry.text():
                self._validate(self.entry.text())
        except Error as error:
            problem = f"{error.message}; {error.hint}" if error.hint else error.message
        self.message.setText(problem or self.port.help)
        self.message.setVisible(bool(problem or self.port.help))
        for widget, name, value in (
            (self.message, "role", "error" if problem else "help"),
            (self.entry, "wrong", bool(problem)),
        ):
            if widget.property(name) != value:
                widget.setProperty(name, value)
                widget.style().polish(widget)
        return not problem

    def _commit(self, text: str | None) -> None:
        if text != "{" and (text or None) != (self.text or None):
            self.text = text
            self.committed.emit(text)
