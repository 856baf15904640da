"""Agreement with the original engine, and with the speeds that contestants measured in 2012."""

import csv
from math import hypot, remainder, tau
from pathlib import Path

import pytest
from pytest import approx

from tests.sim.tanks.field import at, build, launch, play

RECORDINGS = Path(__file__).parents[4] / "shared" / "recordings"
FREE, AFTER_CONTACT = 0.05, 5


def rows_of(name):
    if not (RECORDINGS / name).exists():
        pytest.skip("the recordings are not beside this checkout")
    return list(csv.DictReader((RECORDINGS / name).read_text().splitlines()))


@pytest.mark.parametrize(
    ("name", "tolerance"),
    [
        ("forward_coast", FREE),
        ("spin_coast", FREE),
        ("reverse_wall", AFTER_CONTACT),
        ("ram", AFTER_CONTACT),
        ("fire_front", AFTER_CONTACT),
    ],
)
def test_the_same_commands_follow_the_original_engine_tick_by_tick(name, tolerance):
    world = build({"name": "P1"}, {"name": "P2"})
    tanks = {tank.name: tank for tank in world.arena.tanks}
    for row in rows_of(f"engine_{name}.csv"):
        play(world, int(row["tick"]) - world.arena.tick)
        thing = tanks[row["player"]] if row["kind"] == "tank" else world.arena.shells[0]
        assert hypot(thing.x - float(row["x"]), thing.y - float(row["y"])) < tolerance, row
        if row["kind"] == "tank":
            assert (thing.hull, thing.reload_left) == (int(row["hull"]), int(row["reload_left"])), row
            assert remainder(thing.turret - float(row["turret"]), tau) == approx(0, abs=1e-4), row
            thing.drive(float(row["left"]), float(row["right"]))
            thing.turn_turret(float(row["turret_turn"]))
            if row["fire"] == "1":
                thing.fire()
    assert world.arena.tick == 239


@pytest.mark.parametrize("kind", ["regular", "premium"])
def test_a_shell_slows_as_contestants_measured(kind):
    world = build(at(100, 100), rules={"width": 20_000})
    shell = launch(world.arena.tanks[0], 200, 400, 0, kind)
    speeds = [float(row["speed"]) for row in rows_of("contest_alecmev_speeds.csv") if row["series"] == f"{kind}_shell"]
    assert speeds
    for speed in speeds:
        world.step()
        assert shell.speed == approx(speed, abs=0.001)


def test_a_spinning_tank_ends_where_the_original_did():
    world = build({}, {})
    tank = world.arena.tanks[0]
    play(world, 119, lambda: (tank.drive(1, -1), tank.turn_turret(1)))
    assert (tank.x, tank.y) == approx((933.545, 372.576), abs=FREE)
    assert (tank.angle, tank.spin, tank.turret) == approx((-0.45247, 0.032679, 2.07694), abs=1e-4)


def test_a_head_on_ram_does_the_damage_that_the_original_did():
    world = build({}, {})
    one, other = world.arena.tanks
    for ticks, hull in ((88, 200), (2, 179), (149, 172)):
        play(world, ticks, lambda: (one.drive(1, 1), other.drive(1, 1)))
        assert (one.hull, other.hull) == (hull, hull)
    assert (one.x, other.x) == approx((685.096, 594.904), abs=AFTER_CONTACT)


def test_two_shots_recoil_and_shove_as_in_the_original():
    world = build({}, {})
    shooter, target = world.arena.tanks
    play(world, 239, shooter.fire)
    assert shooter.x == approx(1023.004, abs=FREE)
    assert (target.x, target.hull) == (approx(255.047, abs=AFTER_CONTACT), 160)
