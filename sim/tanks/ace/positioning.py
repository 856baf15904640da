"""The node that selects where the tank should stand."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import In, Out
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Box, Dots
from bt_ai.status import SUCCESS, Status

from ..entities import Tank
from ..geometry import Spot
from ..rendering import DANGER, SAFE
from .hit_prediction import clamp01
from .influence_map import InfluenceMap
from .rollouts import Floats, Points, argmin_rounded, position
from .shot_value import wall_proximity
from .travel_time import ticks_to

nodes = Nodes()

_COLUMNS, _ROWS = 16, 10
_PATH_SAMPLES = np.array([[0.25], [0.5], [0.75]])
"""The fractions of the path to a cell at which its danger is sampled."""
_PATH_DANGER_WEIGHT = 0.5
_WALL_ROOM = 160.0
_HYSTERESIS_RADIUS = 300.0
"""The preference for the current post falls to zero over this many pixels."""
_OCCUPIED_COST = 40.0
"""The cost of a position on which something stands. It falls to zero over the clearance."""
_CLEARANCE = 1.5
_FRIEND_CLEARANCE = 3.5
"""In tank radii. Friends need room to dodge, and a shell that misses one should not hit the other."""
_DANGER_MARKERS = ((8, 4.0), (16, 8.0), (28, 13.0))
"""For the debug drawing: the danger at which a cell gets a dot, and the dot's radius."""


@nodes.action(label="Find the best post", results=[SUCCESS])
def best_post(
    tank: Tank,
    context: Context,
    held: In[Spot],
    post: Out[Spot],
    gain: Out[float],
    caution: float = 1.0,
    walls: float = 5.0,
    toil: float = 0.03,
    loyalty: float = 4.0,
) -> Status:
    """Selects the position with the best value of the tank's own shot, minus the danger there and on the way.

    Args:
        held: The current post, if any.
        gain: How much better the post is than the tank's position, in points per reload.
        caution: The cost of a point of damage taken, where a point of damage dealt is worth 1.
        walls: The cost of standing at a wall, with no room to dodge.
        toil: The cost of each tick of travel.
        loyalty: The reward for staying near the current post, which keeps the tank from alternating between two.
    """
    rules = tank.arena.rules
    cells = _grid(rules.width, rules.height)
    influence, ticks = InfluenceMap(tank, cells), ticks_to(tank, cells)
    danger, opportunity = influence.danger(), influence.opportunity()
    risk = danger + _PATH_DANGER_WEIGHT * _path_danger(tank, cells, danger) * ticks / tank.type.reload
    costs = caution * risk + walls * wall_proximity(tank, cells, _WALL_ROOM) + _crowding(tank, cells) - opportunity
    hysteresis = clamp01(1 - np.abs(cells - position(held.get())) / _HYSTERESIS_RADIUS) if held.version else 0.0
    best = argmin_rounded(costs + toil * ticks - loyalty * hysteresis)
    gain.set(round(max(0.0, float(costs[_cell_of(tank, np.array(position(tank)))] - costs[best])), 1))
    x, y = float(cells[best].real), float(cells[best].imag)
    post.set(Spot(f"the post at ({x:.0f}, {y:.0f})", x, y))
    if context.watched:
        reason = "a shot from there is worth {chance:.0f} points, at a danger of {danger:.0f}"
        context.because(reason, chance=opportunity[best], danger=danger[best])
        for level, size in _DANGER_MARKERS:
            context.draw(Dots(cells[danger >= level].astype("<c8").tobytes(), size, DANGER + "28"))
        context.draw(Box(x, y, rules.width / _COLUMNS, rules.height / _ROWS, stroke=SAFE, dashed=True))
    return SUCCESS


@lru_cache(maxsize=8)
def _grid(width: float, height: float) -> Points:
    xs, ys = (np.arange(_COLUMNS) + 0.5) * width / _COLUMNS, (np.arange(_ROWS) + 0.5) * height / _ROWS
    return (xs[:, None] + 1j * ys).ravel()


def _path_danger(tank: Tank, cells: Points, danger: Floats) -> Floats:
    """How much more dangerous the path to each cell is than the cell itself."""
    way = position(tank) + (cells - position(tank)) * _PATH_SAMPLES
    worse: Floats = np.maximum(0.0, danger[_cell_of(tank, way)].mean(axis=0) - danger)
    return worse


def _cell_of(tank: Tank, positions: Points) -> NDArray[np.intp]:
    rules = tank.arena.rules
    column = np.minimum((positions.real * (_COLUMNS / rules.width)).astype(np.intp), _COLUMNS - 1)
    row = np.minimum((positions.imag * (_ROWS / rules.height)).astype(np.intp), _ROWS - 1)
    cells: NDArray[np.intp] = np.maximum(column, 0) * _ROWS + np.maximum(row, 0)
    return cells


def _crowding(tank: Tank, cells: Points) -> Floats:
    costs = np.zeros(len(cells))
    for solid in (*tank.arena.obstacles, *tank.arena.tanks):
        if solid is not tank:
            friend = isinstance(solid, Tank) and solid.alive and solid.team == tank.team
            room = solid.radius + tank.radius * (_FRIEND_CLEARANCE if friend else _CLEARANCE)
            costs += np.maximum(0.0, 1 - np.abs(cells - position(solid)) / room)
    return _OCCUPIED_COST * costs
