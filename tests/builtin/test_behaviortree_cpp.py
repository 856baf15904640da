"""BehaviorTree.CPP itself is the oracle for every start, result and halt."""

import re
from random import Random
from xml.etree import ElementTree

import pytest

from tests import random_trees
from tests.spies import ENGINES, Actor, file_text, run, start, wrap

cpp = pytest.importorskip("behaviortreepy")
TICKS = 12
LETTERS = {"SUCCESS": "S", "FAILURE": "F", "RUNNING": "R", "SKIPPED": "K"}
SEQUENCES = ("Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback")
TICK_AGAIN = ("Parallel", "ParallelAll", "KeepRunningUntilFailure", "LoopInt")
SPY = re.compile(r'<(Do|Ask) who="(\w+)" gives="(\w+)"')


def oracle(body):
    actor, factory = Actor(), cpp.BehaviorTreeFactory()
    for tag, who, gives in SPY.findall(body):

        def tick(_, who=who, gives=gives):
            return getattr(cpp.NodeStatus, actor.play(who, gives).name)

        def enter(node, who=who, tick=tick):
            actor.log.append(who + "+")
            return tick(node)

        if tag == "Ask":
            factory.register_simple_condition(who, tick)
        else:
            factory.register_simple_stateful_action(who, enter, tick, lambda _, who=who: actor.log.append(who + "-"))
    tree = factory.create_tree_from_text(file_text(SPY.sub(r"<\2", body)))
    statuses = "".join(LETTERS[tree.tick_exactly_once().name] for _ in range(TICKS))
    tree.halt_tree()
    return statuses, actor.story


def ours(body, engine):
    brain = start(body, engine)
    statuses = run(brain, TICKS)
    brain.halt()
    return statuses, brain.agent.story


def may_be_skipped(element):
    """Judged from the XML alone, so that a mistake in bt-ai cannot decide which trees are compared."""
    if {"_skipIf", "_while"} & set(element.keys()):
        return True
    if element.tag in ("RunOnce", "Precondition", "LoopInt"):
        return True
    return bool(len(element)) and (all if element.tag in SEQUENCES else any)(map(may_be_skipped, element))


def resumes_after_a_skip(element, ticked_again=False):
    """The one choice in which bt-ai differs here: a parent that handed on SKIPPED is idle, where C++ leaves it running.

    That shows where the parent is ticked again before anything above it has ended.
    """
    skips = may_be_skipped(element)
    if ticked_again and skips and any(map(may_be_skipped, element)):
        return True
    below = element.tag in TICK_AGAIN or (ticked_again and skips)
    return any(resumes_after_a_skip(child, below) for child in element)


def random_body(seed, conditions):
    random = Random(seed)
    body = random_trees.grow(
        random, random_trees.CPP, lambda who: f'Do who="{who}" gives="{random_trees.results(random)}"', conditions, 3
    )
    first = '<RunOnce><Script code="n := 0; won := 0; lost := 0; halted := 0"/></RunOnce>'
    return wrap("ReactiveSequence", first, '<Script code="n = (n == 3 ? 0 : n + 1)"/>', body)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("conditions", [(), random_trees.CONDITIONS], ids=["plain", "with conditions"])
def test_random_trees_start_end_and_halt_as_in_behaviortree_cpp(engine, conditions):
    bodies = [random_body(seed, conditions) for seed in range(150)]
    comparable = [body for body in bodies if not resumes_after_a_skip(ElementTree.fromstring(body))]
    assert len(comparable) > 120
    for body in comparable:
        assert ours(body, engine) == oracle(body), body
