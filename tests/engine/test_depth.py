import pytest

import bt_ai
from tests import random_trees
from tests.spies import ENGINES, do, run, start, wrap

PARENTS = {opening.split()[0]: opening for opening in random_trees.EVERY} | {"guarded": "", "conditional": ""}
pytestmark = pytest.mark.parametrize("engine", ENGINES)


def nest(kind, levels):
    """The one leaf that runs stands at level `levels`."""
    body = do("deep", "R")
    for level in range(levels - 1):
        if kind == "guarded":
            tag, passes = ("ReactiveSequence", "S") if level % 2 else ("Fallback", "F")
            body = wrap(tag, f'<Ask who="guard" gives="{passes}"/>', body, "<AlwaysFailure/>")
        elif kind == "conditional":
            body = wrap(
                'Sequence _while="n == 0" _failureIf="n == 1" _onHalted="halted += 1"', body, "<AlwaysSuccess/>"
            )
        else:
            least = random_trees.EVERY[PARENTS[kind]][0]
            before = "<AlwaysSuccess/>" if kind in ("IfThenElse", "WhileDoElse") else ""
            after = "<AlwaysSuccess/>" * (least - 1 - bool(before))
            body = wrap(PARENTS[kind].replace("{n}", "1" if kind == "Switch2" else "{n}"), before, body, after)
    return body.replace('delay_msec="100"', 'delay_msec="0"')


@pytest.mark.parametrize("kind", PARENTS)
def test_a_tree_of_the_greatest_depth_runs_and_halts(kind, engine):
    brain = start(nest(kind, 256), engine, blackboard=random_trees.blackboard())
    run(brain, 256 if kind == "Delay" else 1)  # each Delay waits for one tick
    brain.halt()
    assert brain.agent.story.endswith("deep+ deepR deep-")


@pytest.mark.parametrize("kind", ["Sequence", "ReactiveFallback", "Inverter", "Parallel", "guarded", "conditional"])
def test_a_deep_tree_can_be_watched(kind, engine):
    brain = start(nest(kind, 200), engine, blackboard=random_trees.blackboard())
    run(brain)
    brain.watch()
    assert run(brain) == "R"
    assert [status.name for status in brain.trace.statuses().values()].count("RUNNING") == 200


def test_a_chain_of_subtrees_runs_up_to_the_limit(engine):
    def chain(calls):
        trees = {f"t{n}": f'<SubTree ID="t{n + 1}"/>' for n in range(1, calls)} | {f"t{calls}": do("deep")}
        return start('<SubTree ID="t1"/>', engine, **trees)

    assert run(chain(255)) == "S"
    for calls in (256, 3000):
        with pytest.raises(bt_ai.Error, match="limit of 256 levels"):
            chain(calls)


def test_a_very_wide_sequence_resumes_at_its_running_child(engine):
    brain = start(wrap("Sequence", *(do(f"c{n}", "RS" if n in (70, 599) else "S") for n in range(600))), engine)
    assert run(brain, 3) == "RRS"
    assert brain.agent.story.count("+") == 600
