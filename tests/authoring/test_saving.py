import pytest

import bt_ai
from bt_ai.authoring import autosave, references, save_as, structure
from bt_ai.authoring.workspace import Workspace

CALLER = '<root BTCPP_format="4"><include path="{}"/><BehaviorTree ID="main"><SubTree ID="{}"/></BehaviorTree></root>'


def test_saving_elsewhere_keeps_the_includes_working(project, write, folder):
    write("part.xml", "<AlwaysSuccess/>")
    tree = project(CALLER.format("part.xml", "part"))
    with pytest.raises(bt_ai.Error, match="cannot write"):
        save_as.save_as(tree.workspace, tree.document, folder / "sub" / "main.xml")
    assert (tree.document.text, tree.workspace.undo_stack, tree.workspace.redo_stack) == (tree.original, [], [])
    (folder / "sub").mkdir()
    save_as.save_as(tree.workspace, tree.document, folder / "sub" / "main.xml")
    assert bt_ai.load(folder / "sub" / "main.xml").spawn(None).tick(0) is bt_ai.Status.SUCCESS


def test_the_caller_of_a_shipped_tree_is_redirected_to_the_users_copy(project, folder):
    tree = project(CALLER.format("tank/dodge", "dodge"))
    copy = save_as.save_copy(tree.workspace, tree.tree("dodge").document, folder / "duck.xml", tree.document)
    assert (tree.shape, tree.plan.nodes[1].document, copy.modified) == ("duck", copy, False)
    assert list(tree.plan.library.subtree_models["duck"].ports) == ["margin"]


def test_a_draft_comes_back_as_an_edit_of_its_file(project, folder):
    tree = project('<Sleep msec="1"/>')
    structure.set_attribute(tree.workspace, tree["Sleep"], "msec", "2")
    autosave.DraftStore(folder).sync([autosave.Draft(tree.document.file, tree.document.text, tree.original)])
    (folder / "torn.json").write_text('{"file": ')
    ((_, draft),) = autosave.read_drafts(folder)
    document = autosave.restore(later := Workspace(), draft)
    assert document.text == tree.document.text
    later.undo()
    assert document.text == tree.original


def test_a_draft_whose_file_is_gone_comes_back_as_a_new_file(folder):
    text = bt_ai.Document.new("lost").text
    document = autosave.restore(Workspace(), autosave.Draft(str(folder / "lost.xml"), text))
    assert (document.text, document.modified) == (text, True)


def test_a_reload_can_be_undone_to_get_the_unsaved_edits_back(project, write):
    tree = project('<Sleep msec="1"/>')
    structure.set_attribute(tree.workspace, tree["Sleep"], "msec", "2")
    write("main.xml", '<Sleep msec="333"/>')
    tree.workspace.reload(tree.document)
    assert (tree["Sleep"].element.get("msec"), tree.document.modified) == ("333", False)
    tree.workspace.undo()
    assert (tree["Sleep"].element.get("msec"), tree.document.modified) == ("2", True)


def test_saving_over_another_open_file_is_refused_while_that_has_unsaved_edits(write):
    workspace = Workspace()
    first, second = (workspace.open(write(name, "<AlwaysSuccess/>")) for name in ("first.xml", "second.xml"))
    with workspace.edit("Name", second):
        second.set(second.trees[0].children[0], "name", "not saved yet")
    before = second.path.read_bytes()
    with pytest.raises(bt_ai.Error, match="not saved"):
        workspace.save(first, second.path)
    assert workspace.unsaved == [second] and second.path.read_bytes() == before


def test_a_game_with_nodes_of_its_own_is_offered_no_tree_of_a_shipped_world(folder):
    assert references.known_trees(Workspace(), bt_ai.Nodes()) == []
