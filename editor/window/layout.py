"""Where the window's parts stand. With no match to show, the tree and its inspector get the room."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QWidget

if TYPE_CHECKING:
    from .main_window import Studio

_SIZES = {
    "editing": {"right": [0, 1], "top": [215, 875, 350], "bottom": [0, 1], "whole": [750, 90]},
    "designing": {"right": [420, 330], "top": [200, 520, 720], "bottom": [0, 1], "whole": [750, 90]},
    "running": {"right": [380, 290], "top": [200, 690, 550], "bottom": [1080, 360], "whole": [670, 170]},
}


class Arrangement:
    """Each mode remembers its own sizes."""

    def __init__(self, studio: "Studio", centre: QWidget, clock: QWidget) -> None:
        self._studio, self._clock, self.mode = studio, clock, ""
        right = _split(Qt.Orientation.Vertical, studio.worlds, studio.details)
        top = _split(Qt.Orientation.Horizontal, studio.sidebar, centre, right)
        bottom = _split(Qt.Orientation.Horizontal, clock, studio.problems)
        self.whole = _split(Qt.Orientation.Vertical, top, bottom)
        self._splitters = {"right": right, "top": top, "bottom": bottom, "whole": self.whole}
        studio.sidebar.setMinimumWidth(185)
        self.follow()
        studio.player.started.connect(self.follow)
        studio.details.currentChanged.connect(self.follow)

    def follow(self) -> None:
        studio = self._studio
        designing = studio.details.currentWidget() is studio.designer
        mode = "designing" if designing else "running" if studio.player.debugger else "editing"
        if mode != self.mode:
            self.remember()
            self.mode = mode
            studio.worlds.setVisible(mode != "editing")
            self._clock.setVisible(mode == "running")
            for panel in (studio.why, studio.values, studio.breakpoints):
                studio.details.setTabVisible(studio.details.indexOf(panel), studio.player.debugger is not None)
            for name, splitter in self._splitters.items():
                state = studio.memory.get(f"split-{mode}-{name}", "")
                if not splitter.restoreState(QByteArray.fromHex(state.encode())):
                    splitter.setSizes([size * 10 for size in _SIZES[mode][name]])  # shares, above any least size

    def remember(self) -> None:
        for name, splitter in self._splitters.items() if self.whole.isVisible() else ():
            self._studio.memory.set(f"split-{self.mode}-{name}", bytes(splitter.saveState().data()).hex())


def _split(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=4)
    for part in parts:
        splitter.addWidget(part)
    return splitter
