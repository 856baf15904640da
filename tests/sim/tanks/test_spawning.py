from math import atan2, degrees, hypot

import msgspec
import pytest
from pytest import approx

from bt_ai.match.world import SetupError
from bt_ai.sim.tanks import TankWorld
from bt_ai.sim.tanks.scenario import TankSetup, TankUnit
from tests.sim.tanks.field import at, build, play


def test_teams_start_on_a_circle_and_face_its_centre():
    tanks = build(*({"team": team} for team in "xxxyyy")).arena.tanks
    bearings = [degrees(atan2(tank.y - 400, tank.x - 640)) % 360 for tank in tanks]
    assert bearings == approx([360 - 34.07, 0, 34.07, 180 - 34.07, 180, 180 + 34.07])
    for tank in tanks:
        assert hypot(tank.x - 640, tank.y - 400) == approx(320)
        assert (tank.x + 320 * tank.cos, tank.y + 320 * tank.sin) == approx((640, 400))


@pytest.mark.parametrize(
    ("kind", "size", "hull"), [("medium", (90, 60), 200), ("heavy", (105, 75), 250), ("destroyer", (112.5, 67.5), 250)]
)
def test_each_type_has_its_size_and_health(kind, size, hull):
    (tank,) = build({"type": kind}).arena.tanks
    assert ((2 * tank.half_length, 2 * tank.half_width), tank.crew, tank.hull) == (size, 100, hull)


def test_a_rule_overrides_one_value_and_leaves_the_rest():
    (tank,) = build({"type": "heavy"}, rules={"heavy": {"hull": 999}}).arena.tanks
    assert (tank.hull, tank.type.mass) == (999, 20)


@pytest.mark.parametrize("rules", [{"medium": {"mass": 0}}, {"regular": {"speed_factor": 1}}, {"bonus": False}])
def test_an_invalid_rule_is_refused(rules):
    with pytest.raises(msgspec.ValidationError):
        build({}, rules=rules)


BLOCK = [{"position": [640, 400]}]


@pytest.mark.parametrize(
    ("units", "tables", "path", "words"),
    [
        ([at(40, 400)], {}, ("unit", 0, "position"), "off the field"),
        ([at(1e300, 400)], {}, ("unit", 0, "position"), "off the field"),
        ([at(600, 400)], {"obstacle": BLOCK}, ("unit", 0, "position"), "overlaps an obstacle"),
        ([at(300, 400), at(360, 440, 45)], {}, ("unit", 1, "position"), "b .* overlaps a"),
        ([{}, {}], {"rules": {"start_radius": 10}}, ("unit", 1), "give it a position"),
        ([{"crew": 101}], {}, ("unit", 0, "crew"), "at most 100"),
        ([{}], {"obstacle": [{"position": [0, 0]}]}, ("obstacle", 0, "position"), "off the field"),
        ([{}], {"shell": [{"position": [-5, 9]}]}, ("shell", 0, "position"), "off the field"),
        ([{}], {"shell": [{"position": [99, 99], "shooter": "z"}]}, ("shell", 0, "shooter"), "no unit 'z'"),
        ([{}], {"obstacle": BLOCK, "bonus": [{"type": "medikit", **BLOCK[0]}]}, ("bonus", 0, "position"), "overlaps"),
    ],
)
def test_what_does_not_fit_is_refused_with_its_key(units, tables, path, words):
    with pytest.raises(SetupError, match=words) as refusal:
        build(*units, **tables)
    assert refusal.value.path == path


def test_an_absurd_number_of_tanks_is_refused():
    with pytest.raises(SetupError, match="at most 200"):
        TankWorld(TankSetup(unit=[TankUnit(name=str(number)) for number in range(5000)]))


def test_a_tank_may_touch_a_wall_or_another_tank():
    assert not play(build(at(45, 30), at(135, 30)), 5)


def test_an_empty_field_steps_and_draws():
    world = build(rules={"bonuses": True})
    play(world, 200)
    assert (world.states(), world.winner(), world.frame().units) == ([], None, b"")
