"""The timers that drive the model from Qt's event loop."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ..model import StudioModel


class ModelTimers(QObject):
    _batch_reported = Signal()

    def __init__(self, model: StudioModel, parent: QObject) -> None:
        super().__init__(parent)
        frame = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        frame.timeout.connect(model.playback.frame)
        model.playback.frame_requested.connect(lambda milliseconds: frame.start(milliseconds))

        check = QTimer(self, singleShot=True, interval=200)
        check.timeout.connect(model.trees.check)
        model.trees.rebuilt.connect(lambda: check.start())
        model.trees.checked.connect(lambda: check.stop())

        reload = QTimer(self, singleShot=True, interval=150)
        reload.timeout.connect(model.session.reload)
        for signal in (model.trees.edited, model.session.reload_postponed):
            signal.connect(lambda: reload.start())

        self._model = model
        self._batch_reported.connect(self._update_batch, Qt.ConnectionType.QueuedConnection)
        model.coverage.batch_reported.connect(lambda: self._batch_reported.emit())

    def _update_batch(self) -> None:
        self._model.messages.attempt(self._model.coverage.update_batch)
