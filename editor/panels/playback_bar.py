"""The playback toolbar: play, step and speed, and the progress of a long job."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QProgressBar, QToolBar

from ..model import SPEEDS, Playback
from ..widgets import basic, theme


class PlaybackBar(QToolBar):
    def __init__(self, playback: Playback) -> None:
        super().__init__(iconSize=QSize(19, 19))
        self._playback = playback
        self._icon_state: object = None
        self.speed = QComboBox()
        self.speed.setToolTip("Speed")
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(1))
        self.speed.currentIndexChanged.connect(lambda index: setattr(playback, "speed", SPEEDS[index]))
        self.clock, self.progress = basic.label(role="help"), QProgressBar(maximum=100)
        self.progress.setMaximumWidth(260)
        self.clock.setFixedWidth(330)
        self.cancel = basic.button("Cancel", playback.cancel)

    def add_widgets(self, play: QAction) -> None:
        """Add the widgets that follow the buttons. `play` is the action whose icon shows the state."""
        self._play = play
        self.addWidget(self.speed)
        self._clock_action = self.addWidget(self.clock)
        self._job_action = self.addWidget(basic.row(self.progress, self.cancel))
        self._job_action.setVisible(False)
        self._playback.moved.connect(self.refresh)
        self._playback.job_progressed.connect(self._show_job)

    def change_speed(self, steps: int) -> None:
        self.speed.setCurrentIndex(min(max(self.speed.currentIndex() + steps, 0), len(SPEEDS) - 1))

    def refresh(self) -> None:
        debugger = self._playback.debugger
        if self._icon_state != (state := (self._playback.playing, theme.colors)):
            self._icon_state = state
            self._play.setIcon(theme.icon("pause" if self._playback.playing else "play"))
        self.clock.setText(
            f"  {debugger.recording.header.title} · {debugger.agent} · tick {debugger.tick}" if debugger else ""
        )

    def _show_job(self, title: str, share: float) -> None:
        self._clock_action.setVisible(not title)  # a narrow window has no room for both
        self._job_action.setVisible(bool(title))
        self.progress.setFormat(f"{title} %p%")
        self.progress.setValue(round(100 * share))
