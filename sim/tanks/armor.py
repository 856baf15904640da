"""The armor plate that a shell hits, and the angle at which it does."""

from math import acos
from typing import Literal, NamedTuple

from .geometry import Solid


class Plate(NamedTuple):
    """An armor plate that is hit. `incidence` is the angle between its normal and the shell's path: 0 is head-on."""

    name: Literal["front", "side", "rear"]
    normal_x: float
    normal_y: float
    incidence: float


def plate_at(hull: Solid, x: float, y: float, shell: Solid) -> Plate:
    """The plate that a shell hits at (x, y). The hull's diagonals divide the plates."""
    x, y, c, s = x - hull.x, y - hull.y, hull.cos, hull.sin
    along, across = x * c + y * s, y * c - x * s
    name: Literal["front", "side", "rear"]
    if abs(across) * hull.half_length > abs(along) * hull.half_width:
        name, normal_x, normal_y = ("side", -s, c) if across > 0 else ("side", s, -c)
    else:
        name, normal_x, normal_y = ("front", c, s) if along > 0 else ("rear", -c, -s)
    facing = -(shell.cos * normal_x + shell.sin * normal_y)
    return Plate(name, normal_x, normal_y, acos(max(-1.0, min(1.0, facing))))
