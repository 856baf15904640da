import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QApplication

from bt_ai.editor.widgets import dialogs
from bt_ai.editor.window.main_window import MainWindow
from tests.debug.games import CHARGER, crowd, scenario  # noqa: F401
from tests.editor.debugger_driver import DebuggerDriver
from tests.editor.editor_driver import EditorDriver


class Answers:
    """A replacement for the modal dialogs. `give` queues a button's text, a path, or None to cancel a file dialog."""

    def __init__(self):
        self.waiting, self.asked = [], []

    def give(self, *answers):
        self.waiting += answers

    def _next(self, question):
        self.asked.append(str(question))
        assert self.waiting, f"the studio asked what the test did not expect: {question}"
        return self.waiting.pop(0)

    def button(self, question, choices, default=""):
        answer = self._next(question)
        assert answer in choices
        return answer

    def path(self, title, *_):
        answer = self._next(title)
        return answer and Path(answer).absolute()


@pytest.fixture
def answers(monkeypatch):
    answers = Answers()
    monkeypatch.setattr(dialogs, "ask", answers.button)
    for name in ("file_to_open", "folder_to_open", "file_to_save"):
        monkeypatch.setattr(dialogs, name, answers.path)
    return answers


@pytest.fixture
def studio(qtbot, folder, answers):
    """`studio(source)` opens the real window on a file, a folder or a shipped name, and with none on a new tree.

    At the end every window is closed without saving, and must leave no thread and no running timer behind.
    """
    windows, modal, threads = [], [], set(threading.enumerate())

    def dismiss_modal():
        if dialog := QApplication.activeModalWidget():
            modal.append(dialog.windowTitle())
            dialog.close()

    watchdog = QTimer(interval=200, timeout=dismiss_modal)
    watchdog.start()

    def start(source=None, nodes=()):
        window = MainWindow(nodes)
        window.resize(1366, 768)
        window.start(source and str(source))
        windows.append(window)
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return window

    yield start
    unused, running = list(answers.waiting), []
    for window in windows:
        answers.waiting = ["Discard"]
        window.close()
        timers = window.findChildren(QTimer)
        running += [f"{type(timer.parent()).__name__}, {timer.interval()} ms" for timer in timers if timer.isActive()]
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    watchdog.stop()
    for thread in set(threading.enumerate()) - threads:
        thread.join(2)
    assert not modal, "a modal dialog opened"
    assert not unused, "the studio never asked for these answers"
    assert not running, "timers run on after the window has closed"
    assert set(threading.enumerate()) <= threads, "threads run on after the window has closed"


@pytest.fixture
def debug_match(studio, qtbot, scenario):  # noqa: F811
    """`debug_match()` opens the window, paused at tick 0 of two tanks. It takes a path, a name or a tree's text."""

    def start(source=CHARGER, **options):
        window = studio()
        window.parts.file_actions.open(scenario(source, **options) if "<" in str(source) else source)
        window.model.playback.pause()
        return DebuggerDriver(window, qtbot)

    return start


@pytest.fixture
def edit_tree(studio, qtbot, write):
    """`edit_tree()` opens the window on a new tree. It also takes a path, a name, or a tree's text for main.xml."""
    return lambda source=None: EditorDriver(studio(write("main.xml", source) if "<" in str(source) else source), qtbot)
