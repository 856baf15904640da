"""How long a tank takes to get somewhere."""

from math import pi, sqrt

import numpy as np

from ..tank import Tank
from .fan import Points, Reals, facing, place

_TURN_TICKS = 1.5
"""What a radian of turning costs, in units of the time that the hull's spin takes to build up."""
_FULL_TURN_BEYOND = 100.0
"""For a shorter way than this, the hull need not point straight at the goal."""


def turn_ticks(tank: Tank) -> float:
    """Roughly the ticks that turning the hull by a radian adds to a journey."""
    return _TURN_TICKS / sqrt(max(tank.accelerations(1, -1)[1], 1e-9))


def ticks_to(tank: Tank, places: Points) -> Reals:
    """Roughly the ticks in which a tank can get to each place, moving as it is."""
    coasted = complex(tank.vx, tank.vy) * tank.speed_factor / (1 - tank.speed_factor)
    return travel_ticks(tank, places - place(tank) - coasted, facing(tank))


def travel_ticks(tank: Tank, offset: Points, heading: Points | complex) -> Reals:
    """Roughly the ticks to cover `offset` from a hull along `heading`, in the quicker gear."""
    thrust = tank.accelerations(1, 1)[0]
    top_speed = max(thrust * tank.speed_factor / (1 - tank.speed_factor), 1e-3)
    seen, away = offset * np.conj(heading), np.abs(offset)
    error = np.abs(np.arctan2(seen.imag, seen.real))
    turning = np.minimum(away / _FULL_TURN_BEYOND, 1.0) * turn_ticks(tank)
    reverse_speed = top_speed * max(tank.type.reverse_factor, 1e-3)
    ticks: Reals = np.minimum(away / top_speed + error * turning, away / reverse_speed + (pi - error) * turning)
    return ticks
