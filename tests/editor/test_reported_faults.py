"""Faults that users of other editors reported about their files."""

import re

import bt_ai
from bt_ai.editor.widgets import theme
from tests.authoring.test_subtrees import CALLER, PART

ODD = """<?xml version='1.0'?>\r
<root  main_tree_to_execute='second' BTCPP_format="4" owner="me">\r
\t<BehaviorTree ID="first"><AlwaysSuccess/></BehaviorTree>\r
\t<BehaviorTree ID="second">\r
\t\t<Sequence name="top">\r
\t\t\t<!-- above -->\r
\t\t\t<Missing z = '1' name="lost" a="{b}"> <!-- inside -->\r
\t\t\t\t<Sleep name='nap'   msec='5' />\r
\t\t\t</Missing> <!-- after -->\r
\t\t\t<AlwaysFailure/>\r
\t\t</Sequence>\r
\t</BehaviorTree>\r
</root>"""


def test_a_save_changes_only_the_edited_line_and_comments_move_with_their_node(author, folder, answers):
    (path := folder / "odd.xml").write_bytes(ODD.encode())
    me = author(path)
    answers.give("same.xml", "odd.xml")
    me.press("Ctrl+Shift+S", "Ctrl+Shift+S")
    assert (folder / "same.xml").read_bytes() == ODD.encode()

    me.select("nap")
    me.fill("msec", "6")
    me.press("Ctrl+S")
    assert path.read_bytes().decode() == ODD.replace("'5'", "'6'")

    me.select("lost")
    assert (me.node("lost").missing, me.field("z").text, me.field("a").text) == (True, "1", "{b}")
    me.press("Alt+Down", "Ctrl+S")
    lines = ODD.replace("'5'", "'6'").split("\n")
    assert path.read_bytes().decode().split("\n") == [*lines[:5], lines[9], *lines[5:9], *lines[10:]]


def test_a_second_top_node_is_refused_and_a_half_built_tree_saves_and_reopens(author, answers):
    me = author("<AlwaysSuccess/>")
    me.press("Right", "Ctrl+D")
    assert "one top node" in me.message
    me.press("W")
    me.answer("timeout")
    me.press("Esc", "Right", "Del", "Ctrl+S", "Ctrl+W", "Ctrl+R", "Return")
    assert me.shape == "Timeout"
    assert {problem.split(",")[0].split(";")[0] for problem in me.problems()} == {
        "Timeout needs msec",
        "Timeout takes 1 child",
    }


def test_ports_conditions_and_included_files_are_each_saved_where_they_belong(author, write):
    part = write("part.xml", PART)
    me = author(CALLER)
    me.select("part")
    me.command("declare ports", "inout sum, step = 1")
    me.press("C")
    me.answer("while")
    me.answer("1")
    me.press("Ctrl+S")
    port = '</inout_port>\n      <input_port name="step" default="1"/>'
    assert part.read_text(encoding="utf-8") == PART.lstrip().replace("</inout_port>", port)
    assert me.document.path.read_text(encoding="utf-8") == CALLER.lstrip().replace('"2"/>', '"2" _while="1"/>')


def test_trees_that_call_each_other_or_go_too_deep_open_with_an_error(author, write):
    def chain(*calls):
        trees = "".join(f'<BehaviorTree ID="{a}"><SubTree ID="{b}"/></BehaviorTree>' for a, b in calls)
        return f'<root BTCPP_format="4" main_tree_to_execute="{calls[0][0]}">{trees}</root>'

    me = author(chain("ab", "ba"))
    assert "a -> b -> a" in me.problems()[0]
    me.window.filing.open(write("deep.xml", chain(*((f"t{n}", f"t{n + 1}") for n in range(300)))))
    assert any("beyond the limit" in problem for problem in me.problems())


def test_awkward_names_and_the_order_of_children_reach_file_and_picture(author, answers, folder):
    me, names = author("<Sequence/>"), ["hp: low", "hp: high", "巡逻 é", "巡逻 é"]
    for name in reversed(names):
        me.select("Sequence")
        me.add("alwayssuccess")
        me.press("F2")
        me.keyboard.insert(name)
        me.press("Return", *["Alt+Up"] * 3)
    answers.give("tree.svg")
    me.command("export a picture")
    me.press("Ctrl+S")
    saved = bt_ai.Document.open("main.xml").trees[0].children[0]
    assert [child.get("name") for child in saved.children] == names
    texts = re.findall(r'<text [^>]* y="([-\d.]+)"[^>]*>([^<]*)', (folder / "tree.svg").read_text(encoding="utf-8"))
    assert [text for _, text in sorted(texts, key=lambda found: float(found[0])) if text in names] == names


def test_folds_view_layout_and_theme_come_back_and_never_touch_the_file(author):
    me = author("<Sequence><Fallback><AlwaysSuccess/></Fallback><AlwaysFailure/></Sequence>")
    path, saved, colors = me.document.path, me.document.text, theme.colors
    me.press("Ctrl+L")
    me.select("Fallback")
    me.press("X", "Ctrl++")
    me.drag(me.canvas.rect().topLeft(), me.canvas.rect().center() / 3)
    me.window.sidebar.parentWidget().setSizes([300, 650, 400])
    me.command("light or dark")
    view = me.canvas.visible().center(), me.canvas.zoom, me.window.sidebar.width()
    me.press("Ctrl+S", "Ctrl+Q")

    again = author(path)
    assert (again.canvas.visible().center(), again.canvas.zoom, again.window.sidebar.width()) == view
    assert (again.canvas.scene.folded, again.canvas.sideways) == ({again.node("Fallback").index}, False)
    assert theme.colors is not colors
    assert path.read_text(encoding="utf-8") == saved
