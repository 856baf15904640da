"""The keyboard focus goes where the user is looking."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolBar

TREE = '<Sequence name="top"><Sleep name="nap" msec="90000"/><Sleep name="far" msec="2"/></Sequence>'


@pytest.fixture
def typing(edit_tree):
    """The keyboard is in the port of a node that was double-clicked."""
    user = edit_tree(TREE)
    user.select("nap")
    user.qtbot.mouseDClick(user.canvas, Qt.MouseButton.LeftButton, pos=user.at("nap"))
    user.settle()
    assert user.keyboard is user.field("msec").entry
    return user


def click_tool(user, command_id):
    action = user.window.commands[command_id]
    user.click(next(filter(None, (bar.widgetForAction(action) for bar in user.window.findChildren(QToolBar)))))


@pytest.mark.parametrize(
    "run",
    [lambda user: click_tool(user, "run.tree"), lambda user: user.press("F5"), lambda user: user.command("run this")],
)
def test_space_pauses_a_match_that_was_started_from_a_field(typing, run):
    run(typing)
    assert typing.model.playback.playing
    typing.press("Space")
    assert not typing.model.playback.playing and not typing.document.modified


@pytest.mark.parametrize(("keys", "found", "left"), [([], "nap", "top(far)"), (["Ctrl+2"], "far", "top(nap)")])
def test_a_search_result_takes_the_keyboard(typing, keys, found, left):
    typing.press(*keys, "Ctrl+F")
    typing.answer(found)
    typing.press("Del")
    assert typing.shape == left


@pytest.mark.parametrize("key", ["Ctrl+Tab", "Ctrl+L", "F8"])
def test_a_command_that_moves_the_view_takes_the_keyboard(typing, key):
    typing.press(key)
    assert typing.keyboard is typing.canvas


def test_typing_goes_on_after_saving_and_after_a_dismissed_search(typing):
    typing.type("12")
    typing.press("Ctrl+S", "Ctrl+F", "Esc")
    assert typing.keyboard is typing.field("msec").entry and 'msec="12"' in typing.document.saved_text


@pytest.mark.parametrize("source", [None, "tank/classic", "tanks-duel"])
def test_the_window_opens_with_the_keyboard_on_the_canvas(studio, source):
    assert studio(source).parts.canvas.hasFocus()
