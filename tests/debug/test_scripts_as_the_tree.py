"""The debugger and tests evaluate a script as the tree does: live, and in a recording."""

import dataclasses
import random

import pytest

import bt_ai
from bt_ai import Breakpoint
from bt_ai.debug.watches import watch
from bt_ai.document.element import escape
from bt_ai.testing.scenario_test import run_test
from tests.spies import file_text

LEAVES = """
    import enum, numpy, bt_ai
    from bt_ai import Out

    nodes = bt_ai.Nodes()
    Threat = nodes.enum(enum.IntEnum("Threat", {"NONE": 0, "LOW": 1, "HIGH": 2}))
    Mood = nodes.enum(enum.Enum("Mood", {"CALM": "calm", "WILD": "wild"}))
    Word = nodes.enum(enum.StrEnum("Word", {"YES": "1", "NO": "no"}))
    Spot = nodes.enum(enum.Enum("Spot", {"HOME": (0, 0), "AWAY": (1, 1)}))

    class Foe:
        name = "red"

    FOE = Foe()
    VALUES = dict(
        threat=Threat.LOW, mood=Mood.CALM, word=Word.YES, spot=Spot.HOME, foe=FOE, same_foe=FOE, twin=Foe(),
        huge=2**70, small=numpy.float32(0.5), nobody=set(), route=[1, 2], text="LOW", nothing=None,
    )

    @nodes.action
    def fill(tank, context: bt_ai.Context) -> bool:
        context.blackboard.update(VALUES)
        return True

    @nodes.sense
    def danger(tank) -> Threat:
        return Threat.HIGH
"""
KEYS = "threat mood word spot foe same_foe twin huge nobody route text nothing danger @threat"
ATOMS = f"{KEYS} NONE LOW HIGH CALM WILD YES NO HOME AWAY 1 0.5 'LOW' 'calm' 'red'".split()


def random_scripts(count):
    rng = random.Random(8)
    pairs = (
        f"{rng.choice(ATOMS)} {rng.choice(['==', '!=', '>=', '<', '&&'])} {rng.choice(ATOMS)}" for _ in range(count)
    )
    return [
        *ATOMS,
        "threat >= HIGH",
        "foe == same_foe",
        "foe == twin",
        "foe == 'red'",
        "huge > 1",
        "small == 0.5",
        *pairs,
    ]


def result_of(call):
    try:
        return call()
    except bt_ai.Error:
        return "error"


def test_random_scripts_hold_in_the_debugger_exactly_where_they_hold_in_the_tree(debug, folder):
    debugger = debug("<Sequence><Fill/><Wait/></Sequence>", python=LEAVES)
    debugger.add_watch("danger")
    debugger.play(40)
    debugger.save("run.btrec")
    brain = debugger.course.recorder.match.brains["a"]
    views = [debugger.course.views["a"], debugger.look, debug("run.btrec").look]
    seen = set()
    for script in random_scripts(400):
        document = bt_ai.Document.parse(file_text(f'<ScriptCondition code="{escape(script)}"/>'))
        checker = bt_ai.load(document, brain.tree.plan.declared).spawn(None, blackboard=dict(brain.blackboard))
        seen.add(expected := result_of(lambda checker=checker: checker.tick(0) is bt_ai.Status.SUCCESS))
        found = [result_of(lambda view=view, script=script: watch(script).holds(view)) for view in views]
        assert found == [expected] * 3, script
    assert seen == {True, False, "error"}


def test_a_recording_knows_the_enum_members_that_nobody_watched(debug):
    debugger = debug("<Sequence><Fill/><Wait name='rest'/></Sequence>", python=LEAVES)
    debugger.play(3)
    debugger.save("run.btrec")
    opened = debug("run.btrec")
    assert [opened.evaluate(text) for text in ("threat >= HIGH", "threat", "huge", "foe")] == [
        False,
        "LOW",
        2**70,
        "red",
    ]
    opened.seek(0)
    opened.add_breakpoint(Breakpoint("start", "rest", condition="threat >= HIGH"))
    assert opened.play() is None


SUBTREES = file_text(
    """<Sequence>
      <Script code="level := 1; other := 2"/>
      <SubTree ID="inner" name="own" level="5" other="{crew}"/>
      <SubTree ID="inner" name="remapped" level="{other}" other="7"/>
      <SubTree ID="inner" name="shared" _autoremap="true"/>
      <Wait/>
    </Sequence>""",
    inner='<AlwaysSuccess name="probe"/>',
)


@pytest.mark.parametrize(("call", "values"), [("own", [5, 1, 100]), ("remapped", [2, 1, 7]), ("shared", [1, 1, 2])])
def test_a_name_at_a_node_follows_its_subtrees_remapping_although_the_node_never_uses_it(debug, call, values):
    debugger = debug(SUBTREES)
    debugger.add_watch("other")
    debugger.save("run.btrec")
    for view in (debugger.look, debug("run.btrec").look):
        node = view.outline.require(f"{call}/probe")[0].index
        assert [watch(name).value(view, node) for name in ("level", "@level", "other")] == values


def test_a_name_that_only_several_subtrees_have_is_an_error_at_the_top(debug):
    calls = '<Sequence><SubTree ID="inner" n="1"/><SubTree ID="inner" n="2"/></Sequence>'
    with pytest.raises(bt_ai.Error, match="could be any of inner#2/n, inner/n"):
        debug(file_text(calls, inner="<AlwaysSuccess/>")).evaluate("n")


def run_expectation(scenario, tree, script, **options):
    path = scenario(tree, ticks=3, **options)
    path.write_text(path.read_text() + f'[[expect]]\nunit = "a"\nat_end = "{script}"\n')
    return run_test(path)


@pytest.mark.parametrize("name", ["x", "alive", "travelled"])
def test_a_test_refuses_a_name_that_is_both_a_key_and_the_units_state(scenario, name):
    result = run_expectation(scenario, f'<Script code="{name} := 900"/>', f"{name} > 800")
    assert result.status == "error"
    assert f"write state_{name} for the unit's {name}, or @{name} for the key" in result.report


@pytest.mark.parametrize(("script", "status"), [("@x > 800", "passed"), ("state_x > 800", "failed")])
def test_a_test_can_mean_either_the_key_or_the_state(scenario, script, status):
    assert run_expectation(scenario, '<Script code="x := 900"/>', script).status == status


def test_a_test_refuses_a_name_whose_sense_disagrees_with_the_state(scenario):
    python = "import bt_ai\nnodes = bt_ai.Nodes()\nnodes.sense(lambda tank: 900, name='travelled')"
    result = run_expectation(scenario, "<Wait/>", "travelled > 800", python=python)
    assert (result.status, "state_travelled" in result.report) == ("error", True)


def test_a_test_takes_an_enum_member_before_a_key_as_the_tree_does(scenario):
    tree = '<Sequence><Fill/><ScriptCondition code="threat"/><SetBlackboard output_key="HIGH" value="0"/></Sequence>'
    result = run_expectation(scenario, tree, "threat < HIGH && @HIGH == 0", python=LEAVES)
    assert (result.report, result.status) == ("", "passed")


def test_two_records_that_look_alike_are_never_guessed_to_be_equal(debug):
    debugger, unit = debug(), dataclasses.make_dataclass("Unit", ["name", "hp"])
    board = debugger.course.recorder.match.brains[debugger.agent].blackboard
    board.update(a=unit("orc", 10), b=unit("orc", 3), c=unit("elf", 3))
    debugger.step()
    assert (debugger.evaluate("a == a"), debugger.evaluate("a == c")) == (True, False)
    with pytest.raises(bt_ai.Error, match="does not tell whether"):
        debugger.evaluate("a == b")
