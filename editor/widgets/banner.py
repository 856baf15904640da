"""The banner above the canvas, which shows a question with a button for each answer."""

from functools import partial

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from ..model import Messages
from . import basic


class Banner(QFrame):
    def __init__(self, messages: Messages) -> None:
        super().__init__()
        self._messages, self.text = messages, basic.label(wrap=True)
        self.buttons: dict[str, QPushButton] = {}
        self.setProperty("role", "banner")
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(10, 3, 4, 3)
        self._layout.addWidget(self.text, 1)
        self.hide()
        messages.question_changed.connect(self._refresh)

    def _refresh(self) -> None:
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        text, choices = self._messages.question or ("", {})
        self.buttons = {name: basic.button(name, partial(self._messages.answer, name)) for name in choices}
        for button in self.buttons.values():
            self._layout.addWidget(button)
        self.text.setText(text)
        self.setVisible(bool(text))
