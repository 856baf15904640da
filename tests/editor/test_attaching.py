import pytest
from PySide6.QtCore import Qt

import bt_ai
from bt_ai import Breakpoint
from tests.attach.playing import CAT, Game

LONG = 20_000


@pytest.fixture
def game(write):
    write("cat.xml", CAT)
    yield (game := Game("cats"))
    game.kill()


@pytest.fixture
def window(game, studio, qtbot):
    window = studio()
    window.parts.run_actions.attach(bt_ai.connect())
    qtbot.waitUntil(lambda: bool(window.parts.canvas.decorations.highlights), timeout=LONG)
    return window


def test_the_game_s_own_file_is_highlighted_and_an_edit_reaches_the_game_unsaved(window, game, qtbot, folder):
    document = window.model.trees.document
    assert document.path.samefile("cat.xml") and "Do" in window.model.trees.plan.declared.types
    assert len(window.model.trees.tabs) == 1 and not window.model.trees.workspace.never_saved
    assert not [problem for problem in window.model.trees.problems if problem.severity == "error"]
    nap = next(element for element in document.root.walk() if element.get("name") == "nap")
    with window.model.trees.workspace.edit("Change", document):
        document.set(nap, "what", "purring")
    window.model.trees.after_edit()
    qtbot.waitUntil(lambda: game.ask("cats['kit'].agent.doing") == "purring", timeout=LONG)
    assert "napping" in (folder / "cat.xml").read_text(encoding="utf-8")
    game.kill()
    restarted = Game("cats")
    try:
        qtbot.waitUntil(lambda: restarted.ask("cats['kit'].agent.doing") == "purring", timeout=LONG)
    finally:
        restarted.kill()


def test_a_file_that_was_open_before_attaching_shows_live_statuses(game, studio, qtbot):
    window = studio("cat.xml")
    window.parts.run_actions.attach(bt_ai.connect())
    qtbot.waitUntil(lambda: bool(window.parts.canvas.decorations.highlights), timeout=LONG)
    assert len(window.model.trees.tabs) == 1


def test_running_a_tree_while_attached_is_refused_with_the_reason(window):
    with pytest.raises(bt_ai.Error, match="the attached game runs its own trees"):
        window.model.session.run_tree()


def test_a_breakpoint_on_the_canvas_holds_the_game_until_play(window, game, qtbot):
    (eat,) = window.parts.canvas.scene.outline.require("eat")
    window.model.playback.debugger.add_breakpoint(Breakpoint("start", "eat", eat.key, "tom", condition="hungry"))
    tick = window.model.playback.debugger.tick
    qtbot.waitUntil(lambda: window.model.playback.debugger.tick > tick + 500, timeout=LONG)
    game.ask("cats['tom'].blackboard.update(hungry=True)")
    game.tell("cats['tom'].agent.doing")
    qtbot.waitUntil(lambda: not window.model.playback.playing, timeout=LONG)
    assert window.model.trees.selected == [eat] and game.silent
    window.commands["run.play"].trigger()
    assert game.answer() == "eating"


def test_a_click_on_a_py_trees_tree_in_the_list_shows_it_live(window, qtbot):
    table = window.parts.agents.table
    (robot,) = table.findItems("robot", Qt.MatchFlag.MatchExactly)
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualItemRect(robot).center())
    qtbot.waitUntil(
        lambda: window.model.trees.document is None and len(window.parts.canvas.decorations.highlights) == 3,
        timeout=LONG,
    )
    assert [node.title for node in window.parts.canvas.scene.outline.nodes] == ["robot", "docked", "drain"]
