import random

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMenu

import bt_ai
from bt_ai.match.plugins import find_world
from tests.editor.editor_driver import LEFT, PLAIN

TREE = """
<Sequence name="top">
  <Sleep name="a" msec="1"/>
  <Inverter name="not">
    <Sleep name="b" msec="2"/>
  </Inverter>
  <Fallback name="or">
    <Sleep name="c" msec="3"/>
    <Sleep name="d" msec="4"/>
  </Fallback>
</Sequence>
"""


def test_a_tank_that_shoots_is_built_and_run_from_the_keyboard(edit_tree, answers):
    user = edit_tree()
    user.add("reactiveseq")
    user.add("nearestenemy", "")
    user.add("aim", "")
    user.add("fire")
    assert (user.shape, user.problems()) == ("ReactiveSequence(NearestEnemy AimAt Fire)", [])
    user.press("F5", "Space")
    debugger = user.model.playback.debugger
    user.model.playback.step()
    assert user.canvas.decorations.highlights[user.node("Fire").index].sign == "▶"

    user.press("D")
    user.qtbot.waitUntil(lambda: "next tick" in user.message)
    user.model.playback.step()
    assert user.model.playback.debugger is debugger
    assert user.canvas.decorations.highlights[user.node("Fire").index].sign == "»"

    answers.give("gunner.xml")
    user.press("Ctrl+Z", "Ctrl+S")
    assert bt_ai.check("gunner.xml", find_world("tanks").nodes) == []
    user.press("Ctrl+F5")
    assert (user.model.playback.debugger is debugger, user.parts.tabs.tabText(0)) == (False, "gunner")


def test_dragging_shows_where_a_node_lands_or_why_it_cannot(edit_tree):
    user = edit_tree(TREE)
    user.hold(user.at("d"), user.at("a", below=-0.4))
    assert user.canvas.preview[:2] == ((user.node("a").index, -1), "")
    user.release()
    assert user.shape == "top(d a not(b) or(c))"

    user.select("a", "b")
    user.drag(user.at("a"), user.at("or"))
    assert (user.shape, user.selected) == ("top(d not or(c a b))", "a b")

    user.hold(user.at("or"), user.at("c", below=0.4))
    assert user.canvas.preview[1] == "a node cannot go inside itself"
    user.release()
    assert "inside itself" in user.message
    user.hold(user.at("d"), user.at("not"))
    user.press("Esc")
    user.release()
    assert user.shape == "top(d not or(c a b))"


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # PySide6 6.9 has only the form that 6.12 deprecates
def test_the_palette_is_searched_by_description_and_its_nodes_are_dropped_in(edit_tree):
    user = edit_tree(TREE)
    user.press("Ctrl+2")
    user.type("swaps its child")
    palette = user.parts.palette
    assert palette.about.text() == "Swaps its child's SUCCESS and FAILURE."
    data, at, copy = palette.list.mimeData([palette.list.currentItem()]), user.at("or"), Qt.DropAction.CopyAction
    for event in (
        QDragEnterEvent(at, copy, data, LEFT, PLAIN),
        QDropEvent(QPointF(at), copy, data, LEFT, PLAIN),
    ):
        QApplication.sendEvent(user.canvas, event)
    assert user.shape == "top(a not(b) or(c d Inverter))"


def test_the_clipboard_holds_xml_that_works_between_tabs_and_with_a_text_editor(edit_tree):
    user = edit_tree(TREE)
    user.hold(user.at("d") + QPoint(90, 30), user.at("c"), modifier=Qt.KeyboardModifier.ShiftModifier)
    user.release()
    user.press("Ctrl+D", "Ctrl+X")
    assert QApplication.clipboard().text() == '<Sleep name="c" msec="3"/>\n<Sleep name="d" msec="4"/>\n'
    assert not user.document.modified
    user.press("Ctrl+N")
    user.add("race")
    user.press("Ctrl+V")
    QApplication.clipboard().setText("<Inverter><Strange/></Inverter>")
    user.press("Ctrl+V")
    QApplication.clipboard().setText("<Inverter>")
    user.press("Ctrl+V")
    assert user.shape == "Race(c d Inverter(Strange))"
    assert "Inverter" in user.message


def test_every_change_of_shape_has_a_key(edit_tree):
    user = edit_tree(TREE)
    user.press("Right", "Right", "Shift+Down", "W")
    user.answer("parallel")
    assert user.shape == "top(Parallel(a not(b)) or(c d))"
    user.press("Alt+Down", "Alt+Right", "T")
    user.answer("race")
    assert user.shape == "top(or(c d Race(a not(b))))"
    user.press("Alt+Left", "U", "Del", "F2")
    user.answer("either")
    user.press("N")
    user.answer("a <note>")
    assert (user.shape, user.node("either").note) == ("top(either(c d))", "a <note>")
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.selected == "a not"


def test_the_command_palette_lists_every_action_with_a_shortcut_of_its_own(edit_tree):
    user = edit_tree(TREE)
    user.press("Ctrl+P")
    listing = user.parts.picker.list
    listed = {listing.topLevelItem(row).text(0) for row in range(listing.topLevelItemCount())}
    menus = [menu for menu in user.window.menuBar().findChildren(QMenu) if menu.title()]
    actions = [action for menu in menus for action in menu.actions() if action.text()]
    assert listed == {action.text() for action in actions}
    keys = [key.toString() for action in actions for key in action.shortcuts() if not key.isEmpty()]
    assert len(keys) == len(set(keys))
    user.type("select all")
    assert listing.currentItem().text(1) == "Ctrl+A"
    user.press("Return")
    assert user.selected == "top a not b or c d"


def test_a_random_run_of_keys_and_drags_can_all_be_undone(edit_tree):
    user, rng = edit_tree(TREE), random.Random(6)
    original, workspace = user.document.text, user.model.trees.workspace
    keys = ["Ctrl+D", "Ctrl+X", "Ctrl+V", "U", "D", "Shift+E", "Ctrl+Z", "Ctrl+Y", "Alt+Up", "Alt+Left", "Alt+Right"]
    asking = {"Tab": "sequence", "W": "fallback", "T": "race", "E": "part{}", "F2": "name{}"}

    def somewhere():
        box = user.canvas.scene.rectangle(rng.choice(list(user.canvas.scene.boxes)))
        return user.canvas.transform().map(box.center() + QPointF(0, rng.uniform(-12, 12))).toPoint()

    for number in range(60):
        if not user.canvas.scene.nodes:
            user.add("sequence")
        user.drag(somewhere(), somewhere()) if rng.random() < 0.3 else user.click(user.canvas, somewhere())
        user.press(key := rng.choice([*keys, *asking]))
        if user.parts.picker.isVisible():
            user.answer(asking[key].format(number))
            user.press("Esc")
    assert len(workspace.undo_stack) > 20
    user.press(*["Ctrl+Z"] * len(workspace.undo_stack))
    assert (user.document.text, user.shape) == (original, "top(a not(b) or(c d))")
