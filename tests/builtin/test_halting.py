"""When nodes are halted, and what they forget then."""

import pytest

from tests.spies import ENGINES, condition, do, results_and_log, wrap

pytestmark = pytest.mark.parametrize("engine", ENGINES)


def test_a_branch_that_takes_over_is_ticked_before_the_old_one_is_halted(engine):
    body = wrap("ReactiveFallback", do("a", "FR"), do("b", "R"))
    assert results_and_log(body, engine, 2) == ("RR", "a+ aF b+ bR a+ aR b-")


def test_a_behaviour_that_has_ended_is_not_terminated_again(engine):
    body = wrap("Fallback", '<Behave who="a" gives="F"/><Behave who="b" gives="R"/>')
    assert results_and_log(body, engine, 4) == ("RRRR", "a+ aF b+ bR bR bR bR")
    assert results_and_log(wrap("Sequence", '<Behave who="a"/>'), engine, 2) == ("SS", "a+ aS a+ aS")


@pytest.mark.parametrize("trip", ['Timeout msec="100"', "ReactiveSequence"])
def test_a_halt_reaches_nested_children(engine, trip):
    below = wrap("Inverter", wrap("Parallel", do("a", "R"), do("b", "R")))
    statuses, story = results_and_log(
        wrap(trip, condition("SF") if trip == "ReactiveSequence" else "", below), engine, 2
    )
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
def test_counts_and_delays_start_again_after_a_halt(engine, opening, gives, expected):
    body = wrap("ReactiveSequence", condition("SSFS"), wrap(opening, do("a", gives)))
    assert results_and_log(body, engine, 6)[0] == "RRF" + expected


def test_an_endless_retry_does_not_starve_its_guard(engine):
    body = wrap("ReactiveSequence", condition("SF"), wrap('RetryUntilSuccessful num_attempts="-1"', do("a", "F")))
    assert results_and_log(body, engine, 2) == ("RF", "qS a+ aF qF")
