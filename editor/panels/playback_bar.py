"""Play, step and speed, and how far a long job has got."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QProgressBar, QToolBar

from ..model.playback import SPEEDS, Player
from ..widgets import basic, theme


class Transport(QToolBar):
    def __init__(self, player: Player) -> None:
        super().__init__(iconSize=QSize(19, 19))
        self._player = player
        self._looks: object = None
        self.speed = QComboBox()
        self.speed.setToolTip("Speed")
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(1))
        self.speed.currentIndexChanged.connect(lambda index: setattr(player, "speed", SPEEDS[index]))
        self.clock, self.progress = basic.label(role="help"), QProgressBar(maximum=100)
        self.progress.setMaximumWidth(260)
        self.clock.setFixedWidth(330)
        self.cancel = basic.button("Cancel", player.cancel)

    def complete(self, play: QAction) -> None:
        """Add what follows the buttons."""
        self._play = play
        self.addWidget(self.speed)
        self._place = self.addWidget(self.clock)
        self._job = self.addWidget(basic.row(self.progress, self.cancel))
        self._job.setVisible(False)
        self._player.moved.connect(self.refresh)
        self._player.working.connect(self._show_job)

    def change_speed(self, steps: int) -> None:
        self.speed.setCurrentIndex(min(max(self.speed.currentIndex() + steps, 0), len(SPEEDS) - 1))

    def refresh(self) -> None:
        debugger = self._player.debugger
        if self._looks != (looks := (self._player.playing, theme.colors)):
            self._looks = looks
            self._play.setIcon(theme.icon("pause" if self._player.playing else "play"))
        self.clock.setText(
            f"  {debugger.recording.header.title} · {debugger.agent} · tick {debugger.tick}" if debugger else ""
        )

    def _show_job(self, title: str, share: float) -> None:
        self._place.setVisible(not title)  # a narrow window has no room for both
        self._job.setVisible(bool(title))
        self.progress.setFormat(f"{title} %p%")
        self.progress.setValue(round(100 * share))
