import math

import pytest

import bt_ai
from bt_ai import Status
from tests.sim.rts.skirmish import Skirmish, bait, enemy, guard, move, toml


@pytest.fixture
def gun(write):
    tree = str(write("gun.xml", "<AttackNearest/>"))
    return lambda name, x, y, **keys: {"name": name, "tree": tree, "position": [x, y], "weapon_range": 5, **keys}


def test_a_unit_starts_loaded_and_fires_at_the_nearest_once_a_reload(gun):
    play = Skirmish(gun("g", 50, 50, reload=0.5, damage=7), enemy("near", 53, 50), enemy("far", 46, 50)).play(40)
    assert play.ticks_of("hit", "near") == [0, 15, 30]
    assert (play.health("near"), play.health("far"), play.walked("g")) == (79, 100, 0)


@pytest.mark.parametrize(("distance", "first"), [(5, Status.SUCCESS), (5.01, Status.FAILURE)])
def test_attack_nearest_succeeds_only_when_it_shoots(gun, distance, first):
    play = Skirmish(gun("g", 50, 50), enemy("x", 50 + distance, 50))
    assert play.match.brains["g"].tick(0) is first
    play.world.step()
    assert play.match.brains["g"].tick(0) is Status.FAILURE


def test_a_wall_shields_one_enemy_and_not_the_next(gun):
    play = Skirmish(gun("g", 50, 50), enemy("x", 52, 50), enemy("y", 46, 50), walls=[[51, 49, 51.001, 51]]).play(5)
    assert (play.health("x"), play.health("y")) == (100, 90)


def test_all_of_a_ticks_damage_lands_at_once(gun):
    play = Skirmish(gun("a", 50, 50, damage=100), gun("b", 53, 50, damage=100)).play(1)
    assert play.who("death") == {"a", "b"}
    assert play.match.result().winner is None


def test_each_of_many_teams_fires_at_its_nearest_enemy(gun):
    pairs = [gun(f"{side}{n}", 10 + 2 * n, 50 + (side == "b")) for n in range(40) for side in "ab"]
    hits = {event.units for _, event in Skirmish(*pairs).play(1).events}
    assert hits == {(f"{one}{n}", f"{other}{n}") for n in range(40) for one, other in ("ab", "ba")}


def test_a_raider_advances_on_each_nearest_enemy_until_one_team_is_left():
    units = guard("r", 10, 10, tree="rts/raider", damage=100), enemy("far", 10, 40), enemy("near", 25, 10)
    text = toml(*units, walls=[[15, 5, 16, 15]]).replace("play_on = true", "")
    play = Skirmish(scenario=bt_ai.Scenario.parse(text))
    while not play.match.over:
        play.play(1)
    assert play.ticks_of("death", "near") < play.ticks_of("death", "far") == [play.match.tick - 1]
    assert play.match.result().winner == "blue"


def test_an_order_starts_at_its_tick_and_a_guard_then_returns_to_its_post():
    play = Skirmish(guard("a", 50, 50), orders=[move("a", 56, 50, tick=10)]).play(140)
    assert (play.at("a", 10), play.at("a", 70)) == ((50, 50), pytest.approx((56, 50)))
    assert play.is_home("a")


def test_an_attack_order_ignores_the_leash():
    order = {"unit": "a", "do": "attack", "target": "x"}
    play = Skirmish(guard("a", 50, 50, leash=1), enemy("x", 70, 50, health=10), orders=[order]).play(200)
    assert play.health("x") == 0


@pytest.mark.parametrize("tree", ["rts/relay-guard", "rts/raider", "rts/scout"])
def test_a_unit_that_is_told_to_hold_has_a_new_post(tree):
    play = Skirmish(guard("a", 50, 50, tree=tree), enemy("x", 5, 5), orders=[move("a", 55, 50, do="hold")]).play(100)
    assert play.at("a") == pytest.approx((55, 50))


def test_a_right_click_on_the_ground_sends_the_unit_there_for_good():
    play = Skirmish(guard("z", 50, 50), guard("a", 10, 10), walls=[[52, 48, 53, 52]])
    play.world.order(0, 56, 50)
    assert play.play(200).at("z") == pytest.approx((56, 50))
    assert play.walked("a") == 0


def test_a_right_click_on_an_enemy_attacks_it_and_one_beside_it_does_not():
    play = Skirmish(
        bait("a", 50, 50, team="blue", weapon_range=1), enemy("x", 60, 50), enemy("giant", 20, 20, radius=5)
    )
    play.world.order(0, 60, 52)
    assert play.play(120).health("x") == 100
    play.world.order(0, 60.3, 50.3)
    assert play.play(30).health("x") == 90


def test_right_clicks_lure_a_guard_out():
    play = Skirmish(bait("x", 60, 50), guard("a", 50, 50))
    play.world.order(0, 55, 50)
    play.play(45).world.order(0, 90, 50)
    assert play.play(300).who("break-off") == {"a"}


@pytest.mark.parametrize(
    ("member", "x", "message"),
    [(0, 21, "nobody can stand"), (0, math.nan, "no point"), (1, 5, "no tree"), (2, 5, "dead")],
)
def test_a_right_click_that_cannot_be_obeyed_says_why(member, x, message):
    units = guard("a", 50, 50), enemy("x", 90, 90), bait("y", 51, 50, health=1)
    world = Skirmish(*units, walls=[[20, 0, 22, 9]]).play(1).world
    with pytest.raises(bt_ai.Error, match=message):
        world.order(member, x, 5)
