"""Remake the pictures of the editor's pages by typing the walk-through: `python docs/images/editor_pictures.py`."""

import os
import tempfile
from contextlib import chdir

from debugger_pictures import go_to, save, studio_on
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bt_ai.editor.window.main_window import MainWindow

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def enter(script: str) -> None:
    """Words that start with a capital are keys, and the others are typed."""
    for word in script.split():
        if word[0].isupper():
            key = QKeySequence(word)[0]
            QTest.keyClick(QApplication.focusWidget(), key.key(), key.keyboardModifiers())
        else:
            QTest.keyClicks(QApplication.focusWidget(), word)
        QApplication.processEvents()


def position_of(studio: MainWindow, name: str, below: float = 0) -> QPoint:
    scene = studio.parts.canvas.scene
    centre = scene.rectangle(scene.outline.require(name)[0].index).center()
    return studio.parts.canvas.transform().map(centre + QPointF(0, below)).toPoint()


def first_tank(studio: MainWindow) -> None:
    studio.resize(1200, 560)
    studio.activateWindow()
    QTest.qWaitForWindowActive(studio)
    enter("Tab reactiveseq Return Tab nearestenemy Return Return Tab aim Return")
    save("first-tank-port", studio)
    enter("Return Tab fire Return Left W parallel Return Tab reactivefall Return")
    enter("Tab reactiveseq Return F2 fetch Return Tab bestbonus Return Return Tab driveto Return Return")
    enter("Left A wait Return Tab dodge Return")
    QTest.mousePress(studio.parts.canvas, LEFT, PLAIN, position_of(studio, "dodge"))
    QTest.mouseMove(studio.parts.canvas, target := position_of(studio, "fetch", below=-20))
    save("first-tank-drag", studio)
    QTest.mouseRelease(studio.parts.canvas, LEFT, PLAIN, target)
    studio.resize(1366, 768)
    enter("F5 Space")
    go_to(studio, "red-1", 400)
    save("first-tank-running", studio)
    studio.commands["view.theme"].trigger()
    studio.parts.show_panel("scenario")
    studio.model.scenario_editor.tool = "obstacle"
    studio.model.scenario_editor.use_tool((590, 180), (690, 620))
    save("first-tank-scenario", studio)
    studio.model.scenario_editor.draft = None
    while studio.model.trees.workspace.undo():
        pass


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), studio_on("") as window:
        first_tank(window)
