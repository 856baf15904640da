"""Where each of many track plans takes a tank: the array form of `forecast.Ghost`.

A place or a direction is a complex number, x + yj. An array has a row for each moment and a column for each plan.
"""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..forecast import glide, push
from ..geometry import Solid, Spot
from ..tank import Tank

Reals = NDArray[np.float64]
Points = NDArray[np.complex128]
Tracks = tuple[float, float]

STEP = 4
"""A plan holds each pair of track commands for this many ticks."""
STEPS = 18
HORIZON = STEP * STEPS
TIMES: Reals = np.arange(STEPS + 1.0) * STEP

AHEAD, ASTERN, COAST = (1.0, 1.0), (-1.0, -1.0), (0.0, 0.0)
STRAIGHT = [COAST, AHEAD, ASTERN]
TURNS = [(left, right) for left, right in product((1.0, 0.0, -1.0), repeat=2) if left != right]

_SHOVING = 0.3
"""The share of its speed that a tank keeps once it has run into something."""
_BRUSH = 3.0
"""An overlap of up to this many pixels does not slow a tank."""


def plan(*legs: tuple[Tracks, int], then: Tracks) -> Reals:
    """The left and right track for each step: each leg for its ticks, and `then` for the rest."""
    steps = [tracks for tracks, ticks in legs for _ in range(ticks // STEP)]
    return np.array(steps + [then] * (STEPS - len(steps)))


def least(costs: Reals) -> int:
    """The index of the least cost. They are rounded, so that mirror images tie whichever way a processor rounds."""
    return int(costs.round(6).argmin())


def place(spot: Spot) -> complex:
    return complex(spot.x, spot.y)


def facing(solid: Solid) -> complex:
    return complex(solid.cos, solid.sin)


def drift(tank: Tank, ticks: Reals) -> Points:
    """Where a tank whose mind is unknown is likely to be: it keeps its velocity for a while."""
    return place(tank) + complex(tank.vx, tank.vy) * ticks / (1 + ticks / HORIZON)


def extent(solid: Solid, direction: Points) -> Reals:
    """`Solid.extent` for many directions, which are given in the solid's own frame."""
    return np.abs(direction.real) * solid.half_length + np.abs(direction.imag) * solid.half_width


@lru_cache(maxsize=64)
def carries(factor: float) -> tuple[Reals, Reals]:
    """How far a speed of 1 has carried at each moment, and how far a gain of 1 a tick during each step has."""
    pushed = np.array([push(factor, ticks) for ticks in TIMES])
    since = np.maximum(0, np.arange(STEPS + 1)[:, None] - np.arange(STEPS))
    return np.array([glide(factor, ticks) for ticks in TIMES]), pushed[since] - pushed[np.maximum(0, since - 1)]


class Fan:
    """The poses of a tank under each of `plans`, whose axes are step, track and plan. `kick` adds to its velocity."""

    def __init__(self, tank: Tank, plans: Reals, kick: complex = 0j) -> None:
        self.tank, self.plans = tank, plans
        power = np.maximum(plans, plans * tank.type.reverse_factor)
        left, right = power[:, 0], power[:, 1]
        coasted, pushed = carries(tank.spin_factor)
        self.angles: Reals = (tank.angle + tank.spin * coasted)[:, None] + (pushed * tank.torque) @ (left - right)
        self.headings: Points = np.empty(self.angles.shape, complex)
        self.headings.real, self.headings.imag = np.cos(self.angles), np.sin(self.angles)
        thrust = (self.headings[:-1] + self.headings[1:]) * (left + right)
        coasted, pushed = carries(tank.speed_factor)
        self.places: Points = ((pushed * (tank.thrust / 2)) @ thrust.view(float)).view(complex)
        self.places += (place(tank) + (complex(tank.vx, tank.vy) + kick) * coasted)[:, None]
        self.bumps: Reals = np.zeros(self.angles.shape)
        """How many pixels deep the hull would be in a wall or a solid, if those gave way."""
        reach = float(np.abs(self.places[-1] - place(tank)).max()) + tank.radius
        for solid in (*tank.arena.obstacles, *tank.arena.tanks):
            if solid is not tank and tank.distance(solid) < reach + solid.radius:
                self._run_into(solid)
        self._stop_at_walls()

    def _run_into(self, solid: Solid) -> None:
        tank = self.tank
        offset = self.places - (drift(solid, TIMES)[:, None] if isinstance(solid, Tank) else place(solid))
        near = np.nonzero(offset.real**2 + offset.imag**2 < (tank.radius + solid.radius) ** 2)
        if not near[0].size:
            return
        back = facing(solid).conjugate()
        theirs, turn = offset[near] * back, self.headings[near] * back
        mine, across = theirs * turn.conj(), turn * 1j
        depth = np.minimum(
            np.minimum(
                solid.half_length + extent(tank, turn) - np.abs(theirs.real),
                solid.half_width + extent(tank, across) - np.abs(theirs.imag),
            ),
            np.minimum(
                tank.half_length + extent(solid, turn) - np.abs(mine.real),
                tank.half_width + extent(solid, across) - np.abs(mine.imag),
            ),
        )
        depths = np.zeros(self.bumps.shape)
        depths[near] = np.maximum(depth, 0.0)
        self.bumps += depths
        held = np.logical_or.accumulate(depths[1:] > _BRUSH + depths[0, 0])
        self.places[1:] -= np.cumsum((self.places[1:] - self.places[:-1]) * (held * (1 - _SHOVING)), axis=0)

    def _stop_at_walls(self) -> None:
        tank, rules = self.tank, self.tank.arena.rules
        for along, size, axis in ((self.places.real, rules.width, 1), (self.places.imag, rules.height, 1j)):
            for side, edge in ((-1, along.min()), (1, size - along.max())):
                if edge < tank.radius:
                    depth = extent(tank, self.headings * axis) + (along - size if side > 0 else -along)
                    np.maximum(depth, 0.0, out=depth)
                    self.bumps += depth
                    along -= side * np.maximum.accumulate(depth)
