import tomllib
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from bt_ai.editor.widgets import theme
from bt_ai.testing.scenario_test import run_test

TREE = """
    <ReactiveFallback name="choose">
      <ReactiveSequence name="late"><ScriptCondition code="tick >= 12"/><Fire name="shoot"/></ReactiveSequence>
      <Wait name="wait"/>
      <Drive name="flee" left="1" right="1"/>
    </ReactiveFallback>
"""


@pytest.fixture
def scenario(write):
    write("mine.xml", TREE)
    return write("duel.toml", 'world = "tanks"\nticks = 20\n[[unit]]\nname = "a"\ntree = "mine.xml"\n[[unit]]\n')


def colored(window):
    return {
        window.parts.canvas.scene.nodes[index].title: highlight
        for index, highlight in window.parts.overlay.coverage_highlights.items()
    }


def click_finding(qtbot, window, title):
    table = window.parts.coverage.table
    window.parts.details.setCurrentWidget(window.parts.coverage)
    qtbot.waitUntil(lambda: bool(table.findItems(title, Qt.MatchFlag.MatchRecursive)))
    (row,) = table.findItems(title, Qt.MatchFlag.MatchRecursive)
    table.scrollToItem(row)
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualItemRect(row).center())
    qtbot.waitUntil(lambda: not window.model.playback.busy)


def test_coverage_colours_the_canvas_and_a_click_opens_an_example(studio, scenario, qtbot, answers):
    window = studio(scenario)
    window.parts.coverage.seeds.setText("3-4")
    window.commands["run.coverage"].trigger()
    qtbot.waitUntil(lambda: window.model.coverage.of_tree is not None, timeout=60_000)
    assert {title: highlight.color for title, highlight in colored(window).items()} == {"flee": theme.colors.bad}
    window.model.coverage.show("control")
    assert colored(window)["shoot"].sign == "40%"
    click_finding(qtbot, window, "shoot")
    debugger = window.model.playback.debugger
    assert (debugger.recording.header.seed, debugger.agent, debugger.tick) == (3, "a", 12)
    assert ([node.title for node in window.model.trees.selected], colored(window)) == (["shoot"], {})
    assert window.model.trees.document is not None

    answers.give("duel.btcov")
    window.commands["file.save_coverage"].trigger()
    Path("mine.xml").unlink()
    other = studio("duel.btcov")
    assert other.parts.coverage.isVisible()
    assert list(colored(other)) == ["flee"]
    click_finding(qtbot, other, "flee")
    assert "which has priority" in other.model.playback.debugger.why(other.model.trees.selected[0].title)


def test_closing_the_window_ends_a_batch(studio, scenario):
    window = studio(scenario)
    window.model.coverage.measure("1-1000000")
    batch = window.model.coverage.batch
    window.close()
    assert not batch.is_alive()


def test_save_as_test_keeps_the_tree_that_is_being_tried(studio, write, answers):
    window = studio(write("mine.xml", TREE))
    window.model.session.run_tree()
    window.model.playback.pause()
    window.model.playback.debugger.seek(0)
    window.model.playback.debugger.play(12)
    window.model.playback.refresh()
    answers.give("test_mine.toml")
    window.commands["file.save_test"].trigger()
    saved = tomllib.loads(Path("test_mine.toml").read_text())
    assert [unit["tree"] for unit in saved["unit"]] == ["mine.xml", "tank/classic"]
    assert saved["expect"] == [{"unit": "red-1", "at": 12, "runs": "shoot"}]
    assert run_test("test_mine.toml").status == "passed"
