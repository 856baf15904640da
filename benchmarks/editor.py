"""The editor on a large tree, from the key press to the painted window, with software rendering."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, cycle
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from benchmarks.timing import Row, best_of, duration
from bt_ai.authoring import structure
from bt_ai.editor.canvas import node_card
from bt_ai.editor.window.main_window import MainWindow
from bt_ai.script.parser import parse

SMALL, LARGE = 1_000, 10_000
Work = Callable[[], object]


def write(folder: Path, nodes: int) -> Path:
    """A tank's tree in groups of ten nodes, none of them folded. Every tick visits a third of them."""
    groups = [
        f"""
        <ReactiveSequence name="Plan {number}">
          <ReactiveFallback>
            <ScriptCondition code="hull &lt; -{number}"/>
            <Inverter>
              <ScriptCondition code="crew > -{number}"/>
            </Inverter>
          </ReactiveFallback>
          <Sequence>
            <Sleep msec="{number}"/>
            <Script code="step := {number}"/>
            <Sleep msec="{number + 1}" name="Rest {number}"/>
            <AlwaysSuccess/>
          </Sequence>
        </ReactiveSequence>"""
        for number in range(nodes // 10)
    ]
    tens = (f"\n      <Fallback>{''.join(groups[at : at + 10])}\n      </Fallback>" for at in range(0, len(groups), 10))
    tree = (
        f'<BehaviorTree ID="large">\n    <ReactiveFallback>{"".join(tens)}\n    </ReactiveFallback>\n  </BehaviorTree>'
    )
    path = folder / f"large-{nodes}.xml"
    path.write_text(f'<root BTCPP_format="4">\n  {tree}\n</root>\n', encoding="utf-8")
    return path


def settle() -> None:
    """Let the panels that follow an edit run, and paint."""
    for _ in range(2):
        QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@contextmanager
def window(path: Path | None) -> Iterator[MainWindow]:
    studio = MainWindow()
    studio.resize(1500, 920)
    studio.start(path and str(path))
    settle()
    try:
        yield studio
    finally:
        while studio.model.trees.workspace.undo():
            pass
        studio.close()


def opening(studio: MainWindow, path: Path) -> Work:
    def work() -> None:
        parse.cache_clear()
        node_card.clear_caches()
        studio.parts.file_actions.open(path)
        settle()
        studio.model.trees.check()
        settle()
        assert studio.model.trees.tab and studio.model.trees.tab.document
        studio.model.trees.workspace.close(studio.model.trees.tab.document)
        studio.model.trees.close([studio.model.trees.tab])

    return work


def _select_a_leaf(studio: MainWindow) -> None:
    nodes = studio.parts.canvas.scene.nodes
    leaf = next(node for node in nodes[len(nodes) // 2 :] if node.tag == "Sleep")
    studio.parts.canvas.look_at(studio.parts.canvas.scene.rectangle(leaf.index).center(), 1.0)
    studio.model.trees.select([leaf.key])
    settle()


def setting(studio: MainWindow) -> Work:
    _select_a_leaf(studio)
    numbers, node = count(), studio.model.trees.selected_plan_nodes[0]

    def work() -> None:
        structure.set_attribute(studio.model.trees.workspace, node, "msec", str(next(numbers)))
        studio.model.trees.after_edit()
        settle()

    return work


def adding(studio: MainWindow) -> Work:
    _select_a_leaf(studio)
    return lambda: (studio.parts.edit_actions.insert("<AlwaysSuccess/>"), settle())


def undoing(studio: MainWindow) -> Work:
    adding(studio)()
    forwards = cycle([False, True])
    return lambda: (studio.parts.edit_actions.undo(next(forwards)), settle())


def panning(studio: MainWindow, zoom: float | None) -> Work:
    canvas, steps = studio.parts.canvas, cycle([9] * 40 + [-9] * 40)
    canvas.look_at(canvas.scene.rectangle(len(canvas.scene.nodes) // 2).center(), zoom or canvas.fitting_zoom())
    return lambda: (canvas.look_at(canvas.visible().center() + QPointF(0, next(steps)) / canvas.zoom), settle())


def zooming(studio: MainWindow) -> Work:
    canvas, turns, at = studio.parts.canvas, cycle([-60] * 20 + [60] * 20), QPointF(300, 300)
    canvas.look_at(canvas.scene.rectangle(len(canvas.scene.nodes) // 2).center(), 1.2)
    buttons = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase

    def work() -> None:
        QApplication.sendEvent(canvas, QWheelEvent(at, at, QPoint(), QPoint(0, next(turns)), *buttons, False))
        settle()

    return work


def _run(studio: MainWindow) -> None:
    studio.model.session.run_tree()
    studio.model.playback.pause()
    studio.model.playback.step()


def showing_statuses(studio: MainWindow) -> Work:
    """A whole frame of a match: its step, the statuses, the world view and the timeline."""
    _run(studio)
    panning(studio, 0.5)()
    return lambda: (studio.model.playback.step(), studio.parts.canvas.update(), settle())


def checking(studio: MainWindow) -> Work:
    return lambda: (studio.model.trees.check(), settle())


def reloading(studio: MainWindow) -> Work:
    _run(studio)
    edit = setting(studio)
    return lambda: (edit(), studio.model.session.reload(), settle())


EDITS = {"set a value": setting, "add a node": adding, "undo or redo": undoing}
AFTERWARDS = {"the check that follows a pause": checking, "an edit, and its way into a running match": reloading}
FRAMES = {
    "pan, close up": partial(panning, zoom=1.0),
    "pan, at the smallest legible size": partial(panning, zoom=0.35),
    "pan, the whole tree": partial(panning, zoom=None),
    "zoom": zooming,
    "live statuses": showing_statuses,
}


def _rows(name: str, took: dict[int, float], row: Row) -> list[Row]:
    note = f"{duration(took[LARGE])} / {duration(took[SMALL])}"
    return [row, Row(f"{name}: ten times the nodes", took[LARGE] / took[SMALL], at_most=12, note=note)]


def _time(prepare: Callable[[MainWindow], Work], path: Path | None, least: float) -> float:
    with window(path) as studio:
        return best_of({"": prepare(studio)}, rounds=5, least=least)[""]


def measure() -> list[Row]:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    _application = QApplication.instance() or QApplication([])
    with tempfile.TemporaryDirectory() as name, mock.patch.dict(os.environ, BT_AI_HOME=name):
        paths = {nodes: write(Path(name), nodes) for nodes in (SMALL, LARGE)}
        took = {nodes: _time(partial(opening, path=path), None, 0) for nodes, path in paths.items()}
        rows = _rows("open", took, Row("open and check 1,000 nodes", took[SMALL], "s", at_most=1))
        for title, prepare in EDITS.items():
            took = {nodes: _time(prepare, path, 0.1) for nodes, path in paths.items()}
            rows += _rows(title, took, Row(title, took[SMALL] * 1000, "ms", at_most=50))
        for title, prepare in AFTERWARDS.items():
            rows.append(Row(title, _time(prepare, paths[SMALL], 0.1) * 1000, "ms"))
        for title, prepare in FRAMES.items():
            took = {nodes: _time(prepare, path, 0.3) for nodes, path in paths.items()}
            rows += _rows(title, took, Row(title, 1 / took[SMALL], "frames/s", at_least=60))
    return rows
