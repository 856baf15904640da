import pytest

import bt_ai
from tests.authoring.test_subtrees import CALLER, PART


def test_a_folder_is_searched_and_refactored_across_its_files(edit_tree, write, folder):
    main, part = write("main.xml", CALLER), write("part.xml", PART)
    user = edit_tree(folder)
    user.select("part")
    user.press("X")
    assert user.node("add").index in user.canvas.scene.boxes
    user.press("Return")
    assert (user.document.path, user.parts.tabs.count()) == (part, 2)
    user.press("Shift+F12", "Return")
    assert (user.document.path, user.selected) == (main, "part")

    user.command("rename the tree", "main")
    assert "already a tree" in user.parts.picker.help.text()
    user.answer("adder")
    user.press("Shift+F2")
    user.answer("sum")
    user.answer("amount")
    user.press("Ctrl+S")
    assert '<SubTree ID="adder" amount="{total}"' in main.read_text(encoding="utf-8")
    assert "amount := amount" in part.read_text(encoding="utf-8")
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+S")
    assert [path.read_text(encoding="utf-8") for path in (main, part)] == [CALLER.lstrip(), PART.lstrip()]

    user.press("Ctrl+F")
    user.answer("result spare")
    user.press("E")
    user.answer("ending")
    assert user.node("ending").ports == {"result": "{result}", "total": "{total}", "spare": "{spare}"}
    user.press("Shift+E")
    assert user.shape == "Sequence(Script part Script)"


def test_a_groot_project_lets_its_files_see_each_others_trees_and_models(edit_tree, write):
    write("one.xml", '<Sequence><SubTree ID="two"/><Spin turns="2"/></Sequence>')
    write("two.xml", "<Strange far='3'/>")
    model = '<TreeNodesModel><Action ID="Spin"><input_port name="turns"/></Action></TreeNodesModel>'
    includes = '<include path="one.xml"/><include path="two.xml"/>'
    user = edit_tree(write("robot.btproj", f'<root BTCPP_format="4">{includes}{model}</root>'))
    assert [problem.split(";")[0] for problem in user.problems()] == ["unknown node Strange"]
    user.press("F8")
    user.command("declare ports", "")
    assert user.problems() == []


def test_a_shipped_tree_is_read_only_until_one_makes_an_own_copy(edit_tree, answers, folder):
    user = edit_tree("tank/classic")
    user.select("three phases")
    user.press("Del")
    assert ("read-only" in user.parts.tabs.tabText(0), user.document.modified) == (True, False)
    answers.give("mine.xml")
    user.choose("Make my own copy")
    user.select("three phases")
    user.press("Del", "Ctrl+S")
    assert (user.shape, user.problems()) == ("move and shoot(shoot)", [])
    assert bt_ai.Document.open(folder / "mine.xml").text == user.document.text


def test_a_tree_that_calls_a_neighbour_without_an_include_runs_and_takes_edits(edit_tree, write, folder):
    write("a_main.xml", '<SubTree ID="part"/>')
    part = write("part.xml", '<Drive left="1" right="1"/>')
    user = edit_tree(folder)
    user.press("F5")
    debugger = user.model.playback.require()
    user.model.playback.pause()
    assert [node.tag for node in debugger.look.outline.nodes] == ["SubTree", "Drive"]
    document = user.model.trees.workspace.open(part)
    document.set(document.trees[0].children[0], "left", "0.5")
    assert debugger.reload()
    debugger.play(40)
    debugger.seek(35)
    debugger.play_on()
    debugger.step()
    assert debugger.look.outline.nodes[1].ports["left"] == "0.5"


def test_a_tree_with_an_error_that_only_the_checker_finds_is_not_tried(edit_tree, write):
    user = edit_tree(write("hero.xml", '<Wait _skipIf="hul > 20"/>'))
    with pytest.raises(bt_ai.Error, match="unknown name 'hul'"):
        user.model.session.run_tree()
    assert user.model.playback.debugger is None


def test_ports_conditions_and_included_files_are_each_saved_where_they_belong(edit_tree, write):
    part = write("part.xml", PART)
    user = edit_tree(CALLER)
    user.select("part")
    user.command("declare ports", "inout sum, step = 1")
    user.press("C")
    user.answer("while")
    user.answer("1")
    user.press("Ctrl+S")
    port = '</inout_port>\n      <input_port name="step" default="1"/>'
    assert part.read_text(encoding="utf-8") == PART.lstrip().replace("</inout_port>", port)
    assert user.document.path.read_text(encoding="utf-8") == CALLER.lstrip().replace('"2"/>', '"2" _while="1"/>')


def test_trees_that_call_each_other_or_go_too_deep_open_with_an_error(edit_tree, write):
    def chain(*calls):
        trees = "".join(f'<BehaviorTree ID="{a}"><SubTree ID="{b}"/></BehaviorTree>' for a, b in calls)
        return f'<root BTCPP_format="4" main_tree_to_execute="{calls[0][0]}">{trees}</root>'

    user = edit_tree(chain("ab", "ba"))
    assert "a -> b -> a" in user.problems()[0]
    user.parts.file_actions.open(write("deep.xml", chain(*((f"t{n}", f"t{n + 1}") for n in range(300)))))
    assert any("beyond the limit" in problem for problem in user.problems())
