import random

import pytest

import bt_ai
from bt_ai.authoring import port_declarations, references, renaming, structure, subtrees
from tests.spies import Actor, file_text, spies

COUNTING = """
<Sequence name="top">
  <Script name="start" code="n := 1; who := 'x'"/>
  <Script name="double" code="n := n * 2"/>
  <Do name="say" who="{who}"/>
  <Script name="end" code="result := n + 1"/>
</Sequence>
"""
CALLER = """
<root BTCPP_format="4">
  <include path="part.xml"/>
  <BehaviorTree ID="main">
    <Sequence>
      <Script code="total := 1; spare := 10"/>
      <SubTree ID="part" sum="{total}" step="2"/>
      <Script code="result := total + spare"/>
    </Sequence>
  </BehaviorTree>
</root>
"""
PART = """
<root BTCPP_format="4">
  <BehaviorTree ID="part">
    <Script name="add" code="spare := step; sum := sum + spare; label := 'sum'"/>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="part">
      <inout_port name="sum">The running total.</inout_port>
    </SubTree>
  </TreeNodesModel>
</root>
"""


def outcome(tree):
    brain = bt_ai.load(tree.document, spies, opener=tree.workspace.open).spawn(actor := Actor())
    return brain.tick(0), actor.story, brain.blackboard["result"]


@pytest.fixture
def two_files(project, write):
    write("part.xml", PART)
    return project(CALLER)


def test_an_extracted_subtree_gets_its_ports_and_does_the_same(project):
    tree = project(COUNTING)
    before = outcome(tree)
    subtrees.extract(tree.workspace, tree.plan, tree.all("double say"), "middle")
    assert tree.shape == "top(start middle end)"
    assert (
        port_declarations.declaration_text(port_declarations.for_tree(tree.plan, tree.tree("middle"))) == "inout n, who"
    )
    assert outcome(tree) == before
    tree.workspace.undo()
    assert tree.document.text == tree.original


def test_an_inlined_subtree_keeps_its_keys_apart_from_the_callers(two_files):
    before = outcome(two_files)
    subtrees.inline(two_files.workspace, two_files.plan, two_files["part"])
    code = two_files["add"].element.get("code")
    assert code == "spare_part := 2; total := total + spare_part; label_part := 'sum'"
    assert outcome(two_files) == before


@pytest.mark.parametrize("seed", range(6))
def test_extracting_and_inlining_at_random_never_changes_the_outcome(project, seed):
    tree, rng = project(COUNTING), random.Random(seed)
    before = outcome(tree)
    for number in range(8):
        node = rng.choice(tree.plan.nodes)
        if node.type.kind == "subtree" and rng.random() < 0.6:
            subtrees.inline(tree.workspace, tree.plan, node)
        else:
            subtrees.extract(tree.workspace, tree.plan, [node], f"tree{number}")
        assert outcome(tree) == before


def test_renaming_a_subtree_reaches_every_file_as_one_step(two_files, write):
    other = two_files.workspace.open(write("other.xml", CALLER.replace('"main"', '"other"')))
    namesake = two_files.workspace.open(write("unrelated/part.xml", PART))
    renaming.rename_tree(two_files.workspace, two_files.tree("part"), "adder")
    assert [document for document, _ in references.callers(two_files.workspace, two_files.tree("adder"))] == [
        two_files.document,
        other,
    ]
    assert (len(two_files.workspace.unsaved), namesake.modified) == (3, False)
    two_files.workspace.undo()
    assert not two_files.workspace.unsaved


def test_renaming_a_port_follows_it_into_scripts_callers_and_the_model(two_files):
    before, part = outcome(two_files), two_files.tree("part")
    renaming.rename_key(two_files.workspace, part, spies, "sum", "amount")
    assert part.document.text == PART.lstrip().replace('"sum"', '"amount"').replace("sum := sum", "amount := amount")
    assert two_files.document.text == two_files.original.replace("sum=", "amount=")
    assert (outcome(two_files), len(two_files.workspace.undo_stack)) == (before, 1)


def test_renaming_a_key_follows_it_through_autoremap(project, write):
    write("part.xml", PART)
    tree = project(CALLER.replace('sum="{total}"', '_autoremap="true"').replace("total", "sum"))
    before = outcome(tree)
    renaming.rename_key(tree.workspace, tree.tree("main"), spies, "sum", "amount")
    assert "amount := amount + spare" in tree.tree("part").document.text
    assert outcome(tree) == before


@pytest.mark.parametrize(("new", "reason"), [("spare", "already has"), ("two words", "cannot be the name")])
def test_a_key_cannot_take_a_name_that_is_used_or_malformed(two_files, new, reason):
    with pytest.raises(bt_ai.Error, match=reason):
        renaming.rename_key(two_files.workspace, two_files.tree("part"), spies, "sum", new)
    assert not two_files.workspace.unsaved


def test_calling_a_tree_of_another_file_includes_that_file(project, write):
    write("parts/part.xml", PART)
    tree = project(COUNTING)
    structure.add(tree.workspace, structure.point_inside(tree["top"]), "SubTree", {"ID": "part", "sum": "{n}"})
    assert '<include path="parts/part.xml"/>' in tree.document.text


def test_a_tree_that_is_called_cannot_be_deleted(project):
    tree = project(COUNTING)
    subtrees.extract(tree.workspace, tree.plan, [tree["double"]], "middle")
    with pytest.raises(bt_ai.Error, match="still called"):
        subtrees.remove_tree(tree.workspace, tree.tree("middle"))
    structure.remove(tree.workspace, [tree["middle"]])
    subtrees.remove_tree(tree.workspace, tree.tree("middle"))
    assert "middle" not in tree.document.text


def test_search_finds_all_the_words_in_files_that_are_not_open(project, write):
    write("deep/part.xml", PART)
    found = references.search(project(COUNTING).workspace, "SCRIPT spare")
    assert [(document.path.name, element.get("name")) for document, element in found] == [("part.xml", "add")]


def test_an_extracted_unset_still_removes_the_key(project):
    gone = '<Inverter><WasEntryUpdated entry="k"/></Inverter><Script code="result := 1"/>'
    tree = project(f'<Sequence><Script code="k := 1"/><UnsetBlackboard name="unset" key="k"/>{gone}</Sequence>')
    before = outcome(tree)
    subtrees.extract(tree.workspace, tree.plan, [tree["unset"]], "part")
    assert outcome(tree) == before == (bt_ai.Status.SUCCESS, "", 1)


def test_an_extracted_script_from_a_key_still_reaches_its_keys(project):
    tree = project('<Sequence><Script code="c := \'result := 5\'"/><Script name="run" code="{c}"/></Sequence>')
    subtrees.extract(tree.workspace, tree.plan, [tree["run"]], "part")
    assert outcome(tree)[2] == 5


def test_an_inlined_literal_keeps_its_spelling(project):
    tree = project(file_text('<SubTree ID="s" v="2.10"/>', s='<Do name="say" who="{v}" _post="@result := v"/>'))
    before = outcome(tree)
    subtrees.inline(tree.workspace, tree.plan, tree["s"])
    assert outcome(tree) == before == (bt_ai.Status.SUCCESS, "2.10+ 2.10S", 2.1)


@pytest.mark.parametrize("inner", ['<UnsetBlackboard key="k"/>', '<Script code="{k}"/>'])
def test_a_subtree_that_would_act_differently_once_inlined_is_refused(project, inner):
    tree = project(file_text('<SubTree ID="s" k="{n}"/>', s=inner))
    with pytest.raises(bt_ai.Error, match=r"no effect in the subtree|which keys"):
        subtrees.inline(tree.workspace, tree.plan, tree["s"])
    assert tree.document.text == tree.original
