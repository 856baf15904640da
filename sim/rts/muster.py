"""From a scenario's tables to units on the map and orders in time, or to an objection."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from bt_ai.errors import suggest
from bt_ai.match.world import SetupError

from .field import Recruit
from .scenario import MAX_UNITS, Area, OrderTable, Point, RtsSetup, RtsUnit
from .walls import Walls

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_SPIRAL_PITCH = 1.25
"""In radii. It keeps the points of a sunflower spiral a body's width apart."""


class TimedOrder(NamedTuple):
    unit: str
    table: OrderTable
    goal: Point | None


class Places:
    """Hands out spots to stand on. Those who want the same one are given a ring round it, so that no pile forms."""

    def __init__(self, walls: Walls) -> None:
        self._walls = walls
        self._rings: dict[tuple[Point, float], Iterator[Point]] = {}

    def claim(self, wanted: Point, radius: float) -> Point | None:
        spot = (round(wanted[0] / radius * 4), round(wanted[1] / radius * 4)), radius
        return next(self._rings.setdefault(spot, self._ring(wanted, radius)), None)

    def _ring(self, centre: Point, radius: float) -> Iterator[Point]:
        walls, misses = self._walls, 0
        if first := walls.room_near(*centre, radius):
            yield first
        for number in count(1):
            reach, angle = _SPIRAL_PITCH * radius * math.sqrt(number + 1.5), number * _GOLDEN_ANGLE
            x, y = centre[0] + reach * math.cos(angle), centre[1] + reach * math.sin(angle)
            if walls.on_map(x, y, radius) and not walls.holding(x, y, radius) and walls.clear(*centre, x, y):
                misses = 0
                yield x, y
            elif (misses := misses + 1) > 5000:
                return


def walls_of(setup: RtsSetup) -> Walls:
    for index, wall in enumerate(setup.wall):
        if wall.box[0] == wall.box[2] or wall.box[1] == wall.box[3]:
            raise SetupError(("wall", index, "box"), "this wall has no thickness", "write box = [x0, y0, x1, y1]")
        if max(map(abs, wall.box)) > 1e9:
            raise SetupError(("wall", index, "box"), "this wall reaches absurdly far beyond the map")
    return Walls([wall.box for wall in setup.wall], setup.rules.size)


def recruit(setup: RtsSetup, walls: Walls) -> list[Recruit]:
    """In the order of the file."""
    total = 0
    for index, unit in enumerate(setup.unit):
        if (total := total + (unit.count or 1)) > MAX_UNITS:
            raise SetupError(("unit", index, "count"), f"the scenario is over the limit of {MAX_UNITS:,} units")
    wishes: dict[str, tuple[int, Point]] = {}
    for index, unit in enumerate(setup.unit):
        names = [f"{unit.name}-{number + 1}" for number in range(unit.count)] if unit.count else [unit.name]
        for name, spot in zip(names, _wanted_spots(index, unit, walls), strict=True):
            if wishes.setdefault(name, (index, spot))[0] != index:
                hint = "units made by count are numbered from 1"
                raise SetupError(("unit", index, "name"), f"there are two units called '{name}'", hint)
    places, placed = Places(walls), {}
    for name, (index, spot) in sorted(wishes.items()):
        if (position := places.claim(spot, setup.unit[index].radius)) is None:
            raise SetupError(("unit", index, "position"), f"there is no room for {name} near {_shown(spot)}")
        placed[name] = Recruit(name, setup.unit[index], position)
    return [placed[name] for name in wishes]


def _wanted_spots(index: int, unit: RtsUnit, walls: Walls) -> list[Point]:
    if 2 * unit.radius > min(walls.size):
        raise SetupError(("unit", index, "radius"), "the unit is wider than the map")
    if unit.area is None:
        spot = unit.position or (walls.size[0] / 2, walls.size[1] / 2)
        _require_open_ground(("unit", index, "position"), unit.name, spot, walls)
        return [spot] * (unit.count or 1)
    if unit.position is not None:
        raise SetupError(("unit", index, "area"), "a unit has a position or an area, not both")
    if not (walls.on_map(*unit.area[:2]) and walls.on_map(*unit.area[2:])):
        raise SetupError(("unit", index, "area"), "the area reaches off the map", _map_hint(walls))
    if spots := _spread(unit.area, unit.count or 1, unit.radius, walls):
        return spots
    raise SetupError(("unit", index, "area"), "the area lies inside walls")


def _spread(area: Area, number: int, radius: float, walls: Walls) -> list[Point]:
    """An even grid over the open part of an area. Where bodies would be jammed, all gather round its middle."""
    left, top, width, height = min(area[::2]), min(area[1::2]), abs(area[2] - area[0]), abs(area[3] - area[1])
    cells = number
    while True:
        columns = min(max(round(math.sqrt(cells * width / height)), 1), cells) if height else cells
        rows = math.ceil(cells / columns)
        grid = [
            (left + (c + 0.5) * width / columns, top + (r + 0.5) * height / rows)
            for r in range(rows)
            for c in range(columns)
        ]
        free = [spot for spot in grid if not walls.holding(*spot, radius)]
        jammed = (columns > 1 and width / columns < radius) or (rows > 1 and height / rows < radius)
        if jammed or cells > 20 * number + 1000 or not (width or height):
            return [free[len(free) // 2]] * number if free else []
        if len(free) >= number:
            return [free[each * len(free) // number] for each in range(number)]
        cells = math.ceil(cells * 1.2)


def timetable(setup: RtsSetup, walls: Walls, recruits: list[Recruit]) -> dict[int, list[TimedOrder]]:
    """The orders of each tick. The name of a `count` table stands for all its units."""
    groups: dict[str, list[Recruit]] = defaultdict(list)
    for each in recruits:
        groups[each.stats.name].append(each)
    units = {each.name: [each] for each in recruits}
    named = {**groups, **units}
    orders: dict[int, list[TimedOrder]] = defaultdict(list)
    places: dict[int, Places] = defaultdict(lambda: Places(walls))
    for index, order in enumerate(setup.order):
        if order.unit not in named:
            raise SetupError(("order", index, "unit"), f"there is no unit '{order.unit}'", suggest(order.unit, named))
        if not named[order.unit][0].stats.tree:
            raise SetupError(
                ("order", index, "unit"), f"{order.unit} has no tree to obey with", 'add tree = "rts/scout"'
            )
        _check_order(index, order, units, walls)
        for each in named[order.unit]:
            if order.target and units[order.target][0].stats.team == each.stats.team:
                raise SetupError(("order", index, "target"), f"{order.target} is in the team of {each.name}")
            goal = order.to and (places[order.tick].claim(order.to, each.stats.radius) or order.to)
            orders[order.tick].append(TimedOrder(each.name, order, goal))
    return orders


def _check_order(index: int, order: OrderTable, units: dict[str, list[Recruit]], walls: Walls) -> None:
    if order.do == "attack" and order.target not in units:
        message = f"there is no unit '{order.target}'" if order.target else "an attack needs a target"
        raise SetupError(("order", index, "target"), message, suggest(order.target, units, 'write target = "name"'))
    if order.do == "move" and order.to is None:
        raise SetupError(("order", index, "do"), "a move needs a goal", "add to = [x, y]")
    if (
        spare := "to"
        if order.do == "attack" and order.to
        else "target"
        if order.do != "attack" and order.target
        else ""
    ):
        raise SetupError(("order", index, spare), f"an order to {order.do} takes no {spare}")
    if order.to is not None:
        _require_open_ground(("order", index, "to"), "the goal", order.to, walls)


def _require_open_ground(path: tuple[str | int, ...], what: str, spot: Point, walls: Walls) -> None:
    if not walls.on_map(*spot):
        raise SetupError(path, f"{what} at {_shown(spot)} is off the map", _map_hint(walls))
    if wall := walls.holding(*spot):
        raise SetupError(path, f"{what} at {_shown(spot)} is inside the wall {_shown(wall)}")


def _map_hint(walls: Walls) -> str:
    return f"the rule size is {_shown(walls.size)}"


def _shown(numbers: tuple[float, ...]) -> str:
    return f"[{', '.join(f'{number:g}' for number in numbers)}]"
