import pickle

import pytest

import bt_ai
from bt_ai import Document
from bt_ai.builtin import BUILTIN
from bt_ai.plan.builder import build_plan
from bt_ai.plan.library import Library
from bt_ai.plan.node_models import write_models
from bt_ai.plan.outline_builder import outline_of
from tests.spies import Actor, build, do, file_text, run, spies, start, wrap

PORTS = '<SubTree ID="inner"><input_port name="a" default="1"/><input_port name="b"/></SubTree>'
INNER = {"inner": wrap("Sequence", '<Note value="{a}"/><Note value="{b}"/>'), "rest": wrap("TreeNodesModel", PORTS)}


def test_a_subtree_port_takes_its_default_and_one_without_must_be_given():
    brain = start('<SubTree ID="inner" b="2.5"/>', **INNER)
    assert (run(brain), brain.agent.log) == ("S", [1, 2.5])
    with pytest.raises(bt_ai.Error, match="the subtree 'inner' needs b"):
        build('<SubTree ID="inner"/>', **INNER)


def test_a_subtree_writes_through_aliases_and_at_signs_and_keeps_the_rest_to_itself():
    inner = '<Script code="alias := 1; @top := 2; shared := 3; _private := 4"/>'
    for autoremap, shared in (("false", {}), ("true", {"shared": 3})):
        brain = start(f'<SubTree ID="inner" alias="{{k}}" _autoremap="{autoremap}"/>', inner=inner)
        run(brain)
        assert dict(brain.blackboard) == {"k": 1, "top": 2, **shared}


def test_an_error_at_load_lists_every_mistake_and_crosses_processes():
    with pytest.raises(bt_ai.Error) as caught:
        build(wrap("Sequence", "\n<Nope/>\n<Sleep/>"))
    assert [problem.place.line for problem in pickle.loads(pickle.dumps(caught.value)).problems] == [4, 5]


def test_a_node_that_has_a_model_but_no_code_cannot_run():
    with pytest.raises(bt_ai.Error, match="has no code"):
        build("<Cpp/>", rest=wrap("TreeNodesModel", '<Action ID="Cpp"/>'))


def test_among_several_trees_the_main_one_must_be_named():
    document = Document.parse(file_text(do("a"), other=do("b", "F")).replace(' main_tree_to_execute="main"', ""))
    with pytest.raises(bt_ai.Error, match="one of main, other"):
        bt_ai.load(document, spies)
    assert run(bt_ai.load(document, spies, tree="other").spawn(Actor())) == "F"


@pytest.mark.parametrize(
    ("second", "complaint"),
    [
        ('<include path="../main.xml"/>', "cycle: main.xml -> b.xml -> main.xml"),
        ('<include path="bb.xml"/>', "did you mean b.xml"),
        ('<BehaviorTree ID="main"><AlwaysSuccess/></BehaviorTree>', "two trees with the ID 'main'"),
    ],
)
def test_a_wrong_include_is_an_error(tmp_path, second, complaint):
    (tmp_path / "parts").mkdir()
    (tmp_path / "main.xml").write_text(file_text("<AlwaysSuccess/>", '<include path="parts/b.xml"/>'))
    (tmp_path / "parts/b.xml").write_text(wrap("root", second))
    with pytest.raises(bt_ai.Error, match=complaint):
        bt_ai.load(tmp_path / "main.xml")


def test_a_file_that_is_included_twice_loads_once_and_a_project_runs(tmp_path):
    (tmp_path / "a.xml").write_text(wrap("root", wrap('BehaviorTree ID="守 卫"', "<AlwaysFailure/>")))
    (tmp_path / "all.btproj").write_text(wrap("root", '<include path="a.xml"/><include path="./a.xml"/>'))
    assert run(bt_ai.load(tmp_path / "all.btproj").spawn(None)) == "F"


def test_an_outline_needs_no_nodes_and_makes_labels_from_ports():
    library = Library(Document.parse(file_text(wrap('Timeout msec="5"', wrap('Odd x="1"', '<SubTree ID="gone"/>')))))
    outline = outline_of(build_plan(library, library.main(), bt_ai.Nodes()))
    shown = [(node.title, node.details, node.missing) for node in outline.nodes]
    assert shown == [("Timeout 5 ms", [], False), ("Odd", ["x: 1"], True), ("gone", [], True)]


def test_written_models_read_back_with_the_same_ports():
    declared = [*spies.types.values(), BUILTIN["Cooldown"], BUILTIN["LoopInt"]]
    models = Library(Document.parse(write_models(declared))).models

    def ports(node):
        return node.kind, node.description, [(port.name, port.direction, port.help) for port in node.ports.values()]

    assert [ports(models[node.tag]) for node in declared] == list(map(ports, declared))


def test_a_game_node_still_runs_in_a_file_that_describes_it_for_groot():
    described = Document.parse(write_models([BUILTIN["Limit"]])).root.children[0].source()
    assert run(start(wrap('Limit count="1"', do("a")), rest=described), 2) == "SF"


def test_load_reports_an_unknown_node_once_with_its_count():
    with pytest.raises(bt_ai.Error) as caught:
        start(wrap("Sequence", "<Kick/><Kick/><Kick/>"))
    assert [problem.message for problem in caught.value.problems] == ["unknown node Kick (3 uses)"]
