"""Faults that users of other behavior-tree libraries have run into."""

import pytest

import bt_ai
from bt_ai import Status
from tests.spies import ENGINES, Actor, build, do, run, spies, start, wrap

pytestmark = pytest.mark.parametrize("engine", ENGINES)


def ask(gives):
    return f'<Ask who="q" gives="{gives}"/>'


def told(body, engine, ticks):
    brain = start(body, engine)
    return run(brain, ticks), brain.agent.story


def test_r1_a_branch_that_takes_over_is_ticked_before_the_old_one_is_halted(engine):
    body = wrap("ReactiveFallback", do("a", "FR"), do("b", "R"))
    assert told(body, engine, 2) == ("RR", "a+ aF b+ bR a+ aR b-")


def test_r2_a_behaviour_that_has_ended_is_not_terminated_again(engine):
    body = wrap("Fallback", '<Behave who="a" gives="F"/><Behave who="b" gives="R"/>')
    assert told(body, engine, 4) == ("RRRR", "a+ aF b+ bR bR bR bR")
    assert told(wrap("Sequence", '<Behave who="a"/>'), engine, 2) == ("SS", "a+ aS a+ aS")


@pytest.mark.parametrize("tag", ["Sequence", "Fallback"])
def test_r3_a_parent_over_one_success_leaves_once(engine, tag):
    brain = start(wrap(f'{tag} _post="exits += 1" _onHalted="exits += 1"', do("a")), engine, blackboard={"exits": 0})
    run(brain)
    brain.halt()
    assert (brain.blackboard["exits"], brain.agent.story) == (1, "a+ aS")


def test_r4_an_earlier_child_that_starts_to_run_halts_the_later_one(engine):
    body = wrap("ReactiveSequence", do("a", "SR"), do("b", "R"))
    assert told(body, engine, 2) == ("RR", "a+ aS b+ bR a+ aR b-")


def test_r5_a_check_of_two_ticks_restarts_the_action_after_it(engine):
    _, story = told(wrap("ReactiveSequence", do("a", "RSRSRS"), do("b", "R")), engine, 6)
    assert (story.count("b+"), story.count("b-")) == (3, 2)


def test_r6_only_a_reactive_sequence_checks_its_condition_again(engine):
    assert told(wrap("Sequence", ask("SF"), do("b", "R")), engine, 2) == ("RR", "qS b+ bR bR")
    assert told(wrap("ReactiveSequence", ask("SF"), do("b", "R")), engine, 2) == ("RF", "qS b+ bR qF b-")


def test_r7_a_first_branch_that_fails_does_not_interrupt_the_second(engine):
    body = wrap("ReactiveFallback", wrap("Sequence", ask("S"), do("a", "F")), do("b", "R"))
    assert told(body, engine, 2) == ("RR", "qS a+ aF b+ bR qS a+ aF bR")


@pytest.mark.parametrize("opening", ["Parallel", "ParallelAll", 'Parallel policy="success_on_all"'])
def test_r8_a_parallel_does_not_restart_a_child_that_is_done(engine, opening):
    assert told(wrap(opening, do("a"), do("b", "RS")), engine, 2) == ("RS", "a+ aS b+ bR bS")


def test_r9_thresholds_mean_what_they_say(engine):
    assert told(wrap('Parallel success_count="1" failure_count="1"', do("a", "F"), do("b")), engine, 1)[0] == "F"
    assert told(wrap('ParallelAll max_failures="1"', do("a", "F"), do("b")), engine, 1)[0] == "F"
    assert told(wrap("Parallel", do("a"), do("b"), do("c", "RS")), engine, 2)[0] == "RS"
    assert told(wrap('Parallel success_count="1" failure_count="-1"', do("a", "F"), do("b")), engine, 1)[0] == "S"


@pytest.mark.parametrize("trip", ['Timeout msec="100"', "ReactiveSequence"])
def test_r10_a_halt_reaches_nested_children(engine, trip):
    below = wrap("Inverter", wrap("Parallel", do("a", "R"), do("b", "R")))
    statuses, story = told(wrap(trip, ask("SF") if trip == "ReactiveSequence" else "", below), engine, 2)
    assert statuses == "RF"
    assert story.endswith("a- b-")


@pytest.mark.parametrize(
    ("opening", "gives", "expected"),
    [
        ('RetryUntilSuccessful num_attempts="3"', "F", "RRF"),
        ('Repeat num_cycles="3"', "S", "RRS"),
        ('Delay delay_msec="200"', "S", "RRS"),
    ],
)
def test_r11_counts_and_delays_start_again_after_a_halt(engine, opening, gives, expected):
    body = wrap("ReactiveSequence", ask("SSFS"), wrap(opening, do("a", gives)))
    assert told(body, engine, 6)[0] == "RRF" + expected


def test_r12_an_endless_retry_does_not_starve_its_guard(engine):
    body = wrap("ReactiveSequence", ask("SF"), wrap('RetryUntilSuccessful num_attempts="-1"', do("a", "F")))
    assert told(body, engine, 2) == ("RF", "qS a+ aF qF")


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ('Limit count="2"', "SSFFFF"),
        ('Limit count="2" reset="on_leave"', "SSFFSS"),
        ('Cooldown msec="5000"', "SFFFFF"),
        ('Cooldown msec="5000" reset="on_leave"', "SFFFSF"),
    ],
)
def test_r14_the_reset_rule_is_a_named_option(engine, opening, expected):
    assert told(wrap("ReactiveSequence", ask("SSSFS"), wrap(opening, do("a"))), engine, 6)[0] == expected


def test_r15_a_skipped_child_of_a_parallel_never_starts(engine):
    body = wrap("Parallel", do("a", more='_skipIf="true"'), do("b", "R"))
    assert told(body, engine, 3) == ("RRR", "b+ bR bR bR")


def test_r16_a_cooldown_runs_on_game_time_whether_it_is_ticked_or_not(engine):
    brain = start(wrap("ReactiveSequence", ask("SSSFS"), wrap('Cooldown msec="1000"', do("a"))), engine)
    assert run(brain, 3, dt=0) + run(brain, dt=2) + run(brain, dt=0) == "SFFFS"


def test_r17_two_agents_of_one_tree_have_their_own_keys(engine):
    tree = build(wrap("Sequence", '<Script code="hp := start"/><Sleep msec="1"/><Note value="{hp}"/>'), engine)
    brains = [tree.spawn(Actor(), blackboard={"start": start}) for start in (1, 2)]
    assert [run(brain) for brain in brains * 2] == list("RRSS")
    assert [brain.agent.log for brain in brains] == [[1], [2]]


def noted(body, engine, blackboard=None, **trees):
    brain = start(body, engine, blackboard=blackboard, **trees)
    assert run(brain) == "S"
    return brain.agent.log


def test_r18_two_calls_of_a_subtree_have_their_own_arguments(engine):
    calls = (f'<SubTree ID="say" word="{word}" _autoremap="true"/>' for word in ("one", "two"))
    assert noted(wrap("Sequence", *calls), engine, say='<Note value="{word}"/>') == ["one", "two"]


@pytest.mark.parametrize("passing", ['_autoremap="true"', 'k="{k}"', 'k="{=}"'])
def test_r19_a_key_passes_through_subtrees_that_never_use_it(engine, passing):
    a, b, c = (f'<SubTree ID="{name}" {passing}/>' for name in "abc")
    assert noted(a, engine, {"k": 7}, a=b, b=c, c='<Note value="{k}"/>') == [7]


def test_r20_a_key_may_be_mapped_before_it_is_set(engine):
    body = wrap("Sequence", """<Script code="enemy := 'bob'"/><SubTree ID="aim" target="{enemy}"/>""")
    assert noted(body, engine, aim='<Note value="{target}"/>') == ["bob"]


def test_r21_an_explicit_argument_wins_and_the_others_are_inherited(engine):
    both = wrap("Sequence", '<Note value="{a}"/><Note value="{b}"/>')
    assert noted('<SubTree ID="both" a="9" _autoremap="true"/>', engine, {"a": 1, "b": 2}, both=both) == [9, 2]


def test_a_repeat_keeps_its_count_over_a_skip_only_where_it_is_asked_again(engine):
    nodes = bt_ai.Nodes(spies)
    nodes.sense(lambda actor: actor.pause, name="pause")
    repeat = wrap('Repeat num_cycles="2"', do("a", more='_skipIf="pause"'))
    for body, last in [(repeat, Status.SUCCESS), (wrap("Sequence", repeat), Status.RUNNING)]:
        brain = start(body, engine, nodes)
        for brain.agent.pause in (False, True, False):
            status = brain.tick(0.1)
        assert status is last
