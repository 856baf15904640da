"""When the count of a Limit or a Repeat, and the time of a Cooldown, are reset."""

import pytest

import bt_ai
from bt_ai import Status
from tests.spies import ENGINES, condition, do, results_and_log, run, spies, start, wrap

pytestmark = pytest.mark.parametrize("engine", ENGINES)


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ('Limit count="2"', "SSFFFF"),
        ('Limit count="2" reset="on_leave"', "SSFFSS"),
        ('Cooldown msec="5000"', "SFFFFF"),
        ('Cooldown msec="5000" reset="on_leave"', "SFFFSF"),
    ],
)
def test_the_reset_rule_is_a_named_option(engine, opening, expected):
    assert (
        results_and_log(wrap("ReactiveSequence", condition("SSSFS"), wrap(opening, do("a"))), engine, 6)[0] == expected
    )


def test_a_cooldown_runs_on_game_time_whether_it_is_ticked_or_not(engine):
    brain = start(wrap("ReactiveSequence", condition("SSSFS"), wrap('Cooldown msec="1000"', do("a"))), engine)
    assert run(brain, 3, dt=0) + run(brain, dt=2) + run(brain, dt=0) == "SFFFS"


def test_a_repeat_keeps_its_count_over_a_skip_only_where_it_is_asked_again(engine):
    nodes = bt_ai.Nodes(spies)
    nodes.sense(lambda actor: actor.pause, name="pause")
    repeat = wrap('Repeat num_cycles="2"', do("a", more='_skipIf="pause"'))
    for body, last in [(repeat, Status.SUCCESS), (wrap("Sequence", repeat), Status.RUNNING)]:
        brain = start(body, engine, nodes)
        for brain.agent.pause in (False, True, False):
            status = brain.tick(0.1)
        assert status is last
