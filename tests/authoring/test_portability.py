"""What the editor writes loads in BehaviorTree.CPP."""

import random

import pytest

import bt_ai
from bt_ai.authoring import port_declarations, renaming, save_as, structure, subtrees
from bt_ai.builtin import BUILTIN
from bt_ai.checker.check import check_library
from bt_ai.checker.cpp_names import is_standard
from bt_ai.plan.outline_builder import outline_of
from tests.authoring.project import Project
from tests.spies import wrap

MAIN = """<root BTCPP_format="4" main_tree_to_execute="main">
  <include path="part.xml"/>
  <BehaviorTree ID="main">
    <Sequence name="top">
      <Script name="set" code="n := 1"/>
      <ReactiveSequence name="reactive">
        <ScriptCondition name="test" code="n == 1" _skipIf="n == 2" _failureIf="n == 1"/>
      </ReactiveSequence>
      <Action name="long" ID="AlwaysSuccess"/>
      <SubTree name="call" ID="part"/>
    </Sequence>
  </BehaviorTree>
</root>
"""
PART = '<root BTCPP_format="4"><BehaviorTree ID="part"><Script code="result := 2"/></BehaviorTree></root>'
NAMES = ["go home", "a.b", "x/y", "ns:t", "root", "Root", "Sleep", "Sequence", "守卫", "plain", "_p", "n", "call", " "]
PORTS = ["a", "out result", "inout n", "b = 2, out c", 'd = ""', "_e", ""]
SCRIPTS = ["n == 2", "n := 3", "m := n + 1; m > 1", ""]
FOREIGN_NUMBERS = ["1.5", " 2", "+1", "-1"]
FOREIGN_VALUES = [*FOREIGN_NUMBERS, "yes", "x := .5", "größe := 1", "1;", "1 | 2 + 3", "{n}", "1; 2", "3", "true"]


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "part.xml").write_text(PART)
    (tmp_path / "main.xml").write_text(MAIN)
    return Project(tmp_path / "main.xml", bt_ai.Nodes())


def saved_problems(tree, cpp=True):
    for document in tree.workspace.unsaved:
        tree.workspace.save(document)
    found = bt_ai.check(tree.document.path, cpp=cpp)
    return [str(problem) for problem in found if problem.severity == "error" or "CPP 4.8" in problem.message]


def edit(tree, rng, standard):
    """With `standard`, the user picks only nodes and values that BehaviorTree.CPP has."""
    workspace, plan = tree.workspace, tree.plan
    node, other = rng.choice(plan.nodes), rng.choice(plan.nodes)
    point = rng.choice([structure.point_inside(other), structure.point_beside(other, rng.random() < 0.5)])
    kinds = [each for each in BUILTIN.values() if not standard or (is_standard(each) and each.tag != "TryCatch")]
    kind = rng.choice([rng.choice(kinds), BUILTIN["ReactiveSequence"]])
    name, called = rng.choice(NAMES), rng.choice(list(plan.library.trees.values()))
    condition = rng.choice(["_skipIf", "_failureIf", "_post"])

    def wrap_and_fill():
        element = structure.wrap(workspace, [node], kind)
        with workspace.edit("Fill in", node.document):
            for port in kind.ports:
                node.document.set(element, port, rng.choice(FOREIGN_VALUES))

    edits = [
        lambda: structure.add(workspace, point, kind.tag),
        lambda: structure.add(workspace, point, "SubTree", {"ID": called.name}),
        lambda: structure.paste(workspace, point, structure.copy([node])),
        lambda: structure.paste(workspace, point, '<Action ID="AlwaysFailure"/><SubTree ID="part" name="call"/>'),
        lambda: structure.remove(workspace, [node]),
        lambda: structure.move(workspace, [node], point),
        lambda: structure.wrap(workspace, [node], kind),
        lambda: None if standard else wrap_and_fill(),
        lambda: structure.unwrap(workspace, node),
        lambda: structure.change_type(workspace, node, kind),
        lambda: structure.set_attribute(workspace, node, "name", name),
        lambda: structure.set_attribute(
            workspace, node, condition, rng.choice(SCRIPTS if standard else FOREIGN_VALUES)
        ),
        lambda: structure.set_disabled(workspace, [node], rng.random() < 0.6),
        lambda: subtrees.extract(workspace, plan, [node], name),
        lambda: subtrees.inline(workspace, plan, node),
        lambda: renaming.rename_tree(workspace, called, name),
        lambda: renaming.rename_key(workspace, called, tree.nodes, rng.choice(["n", "a", "result"]), name),
        lambda: port_declarations.declare(workspace, port_declarations.for_tree(plan, called), rng.choice(PORTS)),
    ]
    rng.choice(edits)()


@pytest.mark.parametrize("standard", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_edits_loads_in_behaviortree_cpp_unless_the_check_says_why_not(tree, seed, standard):
    cpp, rng, loaded = pytest.importorskip("behaviortreepy"), random.Random(seed), set()
    for _ in range(70):
        steps = len(tree.workspace.undo_stack)
        try:
            edit(tree, rng, standard)
        except bt_ai.Error:
            continue
        if problems := saved_problems(tree):
            assert not standard or saved_problems(tree, cpp=False), f"the editor itself caused {problems}"
            while len(tree.workspace.undo_stack) > steps:
                tree.workspace.undo()
        else:
            cpp.BehaviorTreeFactory().create_tree_from_file(tree.document.file)
            loaded.add(tuple(document.text for document in tree.plan.library.documents))
    assert len(loaded) > 12


@pytest.mark.parametrize(
    ("typed", "written"),
    [("go home", "go_home"), ("a.b/c:d", "a_b_c_d"), ("root", "root_tree"), ("Sleep", "Sleep_tree")],
)
def test_a_tree_gets_the_nearest_id_that_behaviortree_cpp_accepts(tree, typed, written):
    assert subtrees.extract(tree.workspace, tree.plan, [tree["set"]], typed).get("ID") == written
    tree.workspace.undo()
    assert subtrees.new_tree(tree.workspace, tree.document, typed).get("ID") == written
    tree.workspace.undo()
    renaming.rename_tree(tree.workspace, tree.tree("part"), typed)
    assert tree["call"].element.get("ID") == written


def test_a_new_tree_is_named_after_its_file_in_the_same_way(tree, tmp_path):
    save_as.save_as(tree.workspace, document := tree.workspace.create(), tmp_path / "my tree.v2.xml")
    assert document.trees[0].get("ID") == document.root.get("main_tree_to_execute") == "my_tree_v2"


def test_a_pasted_call_gets_a_name_of_its_own(tree):
    structure.paste(tree.workspace, structure.point_beside(tree["set"], False), structure.copy([tree["call"]]) * 2)
    assert [node.name for node in tree.plan.nodes if node.type.kind == "subtree"] == ["call 2", "call 3", "call"]
    with pytest.raises(bt_ai.Error, match="another SubTree"):
        structure.set_attribute(tree.workspace, tree["call 2"], "name", "call")


def test_callers_give_a_newly_declared_port_and_an_output_overwrites_none_of_their_keys(tree):
    port_declarations.declare(
        tree.workspace, port_declarations.for_tree(tree.plan, tree.tree("part")), "speed, out n, size = 1"
    )
    assert tree["call"].element.attributes == {"name": "call", "ID": "part", "speed": "{speed}", "n": "{n_2}"}
    tree.workspace.undo()
    assert tree.workspace.unsaved == []


def status(tree):
    return bt_ai.load(tree.document, opener=tree.workspace.open).spawn(None).tick(0)


def test_a_disabled_node_is_skipped_whatever_its_conditions_and_gets_them_back(tree):
    assert status(tree) is bt_ai.Status.FAILURE
    structure.set_disabled(tree.workspace, [tree["test"]], True)
    assert status(tree) is bt_ai.Status.SUCCESS
    assert check_library(tree.plan.library, tree.nodes) == []
    structure.set_attribute(tree.workspace, tree["test"], "_failureIf", "n > 0")
    assert status(tree) is bt_ai.Status.SUCCESS
    renaming.rename_key(tree.workspace, tree.plan.definition, tree.nodes, "n", "m")
    structure.set_disabled(tree.workspace, [tree["test"]], False)
    assert '"m == 1" _skipIf="m == 2" _failureIf="m > 0"/>' in tree.document.text


def test_a_node_that_version_0_1_0_disabled_shows_so_and_is_enabled_again(project):
    old = project(wrap("Sequence", '<AlwaysFailure name="a" _skipIf="true || (x == 2)"/>'))
    assert outline_of(old.plan).nodes[1].disabled
    structure.set_disabled(old.workspace, [old["a"]], False)
    assert old.document.text == old.original.replace("true || (x == 2)", "x == 2")


def test_renaming_a_key_spares_a_longer_name_that_is_not_ascii(project):
    tree = project('<Script name="a" code="gr := 1; größe := gr"/>')
    renaming.rename_key(tree.workspace, tree.plan.definition, tree.nodes, "gr", "n")
    assert tree["a"].element.get("code") == "n := 1; größe := n"
