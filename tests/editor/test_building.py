import random

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

import bt_ai
from bt_ai.match.plugins import find_world
from tests.editor.author import LEFT, PLAIN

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


def test_a_tank_that_shoots_is_built_and_run_from_the_keyboard(author, answers):
    me = author()
    me.add("reactiveseq")
    me.add("nearestenemy", "")
    me.add("aim", "")
    me.add("fire")
    assert (me.shape, me.problems()) == ("ReactiveSequence(NearestEnemy AimAt Fire)", [])
    me.press("F5", "Space")
    debugger = me.window.player.debugger
    me.window.player.step()
    assert me.canvas.decorations.lights[me.node("Fire").index].sign == "▶"

    me.press("D")
    me.qtbot.waitUntil(lambda: "next tick" in me.message)
    me.window.player.step()
    assert me.window.player.debugger is debugger
    assert me.canvas.decorations.lights[me.node("Fire").index].sign == "»"

    answers.give("gunner.xml")
    me.press("Ctrl+Z", "Ctrl+S")
    assert bt_ai.check("gunner.xml", find_world("tanks").nodes) == []
    me.press("Ctrl+F5")
    assert (me.window.player.debugger is debugger, me.window.tabs.tabText(0)) == (False, "gunner")


def test_dragging_shows_where_a_node_lands_or_why_it_cannot(author):
    me = author(TREE)
    me.hold(me.at("d"), me.at("a", below=-0.4))
    assert me.canvas.preview[:2] == ((me.node("a").index, -1), "")
    me.release()
    assert me.shape == "top(d a not(b) or(c))"

    me.select("a", "b")
    me.drag(me.at("a"), me.at("or"))
    assert (me.shape, me.selected) == ("top(d not or(c a b))", "a b")

    me.hold(me.at("or"), me.at("c", below=0.4))
    assert me.canvas.preview[1] == "a node cannot go inside itself"
    me.release()
    assert "inside itself" in me.message
    me.hold(me.at("d"), me.at("not"))
    me.press("Esc")
    me.release()
    assert me.shape == "top(d not or(c a b))"


def test_the_palette_is_searched_by_description_and_its_nodes_are_dropped_in(author):
    me = author(TREE)
    me.press("Ctrl+2")
    me.type("swaps its child")
    palette = me.window.nodes
    assert palette.about.text() == "Swaps its child's SUCCESS and FAILURE."
    data, at, copy = palette.list.mimeData([palette.list.currentItem()]), me.at("or"), Qt.DropAction.CopyAction
    for event in (
        QDragEnterEvent(QPointF(at), copy, data, LEFT, PLAIN),
        QDropEvent(QPointF(at), copy, data, LEFT, PLAIN),
    ):
        QApplication.sendEvent(me.canvas, event)
    assert me.shape == "top(a not(b) or(c d Inverter))"


def test_the_clipboard_holds_xml_that_works_between_tabs_and_with_a_text_editor(author):
    me = author(TREE)
    me.hold(me.at("d") + QPoint(90, 30), me.at("c"), modifier=Qt.KeyboardModifier.ShiftModifier)
    me.release()
    me.press("Ctrl+D", "Ctrl+X")
    assert QApplication.clipboard().text() == '<Sleep name="c" msec="3"/>\n<Sleep name="d" msec="4"/>\n'
    assert not me.document.modified
    me.press("Ctrl+N")
    me.add("race")
    me.press("Ctrl+V")
    QApplication.clipboard().setText("<Inverter><Strange/></Inverter>")
    me.press("Ctrl+V")
    QApplication.clipboard().setText("<Inverter>")
    me.press("Ctrl+V")
    assert me.shape == "Race(c d Inverter(Strange))"
    assert "Inverter" in me.message


def test_every_change_of_shape_has_a_key(author):
    me = author(TREE)
    me.press("Right", "Right", "Shift+Down", "W")
    me.answer("parallel")
    assert me.shape == "top(Parallel(a not(b)) or(c d))"
    me.press("Alt+Down", "Alt+Right", "T")
    me.answer("race")
    assert me.shape == "top(or(c d Race(a not(b))))"
    me.press("Alt+Left", "U", "Del", "F2")
    me.answer("either")
    me.press("N")
    me.answer("a <note>")
    assert (me.shape, me.node("either").note) == ("top(either(c d))", "a <note>")
    me.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert me.selected == "a not"


def test_the_command_palette_lists_every_action_with_a_shortcut_of_its_own(author):
    me = author(TREE)
    me.press("Ctrl+P")
    listing = me.window.picker.list
    listed = {listing.topLevelItem(row).text(0) for row in range(listing.topLevelItemCount())}
    menus = [menu.menu() for menu in me.window.menuBar().actions()]
    actions = [action for menu in menus for action in menu.actions() if action.text()]
    assert listed == {action.text() for action in actions}
    keys = [key.toString() for action in actions for key in action.shortcuts() if not key.isEmpty()]
    assert len(keys) == len(set(keys))
    me.type("select all")
    assert listing.currentItem().text(1) == "Ctrl+A"
    me.press("Return")
    assert me.selected == "top a not b or c d"


def test_a_random_run_of_keys_and_drags_can_all_be_undone(author):
    me, chance = author(TREE), random.Random(6)
    original, workspace = me.document.text, me.window.desk.workspace
    keys = ["Ctrl+D", "Ctrl+X", "Ctrl+V", "U", "D", "Shift+E", "Ctrl+Z", "Ctrl+Y", "Alt+Up", "Alt+Left", "Alt+Right"]
    asking = {"Tab": "sequence", "W": "fallback", "T": "race", "E": "part{}", "F2": "name{}"}

    def somewhere():
        box = me.canvas.scene.rectangle(chance.choice(list(me.canvas.scene.boxes)))
        return me.canvas.transform().map(box.center() + QPointF(0, chance.uniform(-12, 12))).toPoint()

    for number in range(60):
        if not me.canvas.scene.nodes:
            me.add("sequence")
        me.drag(somewhere(), somewhere()) if chance.random() < 0.3 else me.click(me.canvas, somewhere())
        me.press(key := chance.choice([*keys, *asking]))
        if me.window.picker.isVisible():
            me.answer(asking[key].format(number))
            me.press("Esc")
    assert len(workspace.done) > 20
    me.press(*["Ctrl+Z"] * len(workspace.done))
    assert (me.document.text, me.shape) == (original, "top(a not(b) or(c d))")
