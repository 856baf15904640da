import pytest

import bt_ai
from bt_ai.authoring import catalog, port_declarations, port_values
from bt_ai.builtin import BUILTIN
from bt_ai.match.plugins import find_world

TANKS = find_world("tanks").nodes
GUNNER = '<Sequence><NearestEnemy enemy="{foe}"/><Script code="count := 1"/><AimAt/><Sleep/></Sequence>'
STRANGE = '<Sequence><Spin name="one" angle="1.57" code="{error}"/><Spin name="two" speed="2"/></Sequence>'


@pytest.fixture
def gunner(project):
    return project(GUNNER, nodes=TANKS)


def ask(tree, question, node, port, *text):
    plan = tree.plan
    found = next(each for each in plan.nodes if each.name == node)
    return question(
        plan, found, port_values.ports_of(plan, found).get(port) or port_values.undeclared_port(port), *text
    )


def test_a_port_is_offered_the_keys_and_senses_of_its_type(gunner):
    offered = ask(gunner, port_values.completions, "Sleep", "msec")
    assert {"count", "reload_left"} <= set(offered)
    assert "foe" not in offered
    assert ask(gunner, port_values.suggested_value, "AimAt", "target") == "{foe}"


@pytest.mark.parametrize(("typed", "meant"), [("count", "{count}"), ("{count", "{count}"), ("12", "12"), ("x", "x")])
def test_braces_are_added_only_where_a_key_must_be_meant(gunner, typed, meant):
    assert ask(gunner, port_values.with_braces, "Sleep", "msec", typed) == meant


@pytest.mark.parametrize(
    ("port", "text", "reason"),
    [("msec", "soon", "soon"), ("msec", "{cout}", "did you mean count"), ("_skipIf", "hull <", "ends too early")],
)
def test_a_wrong_value_is_explained(gunner, port, text, reason):
    with pytest.raises(bt_ai.Error, match=reason):
        ask(gunner, port_values.validate, "Sleep", port, text)


def test_an_unknown_node_shows_the_ports_that_other_nodes_with_its_tag_have(project):
    tree = project(STRANGE)
    assert list(port_values.ports_of(tree.plan, tree["two"])) == ["speed", "angle", "code"]
    assert ("Spin", "Undeclared") in [offer[:2] for offer in catalog.entries(tree.workspace, tree.plan)]


def test_declaring_an_unknown_nodes_ports_ends_its_problems(project):
    tree = project(STRANGE)
    owner = port_declarations.for_node(tree.workspace, tree.plan, tree["one"])
    assert (port_declarations.declaration_text(owner), len(tree.plan.problems)) == ("angle, code, speed", 2)
    text = 'angle: double = 0.5, out code, speed: std::map<int, int> = "1, 2"'
    port_declarations.declare(tree.workspace, owner, text)
    assert (port_declarations.declaration_text(owner), tree.plan.problems) == (text, [])
    assert '<output_port name="code"/>' in tree.document.text


@pytest.mark.parametrize("text", ["a, a", "sideways a", "a, 2b", "a,,b"])
def test_a_malformed_declaration_changes_nothing(project, text):
    tree = project(STRANGE)
    with pytest.raises(bt_ai.Error):
        port_declarations.declare(
            tree.workspace, port_declarations.for_node(tree.workspace, tree.plan, tree["one"]), text
        )
    assert (tree.document.text, tree.workspace.undo_stack) == (tree.original, [])


def test_a_model_file_in_the_folder_describes_nodes_for_its_trees(project, write):
    write(
        "nodes.xml", '<root><TreeNodesModel><Action ID="Spin"><input_port name="a"/></Action></TreeNodesModel></root>'
    )
    tree = project("<Spin/>")
    tree.workspace.project_documents()
    assert not port_values.ports_of(tree.plan, tree["Spin"])["a"].required
    assert port_declarations.for_node(tree.workspace, tree.plan, tree["Spin"]).document.path.name == "nodes.xml"


def test_a_model_of_a_standard_node_does_not_hide_it_whatever_its_heading(project, monkeypatch):
    models = '<TreeNodesModel><Action ID="Sleep"/><Decorator ID="Cooldown"/></TreeNodesModel>'
    tree = project(f'<root><BehaviorTree ID="main"><AlwaysSuccess/></BehaviorTree>{models}</root>')
    monkeypatch.setattr(BUILTIN["Sleep"], "group", "For games")
    monkeypatch.setattr(BUILTIN["Cooldown"], "group", "Core")
    types = {node.tag: node for node in catalog.node_types(tree.plan)}
    assert types["Sleep"] is BUILTIN["Sleep"]
    assert types["Cooldown"] is not BUILTIN["Cooldown"]


def test_only_shipped_trees_that_run_on_the_nodes_are_offered(gunner):
    offered = {offer.name for offer in catalog.entries(gunner.workspace, gunner.plan) if offer.kind == "subtree"}
    assert "dodge" in offered
    assert not offered & {"main", "scout"}
