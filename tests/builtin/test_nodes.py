"""What the oracles cannot show: timers, keys, version 3 and the nodes for games."""

from collections import Counter, deque
from enum import Enum

import numpy as np
import pytest

import bt_ai
from tests.spies import ENGINES, Actor, build, do, run, spies, start, wrap

pytestmark = pytest.mark.parametrize("engine", ENGINES)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<Sleep msec="0"/>', "SS"),
        ('<Sleep msec="200"/>', "RRSRRS"),
        (wrap('Delay delay_msec="200"', do("a", "RS")), "RRRSRRS"),
        (wrap('Delay delay_msec="0"', do("a")), "RSRS"),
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


LOOP = wrap('LoopInt queue="{q}" value="{item}"', '<Note value="{item}"/>')


@pytest.mark.parametrize("route", [[1, 2], (1, 2), "1;2", np.array([1, 2]), range(1, 3)], ids=repr)
def test_a_loop_starts_afresh_and_leaves_the_games_list_alone(engine, route):
    before = repr(route)
    for brain in [start(LOOP, engine, blackboard={"q": route}) for _ in range(2)]:
        assert (run(brain, 5), brain.agent.log, repr(brain.blackboard["q"])) == ("RRSRR", [1, 2, 1, 2], before)
        brain.halt()
        assert (run(brain), brain.agent.log[4:]) == ("R", [1])


@pytest.mark.parametrize("body", [LOOP.replace("{q}", "1;2"), '<SubTree ID="s" q="1;2"/>'])
def test_a_literal_queue_fills_again(engine, body):
    brain = start(body, engine, s=LOOP)
    assert (run(brain, 5), brain.agent.log) == ("RRSRR", [1, 2, 1, 2])


def test_a_deque_is_used_up_by_all_who_share_it_and_can_be_filled_meanwhile(engine):
    jobs = deque([1, 2, 3])
    first, second = (start(LOOP, engine, blackboard={"q": jobs}) for _ in range(2))
    assert (run(first), run(second, 3), jobs) == ("R", "RRS", deque())
    jobs.append(4)
    assert (run(first, 2), first.agent.log, second.agent.log) == ("RS", [1, 4], [2, 3])


def test_a_loop_that_waits_when_it_is_empty_takes_the_next_list(engine):
    brain = start(LOOP.replace("queue=", 'if_empty="RUNNING" queue='), engine, blackboard={"q": [1]})
    run(brain, 4)
    brain.blackboard["q"] = [7, 8]
    assert (run(brain, 4), brain.agent.log) == ("RRRR", [1, 7, 8])


class Pose(Enum):
    SIT = 1
    STAND = 2


@pytest.mark.parametrize(
    ("value", "cases", "chosen"),
    [
        (2, ("SIT", "STAND"), "b"),
        (2.0, ("SIT", "STAND"), "b"),
        (Pose.STAND, ("SIT", "STAND"), "b"),
        (Pose.STAND, ("1", "2"), "b"),
        ("STAND", ("1", "2"), "b"),
        (Enum("Other", {"STAND": "up"}).STAND, ("SIT", "STAND"), "b"),
        ("11_2", ("1_12", "11_2"), "b"),
        (112, ("1_12", "11_2"), "c"),
        (2**53 + 1, (str(2**53), str(2**53 + 1)), "b"),
        (str(2**53 + 1), (str(2**53), str(2**53 + 1)), "b"),
        (np.float32(0.1), ("1", "0.1"), "b"),
        (2, ("{unset}", "{two}"), "b"),
        (None, ("{unset}", "2"), "c"),
        (True, ("true", "1"), "b"),
        (1, ("true", "false"), "c"),
        ("1", ("true", "1"), "b"),
        (False, ("true", "false"), "b"),
    ],
    ids=repr,
)
def test_a_switch_matches_as_text_as_a_number_or_as_an_enums_member(engine, value, cases, chosen):
    nodes = bt_ai.Nodes(spies)
    nodes.enum(Pose)
    body = wrap('Switch2 variable="{{v}}" case_1="{}" case_2="{}"'.format(*cases), *map(do, "abc"))
    brain = start(body, engine, nodes, {"v": value, "two": 2})
    run(brain, 2)
    assert brain.agent.ticks == {chosen: 2}


@pytest.mark.parametrize(
    ("opening", "expected"), [("RetryUntilSuccessful num_attempts", "RRF"), ("Repeat num_cycles", "S")]
)
def test_only_a_retry_reads_its_count_again_after_the_child(engine, opening, expected):
    child = do("a", expected[-1], '_post="n = 3"')
    assert run(start(wrap(f'{opening}="{{n}}"', child), engine, blackboard={"n": 1}), len(expected)) == expected


@pytest.mark.parametrize("call", ['k="{k}"', '_autoremap="true"'])
@pytest.mark.parametrize(("key", "stays"), [("k", True), ("{@name}", True), ("@k", False)])
def test_a_subtree_unsets_a_callers_key_only_by_naming_the_top_blackboard(engine, call, key, stays):
    board = {"k": 1, "name": "k"}
    brain = start(f'<SubTree ID="s" {call}/>', engine, blackboard=board, s=f'<UnsetBlackboard key="{key}"/>')
    assert (run(brain), "k" in brain.blackboard) == ("S", stays)


def test_set_blackboard_names_the_key_that_cannot_take_the_value(engine):
    with pytest.raises(bt_ai.TickError, match="'ammo' holds a number, and cannot take 'lots'"):
        run(start('<SetBlackboard value="lots" output_key="ammo"/>', engine, blackboard={"ammo": 1}))


timed = bt_ai.Nodes(spies)


@timed.action
def walk(actor, context: bt_ai.Context, who: str = "a"):
    actor.ticks[who] += context.dt
    return bt_ai.Status.RUNNING


@pytest.mark.parametrize("inner", ["<Walk/>", wrap('Throttle msec="400"', "<Walk/>")])
def test_below_a_throttle_dt_is_the_time_since_the_childs_last_tick(engine, inner):
    brain = start(wrap("Parallel", wrap('Throttle msec="250"', inner), '<Walk who="b"/>'), engine, timed)
    run(brain, 600, 1 / 60)
    assert (9.3 < brain.agent.ticks["a"] <= 10.001, brain.agent.ticks["b"]) == (True, pytest.approx(10))


def test_time_in_which_a_throttle_was_not_reached_is_not_made_up_for(engine):
    brain = start(wrap('Throttle msec="250" _while="on"', "<Walk/>"), engine, timed)
    for brain.blackboard["on"], ticks in ((True, 1), (False, 100), (True, 1)):
        run(brain, ticks)
    assert brain.agent.ticks["a"] == pytest.approx(0.2)


def test_the_ticks_that_a_throttle_leaves_out_do_not_reset_a_limit(engine):
    brain = start(wrap('Throttle msec="250"', wrap('Limit count="2" reset="on_leave"', do("a"))), engine)
    run(brain, 30)
    assert brain.agent.ticks["a"] == 2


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
