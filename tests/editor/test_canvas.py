import re
from itertools import combinations

from PySide6.QtCore import QPoint
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication, QLabel

import bt_ai
from bt_ai.editor.widgets import theme
from tests.editor.test_building import TREE


def test_drawn_order_is_run_order_in_both_directions_and_nothing_overlaps(edit_tree):
    user = edit_tree("tank/classic")
    user.press("Shift+X")
    for axis in (1, 0):
        scene = user.canvas.scene
        assert len(scene.boxes) == len(scene.nodes) > 50
        for node in scene.nodes:
            places = [scene.boxes[child][axis] for child in node.children]
            assert places == sorted(places)
        assert not any(one.intersects(other) for one, other in combinations(scene.rectangles.values(), 2))
        user.press("Ctrl+L")
    assert (user.node("get to safety").reactive, user.node("three phases").reactive) == (True, False)


def test_the_minimap_shows_while_a_part_is_out_of_sight_and_leads_there(edit_tree):
    user = edit_tree(TREE)
    user.press(*["Ctrl++"] * 5)
    before = user.canvas.visible().center()
    user.click(user.canvas.minimap, QPoint(10, 50))
    assert user.canvas.visible().center().x() < before.x()
    user.press("F")
    assert user.canvas.visible().contains(user.canvas.scene.bounds)
    assert not user.canvas.minimap.isVisible()


def test_a_problem_is_a_badge_and_a_row_that_leads_to_its_node_and_its_xml(edit_tree):
    user = edit_tree('<Sequence>\n<Fallback name="or">\n<Sleep name="c" msec="soon"/>\n</Fallback>\n</Sequence>')
    user.select("or")
    user.press("X")
    assert user.problems() == ["msec of Sleep: 'soon' is not a number"]
    assert user.node("or").index in user.canvas.decorations.badges
    table, text = user.parts.problems.table, user.parts.xml.text
    user.click(table.viewport(), table.visualItemRect(table.topLevelItem(0)).center())
    user.press("Ctrl+3")
    assert (user.selected, text.textCursor().block().text().strip()) == ("c", '<Sleep name="c" msec="soon"/>')
    user.select("c")
    for key in ("Del", "Ctrl+Z", "Alt+Left"):
        user.press(key)
        user.qtbot.waitUntil(lambda: text.toPlainText() == user.document.text)


def test_a_picture_has_the_folds_and_the_theme_of_the_canvas(edit_tree, answers, folder):
    user = edit_tree(TREE.replace('"c"', '"hidden"'))
    user.select("or")
    user.press("X")
    answers.give("tree.svg")
    user.command("export a picture")
    picture = (folder / "tree.svg").read_text(encoding="utf-8")
    assert (">top<" in picture, "hidden" in picture, theme.colors.ground in picture) == (True, False, True)
    user.press("Ctrl+Shift+C")
    assert QApplication.clipboard().image().width() > 100


def test_names_are_plain_text_everywhere(edit_tree):
    name, written = "<b>a&b</b><img src=x>", "&lt;b>a&amp;b&lt;/b>&lt;img src=x>"
    user = edit_tree(f'<root><BehaviorTree ID="{written}"><Sequence name="{written}"/></BehaviorTree></root>')
    tip = QTextDocument()
    tip.setHtml(user.canvas.tooltip(user.canvas.scene.nodes[0]))
    assert tip.toPlainText().startswith(name)
    assert user.parts.tabs.tabText(0) == name.replace("&", "&&")
    user.press("Tab")
    labels = [label for label in user.window.findChildren(QLabel) if name in label.text()]
    assert [label.textFormat().name for label in labels] == ["PlainText"] * 2


def test_awkward_names_and_the_order_of_children_reach_file_and_picture(edit_tree, answers, folder):
    user, names = edit_tree("<Sequence/>"), ["hp: low", "hp: high", "巡逻 é", "巡逻 é"]
    for name in reversed(names):
        user.select("Sequence")
        user.add("alwayssuccess")
        user.press("F2")
        user.keyboard.insert(name)
        user.press("Return", *["Alt+Up"] * 3)
    answers.give("tree.svg")
    user.command("export a picture")
    user.press("Ctrl+S")
    saved = bt_ai.Document.open("main.xml").trees[0].children[0]
    assert [child.get("name") for child in saved.children] == names
    texts = re.findall(r'<text [^>]* y="([-\d.]+)"[^>]*>([^<]*)', (folder / "tree.svg").read_text(encoding="utf-8"))
    assert [text for _, text in sorted(texts, key=lambda found: float(found[0])) if text in names] == names
