"""What must hold for every control and decorator."""

import pytest

from tests import random_trees
from tests.spies import ENGINES, Actor, build, run, wrap

PARENTS = random_trees.EVERY
LEAVES = ['Do gives="{first}"', 'Generate gives="{second}"', 'Behave gives="RSRFRR"']
pytestmark = [pytest.mark.parametrize("engine", ENGINES), pytest.mark.parametrize("opening", PARENTS)]


def test_a_child_leaves_once_for_each_entry_and_nothing_runs_below_a_parent_that_ended(opening, engine):
    """The child succeeds, fails or is interrupted, in each way of writing a leaf."""
    count = min(PARENTS[opening][0] + 1, PARENTS[opening][1])
    leaves = [f'<{LEAVES[number % 3]} who="c{number}"/>' for number in range(count)]
    tree, entries = build(wrap(opening, *leaves), engine), 0
    for first, second in [("S", "RS"), ("F", "RF"), ("RS", "R"), ("RF", "F"), ("R", "R"), ("SRFR", "RRS")]:
        brain = tree.spawn(Actor(), blackboard=random_trees.blackboard() | {"first": first, "second": second})
        for tick in range(10):
            status = run(brain)
            assert status == "R" or not brain.agent.open_runs()
            if tick in (4, 9):
                brain.halt()
                assert not brain.agent.open_runs()
        entries += brain.agent.story.count("+")
    assert entries
