"""Properties that hold on any map: guards with random stats, random walls, and intruders that walk in and stop."""

import math
import os
import random
from functools import cache
from itertools import pairwise

import pytest

from tests.sim.rts.skirmish import Skirmish, bait, guard, move

SEEDS = range(int(os.environ.get("RTS_SEEDS", 6)))
SIDE = 30
PATIENCE = 1


def layout(seed):
    rng = random.Random(seed)
    corners = [(rng.uniform(0, SIDE), rng.uniform(0, SIDE)) for _ in range(rng.randint(2, 9))]
    sides = [rng.sample([rng.choice([0.02, 0.5, 2]), rng.uniform(2, 14)], 2) for _ in corners]
    walls = [[x, y, x + width, y + height] for (x, y), (width, height) in zip(corners, sides, strict=True)]
    taken = []

    def spot():
        while True:
            x, y = rng.uniform(3, SIDE - 3), rng.uniform(3, SIDE - 3)
            walled = any(a - 0.7 < x < c + 0.7 and b - 0.7 < y < d + 0.7 for a, b, c, d in walls)
            if not walled and all(math.dist((x, y), other) > 1.3 for other in taken):
                taken.append((x, y))
                return x, y

    def stats():
        ranges = {"reaction_radius": (1, 5), "help_radius": (3, 8), "help_range": (3, 12), "leash": (1, 15)}
        body = {"speed": rng.choice([0, 9, 9, 9, 15, 90]), "radius": rng.choice([0.3, 0.4, 0.6])}
        gun = {"weapon_range": rng.choice([0.2, 2, 2, 4]), "reload": 0.1, "patience": PATIENCE}
        return {key: rng.uniform(*span) for key, span in ranges.items()} | body | gun

    guards = [guard(f"g{n}", *spot(), **stats()) for n in range(18)]
    intruders = [bait(f"x{n}", *spot(), speed=12, health=rng.choice([30, 200])) for n in range(3)]
    orders = [move(unit["name"], *spot(), tick) for unit in intruders for tick in (0, 50)]
    return guards, intruders, {"walls": walls, "orders": orders, "size": (SIDE, SIDE)}


@cache
def played(seed):
    """Play a layout until no guard is in an alarm or moving."""
    guards, intruders, tables = layout(seed)
    play = Skirmish(*guards, *intruders, **tables).play(120)
    while play.match.tick < 3000 and any(play.alarm(g["name"]) or play.walked(g["name"], -20) > 0.01 for g in guards):
        play.play(20)
    return play, {unit["name"]: unit for unit in guards}, tables["walls"]


def answers(play):
    return [(tick, event.units) for tick, event in play.events if event.kind == "answer"]


def test_the_layouts_produce_answers_refusals_break_offs_and_deaths():
    kinds = [event.kind for seed in SEEDS for _, event in played(seed)[0].events]
    assert all(kinds.count(kind) >= 5 for kind in ("answer", "refusal", "break-off", "death"))


@pytest.mark.parametrize("seed", SEEDS)
def test_nobody_outside_the_first_callers_help_range_answers(seed):
    play, guards, _ = played(seed)
    origins = {}
    for tick, event in play.events:
        name, other = event.units[0], event.units[-1]
        if event.kind == "alarm":
            origins[name, tick + 1] = play.at(name, tick), guards[name]["help_range"]
        elif event.kind == "answer":
            origin, help_range = origins[name, tick + 1] = origins[other, tick]
            assert math.dist(play.at(name, tick), origin) <= help_range + 1e-6


@pytest.mark.parametrize("seed", SEEDS)
def test_no_alarm_lasts_for_ever(seed):
    play, guards, _ = played(seed)
    assert play.match.tick < 3000
    assert not any(play.alarm(name) for name in guards)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_survivor_gets_home(seed):
    play, guards, _ = played(seed)
    assert [name for name, unit in guards.items() if not play.is_home(name, 2.5 * unit["radius"])] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_nobody_passes_through_a_wall(seed):
    play, _, walls = played(seed)
    steps = {step for member in play.world.members for step in pairwise(play.track(member.name))}
    for start, end in steps:
        assert 0 < end[0] < SIDE and 0 < end[1] < SIDE
        assert not any(enters(start, end, wall) for wall in walls)


def enters(start, end, wall):
    first, last = 0, 1
    for a, b, low, high in zip(start, end, wall[:2], wall[2:], strict=True):
        if a == b and not low <= a <= high:
            return False
        if a != b:
            near, far = sorted([(low - a) / (b - a), (high - a) / (b - a)])
            first, last = max(first, near), min(last, far)
    return first <= last


@pytest.mark.parametrize("seed", SEEDS)
def test_the_order_of_units_in_the_file_does_not_change_who_answers(seed):
    guards, intruders, tables = layout(seed)
    units = random.Random(seed).sample(guards + intruders, len(guards + intruders))
    shuffled, play = Skirmish(*units, **tables).play(120), played(seed)[0]
    assert answers(shuffled) == [answer for answer in answers(play) if answer[0] < 120]
    assert all(shuffled.at(unit["name"]) == play.at(unit["name"], 120) for unit in units)


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_both_engines_play_a_random_layout_alike(seed):
    guards, intruders, tables = layout(seed)
    assert Skirmish(*guards, *intruders, **tables, engine="py-trees").play(120).states == played(seed)[0].states[:121]
