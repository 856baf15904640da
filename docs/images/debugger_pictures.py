"""Remake the pictures of the README and of the debugger's pages: `python docs/images/debugger_pictures.py`."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage, qRgb
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from scipy.cluster.vq import kmeans2

from bt_ai import Breakpoint, files
from bt_ai.editor.window.main_window import MainWindow

HERE = Path(__file__).resolve().parent


@contextmanager
def studio_on(source: str) -> Iterator[MainWindow]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["BT_AI_HOME"] = home
        studio = MainWindow()
        studio.start(source)
        studio.resize(1400, 820)
        studio.model.playback.pause()
        QApplication.processEvents()
        yield studio
        studio.close()


def go_to(studio: MainWindow, agent: str, tick: int) -> None:
    debugger = studio.model.playback.require()
    debugger.play(tick - debugger.tick)
    studio.model.playback.select_agent(agent)
    studio.model.playback.seek(tick)


def select(studio: MainWindow, name: str) -> None:
    outline = studio.parts.canvas.scene.outline
    studio.model.running.show_node(outline.require(name)[0].key)


def palette(image: QImage) -> list[int]:
    """256 colours, which make the file a third of its size: the commonest exactly, and the rest by clusters."""
    colors, counts = np.unique(np.frombuffer(image.constBits(), np.uint32), return_counts=True)
    channels = np.column_stack([colors >> shift & 255 for shift in (16, 8, 0)]).astype(float)
    centres, _ = kmeans2(channels, min(200, len(colors)), minit="points", seed=1)
    return [
        *colors[np.argsort(-counts)[:56]].tolist(),
        *(qRgb(*centre) for centre in centres.round().astype(int).tolist()),
    ]


def save(name: str, widget: QWidget) -> None:
    QTest.qWait(900)  # until the panels have caught up, and changed values have stopped flashing
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    image.convertToFormat(QImage.Format.Format_Indexed8, palette(image)).save(str(HERE / f"{name}.png"), quality=0)


def opening_demo() -> None:
    """A tank in the middle of a dodge, with the two escape routes that it compares."""
    with studio_on("tanks-6x1") as studio:
        go_to(studio, "blue-1", 1190)
        studio.model.playback.seek(497)
        studio.parts.file_actions.open("tank/hold-position")
        for part, sizes in (
            (studio.parts.sidebar, [0, 800, 600]),
            (studio.parts.details, [420, 150]),
            (studio.parts.problems, [1, 0]),
        ):
            part.parentWidget().setSizes(sizes)
        studio.parts.canvas.fold(studio.parts.canvas.scene.outline.require("keep the post"))
        select(studio, "ahead or astern is missed")
        QApplication.processEvents()
        studio.parts.canvas.switch_direction()
        studio.parts.canvas.fit()
        save("studio", studio)


def relayed_call() -> None:
    with studio_on("rts-chain") as studio:
        debugger = studio.model.playback.require()
        debugger.add_breakpoint(Breakpoint("event", "refusal", log_only=True))
        go_to(studio, "d", 200)
        studio.model.playback.seek(debugger.log[0].tick - 1)
        studio.parts.file_actions.open("rts/relay-help")
        select(studio, "AnswerCall")
        save("debugger-why", studio)
        go_to(studio, "a", 140)
        save("debugger-chain", studio.parts.world)


def planted_bug(folder: Path) -> None:
    """The steps of finding-a-bug.md."""
    shutil.copytree(files.shipped_folder() / "tank", folder / "tank")
    scenario = files.find_scenario("tanks-6x1").read_text(encoding="utf-8")
    (folder / "battle.toml").write_text(scenario.replace("tank/classic", "tank/classic.xml"), encoding="utf-8")
    dodge = folder / "tank" / "dodge.xml"
    original = dodge.read_text(encoding="utf-8")
    dodge.write_text(original.replace("ReactiveSequence", "Sequence"), encoding="utf-8")
    with studio_on(str(folder / "battle.toml")) as studio:
        go_to(studio, "blue-1", 590)
        save("fault-timeline", studio.parts.timeline)
        studio.model.playback.seek(450)
        studio.parts.file_actions.open(dodge)
        select(studio, "still coming")
        save("fault-why", studio)
        studio.model.playback.seek(330)
        dodge.write_text(original, encoding="utf-8")
        studio.parts.watcher.check()
        studio.model.session.reload()
        go_to(studio, "blue-1", 590)
        studio.model.playback.seek(450)
        save("fault-mended", studio)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    opening_demo()
    relayed_call()
    with tempfile.TemporaryDirectory() as scratch:
        planted_bug(Path(scratch))
