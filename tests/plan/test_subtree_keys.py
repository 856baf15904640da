"""Which blackboard a key belongs to, across agents and subtree calls."""

import pytest

from tests.spies import ENGINES, Actor, build, run, start, wrap

pytestmark = pytest.mark.parametrize("engine", ENGINES)


def noted(body, engine, blackboard=None, **trees):
    brain = start(body, engine, blackboard=blackboard, **trees)
    assert run(brain) == "S"
    return brain.agent.log


def test_two_agents_of_one_tree_have_their_own_keys(engine):
    tree = build(wrap("Sequence", '<Script code="hp := start"/><Sleep msec="1"/><Note value="{hp}"/>'), engine)
    brains = [tree.spawn(Actor(), blackboard={"start": start}) for start in (1, 2)]
    assert [run(brain) for brain in brains * 2] == list("RRSS")
    assert [brain.agent.log for brain in brains] == [[1], [2]]


def test_two_calls_of_a_subtree_have_their_own_arguments(engine):
    calls = (f'<SubTree ID="say" word="{word}" _autoremap="true"/>' for word in ("one", "two"))
    assert noted(wrap("Sequence", *calls), engine, say='<Note value="{word}"/>') == ["one", "two"]


@pytest.mark.parametrize("passing", ['_autoremap="true"', 'k="{k}"', 'k="{=}"'])
def test_a_key_passes_through_subtrees_that_never_use_it(engine, passing):
    a, b, c = (f'<SubTree ID="{name}" {passing}/>' for name in "abc")
    assert noted(a, engine, {"k": 7}, a=b, b=c, c='<Note value="{k}"/>') == [7]


def test_a_key_may_be_mapped_before_it_is_set(engine):
    body = wrap("Sequence", """<Script code="enemy := 'bob'"/><SubTree ID="aim" target="{enemy}"/>""")
    assert noted(body, engine, aim='<Note value="{target}"/>') == ["bob"]


def test_an_explicit_argument_wins_and_the_others_are_inherited(engine):
    both = wrap("Sequence", '<Note value="{a}"/><Note value="{b}"/>')
    assert noted('<SubTree ID="both" a="9" _autoremap="true"/>', engine, {"a": 1, "b": 2}, both=both) == [9, 2]
