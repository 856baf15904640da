"""RTS battles: against the py-trees engine, against their own size, and against the clock."""

import gc
import math
import time
import tracemalloc
from collections.abc import Callable
from itertools import product
from random import Random

import bt_ai
from benchmarks.timing import Row, duration

SPACING = 1.6
TICKS = 150
ROUNDS = 3


def _table(name: str, team: str, tree: str, count: int, keys: str) -> str:
    return f'[[unit]]\nname = "{name}"\nteam = "{team}"\ntree = "rts/{tree}"\ncount = {count}\n{keys}\n'


def _scenario(width: float, height: float, *tables: str) -> bt_ai.Scenario:
    return bt_ai.Scenario.parse(f'world = "rts"\n[rules]\nsize = [{width}, {height}]\n{"".join(tables)}')


def battle(units: int) -> bt_ai.Scenario:
    """Raiders meet relay guards along a front, five ranks a side, with walls between. More units make it longer."""
    depth, height = 5 * SPACING, units / 10 * SPACING
    keys = "health = 300\nweapon_range = 8\nreaction_radius = 9\nhelp_radius = 3\nleash = 25\n"
    return _scenario(
        60,
        height,
        _table("raider", "red", "raider", units // 2, f"{keys}area = [{27 - depth}, 0, 27, {height}]"),
        _table("guard", "blue", "relay-guard", units // 2, f"{keys}area = [33, 0, {33 + depth}, {height}]"),
        *(f"[[wall]]\nbox = [29.5, {top}, 30.5, {top + 5}]\n" for top in range(18, int(height), 40)),
    )


def alarm(units: int) -> bt_ai.Scenario:
    """One call reaches every guard, and all of them crowd round one target."""
    side = math.sqrt(units) * SPACING
    keys = f"area = [10, 0, {10 + side}, {side}]\nreaction_radius = 2\nhelp_radius = 1e4\nhelp_range = 1e4\nleash = 1e4"
    target = f"[[unit]]\nposition = [9.5, {side / 2}]\nhealth = 1e9\n"
    return _scenario(20 + side, side, _table("guard", "blue", "relay-guard", units, keys), target)


def pile(units: int) -> bt_ai.Scenario:
    """All start on one point and are sent to another, just beside it."""
    order = '[[order]]\nunit = "scout"\ndo = "move"\nto = [105, 100]\n'
    return _scenario(200, 200, _table("scout", "blue", "scout", units, "position = [100, 100]"), order)


def maze(units: int, side: int = 14) -> bt_ai.Scenario:
    """All cross a seeded maze of `side` by `side` rooms, from one corner to the other."""
    chance, room, walls = Random(1), 8, []
    for x, y in product(range(room, side * room, room), repeat=2):
        box = [x - room, y, x + 1, y + 1] if chance.random() < 0.5 else [x, y - room, x + 1, y + 1]
        walls.append(f"[[wall]]\nbox = {box}\n")
    size = side * room
    scouts = _table("scout", "blue", "scout", units, f"area = [{size - 40}, {size - 40}, {size}, {size}]")
    return _scenario(size, size, scouts, '[[order]]\nunit = "scout"\ndo = "move"\nto = [3, 3]\n', *walls)


def through_a_maze(units: int) -> list[Row]:
    match, times = bt_ai.Match(maze(units)), []
    for _ in range(TICKS):
        began = time.process_time()
        match.step()
        times.append(time.process_time() - began)
    work = f"{units} units in a maze of 169 walls"
    return [Row(work, len(times) / sum(times), "ticks/s"), Row(f"{work}: the longest tick", 1000 * max(times), "ms")]


def seconds_a_tick(*contenders: tuple[bt_ai.Scenario, str], ticks: int = TICKS) -> list[float]:
    """CPU time. Matches are repeatable, so each tick counts at its best over the rounds, and all take turns."""
    best = [[math.inf] * ticks for _ in contenders]
    for _ in range(ROUNDS):
        for (scenario, engine), times in zip(contenders, best, strict=True):
            match = bt_ai.Match(scenario, engine=engine)
            gc.collect()
            for tick in range(ticks):
                began = time.process_time()
                match.step()
                times[tick] = min(times[tick], time.process_time() - began)
            match.close()
    return [sum(times) / ticks for times in best]


def peak_bytes(scenario: bt_ai.Scenario) -> int:
    """What Python and numpy hold at most during the first second: the match itself, and what a tick needs besides."""
    gc.collect()
    tracemalloc.start()
    match = bt_ai.Match(scenario, ticks=30)
    tracemalloc.reset_peak()
    match.run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def share_fighting(scenario: bt_ai.Scenario) -> float:
    """Of the units, how many fired in an average second."""
    match, seconds = bt_ai.Match(scenario), TICKS // 30
    hits = sum(event.kind == "hit" for _ in range(seconds * 30) for event in match.step())
    return hits / seconds / len(match.world.members)


def against_py_trees() -> Row:
    scenario = battle(500)
    ours, theirs = seconds_a_tick((scenario, "compiled"), (scenario, "py-trees"))
    note = f"{duration(theirs)} / {duration(ours)}"
    return Row("battle of 500: the py-trees engine's time, to ours", theirs / ours, at_least=8, note=note)


def growth(make: Callable[[int], bt_ai.Scenario], at_most: float | None = None) -> Row:
    small, large = seconds_a_tick((make(500), "compiled"), (make(5000), "compiled"))
    note = f"{duration(large)} / {duration(small)}"
    return Row(f"{make.__name__} of 5,000: time a tick, to 500", large / small, at_most=at_most, note=note)


def memory() -> Row:
    small, large = peak_bytes(battle(500)), peak_bytes(battle(5000))
    note = f"{large / 1e6:.1f} MB / {small / 1e6:.1f} MB, without the physics library's own"
    return Row("battle of 5,000: peak memory, to 500", large / small, at_most=12, note=note)


def pace(units: int, at_least: float | None = None) -> Row:
    scenario = battle(units)
    (seconds,) = seconds_a_tick((scenario, "compiled"))
    note = f"{share_fighting(scenario):.0%} of the units fire in a second"
    return Row(f"battle of {units:,}", 1 / seconds, "ticks/s", at_least=at_least, note=note)


def measure() -> list[Row]:
    return [
        against_py_trees(),
        growth(battle, at_most=12),
        memory(),
        pace(5000, at_least=30),
        pace(10_000),
        growth(alarm),
        growth(pile),
        *through_a_maze(300),
    ]
