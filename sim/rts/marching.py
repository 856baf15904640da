"""From where each unit wants to go to where it is a tick later, for all units at once."""

from array import array

import numpy as np
from numpy.typing import NDArray

from .bodies import Bodies
from .paths import CLEARANCE, Paths
from .scenario import TICKS_PER_SECOND, Point
from .walls import Floats, Walls

STAND, WALK, SQUEEZE = range(3)
_REPLAN_TICKS = 16
_SLOW = 0.3
"""Below this share of its speed a unit counts as held up."""
_SIDESTEP = np.radians(75)
_SAME_SIDE_TICKS = 24


class Marching:
    def __init__(self, walls: Walls, positions: Floats, radii: Floats, speeds: Floats, teams: NDArray[np.int_]) -> None:
        count = len(radii)
        self.positions, self.radii = positions, radii
        self._walls, self._strides = walls, speeds / TICKS_PER_SECOND
        self.bodies = Bodies(walls, positions, radii, teams)
        # Leaves write their commands straight into the memory that numpy reads.
        self.gaits, self.goal_xs, self.goal_ys = bytearray(count), array("d", [0]) * count, array("d", [0]) * count
        self.walked = np.zeros(count)
        """How far each unit got in the last tick by its own walking."""
        self.held_up = np.zeros(count, int)
        """Roughly, for how many ticks it has made no headway."""
        self.squeezing = np.zeros(count, bool)
        self.lost = np.zeros(count, bool)
        """There is no way to its goal."""
        self.goals = np.full((count, 2), np.nan)
        """Where it was told to go in the last tick, or nan."""
        self._planned_for, self._stops = self.goals.copy(), positions.copy()
        self._direct, self._bumped = np.ones(count, bool), np.zeros(count, bool)
        self._paths: dict[float, Paths] = {}

    def paths(self, radius: float) -> Paths:
        if radius not in self._paths:
            self._paths[radius] = Paths(self._walls, radius)
        return self._paths[radius]

    def step(self, tick: int) -> None:
        gaits = np.frombuffer(self.gaits, np.uint8)
        goals = np.column_stack([np.frombuffer(self.goal_xs), np.frombuffer(self.goal_ys)])
        goals[gaits == STAND] = np.nan
        self.goals = goals
        self.squeezing = squeezing = gaits == SQUEEZE
        self.lost &= gaits != STAND
        self._planned_for[gaits == STAND] = np.nan
        units = np.flatnonzero((gaits != STAND) & (self._strides > 0))
        gaits[:] = STAND
        if self._walls.boxes:
            self._plan(units, tick)
            units = units[~self.lost[units]]
        ways = np.where(self._direct[units, None], goals[units], self._stops[units]) - self.positions[units]
        distances = np.hypot(*ways.T)
        strides = np.minimum(self._strides[units], distances)
        ahead = ways / np.maximum(distances, 1e-12)[:, None]
        sides = np.where(self.held_up[units] // _SAME_SIDE_TICKS % 2, -1, 1)
        turns = (self._bumped & ~squeezing)[units] * sides * _SIDESTEP
        heading = ahead * np.cos(turns)[:, None] + ahead[:, ::-1] * (-1, 1) * np.sin(turns)[:, None]
        velocities = np.zeros_like(goals)
        velocities[units] = heading * strides[:, None] * TICKS_PER_SECOND

        before = self.positions
        self.positions = self.bodies.move(before, velocities, squeezing, 1 / TICKS_PER_SECOND)
        moves = (self.positions - before)[units]
        held_up = self.held_up[units] + np.where((moves * ahead).sum(axis=1) < _SLOW * strides, 1, -2)
        self.walked[:], self.held_up[:], self._bumped[:] = 0, 0, False
        self.walked[units], self.held_up[units] = np.hypot(*moves.T), held_up.clip(min=0)
        self._bumped[units] = (moves * heading).sum(axis=1) < _SLOW * strides

    def _plan(self, units: NDArray[np.intp], tick: int) -> None:
        """Look for the way again where the goal has moved or a bend is reached, and for the rest in turns."""
        here, goals, radii = self.positions[units], self.goals[units], self.radii[units]
        drift = np.hypot(*(goals - self._planned_for[units]).T)
        due = ~(drift < np.maximum(radii, 0.1 * np.hypot(*(goals - here).T))) | ((units + tick) % _REPLAN_TICKS == 0)
        at_bend = np.hypot(*(self._stops[units] - here).T) < np.maximum(radii * 0.1, self._bumped[units] * radii * 2)
        units = units[due | (at_bend & ~self._direct[units])]
        self._planned_for[units], self.lost[units] = self.goals[units], False
        hindered = self._walls.crossed(self.positions[units], self.goals[units], self.radii[units] * CLEARANCE)
        self._direct[units] = ~hindered
        for unit in units[hindered].tolist():
            start: Point = tuple(self.positions[unit].tolist())
            stop = self.paths(float(self.radii[unit])).next_stop(start, tuple(self.goals[unit].tolist()))
            self._stops[unit], self.lost[unit] = stop or start, stop is None
