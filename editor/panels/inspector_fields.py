"""An input for each kind of value, with completion, and with its error shown as it is typed."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QGridLayout, QLineEdit, QWidget

from bt_ai.errors import Error
from bt_ai.nodes.conversion import bare, options, value_text
from bt_ai.nodes.ports import REQUIRED, Port
from bt_ai.script.operators import BOOLEANS

from ..widgets import basic

_WORD_BEFORE = re.compile(r"[A-Za-z_]\w*$")
_ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


class FieldRules(NamedTuple):
    names: Callable[[], Sequence[str]] = list
    validate: Callable[[str], object] = str
    """Raises an `Error` for a text that is wrong."""
    tidy: Callable[[str], str] = str


class Entry(QLineEdit):
    """A text field that completes names in a script, or after `{`. The up and down keys step a number."""

    def __init__(self, names: Callable[[], Sequence[str]], bare_names: bool) -> None:
        super().__init__()
        self._names, self._bare_names = names, bare_names
        self.textEdited.connect(self._show_completions)

    @cached_property
    def _model(self) -> QStringListModel:
        return QStringListModel(self)

    @cached_property
    def completion(self) -> QCompleter:
        """The completer. It is made at the first key press, since most fields are never edited."""
        completer = QCompleter(self._model, self)
        completer.setWidget(self)
        completer.activated.connect(self._complete)
        return completer

    def _word(self) -> str:
        found = _WORD_BEFORE.search(self.text()[: self.cursorPosition()])
        return found[0] if found else ""

    def _show_completions(self) -> None:
        word, popup = self._word(), self.completion.popup()
        assert popup is not None
        wanted = bool(word) if self._bare_names else self.text().lstrip().startswith("{") and "}" not in self.text()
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
        self.insert(name if self._bare_names else f"{name}}}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completion.popup()
        stepping = event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and not self.isReadOnly()
        if popup and popup.isVisible() and event.key() in (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
            if event.key() != Qt.Key.Key_Escape:
                self._complete(popup.currentIndex().data())
            popup.hide()
        elif stepping and (number := re.fullmatch(r"-?\d+(\.(\d+))?", self.text())):
            places = len(number[2] or "")
            self.selectAll()
            self.insert(f"{float(number[0]) + 10**-places * (1 if event.key() == Qt.Key.Key_Up else -1):.{places}f}")
        else:
            super().keyPressEvent(event)


class Field(QWidget):
    """The input for one attribute. A choice or a check box gives way to text where the value is a key."""

    committed = Signal(object)
    """The new text, or None to remove the attribute."""
    finished = Signal()
    cancelled = Signal()

    def __init__(self, port: Port, text: str | None, rules: FieldRules) -> None:
        super().__init__()
        self.port, self.text, self._rules = port, text, rules
        self._default = "" if port.default is REQUIRED else value_text(port.default)
        self.entry = Entry(rules.names, bare_names=port.form in ("script", "key", "entry") or port.name == "ID")
        self.entry.setPlaceholderText(self._default or ("{key}" if port.writes else "required" * port.required))
        self.message = basic.label(role="help", wrap=True)
        self.chooser = self._chooser() if port.form in ("value", "in") else None
        self.as_key = basic.toggle("{ }", tip="Read a key or a sense")
        self.as_key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(1)
        for part in filter(None, (self.chooser, self.entry)):
            grid.addWidget(part, 0, 0)
        grid.addWidget(self.as_key, 0, 1)
        grid.addWidget(self.message, 1, 0, 1, 2)
        self.as_key.setVisible(port.form in ("value", "in") and port.name not in ("ID", "name") and port.name[0] != "_")
        self.setMinimumWidth(210)
        self._show()
        self.as_key.clicked.connect(self._switch)
        self.entry.textChanged.connect(self.check)
        self.entry.editingFinished.connect(self.commit)
        self.entry.returnPressed.connect(self._finish)

    @property
    def is_pending(self) -> bool:
        return self.entry.isModified() and self.entry.text() not in (self.text or "", "{")

    def set_read_only(self) -> None:
        """Let the value be read and copied, but not changed."""
        self.entry.setReadOnly(True)
        self.as_key.hide()
        if self.chooser:
            self.chooser.setEnabled(False)

    def commit(self) -> None:
        if self.is_pending:
            self._write(self._rules.tidy(self.entry.text()) or None)

    def show_text(self, text: str | None) -> None:
        """Show the value that the file has now, as after an undo."""
        if text != self.text:
            self.text = text
            self._show()
        else:
            self.check()

    def propose(self, text: str) -> None:
        """Suggest a value, which Enter accepts and typing replaces."""
        if text and not self.entry.isReadOnly():
            self.entry.setText(text)
            self.entry.setModified(True)
        self.entry.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._show()
            self.cancelled.emit()
        elif event.key() in _ENTER and self.chooser and self.chooser.hasFocus():
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def _finish(self) -> None:
        self.commit()
        self.finished.emit()

    def _chooser(self) -> QCheckBox | QComboBox | None:
        if bare(self.port.type) is bool:
            box = QCheckBox()
            box.clicked.connect(lambda on: self._write("true" if on else "false"))
            return box
        if not (named := options(self.port.type)):
            return None
        combo = basic.ComboBox(placeholderText="choose")
        combo.addItems(list(named))
        combo.textActivated.connect(self._write)
        return combo

    def _show(self) -> None:
        text = self.text or ""
        self.entry.setText(text)
        self.entry.setCursorPosition(0)
        if isinstance(self.chooser, QCheckBox):
            self.chooser.setChecked(BOOLEANS.get(text or self._default, False))
        elif self.chooser:
            self.chooser.setCurrentIndex(self.chooser.findText(text or self._default))
        valid = self.check()
        self.as_key.setChecked(text.lstrip().startswith("{") or (self.chooser is not None and not valid))
        self._show_input()

    def _show_input(self) -> None:
        typing = self.chooser is None or self.as_key.isChecked()
        self.entry.setVisible(typing)
        if self.chooser:
            self.chooser.setVisible(not typing)
        self.setFocusProxy(self.entry if typing or not self.chooser else self.chooser)

    def _switch(self, to_key: bool) -> None:
        self.entry.clear()
        self.entry.setModified(False)
        self._show_input()
        self.setFocus()
        if to_key:
            self.entry.insert("{")
        else:
            self._write(None)

    def check(self) -> bool:
        problem = ""
        try:
            if self.entry.text() not in ("", "{"):
                self._rules.validate(self._rules.tidy(self.entry.text()) if self.is_pending else self.entry.text())
        except Error as error:
            problem = basic.with_hint(error)
        self.message.setText(problem or basic.summary(self.port.help))
        self.message.setVisible(bool(problem or self.port.help))
        basic.restyle(self.message, "role", "error" if problem else "help")
        basic.restyle(self.entry, "wrong", bool(problem))
        return not problem

    def _write(self, text: str | None) -> None:
        changed, self.text = (text or None) != (self.text or None), text
        self._show()
        if changed:
            self.committed.emit(text)
