import math

import pytest

from tests.sim.rts.skirmish import Skirmish, bait, enemy, guard, move

PEN = [[48, 48, 52, 48.5], [48, 51.5, 52, 52], [48, 48, 48.5, 52], [51.5, 48, 52, 52]]
FLEE = move("x", 95, 50)


def helper(x=47, y=50, **keys):
    return guard("b", x, y, **{"reaction_radius": 0, **keys})


@pytest.mark.parametrize("own_leash", [1, 100])
def test_the_whole_group_breaks_off_at_the_callers_leash_and_each_goes_home(own_leash):
    play = Skirmish(guard("a", 50, 50, leash=8), helper(leash=own_leash), bait("x", 55, 50), orders=[FLEE]).play(200)
    (tick,) = play.ticks_of("break-off", "a")
    assert play.ticks_of("break-off", "b") == [tick]
    assert play.walked("a", until=tick + 1) == pytest.approx(8, abs=0.11)
    assert play.is_home("a") and play.is_home("b")


def test_a_detour_counts_against_the_leash():
    wall = [52, 45, 53, 55]
    play = Skirmish(guard("a", 50, 50, leash=8), enemy("x", 55, 50), walls=[wall]).play(600)
    (tick,) = play.ticks_of("break-off", "a")
    assert play.walked("a", until=tick + 1) == pytest.approx(8, abs=0.11)
    assert math.dist(play.at("a", tick), (50, 50)) < 7
    assert play.is_home("a") and play.health("x") == 100


@pytest.mark.parametrize(
    ("caller", "walls", "orders"),
    [({"health": 1}, [], []), ({"speed": 0}, [], []), ({}, PEN, []), ({}, [], [move("a", 50, 20, tick=5)])],
    ids=["dead", "no speed", "no path", "ordered away"],
)
def test_without_a_caller_to_lead_the_group_breaks_off_when_the_enemy_is_beyond_its_leash(caller, walls, orders):
    runner = bait("x", 55, 50, speed=2, weapon_range=5 * ("health" in caller), reload=1000)
    units = guard("a", 50, 50, leash=15, **caller), helper(50, 53.5, leash=1, speed=1.5), runner
    play = Skirmish(*units, walls=walls, orders=[move("x", 95, 50, tick=1), *orders]).play(400)
    assert (play.health("a") == 0) == ("health" in caller)
    (tick,) = play.ticks_of("break-off", "b")
    assert play.at("x", tick)[0] == pytest.approx(65, abs=0.1)
    assert play.is_home("b")


def test_the_helpers_of_a_dead_caller_may_walk_further_than_its_leash():
    units = (
        guard("a", 50, 50, leash=6, health=1),
        helper(),
        enemy("x", 55, 50, tree="rts/scout", weapon_range=5, damage=1),
    )
    play = Skirmish(*units, walls=[[48, 42, 49, 58]]).play(600)
    assert (play.health("a"), play.health("x")) == (0, 0)


def test_an_alarm_ends_after_the_callers_patience_and_the_target_is_then_ignored():
    units = guard("a", 45, 50, patience=2), helper(43, 50, patience=50), enemy("x", 50, 50)
    play = Skirmish(*units, walls=PEN).play(600)
    assert play.ticks_of("break-off", "a") == play.ticks_of("break-off", "b") == [61]
    assert play.ticks_of("alarm", "a") == [0]


def test_an_ignored_target_is_attacked_once_it_can_be_reached():
    wall = [50, 40, 51, 60]
    units = guard("a", 48, 50, speed=0, patience=1), bait("x", 53, 50)
    play = Skirmish(*units, walls=[wall], orders=[move("x", 47, 49, tick=100)]).play(400)
    assert play.ticks_of("break-off", "a") == [31]
    assert play.health("x") < play.health("x", 0)


def test_an_ignored_target_does_not_hide_another_enemy():
    units = guard("a", 46, 50, patience=1), enemy("x", 49, 50), bait("y", 30, 50)
    play = Skirmish(*units, walls=PEN, orders=[move("y", 41, 50)]).play(150)
    assert play.alarm("a") == ("a", "y")


def test_walking_and_hitting_both_keep_an_alarm_alive():
    play = Skirmish(guard("a", 50, 50, speed=0.5, patience=1.5), enemy("x", 55, 50)).play(500)
    assert play.health("x") == 0
    assert not play.who("break-off")


def test_jostling_round_a_target_does_not_keep_an_alarm_alive():
    crowd = helper(count=12, weapon_range=0.1)
    caller = guard("a", 50, 50, speed=0, patience=2, help_radius=8)
    play = Skirmish(caller, crowd, enemy("x", 55, 50)).play(700)
    assert len(play.who("break-off")) == 13
    assert all(play.is_home(f"b-{n}", within=1) for n in range(1, 13))


@pytest.mark.parametrize(("leash", "health"), [(9, 0), (7.9, 100)])
def test_a_unit_fights_on_only_against_an_enemy_within_its_leash_of_its_post(leash, health):
    play = Skirmish(guard("a", 50, 50, leash=leash), enemy("x", 55, 50, health=10), enemy("y", 58, 50)).play(450)
    assert (play.health("x"), play.health("y")) == (0, health)
    assert play.is_home("a")


def test_a_nearer_enemy_beyond_the_leash_does_not_stop_a_unit_from_fighting_on():
    others = enemy("beyond", 57.5, 50), enemy("within", 54, 55)
    play = Skirmish(guard("a", 50, 50, leash=7), enemy("x", 55.5, 50, health=10), *others).play(450)
    assert (play.health("within"), play.health("beyond")) == (0, 100)


def test_a_trail_of_enemies_does_not_extend_the_leash():
    trail = [enemy(f"x{n}", 55 + 2 * n, 50, health=10) for n in range(12)]
    play = Skirmish(guard("a", 50, 50, leash=10), helper(leash=10), *trail).play(600)
    assert max(x for name in "ab" for x, _ in play.track(name)) <= 60.2
    assert play.is_home("a") and play.is_home("b")


def test_a_returning_unit_neither_notices_nor_answers_until_it_is_home():
    units = guard("a", 50, 50, leash=10), guard("z", 55, 54, reaction_radius=0.1), bait("x", 55, 50), bait("y", 53, 40)
    watch = guard("w", 55, 47, reaction_radius=2.5, help_radius=9, help_range=20, speed=0)
    orders = [FLEE, move("y", 53, 47, tick=60)]
    play = Skirmish(*units, watch, orders=orders).play(230)
    assert "a hears w: on its way home" in [event.text for _, event in play.events]
    _, again = play.ticks_of("alarm", "a")
    assert play.at("a", again) == pytest.approx((50, 50), abs=0.03)


def test_a_unit_gets_home_through_friends_who_ring_its_post():
    ring = [enemy(f"f{n}", 50 + 1.3 * math.cos(n * 0.7), 50 + 1.3 * math.sin(n * 0.7), team="blue") for n in range(9)]
    orders = [move("a", 50, 50, do="hold")]
    play = Skirmish(guard("a", 60, 50), *ring, orders=orders).play(250)
    assert play.at("a") == pytest.approx((50, 50), abs=0.05)


def test_a_unit_whose_post_a_friend_has_taken_comes_to_rest_there_and_guards_again():
    squatter = bait("f", 45, 50, team="blue")
    orders = [FLEE, move("f", 50, 50), move("x", 54, 50, tick=400)]
    play = Skirmish(guard("a", 50, 50, leash=6), squatter, bait("x", 55, 50, speed=6), orders=orders).play(620)
    assert math.dist(play.at("a", 400), (50, 50)) < 0.85
    assert play.walked("a", 300, 400) < 0.01
    assert len(play.ticks_of("alarm", "a")) == 2


def test_a_unit_turns_on_an_enemy_that_has_taken_its_post():
    orders = [FLEE, move("y", 50, 50)]
    play = Skirmish(guard("a", 50, 50), bait("x", 55, 50), bait("y", 40, 50, health=20), orders=orders).play(500)
    assert play.health("y") == 0
    assert play.is_home("a", within=1)


def test_a_guard_tries_once_for_an_enemy_that_stands_in_sight_beyond_its_leash():
    play = Skirmish(guard("a", 50, 50, leash=2), guard("b", 50, 52, leash=2), enemy("x", 55.5, 50)).play(600)
    assert play.walked("a", 200) == play.walked("b", 200) == 0
    assert play.is_home("a") and play.is_home("b")


def test_guards_who_can_never_hit_do_not_call_each_other_out_for_ever():
    pair = [guard(name, 50, y, weapon_range=0.1, patience=1) for name, y in (("a", 50), ("b", 53))]
    play = Skirmish(*pair, enemy("x", 55, 50)).play(900)
    assert play.walked("a", 600) == play.walked("b", 600) == 0


def sniper(x, y=50, name="x", **keys):
    return enemy(name, x, y, **{"tree": "rts/scout", "weapon_range": 16, "damage": 5, **keys})


@pytest.mark.parametrize("kind", ["lone", "alert", "relay"])
def test_a_guard_goes_for_a_distant_gun_that_it_can_reach(kind):
    play = Skirmish(guard("a", 50, 50, kind), sniper(63, health=20)).play(300)
    assert play.health("x") == 0
    assert play.is_home("a")


@pytest.mark.parametrize(
    ("gun", "keys", "walls"),
    [
        (sniper(65), {}, []),
        (sniper(55.5, weapon_range=8), {"leash": 2}, []),
        (sniper(60), {}, [[55, 0, 56, 49.8], [55, 50.2, 56, 100]]),
        (sniper(65, weapon_range=40), {}, [[45, 52, 52, 53]]),
        (sniper(65), {}, [[48.5, 0, 49.5, 100]]),
    ],
    ids=["beyond the leash", "in sight beyond the leash", "through a slit", "behind cover", "with its back to a wall"],
)
def test_a_guard_steps_out_of_the_range_of_a_gun_that_it_cannot_reach_and_stays_there(gun, keys, walls):
    play = Skirmish(guard("a", 50, 50, **keys), gun, walls=walls).play(600)
    assert 100 > play.health("a", 200) == play.health("a") >= 70
    assert play.walked("a", 200) == 0


def test_a_guard_steps_clear_of_two_guns_and_returns_when_they_have_gone():
    guns = sniper(65), sniper(50, 65, "y")
    play = Skirmish(guard("a", 50, 50), *guns, orders=[move("x", 90, 50, 200), move("y", 50, 90, 200)]).play(300)
    assert play.health("a", 60) == play.health("a")
    assert not play.alarm("a", 100) and math.dist(play.at("a", 200), (50, 50)) > 1
    assert play.is_home("a", within=1)


def test_a_tower_keeps_up_its_fire_at_an_enemy_beyond_its_leash_without_calling_again():
    play = Skirmish(guard("a", 50, 50, speed=0, leash=0, weapon_range=6), helper(), enemy("x", 55, 50)).play(100)
    assert play.ticks_of("hit", "x") == [0, 30, 60, 90]
    assert play.ticks_of("answer", "b") == [1]


def test_a_guard_in_cover_tries_once_for_an_enemy_that_it_sees_only_from_there():
    units = guard("a", 50, 50, leash=2, health=1e6), sniper(62), enemy("y", 41, 50)
    play = Skirmish(*units).play(900)
    assert len(play.ticks_of("break-off", "a")) == 1
    assert play.walked("a", 500) == 0
