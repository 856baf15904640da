"""Estimates of the time that a tank needs to get somewhere."""

from math import pi, sqrt

import numpy as np

from ..entities import Tank
from .rollouts import Floats, Points, facing, position

_TURN_TICKS = 1.5
"""The time for a radian of turning, in units of the time that the hull's spin takes to build up."""
_FULL_TURN_BEYOND = 100.0
"""For a trip shorter than this many pixels, the hull need not point straight at the goal."""


def turn_ticks(tank: Tank) -> float:
    """Roughly the ticks that turning the hull by a radian adds to a journey."""
    return _TURN_TICKS / sqrt(max(tank.accelerations(1, -1)[1], 1e-9))


def ticks_to(tank: Tank, positions: Points) -> Floats:
    """Roughly the ticks that a tank needs to reach each position, given its current velocity."""
    coasted = complex(tank.vx, tank.vy) * tank.speed_factor / (1 - tank.speed_factor)
    return travel_ticks(tank, positions - position(tank) - coasted, facing(tank))


def travel_ticks(tank: Tank, offset: Points, heading: Points | complex) -> Floats:
    """Roughly the ticks to cover `offset` with the hull along `heading`, forward or in reverse, whichever is faster."""
    thrust = tank.accelerations(1, 1)[0]
    top_speed = max(thrust * tank.speed_factor / (1 - tank.speed_factor), 1e-3)
    relative, away = offset * np.conj(heading), np.abs(offset)
    error = np.abs(np.arctan2(relative.imag, relative.real))
    turning = np.minimum(away / _FULL_TURN_BEYOND, 1.0) * turn_ticks(tank)
    reverse_speed = top_speed * max(tank.type.reverse_factor, 1e-3)
    ticks: Floats = np.minimum(away / top_speed + error * turning, away / reverse_speed + (pi - error) * turning)
    return ticks
