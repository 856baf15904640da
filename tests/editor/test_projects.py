import pytest

import bt_ai
from tests.authoring.test_subtrees import CALLER, PART


def test_a_folder_is_searched_and_refactored_across_its_files(author, write, folder):
    main, part = write("main.xml", CALLER), write("part.xml", PART)
    me = author(folder)
    me.select("part")
    me.press("X")
    assert me.node("add").index in me.canvas.scene.boxes
    me.press("Return")
    assert (me.document.path, me.window.tabs.count()) == (part, 2)
    me.press("Shift+F12", "Return")
    assert (me.document.path, me.selected) == (main, "part")

    me.command("rename the tree", "main")
    assert "already a tree" in me.window.picker.help.text()
    me.answer("adder")
    me.press("Shift+F2")
    me.answer("sum")
    me.answer("amount")
    me.press("Ctrl+S")
    assert '<SubTree ID="adder" amount="{total}"' in main.read_text(encoding="utf-8")
    assert "amount := amount" in part.read_text(encoding="utf-8")
    me.press("Ctrl+Z", "Ctrl+Z", "Ctrl+S")
    assert [path.read_text(encoding="utf-8") for path in (main, part)] == [CALLER.lstrip(), PART.lstrip()]

    me.press("Ctrl+F")
    me.answer("result spare")
    me.press("E")
    me.answer("ending")
    assert me.node("ending").ports == {"result": "{result}", "total": "{total}", "spare": "{spare}"}
    me.press("Shift+E")
    assert me.shape == "Sequence(Script part Script)"


def test_a_groot_project_lets_its_files_see_each_others_trees_and_models(author, write):
    write("one.xml", '<Sequence><SubTree ID="two"/><Spin turns="2"/></Sequence>')
    write("two.xml", "<Strange far='3'/>")
    model = '<TreeNodesModel><Action ID="Spin"><input_port name="turns"/></Action></TreeNodesModel>'
    includes = '<include path="one.xml"/><include path="two.xml"/>'
    me = author(write("robot.btproj", f'<root BTCPP_format="4">{includes}{model}</root>'))
    assert [problem.split(";")[0] for problem in me.problems()] == ["unknown node Strange"]
    me.press("F8")
    me.command("declare ports", "")
    assert me.problems() == []


def test_a_shipped_tree_is_read_only_until_one_makes_an_own_copy(author, answers, folder):
    me = author("tank/classic")
    me.select("three phases")
    me.press("Del")
    assert ("read-only" in me.window.tabs.tabText(0), me.document.modified) == (True, False)
    answers.give("mine.xml")
    me.choose("Make my own copy")
    me.select("three phases")
    me.press("Del", "Ctrl+S")
    assert (me.shape, me.problems()) == ("move and shoot(shoot)", [])
    assert bt_ai.Document.open(folder / "mine.xml").text == me.document.text


def test_a_tree_that_calls_a_neighbour_without_an_include_runs_and_takes_edits(author, write, folder):
    write("a_main.xml", '<SubTree ID="part"/>')
    part = write("part.xml", '<Drive left="1" right="1"/>')
    me = author(folder)
    me.press("F5")
    debugger = me.window.player.require()
    me.window.player.pause()
    assert [node.tag for node in debugger.look.outline.nodes] == ["SubTree", "Drive"]
    document = me.window.desk.workspace.open(part)
    document.set(document.trees[0].children[0], "left", "0.5")
    assert debugger.reload()
    debugger.play(40)
    debugger.seek(35)
    debugger.play_on()
    debugger.step()
    assert debugger.look.outline.nodes[1].ports["left"] == "0.5"


def test_a_tree_with_an_error_that_only_the_checker_finds_is_not_tried(author, write):
    me = author(write("hero.xml", '<Wait _skipIf="hul > 20"/>'))
    with pytest.raises(bt_ai.Error, match="unknown name 'hul'"):
        me.window.debugging.try_tree()
    assert me.window.player.debugger is None
