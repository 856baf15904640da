from math import hypot, remainder, tau
from random import Random

import pytest

from bt_ai.sim.tanks.forecast import PredictedPose, forecast
from tests.sim.tanks.field import at, build, launch, play


@pytest.mark.parametrize("tracks", [(0, 0), (1, 1), (-1, -1), (1, -1), (0.2, 1)])
@pytest.mark.parametrize("kind", ["medium", "heavy"])
def test_a_predicted_pose_is_near_where_the_tank_ends_up(kind, tracks):
    world = build(at(640, 400, 30, type=kind))
    (tank,) = world.arena.tanks
    tank.vx, tank.vy, tank.spin = 1.0, -2.0, 0.01
    pose = PredictedPose(tank, *tracks, 50)
    play(world, 50, lambda: tank.drive(*tracks))
    assert hypot(pose.x - tank.x, pose.y - tank.y) < 3
    assert abs(remainder(pose.angle - tank.angle, tau)) < 1e-9


def test_a_forecast_that_is_not_a_close_call_comes_true():
    random, outcomes = Random(1), set()
    for _ in range(100):
        world = build(at(100, 100), at(900, 400, random.uniform(0, 360)))
        shooter, tank = world.arena.tanks
        shell = launch(shooter, random.uniform(200, 700), random.uniform(320, 480), 0)
        way = random.choice((-1, 0, 1))
        clearance = forecast(tank, shell, way, way).clearance
        if abs(clearance) > 3:
            struck = bool(play(world, 70, lambda tank=tank, way=way: tank.drive(way, way)))
            assert struck == (clearance < 0)
            outcomes.add(struck)
    assert outcomes == {True, False}
