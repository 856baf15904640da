import math
from itertools import combinations

import pytest

import bt_ai
from tests.sim.rts.skirmish import Skirmish

START = """\
world = "rts"
[[wall]]
box = [20, 20, 30, 30]
[[unit]]
name = "first"
tree = "rts/scout"
position = [5, 5]
"""


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ("[[unit]]; radius = -1", "radius"),
        ("[[unit]]; reaction_radius = -1", "reaction_radius"),
        ("[[unit]]; help_radius = -0.5", "help_radius"),
        ("[[unit]]; leash = nan", "leash"),
        ("[[unit]]; radius = 60", "wider than the map"),
        ("[[unit]]; leesh = 3", "leash"),
        ("[[unit]]; position = [25, 25]", "inside the wall"),
        ("[[unit]]; position = [101, 5]", "off the map"),
        ("[[unit]]; count = 3; area = [90, 90, 110, 95]", "off the map"),
        ("[[unit]]; count = 3; area = [21, 21, 29, 29]", "inside walls"),
        ("[[unit]]; position = [1, 1]; area = [1, 1, 9, 9]", "not both"),
        ('[[unit]]; name = "first"', "two units called 'first'"),
        ('[[unit]]; count = 2; name = "g"; [[unit]]; name = "g-2"', "two units called 'g-2'"),
        ("[[unit]]; count = 50001", "count"),
        ("[[unit]]; count = 50000", "limit of 50,000"),
        ("[[unit]]; count = 0", "count"),
        ("[[wall]]; box = [1, 1, 1, 9]", "no thickness"),
        ('[[order]]; do = "hold"; unit = "frist"', "did you mean first"),
        ('[[order]]; unit = "first"; do = "attack"; target = "nobody"', "no unit 'nobody'"),
        ('[[order]]; unit = "first"; do = "attack"; target = "first"', "in the team"),
        ('[[order]]; unit = "first"; do = "move"', "needs a goal"),
        ('[[order]]; unit = "first"; do = "move"; to = [25, 25]', "inside the wall"),
        ('[[order]]; unit = "first"; do = "hold"; target = "first"', "takes no 'target'"),
        ('[[unit]]; name = "idle"; [[order]]; do = "hold"; unit = "idle"', "no tree"),
        ("[rules]; size = [0, 10]", "size"),
    ],
)
def test_a_mistake_in_the_last_line_is_refused_with_that_line(cli, write, tables, message):
    text = START + tables.replace("; ", "\n")
    outcome = cli("run", write("bad.toml", text).name)
    assert outcome.status == 1
    assert f"bad.toml:{len(text.splitlines())}" in outcome.err
    assert message in " ".join(outcome.err.split())


def test_too_many_walls_are_refused():
    with pytest.raises(bt_ai.Error, match="400"):
        bt_ai.Scenario.parse(START + "[[wall]]\nbox = [1, 1, 2, 2]\n" * 400)


def test_every_key_has_a_default():
    match = bt_ai.Match(bt_ai.Scenario.parse('world = "rts"\n[[unit]]'), ticks=3)
    stats = match.world.members[0].unit
    assert (match.run().ticks, match.world.rate, stats.radius, stats.patience) == (3, 30, 0.4, 10)


def test_count_spreads_numbered_units_over_the_open_part_of_an_area():
    play = Skirmish({"name": "g", "count": 50, "area": [10, 10, 30, 20]}, walls=[[15, 0, 20, 50]])
    spots = [play.at(f"g-{n + 1}") for n in range(50)]
    assert all(10 < x < 30 and 10 < y < 20 and not 14.6 < x < 20.4 for x, y in spots)
    assert min(math.dist(*pair) for pair in combinations(spots, 2)) > 0.8


def test_units_of_many_sizes_on_one_point_start_spread_out():
    play = Skirmish(*({"name": f"u{n}", "position": [50, 50], "radius": 0.4 + n / 1000} for n in range(100)))
    assert min(math.dist(a[:2], b[:2]) for a, b in combinations(play.states[0], 2)) > 0.6


def test_a_wall_may_reach_far_beyond_the_map():
    units = {"tree": "rts/raider", "position": [10, 10]}, {"name": "x", "position": [10, 14]}
    assert Skirmish(*units, walls=[[-1e15, 12, 1e15, 13]]).play(90).health("x") == 100
