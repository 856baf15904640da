import pytest

from tests.sim.rts.skirmish import Skirmish, bait, enemy, guard, move


def row(kind, number=4, **keys):
    """Guards three apart, of whom only the first notices an enemy at (45, 50)."""
    blind = [guard(name, 53 + 3 * n, 50, kind, reaction_radius=0, **keys) for n, name in enumerate("bcdefg")]
    return [guard("a", 50, 50, kind, **keys), *blind[: number - 1]]


@pytest.mark.parametrize(("distance", "alarms"), [(5, [0]), (5.01, [])])
def test_the_reaction_radius_runs_from_centre_to_centre(distance, alarms):
    play = Skirmish(guard("a", 50, 50, reaction_radius=5), enemy("x", 50 + distance, 50, radius=2)).play(5)
    assert play.ticks_of("alarm", "a") == alarms


def test_a_unit_notices_an_enemy_that_is_near_for_a_single_tick():
    dart = bait("x", 4, 55.9, speed=60)
    play = Skirmish(guard("a", 50, 50), dart, orders=[move("x", 96, 55.9)]).play(50)
    assert play.ticks_of("alarm", "a") == [23]


def test_a_lone_guard_attacks_alone():
    play = Skirmish(*row("lone"), enemy("x", 45, 50)).play(60)
    assert play.health("x") < 100
    assert play.walked("b") == 0


def test_an_alert_guard_calls_all_in_its_help_radius_and_nobody_passes_it_on():
    play = Skirmish(*row("alert", help_radius=6, help_range=1), enemy("x", 45, 50, health=1e6)).play(200)
    assert play.who("answer") == {"b", "c"}
    assert {event.units[1] for _, event in play.events if event.kind == "hit"} == {"a", "b", "c"}
    assert play.walked("d") == 0


def test_a_relayed_call_makes_one_hop_a_tick():
    play = Skirmish(*row("relay"), enemy("x", 45, 50)).play(10)
    assert [play.ticks_of("answer", name) for name in "bcd"] == [[1], [2], [3]]


def test_only_the_first_callers_help_range_counts_and_a_unit_that_refuses_does_not_relay():
    a, b, c, d = row("relay", help_range=100)
    around = guard("e", 55, 53, reaction_radius=0)
    units = {**a, "help_range": 5.9}, {**b, "help_range": 0, "help_radius": 3}, c, d, around
    play = Skirmish(*units, enemy("x", 45, 50)).play(30)
    assert (play.who("answer"), play.who("refusal")) == ({"b"}, {"c"})


def test_the_help_range_is_measured_from_where_the_alarm_was_raised():
    a, *others = row("relay", help_range=9)
    play = Skirmish({**a, "speed": 30}, *others, enemy("x", 45, 50)).play(10)
    assert play.who("answer") == {"b", "c", "d"}


def test_walls_block_neither_noticing_nor_calls():
    play = Skirmish(*row("relay", 2), enemy("x", 45, 50), walls=[[47, 48, 48, 52], [51, 48, 52, 52]]).play(3)
    assert play.alarm("b") == ("a", "x")


def test_a_call_does_not_reach_another_team():
    other = guard("b", 53, 50, team="green", reaction_radius=0)
    assert not Skirmish(guard("a", 50, 50), other, enemy("x", 48, 50)).play(5).who("answer")


@pytest.mark.parametrize("order", [move("b", 53, 90), {"unit": "b", "do": "attack", "target": "far"}])
def test_a_unit_under_orders_neither_answers_nor_relays(order):
    play = Skirmish(*row("relay", 3), enemy("x", 45, 50), enemy("far", 53, 90), orders=[order]).play(10)
    assert not play.who("answer")
    assert [event.text for _, event in play.events if event.kind == "refusal"] == ["b hears a: has orders"]


def test_a_unit_that_holds_answers_and_relays():
    play = Skirmish(*row("relay", 3), enemy("x", 45, 50), orders=[{"unit": "b", "do": "hold"}]).play(10)
    assert play.who("answer") == {"b", "c"}


@pytest.mark.parametrize(("z_at", "winner"), [(52.9, "z"), (53, "a"), (53.1, "a")])
def test_the_nearest_caller_wins_and_then_the_first_by_name(z_at, winner):
    callers = guard("z", z_at, 50, help_radius=9), guard("a", 47, 50)
    play = Skirmish(*callers, guard("m", 50, 50), enemy("x", 42, 50), enemy("y", 58, 50)).play(2)
    assert play.alarm("m")[0] == winner


def test_a_far_loud_caller_is_heard_past_many_near_quiet_ones():
    quiet = [guard(f"q{n}", 40 + n, 47, help_radius=1) for n in range(20)]
    listener = guard("m", 50, 50, reaction_radius=0)
    units = *quiet, guard("loud", 50, 35, help_radius=20, help_range=20), listener
    assert Skirmish(*units, enemy("x", 50, 40, radius=0.1), enemy("y", 50, 44)).play(2).alarm("m") == ("loud", "x")


def test_calls_that_go_round_in_a_ring_end():
    ring = [guard(f"g{n}", x, y, reaction_radius=0) for n, (x, y) in enumerate([(53, 50), (53, 53), (50, 53)])]
    play = Skirmish(guard("a", 50, 50), *ring, enemy("x", 45, 50, health=1e6)).play(100)
    assert sum(event.kind in ("alarm", "answer", "refusal") for _, event in play.events) == 4


def test_a_unit_in_an_alarm_neither_joins_nor_raises_another():
    second = guard("z", 50, 53, reaction_radius=3)
    units = guard("a", 50, 50, help_radius=1), second, enemy("x", 48.5, 50, health=1e6), bait("y", 50, 60)
    play = Skirmish(*units, orders=[move("y", 50, 51)]).play(150)
    assert play.alarm("z") == ("z", "y")
    assert {play.alarm("a", tick) for tick in range(1, 151)} == {("a", "x")}


def test_a_call_is_not_passed_on_once_the_group_has_broken_off():
    a, *others = row("relay", 7, help_range=100)
    play = Skirmish({**a, "leash": 0.15}, *others, enemy("x", 45, 50)).play(60)
    assert play.ticks_of("break-off", "a") == [2]
    assert play.ticks_of("break-off", "c") == [3]
    assert play.who("answer") == {"b", "c"}
    assert all(play.is_home(name) for name in "abcdefg")


def test_a_call_is_not_passed_on_once_the_target_is_dead():
    play = Skirmish(*row("relay", weapon_range=5), enemy("x", 45, 50, health=10)).play(10)
    assert play.who("death") == {"x"}
    assert not play.who("answer")
