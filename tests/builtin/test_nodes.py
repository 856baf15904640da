"""What the oracles cannot show: timers, keys, version 3 and the nodes for games."""

from collections import Counter

import pytest

import bt_ai
from tests.spies import ENGINES, Actor, build, do, run, start, wrap

pytestmark = pytest.mark.parametrize("engine", ENGINES)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<Sleep msec="0"/>', "SS"),
        ('<Sleep msec="200"/>', "RRSRRS"),
        (wrap('Delay delay_msec="200"', do("a", "RS")), "RRRSRRS"),
        (wrap('Timeout msec="200"', do("a", "R")), "RRFRRF"),
        (wrap('Timeout msec="0"', do("a", "R")), "RRRR"),
        (wrap('Timeout duration="0.2"', do("a", "R")), "RRFRRF"),
        (wrap('Cooldown msec="200"', do("a", "F")), "FFF"),
        (wrap('Cooldown msec="200"', do("a", "RS")), "RSFS"),
        (wrap('Cooldown msec="200" starts="on_start"', do("a", "RS")), "RSSF"),
        (wrap('Cooldown msec="200" starts="on_success"', do("a", "FS")), "FSFS"),
        (wrap("Race", do("a", "R"), do("b", "RF")), "RF"),
        (wrap("TryCatch", do("a"), do("b", "SF"), do("c", "RS")), "SRF"),
        (wrap("WhileDoElse", do("a", "SRSF"), do("b", "R")), "RRRF"),
        (wrap("IfThenElse", do("a", "FRS"), do("b")), "FRS"),
        (wrap('EternalGuard condition="false"', do("a")), "F"),
        (wrap('BlackboardCheckInt value_A="1" value_B="{none}" return_on_mismatch="SUCCESS"', do("a", "F")), "S"),
        (wrap('Switch2 variable="{none}" case_1="a" case_2="b"', do("a"), do("b"), do("c", "F")), "F"),
        (wrap('Switch2 variable="2.0" case_1="a" case_2="2"', do("a", "F"), do("b"), do("c", "F")), "S"),
        ('<SetBlackboard value="{none}" output_key="k"/>', "F"),
    ],
)
def test_a_node_gives_these_results_on_ticks_of_a_tenth_of_a_second(engine, body, expected):
    assert run(start(body, engine), len(expected)) == expected


def test_one_second_is_thirty_ticks_of_a_thirtieth(engine):
    assert run(start('<Sleep msec="1000"/>', engine), 31, dt=1 / 30) == "R" * 30 + "S"


@pytest.mark.parametrize(("flag", "story"), [("true", "a+ aR a- c+ cR c-"), ("false", "a+ aR a-")])
def test_try_catch_can_tick_its_last_child_once_on_a_halt(engine, flag, story):
    brain = start(wrap(f'TryCatch catch_on_halt="{flag}"', do("a", "R"), do("c", "R")), engine)
    run(brain)
    brain.halt()
    assert brain.agent.story == story


def test_a_shared_queue_is_used_up_and_a_literal_one_fills_again(engine):
    note = '<Note value="{item}"/>'
    shared = start(wrap('LoopInt queue="{q}" value="{item}"', note), engine, blackboard={"q": "1;2"})
    literal = start(wrap('LoopInt queue="1;2" value="{item}"', note), engine)
    assert (run(shared, 5), shared.agent.log, shared.blackboard["q"]) == ("RRSSS", [1, 2], [])
    assert (run(literal, 5), literal.agent.log) == ("RRSRR", [1, 2, 1, 2])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<WasEntryUpdated entry="k"/>', "FSFS"),
        (wrap('SkipUnlessUpdated entry="{k}"', do("a")), "KSKS"),
        (wrap('WaitValueUpdate entry="k"', do("a")), "RSRS"),
    ],
)
def test_a_write_of_the_same_value_counts_as_an_update(engine, body, expected):
    brain, statuses = start(body, engine), ""
    for _ in range(2):
        statuses += run(brain)
        brain.blackboard["k"] = 1
        statuses += run(brain)
    assert statuses == expected


def test_set_blackboard_keeps_a_number_a_number_and_follows_braces(engine):
    body = '<SetBlackboard value="5" output_key="n"/><SetBlackboard value="{n}" output_key="{where}"/>'
    brain = start(wrap("Sequence", body, '<UnsetBlackboard key="where"/>'), engine, blackboard={"n": 1, "where": "m"})
    run(brain)
    assert dict(brain.blackboard) == {"n": 5, "m": 5}


def test_throttled_agents_think_as_often_as_asked_but_not_all_on_one_tick(engine):
    tree = build(wrap('Throttle msec="1000"', do("a")), engine)
    brains = [tree.spawn(Actor(), f"agent-{number}") for number in range(50)]
    thinkers = []
    for _ in range(31):
        before = sum(brain.agent.ticks["a"] for brain in brains)
        assert {run(brain) for brain in brains} == {"S"}
        thinkers.append(sum(brain.agent.ticks["a"] for brain in brains) - before)
    assert thinkers[0] == 50
    assert max(thinkers[1:]) < 15
    assert sum(thinkers[1:]) == 150


def test_a_random_fallback_follows_its_weights_and_its_seed(engine):
    weighted = (do(who, more=f'_weight="{weight}"') for who, weight in {"a": 3, "b": 1, "c": 0}.items())
    tree = build(wrap("RandomFallback", *weighted), engine)
    first, same, other = (tree.spawn(Actor(), "ann", seed) for seed in (1, 1, 2))
    assert {run(brain, 400) for brain in (first, same, other)} == {"S" * 400}
    assert first.agent.log == same.agent.log != other.agent.log
    assert first.agent.ticks.keys() == {"a", "b"}
    assert first.agent.ticks["a"] == pytest.approx(300, abs=35)


def test_a_utility_fallback_changes_its_mind_only_past_the_hysteresis(engine):
    body = wrap('UtilityFallback hysteresis="0.2"', do("a", "R", '_score="0.5"'), do("b", "R", '_score="need"'))
    brain = start(body, engine)
    for brain.blackboard["need"] in (0.4, 0.6, 0.8, 0.4):
        run(brain)
    assert brain.agent.story == "a+ aR aR b+ bR a- bR"


def test_version_3_names_and_bare_keys_run(engine):
    retry = wrap('RetryUntilSuccesful num_attempts="2"', '<Action ID="Note" value="{word}"/>')
    inner = wrap("SequenceStar", wrap('Parallel success_threshold="1"', retry, do("never")))
    brain = start('<SubTree ID="inner" word="k"/>', engine, blackboard={"k": 4}, root="", inner=inner)
    assert (run(brain), brain.agent.log) == ("S", [4])


def test_sequence_star_keeps_its_place_after_a_failure_but_not_after_a_halt(engine):
    brain = start(wrap("SequenceStar", do("a"), do("b", "FRS")), engine)
    run(brain, 2)
    brain.halt()
    run(brain)
    assert brain.agent.ticks == Counter(a=2, b=3)


def test_a_skipped_condition_is_an_error(engine):
    with pytest.raises(bt_ai.TickError, match="condition was skipped"):
        run(start(wrap("IfThenElse", do("a", more='_skipIf="true"'), do("b")), engine))
