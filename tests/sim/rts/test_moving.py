import math

import numpy as np
import pytest
from scipy.spatial import cKDTree

import bt_ai
from bt_ai import Status
from tests.sim.rts.skirmish import Skirmish, bait, enemy, guard, move


@pytest.fixture
def walker(write):
    """A unit that walks to each point in turn, counts its arrivals, and then stands or starts again."""

    def walker(x, y, *points, again=False, **keys):
        legs = "".join(f'<MoveTo x="{x}" y="{y}"/><Script code="legs += 1"/>' for x, y in points)
        tree = write(
            f"walk{len(points)}-{points[0][0]}.xml", f"<Sequence>{legs}{'' if again else '<Stand/>'}</Sequence>"
        )
        return {"name": "w", "team": "blue", "tree": str(tree), "position": [x, y], "blackboard": {"legs": 0}, **keys}

    return walker


def legs(play):
    return [brain.blackboard["legs"] for brain in play.match.brains.values()]


def maze(lanes, width=2):
    """Walls that leave a gap at the top and the bottom in turn."""
    return [[width * n, 2 * (n % 2), width * n + 0.2, 8 + 2 * (n % 2)] for n in range(1, lanes)]


def test_move_to_walks_at_the_units_speed_and_succeeds_on_arrival(walker):
    play = Skirmish(walker(10, 10, (16, 10), speed=2)).play(90)
    assert play.at("w", 30) == pytest.approx((12, 10))
    assert (play.at("w"), legs(play)) == (pytest.approx((16, 10)), [0])
    assert legs(play.play(1)) == [1]


def test_a_unit_takes_the_short_way_round_a_wall(walker):
    play = Skirmish(walker(10, 10, (20, 10)), walls=[[14, 7, 16, 30]]).play(150)
    assert legs(play) == [1]
    assert play.walked("w") == pytest.approx(2 * math.hypot(3.56, 3.44) + 2.88, abs=0.05)


@pytest.mark.parametrize("speed", [9, 200, 1e6])
def test_a_unit_of_any_speed_follows_a_maze_of_thin_walls(walker, speed):
    play = Skirmish(walker(1, 5, (19, 5), speed=speed), walls=maze(10), size=(20, 10)).play(330)
    assert legs(play) == [1]
    assert play.walked("w") > 8 * 6


def test_a_crowd_gets_through_a_maze(walker):
    play = Skirmish(walker(2, 5, (22, 5), count=25, speed=6), walls=maze(6, 4), size=(26, 10)).play(500)
    assert legs(play) == [1] * 25
    assert min(x for x, *_ in play.states[-1]) > 18


def test_a_unit_finds_its_way_among_the_most_walls_allowed(walker):
    pillars = [[5 * (n % 20) + 2, 5 * (n // 20) + 2, 5 * (n % 20) + 5, 5 * (n // 20) + 5] for n in range(400)]
    assert legs(Skirmish(walker(1, 1, (96, 91), speed=60), walls=pillars).play(200)) == [1]


@pytest.mark.parametrize(("gap", "arrivals"), [(0.7, 0), (0.81, 1), (1, 1)])
def test_a_gap_lets_through_only_a_body_that_fits(walker, gap, arrivals):
    play = Skirmish(walker(10, 45, (20, 57)), walls=[[14, 0, 16, 50], [14, 50 + gap, 16, 100]]).play(250)
    assert legs(play) == [arrivals]


def test_each_of_many_sizes_takes_a_gap_that_it_fits(walker):
    units = [
        walker(10, 20 + 3 * n, (30 + n / 100, 20 + 3 * n), name=f"w{n}", radius=0.2 + n / 20, speed=20)
        for n in range(20)
    ]
    play = Skirmish(*units, walls=[[19, 0, 20, 50], [19, 51, 20, 90]]).play(350)
    assert legs(play) == [1] * 20
    assert max(y for _, y in play.track("w0")) < 52
    assert max(y for _, y in play.track("w19")) > 90


def test_a_crowd_presses_nobody_through_a_gap_that_is_too_narrow():
    raiders = {**bait("r", 45, 50), "tree": "rts/raider", "count": 60, "speed": 12}
    walls = [[50, 0, 50.01, 49.65], [50, 50.35, 50.01, 100]]
    play = Skirmish(raiders, guard("a", 52, 50, speed=0), walls=walls).play(100)
    assert 49 < max(x for state in play.states for x, *_ in state[:-1]) < 50


def test_a_guard_walks_up_to_a_gap_to_shoot_at_an_enemy_inside():
    niche = [[54, 45, 58, 49.7], [54, 50.3, 58, 55]]
    assert Skirmish(guard("a", 50, 50), enemy("x", 55, 50, radius=0.2), walls=niche).play(60).health("x") < 100


@pytest.mark.parametrize("goal", [(30, 10), (20.5, 10)], ids=["behind a wall", "in a wall"])
def test_move_to_keeps_failing_where_there_is_no_way(walker, goal):
    play = Skirmish(walker(10, 10, goal), walls=[[20, 0, 21, 100]]).play(1)
    for _ in range(5):
        assert play.match.brains["w"].tick(0) is Status.FAILURE
        play.world.step()


def test_a_goal_off_the_map_is_reached_at_the_edge(walker):
    play = Skirmish(walker(3, 10, (-50, 10))).play(40)
    assert (play.at("w"), legs(play)) == (pytest.approx((0.4, 10)), [1])


def test_a_goal_that_is_no_number_is_an_error(write):
    tree = write("lost.xml", '<MoveTo x="{far}" y="1"/>')
    play = Skirmish(enemy("x", 5, 5, tree=str(tree)))
    play.match.brains["x"].blackboard["far"] = math.nan
    with pytest.raises(bt_ai.Error, match="nan"):
        play.play(1)


def test_a_walker_goes_round_a_unit_that_stands_and_does_not_shove_it(walker):
    play = Skirmish(walker(10, 10, (20, 10)), enemy("x", 15, 10)).play(130)
    assert legs(play) == [1]
    assert min(math.dist(spot, (15, 10)) for spot in play.track("w")) > 0.65
    assert play.is_home("x", within=0.001)


def test_a_column_fans_out_until_all_can_shoot():
    column = [guard(f"g{n}", 50 + n, 50, reaction_radius=30, leash=50) for n in range(10)]
    play = Skirmish(*column, enemy("x", 45, 50, health=1e6)).play(300)
    assert len({event.units[1] for _, event in play.events if event.kind == "hit"}) == 10


def test_two_walkers_pass_each_other_head_on(walker):
    assert legs(Skirmish(walker(10, 10, (20, 10)), walker(20, 10, (10, 10), name="v")).play(130)) == [1, 1]


def test_a_dead_unit_is_in_nobodys_way(walker):
    gun = enemy("gun", 15, 12, tree="rts/scout", team="blue", damage=100)
    play = Skirmish(walker(10, 10, (20, 10)), enemy("x", 15, 10), gun).play(110)
    assert play.walked("w") == pytest.approx(10)
    assert play.at("x") == (15, 10)


def test_every_unit_of_a_crowded_patrol_keeps_going_from_end_to_end(walker):
    play = Skirmish(walker(30, 50, (50, 50), (30, 50), again=True, count=40, speed=6)).play(900)
    assert min(legs(play)) >= 4
    assert all(play.walked(f"w-{n + 1}") > 12 * count for n, count in enumerate(legs(play)))


def test_nobody_in_a_stream_through_a_gate_counts_waiting_in_the_queue_as_arrival(walker):
    play = Skirmish(walker(42, 50, (66, 50), count=100, speed=6), walls=[[50, 0, 51, 50], [50, 52, 51, 100]]).play(500)
    assert legs(play) == [1] * 100
    assert all(math.dist((x, y), (66, 50)) < 8 for x, y, *_ in play.states[-1])


def test_a_queue_in_a_dead_end_arrives_and_stands(walker):
    corridor = [[50, 48, 70, 49.5], [50, 50.5, 70, 52], [70, 48, 71, 52]]
    play = Skirmish(walker(45, 50, (69, 50), count=12, speed=6), walls=corridor).play(400)
    assert legs(play) == [1] * 12
    assert min(x for x, *_ in play.states[-1]) > 58


def test_a_thousand_units_on_one_point_sent_to_another_neither_pile_up_nor_mill_about(walker):
    play = Skirmish(walker(40, 50, (60, 50), count=1000, speed=6)).play(300)
    assert legs(play) == [1] * 1000
    for state in play.states[::10]:
        spots = np.array([row[:2] for row in state])
        assert len(cKDTree(spots).query_pairs(0.8)) < 6 * 1000
    assert np.hypot(*(spots - (60, 50)).T).max() < 22


def test_more_units_than_a_room_holds_overlap_and_stay_inside():
    room = [[47, 47, 53, 49], [47, 51, 53, 53], [47, 47, 49, 53], [51, 47, 53, 53]]
    play = Skirmish(guard("g", 50, 50, count=8), walls=room).play(60)
    assert all(49 < x < 51 and 49 < y < 51 for x, y, *_ in play.states[-1])


def test_a_unit_reaches_its_place_inside_a_block_of_friends(walker):
    block = [enemy(f"f{x}{y}", 48 + x, 48 + y, team="blue") for x in range(5) for y in range(5) if (x, y) != (2, 2)]
    play = Skirmish(walker(44, 50, (50, 50)), *block).play(200)
    assert legs(play) == [1]
    assert math.dist(play.at("w"), (50, 50)) < 0.5


@pytest.mark.parametrize("do", ["move", "hold"])
def test_units_of_one_order_spread_out_around_its_goal(do):
    play = Skirmish(bait("x", 20, 20, count=30, speed=9), orders=[move("x", 40, 20, do=do)]).play(200)
    assert all(math.dist((x, y), (40, 20)) < 5 for x, y, *_ in play.states[-1])
    assert sum(play.walked(f"x-{n + 1}", 180) for n in range(30)) < 0.1
