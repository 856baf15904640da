import pytest

import bt_ai
from bt_ai.authoring import structure
from bt_ai.authoring.workspace import ReadOnlyError
from bt_ai.builtin import BUILTIN
from tests.authoring.project import Project
from tests.spies import Actor, spies

TREE = """
<Sequence name="top">
  <!-- about a -->
  <Do name="a" who="a"/> <!-- after a -->
  <Inverter name="not">
    <Do name="b" who="b" gives="F"/>
  </Inverter>
  <Fallback name="or">
    <Do name="c" who="c"/>
    <Do name="d" who="d"/>
  </Fallback>
</Sequence>
"""


@pytest.fixture
def tree(project):
    return project(TREE)


@pytest.mark.parametrize(
    ("selected", "expected"),
    [
        ("a", "top(a new not(b) or(c d))"),
        ("b", "top(a not(b) new or(c d))"),
        ("or", "top(a not(b) or(c d new))"),
    ],
)
def test_a_new_node_goes_to_the_nearest_place_with_room(tree, selected, expected):
    structure.add(
        tree.workspace, structure.default_insertion_point(tree.plan, tree[selected]), "Sleep", {"name": "new"}
    )
    assert tree.shape == expected


def test_moved_nodes_keep_their_order_and_their_comments(tree):
    structure.move(tree.workspace, tree.all("not a b"), structure.point_beside(tree["c"], after=True))
    assert tree.shape == "top(or(c a not(b) d))"
    assert '        <!-- about a -->\n        <Do name="a" who="a"/> <!-- after a -->\n' in tree.document.text


@pytest.mark.parametrize(
    ("moving", "into", "reason"),
    [
        ("or", "or", "inside itself"),
        ("top", "or", "inside itself"),
        ("a", "not", "only one"),
        ("a", "c", "no children"),
    ],
)
def test_an_impossible_move_says_why_and_changes_nothing(tree, moving, into, reason):
    with pytest.raises(bt_ai.Error, match=reason):
        structure.move(tree.workspace, [tree[moving]], structure.point_inside(tree[into]))
    assert (tree.document.text, tree.workspace.undo_stack) == (tree.original, [])


def test_a_copy_is_plain_xml_without_its_indentation(tree):
    assert structure.copy(tree.all("not b")) == (
        '<Inverter name="not">\n  <Do name="b" who="b" gives="F"/>\n</Inverter>\n'
    )


def test_pasting_a_whole_file_takes_the_nodes_of_its_main_tree(tree):
    text = '<root main_tree_to_execute="y"><BehaviorTree ID="x"><X/></BehaviorTree><BehaviorTree ID="y"><Y/>'
    structure.paste(tree.workspace, structure.point_inside(tree["or"]), text + "</BehaviorTree></root>")
    assert tree.shape == "top(a not(b) or(c d Y))"


@pytest.mark.parametrize("text", ["", "some words", "<Sequence>", "<root/>", "<A b='\x01'/>"])
def test_pasting_text_without_a_node_is_refused(tree, text):
    with pytest.raises(bt_ai.Error):
        structure.paste(tree.workspace, structure.point_inside(tree["or"]), text)
    assert (tree.document.text, tree.workspace.undo_stack) == (tree.original, [])


def test_unwrapping_reverses_a_wrap_byte_for_byte(tree):
    structure.wrap(tree.workspace, tree.all("a not"), BUILTIN["Parallel"])
    assert tree.shape == "top(Parallel(a not(b)) or(c d))"
    structure.unwrap(tree.workspace, tree["Parallel"])
    assert tree.document.text == tree.original


def test_only_neighbours_that_fit_can_be_wrapped(tree):
    with pytest.raises(bt_ai.Error, match="neighbours"):
        structure.wrap(tree.workspace, tree.all("a c"), BUILTIN["Sequence"])
    with pytest.raises(bt_ai.Error, match="cannot take 2"):
        structure.wrap(tree.workspace, tree.all("c d"), BUILTIN["Inverter"])


def test_a_change_of_type_keeps_children_and_ports(project):
    tree = project('<Timeout name="t" msec="5"><Do name="a" who="a"/></Timeout>')
    structure.change_type(tree.workspace, tree["t"], BUILTIN["Cooldown"])
    assert tree.document.text == tree.original.replace("Timeout", "Cooldown")


def test_a_disabled_node_is_skipped_and_gets_its_own_condition_back(project):
    tree = project('<Sequence><Do name="a" who="a" _skipIf="1 > 2"/><Do name="b" who="b"/><Do who="c"/></Sequence>')
    structure.set_disabled(tree.workspace, tree.all("a b"), True)
    bt_ai.load(tree.document, spies).spawn(actor := Actor()).tick(0)
    assert (actor.story, tree["b"].element.get("_skipIf")) == ("c+ cS", "true")
    structure.set_disabled(tree.workspace, tree.all("a b"), False)
    assert tree.document.text == tree.original


def test_a_shipped_tree_refuses_edits(folder):
    tree = Project(bt_ai.files.find_tree("tank/classic"))
    with pytest.raises(ReadOnlyError):
        structure.remove(tree.workspace, [tree["three phases"]])
    assert tree.document.text == tree.original
