"""What the panels have in common."""

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget


class Panel(QWidget):
    """It redraws only while it can be seen, and at most once in `interval` milliseconds."""

    def __init__(self, *signals: SignalInstance, interval: int = 0) -> None:
        super().__init__()
        self._due = QTimer(self, singleShot=True, interval=interval)
        self._due.timeout.connect(self.refresh)
        for signal in signals:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        if self.isVisible() and not self._due.isActive():
            self._due.start()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError
