from math import degrees, hypot, inf, nan, pi

import pytest
from pytest import approx

from bt_ai import Error
from tests.sim.tanks.field import at, build, kinds, play

WIDE = {"width": 20_000}


@pytest.mark.parametrize(
    ("kind", "top", "reverse"), [("medium", 3.958, 0.75), ("heavy", 4.604, 0.65), ("destroyer", 2.685, 0.5)]
)
def test_each_type_has_its_top_speed_forward_and_in_reverse(kind, top, reverse):
    world = build(at(5000, 200, type=kind), at(5000, 600, type=kind), rules=WIDE)
    ahead, reversing = world.arena.tanks
    play(world, 500, lambda: (ahead.drive(1, 1), reversing.drive(-1, -1)))
    assert (ahead.vx, reversing.vx) == approx((top, -top * reverse), abs=0.001)


def test_a_depleted_crew_drives_turns_the_turret_and_reloads_more_slowly():
    world = build(at(500, 400, crew=40), rules=WIDE)
    (tank,) = world.arena.tanks
    tank.turn_turret(1)
    tank.fire()
    world.step()
    assert degrees(tank.turret) == approx(0.7)
    assert tank.reload_left == 215 - 1
    play(world, 300, lambda: tank.drive(1, 1))
    assert tank.vx == approx(3.958 * 0.7, abs=0.001)


def test_a_wound_lengthens_a_reload_that_is_under_way_but_does_not_unload_the_gun():
    world = build(at(200, 200), at(200, 600))
    reloading, loaded = world.arena.tanks
    play(world, 50, reloading.fire)
    for tank in (reloading, loaded):
        tank.set_health(50, 200)
    assert (reloading.reload_left, loaded.reload_left) == (200 - 50, 0)


def test_a_sliding_tank_has_no_sideways_grip():
    world = build(at(500, 400))
    (tank,) = world.arena.tanks
    tank.vx = tank.vy = 2.0
    play(world, 10)
    assert tank.vx == tank.vy == approx(2 * 0.95**10)


@pytest.mark.parametrize(("kind", "step", "end"), [("medium", 1, -160), ("heavy", 0.5, 100), ("destroyer", 1.5, 15)])
def test_a_turret_turns_at_its_own_speed_and_within_its_arc(kind, step, end):
    world = build(at(500, 400, type=kind))
    (tank,) = world.arena.tanks
    play(world, 1, lambda: tank.turn_turret(pi))
    assert degrees(tank.turret) == approx(step)
    play(world, 199, lambda: tank.turn_turret(pi))
    assert degrees(tank.turret) == approx(end)


def test_a_command_lasts_one_tick():
    world = build(at(500, 400))
    (tank,) = world.arena.tanks
    play(world, 1, lambda: (tank.drive(1, 1), tank.turn_turret(1)))
    speed, turret = tank.vx, tank.turret
    world.step()
    assert (tank.vx, tank.turret) == (approx(speed * 0.95), turret)


def test_a_command_out_of_range_is_clamped():
    world = build(at(500, 200), at(500, 600))
    extreme, normal = world.arena.tanks
    play(world, 20, lambda: (extreme.drive(1e300, -7), normal.drive(1, -1)))
    assert (extreme.x, extreme.angle) == approx((normal.x, normal.angle))


@pytest.mark.parametrize("value", [nan, inf, -inf])
def test_a_command_that_is_not_finite_is_refused_and_never_reaches_the_physics(value):
    world = build(at(500, 400))
    (tank,) = world.arena.tanks
    before = world.states()
    for command in (lambda: tank.drive(value, 1), lambda: tank.drive(1, value), lambda: tank.turn_turret(value)):
        with pytest.raises(Error, match="finite"):
            command()
    world.step()
    assert world.states() == before


def test_an_unknown_shell_is_refused_with_a_hint():
    with pytest.raises(Error, match="did you mean premium"):
        build(at(500, 400)).arena.tanks[0].fire("premum")


@pytest.mark.parametrize(("heading", "x", "y"), [(0, 1235, 400), (90, 640, 755), (180, 45, 400), (270, 640, 45)])
def test_a_wall_stops_a_tank_and_does_no_damage(heading, x, y):
    world = build(at(640, 400, heading))
    (tank,) = world.arena.tanks
    assert not play(world, 250, lambda: tank.drive(1, 1))
    assert (tank.x, tank.y, tank.hull) == approx((x, y, 200), abs=0.5)


def test_a_wall_has_no_friction_and_gives_back_a_third_of_the_speed():
    world = build(at(640, 31))
    (tank,) = world.arena.tanks
    tank.vx, tank.vy = 3.0, -3.0
    play(world, 2)
    assert (tank.vx, tank.vy) == approx((3 * 0.95**2, 3 * 0.95**2 * 0.325), abs=0.01)


def test_tanks_rub_against_each_other():
    world = build(at(640, 400), at(640, 461))
    one, other = world.arena.tanks
    one.vx, one.vy = 1.0, 1.5
    play(world, 3)
    assert other.vx > 0.1


def test_an_obstacle_stops_a_tank():
    world = build(at(300, 400), obstacle=[{"position": [640, 400]}])
    (tank,) = world.arena.tanks
    play(world, 200, lambda: tank.drive(1, 1))
    assert tank.x == approx(640 - 75 - 45, abs=0.5)


def collide(speed, **other):
    world = build(at(500, 400, type="heavy"), at(597.6, 400, **other))
    rammer, _ = world.arena.tanks
    rammer.vx = speed / 60 / rammer.speed_factor
    return world, play(world, 5)


def test_a_ram_costs_each_hull_by_the_others_mass_and_approach():
    world, events = collide(205)
    heavy, medium = world.arena.tanks
    assert (medium.hull, heavy.hull, medium.crew) == (200 - 24, 250 - 6, 100)
    assert world.scores() == {"a": 24, "b": 6}
    assert kinds(events) == ["ram", "ram"]


def test_a_slow_collision_is_harmless():
    assert not collide(124)[1]
    assert collide(126)[1]


def test_a_wreck_is_pushed_takes_no_damage_and_obeys_nothing():
    world, _ = collide(205, crew=0)
    _, wreck = world.arena.tanks
    assert wreck.vx > 1
    assert wreck.hull == 200
    play(world, 300, lambda: (wreck.drive(1, 1), wreck.fire(), wreck.turn_turret(1)))
    assert hypot(wreck.vx, wreck.vy) < 0.01
    assert (wreck.turret, wreck.reload_left) == (0, 0)
