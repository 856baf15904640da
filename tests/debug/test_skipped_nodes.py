"""A node that is skipped, or whose precondition gives its result, has not started."""

import pytest

from bt_ai import Breakpoint
from bt_ai.debug.stepping import stops
from bt_ai.testing.scenario_test import run_test

GUARDS = ['_while="tick > 3"', '_skipIf="tick < 4"', '_successIf="tick < 4"', '_failureIf="tick < 4"']


@pytest.mark.parametrize("guard", GUARDS)
@pytest.mark.parametrize("node", ['<Wait name="late" {}/>', '<Sequence name="late" {}><Wait/></Sequence>'])
def test_a_start_breakpoint_waits_until_the_node_really_starts(debug, node, guard):
    debugger = debug(node.format(guard))
    debugger.add_breakpoint(Breakpoint("start", "late", agent="a"))
    assert debugger.play().tick == 4
    assert debugger.play() is None


def test_a_parent_whose_children_are_all_skipped_has_not_started(debug):
    debugger = debug('<Sequence name="all"><Wait _while="false"/></Sequence>')
    debugger.add_breakpoint(Breakpoint("start", "all"))
    assert debugger.play() is None


@pytest.mark.parametrize("guard", GUARDS)
def test_a_guarded_nodes_lane_and_decision_begin_when_it_starts(debug, guard):
    debugger = debug(f'<Wait name="late" {guard}/>')
    assert not debugger.look.decision()
    debugger.play(9)
    assert debugger.recording.spans("a", 0, 9) == [("late", 4, 9)]
    assert "running since tick 4" in debugger.why("late")


@pytest.mark.parametrize("guard", GUARDS)
def test_stepping_pauses_once_on_a_parent_that_does_not_start(debug, guard):
    assert len(stops(debug(f"<Sequence {guard}><Wait/></Sequence>").look)) == 1


@pytest.mark.parametrize("guard", GUARDS)
def test_a_test_does_not_count_a_guarded_node_as_running(scenario, guard):
    path = scenario(f'<Wait name="late" {guard}/>', ticks=9)
    path.write_text(path.read_text() + '[[expect]]\nunit = "a"\nnever_runs = "late"\n')
    assert [breach.tick for breach in run_test(path).failures] == [4]
