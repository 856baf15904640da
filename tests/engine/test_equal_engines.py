"""The compiled engine and py_trees give the same run, watched or not."""

from random import Random

import pytest

import bt_ai
from bt_ai import Status
from bt_ai.builtin import BUILTIN, VARIANTS
from tests import random_trees
from tests.spies import ENGINES, Actor, build, run, spies

BUILTIN_LEAVES = [
    "AlwaysSuccess",
    "AlwaysFailure",
    'Sleep msec="150"',
    'Script code="n = (n == 3 ? 0 : n + 1)"',
    'ScriptCondition code="n &lt; 2"',
    'SetBlackboard value="{n}" output_key="copy"',
    'UnsetBlackboard key="copy"',
    'WasEntryUpdated entry="copy"',
    'SubTree ID="inner" _autoremap="true"',
]
TICKS = 14
nodes = bt_ai.Nodes(spies)


@nodes.decorator
def twice(child):
    """A user's decorator, written as a generator."""
    for _ in range(2):
        while child.tick() is Status.RUNNING:
            yield
    return Status.SUCCESS


@nodes.action
def brittle(actor, who: str, gives: str):
    if (status := actor.play(who, gives)) is Status.FAILURE:
        raise ValueError(who)
    return status


def random_file(random, parents, conditions):
    def spy(who):
        tag = random.choice(["Do", "Generate", "Behave", "Call", "Ask", "Ask"])
        rating = random.choice(["", ' _score="n" _weight="n + 1"', ' _score="1.2"'])
        return f'{tag} who="{who}" gives="{random_trees.results(random)}"{rating}'

    def leaf(who):
        return random.choice(BUILTIN_LEAVES) if random.random() < 0.25 else spy(who)

    inner = random_trees.grow(random, random_trees.CORE, lambda who: spy("inner" + who), depth=2)
    return random_trees.grow(random, parents, leaf, conditions), inner


def on_both_engines(random, mix):
    body, inner = random_file(random, *MIXES[mix])
    return body, *(build(body, engine, nodes, inner=inner) for engine in ENGINES)


def play(tree, watch_from, events):
    brain = tree.spawn(Actor(), "ann", blackboard=random_trees.blackboard())
    story, traces = [], {}
    for tick in range(TICKS):
        brain.watch(tick >= watch_from)
        if event := events.get(tick):
            event(brain)
        story.append((run(brain), brain.agent.story, brain.values()))
        traces[tick] = brain.trace.events
    brain.close()
    return [*story, brain.agent.story, brain.values()], traces


MIXES = {
    "core": (random_trees.CORE, ()),
    "core with conditions": (random_trees.CORE, random_trees.CONDITIONS),
    "everything": (random_trees.EVERY | {"Twice": (1, 1)}, random_trees.CONDITIONS),
}


@pytest.mark.parametrize("mix", MIXES)
def test_both_engines_give_the_same_run_and_trace_whenever_watching_starts(mix):
    for seed in range(70):
        random = Random(seed)
        body, compiled, reference = on_both_engines(random, mix)
        events = {random.randrange(TICKS): bt_ai.Brain.halt}
        story, traces = play(reference, 0, events)
        assert play(compiled, 0, events) == (story, traces), (seed, body)
        late = random.randrange(1, TICKS)
        for tree in (compiled, reference):
            assert play(tree, TICKS, events)[0] == story, (seed, body)
            expected = {tick: steps if tick >= late else [] for tick, steps in traces.items()}
            assert play(tree, late, events) == (story, expected), (seed, body)


@pytest.mark.parametrize("mix", MIXES)
def test_both_engines_agree_when_a_result_is_forced(mix):
    for seed in range(30):
        random = Random(seed)
        body, compiled, reference = on_both_engines(random, mix)
        force = random.randrange(len(compiled.outline.nodes)), random.choice([Status.SUCCESS, Status.FAILURE]), seed % 2
        events = {3: lambda brain, force=force: brain.force(*force)}
        assert play(compiled, 2, events) == play(reference, 2, events), (seed, body)


def test_both_engines_halt_the_same_nodes_after_an_exception():
    def outcome(brain):
        try:
            return run(brain), brain.agent.story, brain.values()
        except bt_ai.TickError as error:
            return str(error), brain.agent.story, brain.values()

    errors = 0
    for seed in range(80):
        body, inner = random_file(Random(seed), *MIXES["everything"])
        trees = (build(body.replace("<Call ", "<Brittle "), engine, nodes, inner=inner) for engine in ENGINES)
        brains = [tree.spawn(Actor(), "ann", blackboard=random_trees.blackboard()) for tree in trees]
        for _ in range(TICKS):
            compiled, reference = map(outcome, brains)
            assert compiled == reference, (seed, body)
            errors += "ValueError" in compiled[0]
    assert errors > 20


def test_the_random_trees_draw_on_every_built_in_node():
    drawn = {opening.split()[0] for opening in [*random_trees.EVERY, *BUILTIN_LEAVES]}
    assert drawn >= {*BUILTIN, *VARIANTS}


def test_a_tree_that_is_split_into_many_functions_gives_the_same_run(monkeypatch):
    monkeypatch.setattr("bt_ai.engine.code_writer._MOST_LINES", 12)
    for seed in range(40):
        body, compiled, reference = on_both_engines(Random(seed), "core")
        assert play(compiled, 7, {}) == play(reference, 7, {}), (seed, body)


def test_branches_of_plain_functions_give_the_same_run_although_their_halts_are_put_off():
    """A condition may give any status, RUNNING too."""
    functions = bt_ai.Nodes(spies)
    functions.condition(spies.types["Call"].code, name="Wonder")
    parents = dict.fromkeys(["ReactiveSequence", "ReactiveFallback"], (2, 3)) | {"Sequence": (2, 2), "Race": (1, 2)}
    for seed in range(80):
        random = Random(seed)

        def leaf(who, random=random):
            return f'{random.choice(["Ask", "Call", "Wonder"])} who="{who}" gives="{random_trees.results(random)}"'

        body = random_trees.grow(random, parents | {"Inverter": (1, 1)}, leaf, depth=3)
        compiled, reference = (build(body, engine, functions) for engine in ENGINES)
        late = random.randrange(TICKS)
        assert play(compiled, late, {}) == play(reference, late, {}), (seed, body)
