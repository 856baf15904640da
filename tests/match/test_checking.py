import pytest

from tests.match.games import write_walk

RARE = '<Fallback><Walk/><ScriptCondition code="stamna > 20"/></Fallback>'
UNUSED = """
<root BTCPP_format="4" main_tree_to_execute="main">
  <BehaviorTree ID="main"><Walk/></BehaviorTree>
  <BehaviorTree ID="spare"><ScriptCondition code="stamna > 20"/></BehaviorTree>
</root>
"""
EXPECT = '[[expect]]\nruns = "Walk"\n'


@pytest.mark.parametrize("tree", [RARE, UNUSED])
@pytest.mark.parametrize("command", ["run", "test", "batch", "compare walker.xml walker.xml --scenario"])
def test_what_check_calls_an_error_stops_a_match(write, cli, command, tree):
    path = write_walk(write, tree=tree, tables=EXPECT)
    assert cli("check", "walker.xml", "--nodes", "walk.py").status == 1
    status, out, err = cli(*command.split(), path)
    assert status == 1 and "unknown name 'stamna'; did you mean stamina?" in out + err


@pytest.mark.parametrize("options", [{"keys": "stamna = 1"}, {"tables": "[[given]]\nset = { stamna = 1 }"}])
def test_a_key_that_the_scenario_gives_is_no_unknown_name(write, cli, options):
    assert cli("run", write_walk(write, tree=RARE, **options)).status == 0


def test_a_key_that_is_given_to_another_unit_is_still_unknown(write, cli):
    path = write_walk(write, tree=RARE, keys="stamna = 1", tables='[[unit]]\ntree = "walker.xml"')
    assert "unknown name 'stamna'" in cli("run", path).err
