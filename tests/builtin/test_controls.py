"""Which children sequences, fallbacks and parallels tick, and what they return."""

import pytest

from tests.spies import ENGINES, condition, do, results_and_log, run, start, wrap

pytestmark = pytest.mark.parametrize("engine", ENGINES)


@pytest.mark.parametrize("tag", ["Sequence", "Fallback"])
def test_a_parent_over_one_success_leaves_once(engine, tag):
    brain = start(wrap(f'{tag} _post="exits += 1" _onHalted="exits += 1"', do("a")), engine, blackboard={"exits": 0})
    run(brain)
    brain.halt()
    assert (brain.blackboard["exits"], brain.agent.story) == (1, "a+ aS")


def test_an_earlier_child_that_starts_to_run_halts_the_later_one(engine):
    body = wrap("ReactiveSequence", do("a", "SR"), do("b", "R"))
    assert results_and_log(body, engine, 2) == ("RR", "a+ aS b+ bR a+ aR b-")


def test_a_check_of_two_ticks_restarts_the_action_after_it(engine):
    _, story = results_and_log(wrap("ReactiveSequence", do("a", "RSRSRS"), do("b", "R")), engine, 6)
    assert (story.count("b+"), story.count("b-")) == (3, 2)


def test_only_a_reactive_sequence_checks_its_condition_again(engine):
    assert results_and_log(wrap("Sequence", condition("SF"), do("b", "R")), engine, 2) == ("RR", "qS b+ bR bR")
    assert results_and_log(wrap("ReactiveSequence", condition("SF"), do("b", "R")), engine, 2) == (
        "RF",
        "qS b+ bR qF b-",
    )


def test_a_first_branch_that_fails_does_not_interrupt_the_second(engine):
    body = wrap("ReactiveFallback", wrap("Sequence", condition("S"), do("a", "F")), do("b", "R"))
    assert results_and_log(body, engine, 2) == ("RR", "qS a+ aF b+ bR qS a+ aF bR")


@pytest.mark.parametrize("opening", ["Parallel", "ParallelAll", 'Parallel policy="success_on_all"'])
def test_a_parallel_does_not_restart_a_child_that_is_done(engine, opening):
    assert results_and_log(wrap(opening, do("a"), do("b", "RS")), engine, 2) == ("RS", "a+ aS b+ bR bS")


def test_thresholds_mean_what_they_say(engine):
    assert (
        results_and_log(wrap('Parallel success_count="1" failure_count="1"', do("a", "F"), do("b")), engine, 1)[0]
        == "F"
    )
    assert results_and_log(wrap('ParallelAll max_failures="1"', do("a", "F"), do("b")), engine, 1)[0] == "F"
    assert results_and_log(wrap("Parallel", do("a"), do("b"), do("c", "RS")), engine, 2)[0] == "RS"
    assert (
        results_and_log(wrap('Parallel success_count="1" failure_count="-1"', do("a", "F"), do("b")), engine, 1)[0]
        == "S"
    )


def test_a_skipped_child_of_a_parallel_never_starts(engine):
    body = wrap("Parallel", do("a", more='_skipIf="true"'), do("b", "R"))
    assert results_and_log(body, engine, 3) == ("RRR", "b+ bR bR bR")
