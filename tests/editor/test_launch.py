import gc
import subprocess

import pytest
from PySide6.QtWidgets import QApplication

from bt_ai import Error
from bt_ai.editor import launch
from bt_ai.editor.window.main_window import MainWindow

# Qt names the library that is missing, and then blames another.
LACKS_A_LIBRARY = b"""
qt.core.library: Cannot load library libqxcb.so: (libxcb-icccm.so.4: cannot open shared object file)
qt.qpa.plugin: From 6.5.0, xcb-cursor0 or libxcb-cursor0 is needed to load the Qt xcb platform plugin.
"""


@pytest.mark.parametrize(
    ("log", "cause", "hint"),
    [
        (LACKS_A_LIBRARY, "the system lacks libxcb-icccm.so.4", "libxcb-icccm4"),
        (b"ImportError: libEGL.so.1: cannot open shared object file", "the system lacks libEGL.so.1", "libegl1"),
        (b"qt.qpa.xcb: could not connect to display :7\nxcb-cursor0 is needed", "display ':7'", "check DISPLAY"),
        (b"\xff", "cannot load its platform plug-in", "QT_QPA_PLATFORM"),
    ],
)
def test_what_keeps_qt_from_starting_is_named_with_its_remedy(monkeypatch, log, cause, hint):
    monkeypatch.setattr(subprocess, "run", lambda command, **_: subprocess.CompletedProcess(command, -6, b"", log))
    with pytest.raises(Error) as refused:
        launch.launch("tanks-duel")
    assert cause in refused.value.message
    assert hint in refused.value.hint


def test_with_no_display_the_studio_points_to_the_commands_that_need_none(cli, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    outcome = cli("studio", "tanks-duel")
    assert outcome.status == 1
    assert "no display" in outcome.err
    assert "bt-ai run" in outcome.err


def test_the_bare_command_opens_the_window_on_a_running_battle_of_six(cli, qtbot, monkeypatch):
    seen = []

    def look_and_quit(*_):
        (window,) = [
            each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow) and each.isVisible()
        ]
        qtbot.addWidget(window)
        qtbot.waitUntil(lambda: window.model.playback.debugger.tick > 2, timeout=60_000)
        seen.extend([len(window.parts.world.scores), bool(window.parts.canvas.decorations.highlights)])
        window.close()
        return 0

    monkeypatch.setattr(QApplication, "exec", look_and_quit)
    monkeypatch.setattr(gc, "freeze", lambda: None)
    assert cli().status == 0
    assert seen == [6, True]


def test_a_scenario_with_a_mistake_is_reported_on_the_command_line(cli, qapp, write, monkeypatch):
    monkeypatch.setattr(launch, "require_platform", lambda: None)
    outcome = cli("studio", write("game.toml", 'world = "tnaks"'))
    assert outcome.status == 1
    assert "game.toml:1: unknown world 'tnaks'; did you mean tanks?" in outcome.err
