"""The layout of the window. With no match to show, the tree and its inspector get the space."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QWidget

from ..storage.settings import Settings
from ..widgets import basic
from .assembly import Parts

# The names of the modes and of the splitters are part of the stored settings.
_SIZES = {
    "editing": {"right": [0, 1], "top": [215, 875, 350], "bottom": [0, 1], "whole": [750, 90]},
    "designing": {"right": [420, 330], "top": [200, 520, 720], "bottom": [0, 1], "whole": [750, 90]},
    "running": {"right": [380, 290], "top": [200, 690, 550], "bottom": [1080, 360], "whole": [670, 170]},
}


class Layout:
    """The splitters. Each mode remembers its own sizes."""

    def __init__(self, parts: Parts, settings: Settings) -> None:
        self._parts, self._settings, self._mode = parts, settings, ""
        self._worlds = QStackedWidget()
        self._worlds.addWidget(parts.world)
        self._worlds.addWidget(parts.scenario_view)
        for widget in (parts.canvas, parts.timeline):
            widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._playback = basic.column(parts.playback_bar, parts.timeline, spacing=0)
        centre = basic.column(parts.tabs, parts.banner, parts.canvas, spacing=0)
        right = _split(Qt.Orientation.Vertical, self._worlds, parts.details)
        top = _split(Qt.Orientation.Horizontal, parts.sidebar, centre, right)
        bottom = _split(Qt.Orientation.Horizontal, self._playback, parts.problems)
        self.whole = _split(Qt.Orientation.Vertical, top, bottom)
        self._splitters = {"right": right, "top": top, "bottom": bottom, "whole": self.whole}
        parts.sidebar.setMinimumWidth(185)
        self._update_mode()
        parts.model.playback.started.connect(self._update_mode)
        parts.details.currentChanged.connect(self._update_mode)

    def _update_mode(self) -> None:
        parts, model = self._parts, self._parts.model
        designing, running = parts.details.currentWidget() is parts.scenario, model.playback.debugger is not None
        if (mode := "designing" if designing else "running" if running else "editing") == self._mode:
            return
        self.save()
        self._mode = mode
        self._worlds.setVisible(mode != "editing")
        self._worlds.setCurrentIndex(int(designing))
        self._playback.setVisible(mode == "running")
        for panel in (parts.why, parts.values, parts.breakpoints):
            parts.details.setTabVisible(parts.details.indexOf(panel), running)
        for name, splitter in self._splitters.items():
            state = self._settings.get(f"split-{mode}-{name}", "")
            if not splitter.restoreState(QByteArray.fromHex(state.encode())):
                splitter.setSizes([size * 10 for size in _SIZES[mode][name]])  # proportions, above any minimum size
        model.messages.attempt(lambda: model.scenario_editor.set_active(designing))

    def save(self) -> None:
        for name, splitter in self._splitters.items() if self.whole.isVisible() else ():
            self._settings.set(f"split-{self._mode}-{name}", bytes(splitter.saveState().data()).hex())


def _split(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=4)
    for part in parts:
        splitter.addWidget(part)
    return splitter
