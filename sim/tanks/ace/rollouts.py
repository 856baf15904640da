"""Predicts a tank's motion under many track plans at once: the array form of `forecast.PredictedPose`.

A position or a direction is a complex number, x + yj. An array has a row for each time step and a column for each plan.
"""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..entities import Tank
from ..forecast import coast_distance, thrust_distance
from ..geometry import Solid, Spot

Floats = NDArray[np.float64]
Points = NDArray[np.complex128]
Tracks = tuple[float, float]

STEP = 4
"""A plan holds each pair of track commands for this many ticks."""
STEPS = 18
HORIZON = STEP * STEPS
TIMES: Floats = np.arange(STEPS + 1.0) * STEP

FORWARD, REVERSE, COAST = (1.0, 1.0), (-1.0, -1.0), (0.0, 0.0)
STRAIGHT = [COAST, FORWARD, REVERSE]
TURNS = [(left, right) for left, right in product((1.0, 0.0, -1.0), repeat=2) if left != right]

_SPEED_AFTER_COLLISION = 0.3
"""The share of its speed that a tank keeps after it hits something."""
_IGNORED_OVERLAP = 3.0
"""An overlap of up to this many pixels does not slow a tank."""


def plan(*legs: tuple[Tracks, int], then: Tracks) -> Floats:
    """The left and right track power for each step: each leg for its ticks, and `then` for the rest."""
    steps = [tracks for tracks, ticks in legs for _ in range(ticks // STEP)]
    return np.array(steps + [then] * (STEPS - len(steps)))


def argmin_rounded(costs: Floats) -> int:
    """The index of the lowest cost. Costs are rounded, so that mirror-image plans tie on every processor."""
    return int(costs.round(6).argmin())


def position(spot: Spot) -> complex:
    return complex(spot.x, spot.y)


def facing(solid: Solid) -> complex:
    return complex(solid.cos, solid.sin)


def extrapolate(tank: Tank, ticks: Floats) -> Points:
    """The likely positions of a tank whose commands are unknown, assuming that its velocity fades slowly."""
    return position(tank) + complex(tank.vx, tank.vy) * ticks / (1 + ticks / HORIZON)


def extent(solid: Solid, direction: Points) -> Floats:
    """`Solid.extent` for many directions, which are given in the solid's own frame."""
    return np.abs(direction.real) * solid.half_length + np.abs(direction.imag) * solid.half_width


@lru_cache(maxsize=64)
def step_distances(factor: float) -> tuple[Floats, Floats]:
    """The distance at each step from an initial speed of 1, and from an acceleration of 1 during each single step."""
    pushed = np.array([thrust_distance(factor, ticks) for ticks in TIMES])
    since = np.maximum(0, np.arange(STEPS + 1)[:, None] - np.arange(STEPS))
    return np.array([coast_distance(factor, ticks) for ticks in TIMES]), pushed[since] - pushed[
        np.maximum(0, since - 1)
    ]


class Rollouts:
    """A tank's poses under each of `plans`, whose axes are step, track and plan. `impulse` adds to its velocity."""

    def __init__(self, tank: Tank, plans: Floats, impulse: complex = 0j) -> None:
        self.tank, self.plans = tank, plans
        power = np.maximum(plans, plans * tank.type.reverse_factor)
        left, right = power[:, 0], power[:, 1]
        coasted, pushed = step_distances(tank.spin_factor)
        self.angles: Floats = (tank.angle + tank.spin * coasted)[:, None] + (pushed * tank.torque) @ (left - right)
        self.headings: Points = np.empty(self.angles.shape, complex)
        self.headings.real, self.headings.imag = np.cos(self.angles), np.sin(self.angles)
        thrust = (self.headings[:-1] + self.headings[1:]) * (left + right)
        coasted, pushed = step_distances(tank.speed_factor)
        self.positions: Points = ((pushed * (tank.thrust / 2)) @ thrust.view(float)).view(complex)
        self.positions += (position(tank) + (complex(tank.vx, tank.vy) + impulse) * coasted)[:, None]
        self.overlap_depths: Floats = np.zeros(self.angles.shape)
        """How many pixels the hull would overlap walls and solids if they did not stop it."""
        reach = float(np.abs(self.positions[-1] - position(tank)).max()) + tank.radius
        for solid in (*tank.arena.obstacles, *tank.arena.tanks):
            if solid is not tank and tank.distance(solid) < reach + solid.radius:
                self._collide_with(solid)
        self._stop_at_walls()

    def _collide_with(self, solid: Solid) -> None:
        tank = self.tank
        offset = self.positions - (extrapolate(solid, TIMES)[:, None] if isinstance(solid, Tank) else position(solid))
        near = np.nonzero(offset.real**2 + offset.imag**2 < (tank.radius + solid.radius) ** 2)
        if not near[0].size:
            return
        to_local = facing(solid).conjugate()
        theirs, turn = offset[near] * to_local, self.headings[near] * to_local
        mine, across = theirs * turn.conj(), turn * 1j
        depth = solid.half_length + extent(tank, turn) - np.abs(theirs.real)
        depth = np.minimum(depth, solid.half_width + extent(tank, across) - np.abs(theirs.imag))
        depth = np.minimum(depth, tank.half_length + extent(solid, turn) - np.abs(mine.real))
        depth = np.minimum(depth, tank.half_width + extent(solid, across) - np.abs(mine.imag))
        depths = np.zeros(self.overlap_depths.shape)
        depths[near] = np.maximum(depth, 0.0)
        self.overlap_depths += depths
        blocked = np.logical_or.accumulate(depths[1:] > _IGNORED_OVERLAP + depths[0, 0])
        moves = self.positions[1:] - self.positions[:-1]
        self.positions[1:] -= np.cumsum(moves * (blocked * (1 - _SPEED_AFTER_COLLISION)), axis=0)

    def _stop_at_walls(self) -> None:
        tank, rules = self.tank, self.tank.arena.rules
        for along, size, axis in ((self.positions.real, rules.width, 1), (self.positions.imag, rules.height, 1j)):
            for side, edge in ((-1, along.min()), (1, size - along.max())):
                if edge < tank.radius:
                    depth = extent(tank, self.headings * axis) + (along - size if side > 0 else -along)
                    np.maximum(depth, 0.0, out=depth)
                    self.overlap_depths += depth
                    along -= side * np.maximum.accumulate(depth)
