"""The base class of the panels."""

from psygnal import SignalInstance
from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ..widgets import theme


class Panel(QWidget):
    """A widget that refreshes after any of the model's `signals`: only while visible, and once per `interval` ms."""

    def __init__(self, *signals: SignalInstance, interval: int = 0) -> None:
        super().__init__()
        self._content: object = None
        self._timer = QTimer(self, singleShot=True, interval=interval)
        self._timer.timeout.connect(self.refresh)
        for signal in signals:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        if self.isVisible() and not self._timer.isActive():
            self._timer.start()

    def has_changed(self, *content: object) -> bool:
        """Whether the content or the theme differs from that of the last call."""
        old, self._content = self._content, (content, theme.colors)
        return old != self._content

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError
