"""Validates a scenario's walls, units and orders, and gives each unit a starting position."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from bt_ai.errors import suggest
from bt_ai.match.world import SetupError

from .scenario import MAX_UNITS, Area, OrderTable, Point, RtsSetup, RtsUnit
from .walls import Walls

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_SPIRAL_PITCH = 1.25
"""In radii. It keeps the points of a sunflower spiral one body width apart."""
_ATTEMPTS_PER_LAYER = 5000
_LAYERS = 4
"""How many times a full spiral is restarted with tighter spacing before the scenario is refused."""


class Spawn(NamedTuple):
    name: str
    stats: RtsUnit
    position: Point


@dataclass(slots=True)
class _Spiral:
    filled: float = 0.0
    """The sum of the squared radii so far."""
    angle: float = 0.0
    layer: int = 0


class ScheduledOrder(NamedTuple):
    unit: str
    table: OrderTable
    goal: Point | None


class PositionAllocator:
    """Assigns free positions. Units that ask for the same point are placed on a spiral around it."""

    def __init__(self, walls: Walls, least_radius: float) -> None:
        self._walls, self._cell_size = walls, least_radius / 4
        self._spirals: dict[tuple[int, int], _Spiral] = {}

    def claim(self, wanted: Point, radius: float) -> Point | None:
        walls = self._walls
        cell = round(wanted[0] / self._cell_size), round(wanted[1] / self._cell_size)
        spiral = self._spirals.setdefault(cell, _Spiral())
        while spiral.layer < _LAYERS:
            if (centre := walls.nearest_free_point(*wanted, radius)) and not spiral.filled:
                spiral.filled = radius**2
                return centre
            for _ in range(_ATTEMPTS_PER_LAYER):
                spiral.filled, spiral.angle = spiral.filled + radius**2, spiral.angle + _GOLDEN_ANGLE
                reach = _SPIRAL_PITCH * math.sqrt((spiral.filled + radius**2 / 2) / 2**spiral.layer)
                x, y = wanted[0] + reach * math.cos(spiral.angle), wanted[1] + reach * math.sin(spiral.angle)
                fits = walls.on_map(x, y, radius) and not walls.wall_at(x, y, radius)
                if fits and walls.line_of_sight(*wanted, x, y):
                    return x, y
            spiral.layer, spiral.filled = spiral.layer + 1, 0
        return None


def build_walls(setup: RtsSetup) -> Walls:
    for index, wall in enumerate(setup.wall):
        if wall.box[0] == wall.box[2] or wall.box[1] == wall.box[3]:
            raise SetupError(("wall", index, "box"), "this wall has no thickness", "write box = [x0, y0, x1, y1]")
    return Walls([wall.box for wall in setup.wall], setup.rules.size)


def place_units(setup: RtsSetup, walls: Walls) -> list[Spawn]:
    """The name, stats and starting position of every unit, in the order of the file."""
    total = 0
    for index, unit in enumerate(setup.unit):
        if (total := total + (unit.count or 1)) > MAX_UNITS:
            raise SetupError(("unit", index, "count"), f"the scenario is over the limit of {MAX_UNITS:,} units")
    requests: dict[str, tuple[int, Point]] = {}
    for index, unit in enumerate(setup.unit):
        names = [f"{unit.name}-{number + 1}" for number in range(unit.count)] if unit.count else [unit.name]
        for name, point in zip(names, _requested_positions(index, unit, walls), strict=True):
            if requests.setdefault(name, (index, point))[0] != index:
                hint = "units made by count are numbered from 1"
                raise SetupError(("unit", index, "name"), f"there are two units called '{name}'", hint)
    allocator, placed = PositionAllocator(walls, min(unit.radius for unit in setup.unit)), {}
    for name, (index, point) in sorted(requests.items()):
        if (position := allocator.claim(point, setup.unit[index].radius)) is None:
            raise SetupError(("unit", index, "position"), f"there is no room for {name} near {_format_numbers(point)}")
        placed[name] = Spawn(name, setup.unit[index], position)
    return [placed[name] for name in requests]


def _requested_positions(index: int, unit: RtsUnit, walls: Walls) -> list[Point]:
    if 2 * unit.radius > min(walls.size):
        raise SetupError(("unit", index, "radius"), "the unit is wider than the map")
    if unit.area is None:
        point = unit.position or (walls.size[0] / 2, walls.size[1] / 2)
        _require_open_ground(("unit", index, "position"), unit.name, point, walls)
        return [point] * (unit.count or 1)
    if unit.position is not None:
        raise SetupError(("unit", index, "area"), "a unit has a position or an area, not both")
    if not (walls.on_map(*unit.area[:2]) and walls.on_map(*unit.area[2:])):
        raise SetupError(("unit", index, "area"), "the area reaches off the map", _map_hint(walls))
    if points := _spread(unit.area, unit.count or 1, unit.radius, walls):
        return points
    raise SetupError(("unit", index, "area"), "the area lies inside walls")


def _spread(area: Area, number: int, radius: float, walls: Walls) -> list[Point]:
    """An even grid over the open part of an area. If the units do not fit, all get the middle point."""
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
        free = [point for point in grid if not walls.wall_at(*point, radius)]
        jammed = (columns > 1 and width / columns < radius) or (rows > 1 and height / rows < radius)
        if jammed or cells > 20 * number + 1000 or not (width or height):
            return [free[len(free) // 2]] * number if free else []
        if len(free) >= number:
            return [free[each * len(free) // number] for each in range(number)]
        cells = math.ceil(cells * 1.2)


def schedule_orders(setup: RtsSetup, walls: Walls, spawns: list[Spawn]) -> dict[int, list[ScheduledOrder]]:
    """The orders of each tick. The name of a `count` table stands for all its units."""
    groups: dict[str, list[Spawn]] = defaultdict(list)
    for each in spawns:
        groups[each.stats.name].append(each)
    units = {each.name: [each] for each in spawns}
    named = {**groups, **units}
    orders: dict[int, list[ScheduledOrder]] = defaultdict(list)
    least_radius = min(unit.radius for unit in setup.unit)
    allocator: dict[int, PositionAllocator] = defaultdict(lambda: PositionAllocator(walls, least_radius))
    for index, order in enumerate(setup.order):
        if order.unit not in named:
            raise SetupError(("order", index, "unit"), f"there is no unit '{order.unit}'", suggest(order.unit, named))
        if not named[order.unit][0].stats.tree:
            hint = 'add tree = "rts/scout"'
            raise SetupError(("order", index, "unit"), f"{order.unit} has no tree to carry out orders", hint)
        _check_order(index, order, units, walls)
        for each in named[order.unit]:
            if order.target and units[order.target][0].stats.team == each.stats.team:
                raise SetupError(("order", index, "target"), f"{order.target} is in the team of {each.name}")
            goal = order.to
            if goal and order.do == "hold":
                goal = allocator[order.tick].claim(goal, each.stats.radius) or goal
            orders[order.tick].append(ScheduledOrder(each.name, order, goal))
    return orders


def _check_order(index: int, order: OrderTable, units: dict[str, list[Spawn]], walls: Walls) -> None:
    if order.do == "attack" and order.target not in units:
        message = f"there is no unit '{order.target}'" if order.target else "an attack needs a target"
        raise SetupError(("order", index, "target"), message, suggest(order.target, units, 'write target = "name"'))
    if order.do == "move" and order.to is None:
        raise SetupError(("order", index, "do"), "a move needs a goal", "add to = [x, y]")
    if getattr(order, spare := "to" if order.do == "attack" else "target"):
        raise SetupError(("order", index, spare), f"an order to {order.do} takes no '{spare}'")
    if order.to is not None:
        _require_open_ground(("order", index, "to"), "the goal", order.to, walls)


def _require_open_ground(path: tuple[str | int, ...], what: str, point: Point, walls: Walls) -> None:
    if not walls.on_map(*point):
        raise SetupError(path, f"{what} at {_format_numbers(point)} is off the map", _map_hint(walls))
    if wall := walls.wall_at(*point):
        raise SetupError(path, f"{what} at {_format_numbers(point)} is inside the wall {_format_numbers(wall)}")


def _map_hint(walls: Walls) -> str:
    return f"the rule size is {_format_numbers(walls.size)}"


def _format_numbers(numbers: tuple[float, ...]) -> str:
    return f"[{', '.join(f'{number:g}' for number in numbers)}]"
