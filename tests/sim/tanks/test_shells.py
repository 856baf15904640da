from math import cos, radians, sin

import pytest
from pytest import approx

from tests.sim.tanks.field import at, build, kinds, launch, play

EXACT = {"penetration_spread": 0}


@pytest.mark.parametrize(
    ("kind", "gun", "reload"), [("medium", 67.5, 150), ("heavy", 82.5, 150), ("destroyer", 97.5, 135)]
)
def test_a_tank_starts_loaded_fires_from_its_muzzle_and_reloads(kind, gun, reload):
    world = build(at(200, 400, type=kind))
    (tank,) = world.arena.tanks
    play(world, 1, tank.fire)
    assert world.arena.shells[0].x == approx(200 + gun + 50 / 3 * 0.995)
    play(world, reload - 1, tank.fire)
    assert not world.arena.shells
    play(world, 1, tank.fire)
    assert world.arena.shells


def test_a_shell_leaves_before_the_turret_turns_and_without_the_tanks_velocity_and_the_tank_recoils():
    world = build(at(200, 400))
    (tank,) = world.arena.tanks
    tank.vy = 3.0
    play(world, 1, lambda: (tank.turn_turret(1), tank.fire()))
    assert (world.arena.shells[0].y, world.arena.shells[0].angle) == (400, 0)
    assert tank.vx == approx(-50 / 3 / 10 * 0.95)


@pytest.mark.parametrize(
    ("asked", "carried", "fired", "left"),
    [("premium", 0, [], 0), ("premium", 2, ["premium"], 1), ("best", 0, ["regular"], 0), ("best", 1, ["premium"], 0),
     ("regular", 1, ["regular"], 1)],
)  # fmt: skip
def test_a_premium_shell_is_fired_only_when_asked_for_and_carried(asked, carried, fired, left):
    world = build(at(200, 400, premium_shells=carried))
    (tank,) = world.arena.tanks
    play(world, 1, lambda: tank.fire(asked))
    assert ([shell.kind for shell in world.arena.shells], tank.premium_shells) == (fired, left)


def shoot_at(heading, kind="regular", aside=0, distance=80, rules=EXACT, seed=1, **target):
    """A shell flies to the right at tank b, which has that heading."""
    world = build(at(100, 100), at(1100, 400, heading, **target), rules=rules, seed=seed)
    shooter, tank = world.arena.tanks
    shell = launch(shooter, 1100 - distance, 400 + aside, 0, kind)
    events = []
    while shell.flying and not events:
        events = world.step()
    return world, tank, shell, events


@pytest.mark.parametrize(("kind", "damage", "mass"), [("regular", 20, 1), ("premium", 35, 0.5)])
def test_a_hit_that_penetrates_costs_hull_and_crew_and_shoves_the_tank(kind, damage, mass):
    world, tank, shell, events = shoot_at(0, kind)
    assert (tank.hull, tank.crew) == (200 - damage, 100 - damage)
    assert tank.vx == approx(1.325 * mass / (mass + 10) * shell.speed, rel=0.011)
    assert world.scores() == {"a": 2 * damage, "b": 0}
    assert kinds(events) == ["hit"]
    assert not world.arena.shells


@pytest.mark.parametrize(("heading", "plate", "crew"), [(180, "front", 100), (90, "side", 80), (0, "rear", 80)])
def test_a_slowed_regular_shell_gets_through_the_thinner_plates_only(heading, plate, crew):
    _, tank, _, events = shoot_at(heading, distance=800)
    assert (tank.hull, tank.crew) == (180, crew)
    assert plate in events[0].text


def test_a_premium_shell_keeps_its_penetration_at_any_range():
    assert shoot_at(180, "premium", distance=1000)[1].crew == 65


@pytest.mark.parametrize(("kind", "armor"), [("heavy", (200, 175, 100)), ("destroyer", (250, 125, 100))])
def test_each_plate_of_the_other_types_has_its_thickness(kind, armor):
    for heading, thickness in zip((180, 90, 0), armor, strict=True):
        for extra, crew in ((1, 65), (-1, 100)):
            rules = {**EXACT, "premium": {"penetration": thickness + extra}}
            assert shoot_at(heading, "premium", type=kind, rules=rules)[1].crew == crew


@pytest.mark.parametrize(("heading", "plate"), [(180 - 31, "front"), (180 - 37, "side")])
def test_the_hulls_diagonals_divide_the_plates(heading, plate):
    assert plate in shoot_at(heading)[3][0].text


@pytest.mark.parametrize(("incidence", "crew"), [(50, 80), (55, 100)])
def test_a_slant_thickens_the_plate_less_the_angle_forgiven(incidence, crew):
    assert shoot_at(90 + incidence)[1].crew == crew


def test_penetration_varies_by_a_fifth_either_way():
    def share_through(penetration):
        rules = {"premium": {"penetration": penetration}}
        return sum(shoot_at(0, "premium", rules=rules, seed=seed)[1].crew < 100 for seed in range(60)) / 60

    assert (share_through(83), share_through(125.01)) == (0, 1)
    assert 0.3 < share_through(100) < 0.7


def test_a_regular_shell_ricochets_beyond_sixty_degrees_and_a_premium_one_never():
    assert kinds(shoot_at(180 - 31, aside=25)[3]) == ["hit"]
    _, tank, shell, events = shoot_at(180 - 29, aside=-25)
    assert (kinds(events), tank.hull, tank.crew, shell.flying) == (["ricochet"], 200, 100, True)
    assert kinds(shoot_at(180 - 31, aside=-25)[3]) == ["hit"]
    assert shoot_at(180 - 15, "premium", aside=-30)[1].hull == 165


def test_a_shell_that_has_ricocheted_can_hit_again():
    bounce = radians(20 + 5)
    world = build(at(100, 100), at(500, 400, 20), at(500 + 300 * cos(bounce), 430 + 300 * sin(bounce), 115))
    shooter, glanced, struck = world.arena.tanks
    launch(shooter, 400, 425, 0)
    events = play(world, 60)
    assert (kinds(events), glanced.hull, struck.hull) == (["ricochet", "hit"], 200, 180)


def test_a_shell_vanishes_at_a_wall_and_at_an_obstacle():
    world = build(at(100, 100), at(900, 400), obstacle=[{"position": [640, 400]}])
    shooter, sheltered = world.arena.tanks
    launch(shooter, 400, 400, 0)
    launch(shooter, 300, 700, 90)
    play(world, 12)
    assert (world.arena.shells, sheltered.hull) == ([], 200)


def test_a_shell_vanishes_when_it_is_spent():
    world = build(at(100, 100), rules={"width": 20_000})
    launch(world.arena.tanks[0], 200, 400, 0, "premium")
    play(world, 206)
    assert world.arena.shells
    world.step()
    assert not world.arena.shells


@pytest.mark.parametrize("speed", [50 / 3, 200])
@pytest.mark.parametrize("start", range(0, 40, 7))
def test_shells_that_meet_vanish_together_at_any_speed(speed, start):
    world = build(at(100, 100), rules={"regular": {"muzzle_speed": speed}, "width": 5000, "height": 5000})
    (shooter,) = world.arena.tanks
    for x, y, heading in (
        (2000 - start, 1000, 0),
        (2300, 1000, 180),
        (1800 - start, 3000, 0),
        (2000, 2800 - start, 90),
    ):
        launch(shooter, x, y, heading)
    play(world, 15 if speed < 100 else 3)
    assert not world.arena.shells


def test_a_shell_and_a_bonus_vanish_together():
    world = build(at(100, 400), at(900, 400), bonus=[{"type": "medikit", "position": [500, 400]}])
    play(world, 80, world.arena.tanks[0].fire)
    assert (world.arena.bonuses, world.arena.tanks[1].hull) == ([], 200)


@pytest.mark.parametrize("distance", range(300, 500, 23))
def test_a_fast_shell_does_not_tunnel(distance):
    assert shoot_at(90, distance=distance, rules={"regular": {"muzzle_speed": 200}})[1].hull == 180


def test_a_muzzle_that_pokes_into_a_tank_hits_the_near_plate():
    world = build(at(500, 400, type="destroyer"), at(587, 400, 90))
    events = play(world, 3, world.arena.tanks[0].fire)
    assert kinds(events) == ["hit"]


def test_friendly_fire_hurts_and_scores_nothing():
    world, tank, _, _ = shoot_at(0, team="a", hull=10)
    assert (tank.alive, world.scores()) == (False, {"a": 0})


@pytest.mark.parametrize(("health", "taken"), [({"crew": 5}, 25), ({"hull": 7}, 27)])
def test_a_kill_scores_what_was_taken_the_kill_and_once_the_last_team_alive(health, taken):
    world, _, _, events = shoot_at(0, **health)
    assert kinds(events) == ["hit", "kill"]
    assert world.alive() == [True, False]
    play(world, 5)
    assert world.scores() == {"a": taken + 25 + 100, "b": 0}
    assert world.winner() == "a"


def test_a_wreck_blocks_a_shell_and_takes_no_damage():
    world = build(at(100, 400), at(500, 400, crew=0), at(900, 400))
    assert not play(world, 80, world.arena.tanks[0].fire)
    assert [tank.hull for tank in world.arena.tanks] == [200, 200, 200]
