from itertools import combinations

from PySide6.QtCore import QPoint
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication, QLabel

from bt_ai.editor.widgets import theme
from tests.editor.test_building import TREE


def test_drawn_order_is_run_order_in_both_directions_and_nothing_overlaps(author):
    me = author("tank/classic")
    me.press("Shift+X")
    for axis in (1, 0):
        scene = me.canvas.scene
        assert len(scene.boxes) == len(scene.nodes) > 50
        for node in scene.nodes:
            places = [scene.boxes[child][axis] for child in node.children]
            assert places == sorted(places)
        assert not any(one.intersects(other) for one, other in combinations(scene.rectangles.values(), 2))
        me.press("Ctrl+L")
    assert (me.node("get to safety").reactive, me.node("three phases").reactive) == (True, False)


def test_the_minimap_shows_while_a_part_is_out_of_sight_and_leads_there(author):
    me = author(TREE)
    me.press(*["Ctrl++"] * 5)
    before = me.canvas.visible().center()
    me.click(me.canvas.minimap, QPoint(10, 50))
    assert me.canvas.visible().center().x() < before.x()
    me.press("F")
    assert me.canvas.visible().contains(me.canvas.scene.bounds)
    assert not me.canvas.minimap.isVisible()


def test_a_problem_is_a_badge_and_a_row_that_leads_to_its_node_and_its_xml(author):
    me = author('<Sequence>\n<Fallback name="or">\n<Sleep name="c" msec="soon"/>\n</Fallback>\n</Sequence>')
    me.select("or")
    me.press("X")
    assert me.problems() == ["msec of Sleep: 'soon' is not a number"]
    assert me.node("or").index in me.canvas.decorations.flags
    table, text = me.window.problems.table, me.window.source.text
    me.click(table.viewport(), table.visualItemRect(table.topLevelItem(0)).center())
    me.press("Ctrl+3")
    assert (me.selected, text.textCursor().block().text().strip()) == ("c", '<Sleep name="c" msec="soon"/>')
    me.select("c")
    for key in ("Del", "Ctrl+Z", "Alt+Left"):
        me.press(key)
        me.qtbot.waitUntil(lambda: text.toPlainText() == me.document.text)


def test_a_picture_has_the_folds_and_the_theme_of_the_canvas(author, answers, folder):
    me = author(TREE.replace('"c"', '"hidden"'))
    me.select("or")
    me.press("X")
    answers.give("tree.svg")
    me.command("export a picture")
    picture = (folder / "tree.svg").read_text(encoding="utf-8")
    assert (">top<" in picture, "hidden" in picture, theme.colors.ground in picture) == (True, False, True)
    me.press("Ctrl+Shift+C")
    assert QApplication.clipboard().image().width() > 100


def test_names_are_plain_text_everywhere(author):
    name, written = "<b>a&b</b><img src=x>", "&lt;b>a&amp;b&lt;/b>&lt;img src=x>"
    me = author(f'<root><BehaviorTree ID="{written}"><Sequence name="{written}"/></BehaviorTree></root>')
    tip = QTextDocument()
    tip.setHtml(me.canvas.tooltip(me.canvas.scene.nodes[0]))
    assert tip.toPlainText().startswith(name)
    assert me.window.tabs.tabText(0) == name.replace("&", "&&")
    me.press("Tab")
    labels = [label for label in me.window.findChildren(QLabel) if name in label.text()]
    assert [label.textFormat().name for label in labels] == ["PlainText"] * 2
