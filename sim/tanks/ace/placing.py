"""The leaf that chooses where to stand."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import In, Out
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Box, Dots
from bt_ai.status import SUCCESS, Status

from ..geometry import Spot
from ..picture import DANGER, SAFE
from ..tank import Tank
from .exposure import cramped
from .fan import Points, Reals, least, place
from .impacts import unit_range
from .survey import Survey
from .travel import ticks_to

nodes = Nodes()

_COLUMNS, _ROWS = 16, 10
_STAGES = np.array([[0.25], [0.5], [0.75]])
"""The shares of the way to a cell at which the danger on the way is looked up."""
_WAY_DANGER = 0.5
_WALL_ROOM = 160.0
_SAME_POST = 300.0
"""Loyalty to a post fades to nothing over this many pixels."""
_TAKEN = 40.0
"""The cost of a place on which something stands. It fades to nothing over the berth."""
_BERTH = 1.5
_FRIEND_BERTH = 3.5
"""In the tank's own radii. Friends need room to dodge, and one shell's miss should not be a hit on the other."""
_SHADES = ((8, 4.0), (16, 8.0), (28, 13.0))
"""The danger from which a cell is marked in the picture, and the radius of the mark."""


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
    """Choose the place from which the tank's own shot is worth most, less the danger there and on the way.

    Args:
        held: The post so far, if there is one.
        gain: By how many points in each reload the post is better than where the tank stands.
        caution: What a point of harm taken costs, where a point of harm done is worth 1.
        walls: The cost of standing at a wall, with no room to dodge.
        toil: The cost of each tick of the way.
        loyalty: Points for staying near the post so far, which keeps the tank from wavering between two.
    """
    rules = tank.arena.rules
    cells = _grid(rules.width, rules.height)
    survey, ticks = Survey(tank, cells), ticks_to(tank, cells)
    danger, chance = survey.danger(), survey.chance()
    risk = danger + _WAY_DANGER * _danger_on_the_way(tank, cells, danger) * ticks / tank.type.reload
    costs = caution * risk + walls * cramped(tank, cells, _WALL_ROOM) + _crowding(tank, cells) - chance
    kept = unit_range(1 - np.abs(cells - place(held.get())) / _SAME_POST) if held.version else 0.0
    best = least(costs + toil * ticks - loyalty * kept)
    gain.set(round(max(0.0, float(costs[_cell_of(tank, np.array(place(tank)))] - costs[best])), 1))
    x, y = float(cells[best].real), float(cells[best].imag)
    post.set(Spot(f"the post at ({x:.0f}, {y:.0f})", x, y))
    if context.watched:
        reason = "a shot from there is worth {chance:.0f} points, at a danger of {danger:.0f}"
        context.because(reason, chance=chance[best], danger=danger[best])
        context.draw(
            *(Dots(cells[danger >= level].astype("<c8").tobytes(), size, DANGER + "28") for level, size in _SHADES),
            Box(x, y, rules.width / _COLUMNS, rules.height / _ROWS, stroke=SAFE, dashed=True),
        )
    return SUCCESS


@lru_cache(maxsize=8)
def _grid(width: float, height: float) -> Points:
    xs, ys = (np.arange(_COLUMNS) + 0.5) * width / _COLUMNS, (np.arange(_ROWS) + 0.5) * height / _ROWS
    return (xs[:, None] + 1j * ys).ravel()


def _danger_on_the_way(tank: Tank, cells: Points, danger: Reals) -> Reals:
    """By how much the way to each cell is worse than the cell."""
    way = place(tank) + (cells - place(tank)) * _STAGES
    worse: Reals = np.maximum(0.0, danger[_cell_of(tank, way)].mean(axis=0) - danger)
    return worse


def _cell_of(tank: Tank, places: Points) -> NDArray[np.intp]:
    rules = tank.arena.rules
    column = np.minimum((places.real * (_COLUMNS / rules.width)).astype(np.intp), _COLUMNS - 1)
    row = np.minimum((places.imag * (_ROWS / rules.height)).astype(np.intp), _ROWS - 1)
    cells: NDArray[np.intp] = np.maximum(column, 0) * _ROWS + np.maximum(row, 0)
    return cells


def _crowding(tank: Tank, cells: Points) -> Reals:
    costs = np.zeros(len(cells))
    for solid in (*tank.arena.obstacles, *tank.arena.tanks):
        if solid is not tank:
            friend = isinstance(solid, Tank) and solid.alive and solid.team == tank.team
            room = solid.radius + tank.radius * (_FRIEND_BERTH if friend else _BERTH)
            costs += np.maximum(0.0, 1 - np.abs(cells - place(solid)) / room)
    return _TAKEN * costs
