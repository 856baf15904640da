"""Moves all units towards their goals at once: path following, local avoidance and detection of stuck units."""

from array import array

import numpy as np

from .arrays import Floats, Indices, lengths
from .move_modes import CHASE, SQUEEZE, STAND, STUCK_TICKS, WALK
from .pathfinding import AT_CORNER, Pathfinder
from .physics import Physics
from .scenario import TICKS_PER_SECOND, Point
from .spatial_queries import blocked_at_goal
from .walls import CLEARANCE, Walls

_REPLAN_TICKS = 16
_CROWD_TICKS = 4
_WAYPOINT_RADII = 8
_MIN_PROGRESS = 0.3
"""A unit that gains less than this share of its step has made no progress."""
_AVOID_STEP, _MAX_AVOID_ANGLE = np.radians(40), np.radians(130)
"""Each collision turns a unit further aside and free walking turns it back, so it follows the edge of an obstacle."""
_SAME_SIDE_RADII = 40
"""After walking this many radii without progress, a unit tries the other side of the obstacle."""
_MAX_SIZES = 6
"""Each body size needs its own visibility graph. With more sizes than this, a unit plans as the next larger size."""


class Movement:
    def __init__(self, walls: Walls, positions: Floats, radii: Floats, speeds: Floats, teams: Indices) -> None:
        count = len(radii)
        self.positions, self.radii = positions, radii
        self._walls, self._step_lengths = walls, speeds / TICKS_PER_SECOND
        self.physics = Physics(walls, positions, radii, teams)
        # Leaves write their commands straight into the memory that numpy reads.
        self.modes, self.goal_xs, self.goal_ys = bytearray(count), array("d", [0]) * count, array("d", [0]) * count
        self.last_modes = np.zeros(count, np.uint8)
        self.goals = np.zeros((count, 2))
        self.walked = np.zeros(count)
        """The distance that each unit walked in the last tick."""
        self.advanced = np.zeros(count, bool)
        """Whether the last tick brought each unit closer to its goal, along its path, than it had ever been."""
        self.stuck_ticks = np.zeros(count, int)
        """For how many ticks each unit has walked without advancing."""
        self.no_path = np.zeros(count, bool)
        self.goal_occupied = np.zeros(count, bool)
        """Whether each unit has reached the edge of a crowd that stands on its goal."""
        self._best_remaining, self._beyond_waypoint = np.zeros(count), np.zeros(count)
        self._planned_for, self._waypoints = np.full((count, 2), np.nan), positions.copy()
        self._direct, self._bumped = np.ones(count, bool), np.zeros(count, bool)
        self._avoid_angles, self._sides = np.zeros(count), np.ones(count, int)
        self._same_side_ticks = np.ceil(_SAME_SIDE_RADII * radii / self._step_lengths.clip(1e-9)).clip(STUCK_TICKS)
        if len(sizes := np.unique(radii)) > _MAX_SIZES:
            sizes = np.append(np.geomspace(sizes[0], sizes[-1], _MAX_SIZES + 1)[1:-1], sizes[-1])
        self._pathfinders = [Pathfinder(walls, size) for size in sizes.tolist()]
        self._sizes = np.searchsorted(sizes, radii)

    def pathfinder(self, unit: int) -> Pathfinder:
        return self._pathfinders[int(self._sizes[unit])]

    def goal(self, unit: int) -> Point:
        return self.goals.item(unit, 0), self.goals.item(unit, 1)

    def step(self, tick: int, living: Indices) -> None:
        modes = np.frombuffer(self.modes, np.uint8).copy()
        self.modes[:] = bytes(len(modes))
        goals = np.column_stack([np.frombuffer(self.goal_xs), np.frombuffer(self.goal_ys)])
        shifts = lengths(goals - self.goals)
        fresh = (modes != STAND) & ((self.last_modes == STAND) | (shifts > self.radii))
        self.goals, self.last_modes = goals, modes
        self.stuck_ticks[fresh], self._planned_for[fresh], self._best_remaining[fresh] = 0, np.nan, np.inf
        self._avoid_angles[modes == STAND] = 0
        self.goal_occupied &= ~fresh & (shifts == 0)
        units = np.flatnonzero((modes != STAND) & (self._step_lengths > 0))
        if self._walls.boxes:
            self._plan(units, tick)
        self._move(units[~self.no_path[units]], shifts)
        if tick % _CROWD_TICKS == 0:
            squeezing = (modes == SQUEEZE) & (lengths(goals - self.positions) > 2 * self.radii)
            is_stuck = squeezing | ((modes == WALK) & (self.stuck_ticks >= STUCK_TICKS))
            stuck = living[(self.goal_occupied | is_stuck)[living]]
            self.goal_occupied[stuck] = blocked_at_goal(self.positions, self.radii, goals, living, stuck)

    def _move(self, units: Indices, shifts: Floats) -> None:
        before, squeezing = self.positions, self.last_modes == SQUEEZE
        waypoints = np.where(self._direct[units, None], self.goals[units], self._waypoints[units])
        distances = lengths(ways := waypoints - before[units])
        step_lengths = np.minimum(self._step_lengths[units], distances)
        ahead = ways / np.maximum(distances, 1e-12)[:, None]
        angles = np.where(squeezing[units], 0, self._avoid_angles[units])
        turns = angles * self._sides[units]
        heading = ahead * np.cos(turns)[:, None] + ahead[:, ::-1] * (-1, 1) * np.sin(turns)[:, None]
        velocities = np.zeros_like(before)
        velocities[units] = heading * step_lengths[:, None] * TICKS_PER_SECOND
        self.positions = self.physics.move(before, velocities, squeezing, 1 / TICKS_PER_SECOND)

        moves = (self.positions - before)[units]
        least = np.minimum(self._best_remaining[units] + shifts[units], distances + self._beyond_waypoint[units])
        left = lengths(waypoints - self.positions[units]) + self._beyond_waypoint[units]
        advanced = left < least - _MIN_PROGRESS * step_lengths - 1e-12
        self.walked[:], self.advanced[:], self._bumped[:] = 0, False, False
        self.walked[units], self.advanced[units] = lengths(moves), advanced
        self._best_remaining[units] = np.where(advanced, left, least)
        self.stuck_ticks[units] = np.where(advanced, 0, self.stuck_ticks[units] + 1)
        self._bumped[units] = bumped = (moves * heading).sum(axis=1) < _MIN_PROGRESS * step_lengths
        slide = ahead[:, 0] * moves[:, 1] - ahead[:, 1] * moves[:, 0]
        sides = np.where(angles == 0, np.where(slide < -0.01 * step_lengths, -1, 1), self._sides[units])
        angles = angles + np.where(bumped, _AVOID_STEP, -step_lengths / (2 * self.radii[units]))
        cornered = angles > _MAX_AVOID_ANGLE
        turning = cornered | ((self.stuck_ticks[units] + 1) % self._same_side_ticks[units] == 0)
        self._sides[units] = np.where(turning, -sides, sides)
        self._avoid_angles[units] = np.where(cornered, 0, angles.clip(0))

    def _plan(self, units: Indices, tick: int) -> None:
        """Plan again for units whose goal moved or that reached a waypoint. The others check their paths in turns."""
        here, goals, radii = self.positions[units], self.goals[units], self.radii[units]
        drift = lengths(goals - self._planned_for[units])
        in_turn, detouring = (units + tick) % _REPLAN_TICKS == 0, ~(self._direct | self.no_path)[units]
        due = ~(drift < np.maximum(radii, 0.1 * lengths(goals - here)))
        due |= in_turn & (self._direct[units] | (self.no_path[units] & (drift > radii * AT_CORNER)))
        to_waypoint = lengths(self._waypoints[units] - here) / radii
        # A crowd pushes its members past a waypoint. If they still headed for it, they would jam the gap.
        jostled = (self._bumped[units] | (self.stuck_ticks[units] > 0)) & ((units + tick) % _CROWD_TICKS == 0)
        due |= detouring & (to_waypoint < np.where(jostled, _WAYPOINT_RADII, AT_CORNER))
        if len(rows := np.flatnonzero(in_turn & detouring & ~due)):
            start, margins = here[rows], radii[rows] * CLEARANCE
            cut_off = self._walls.crossed(start, self._waypoints[units[rows]], margins)
            due[rows] = cut_off | ~self._walls.crossed(start, goals[rows], margins)
        if not len(units := units[due]):
            return
        blocked = self._walls.crossed(here[due], goals[due], radii[due] * CLEARANCE)
        self._planned_for[units], self._direct[units] = goals[due], ~blocked
        self.no_path[units], self._beyond_waypoint[units] = False, 0
        for size in np.unique(self._sizes[units := units[blocked]]).tolist():
            group = units[self._sizes[units] == size]
            waypoints = self._pathfinders[size].next_waypoints(self.positions[group], self.goals[group])
            self._waypoints[group], self._beyond_waypoint[group] = waypoints[:, :2], waypoints[:, 2]
            self.no_path[group] = np.isinf(waypoints[:, 2])
        for unit in units[self.no_path[units] & (self.last_modes[units] == CHASE)].tolist():
            if waypoint := self.pathfinder(unit).approach(tuple(self.positions[unit].tolist()), self.goal(unit)):
                self._waypoints[unit], self._beyond_waypoint[unit], self.no_path[unit] = waypoint, 0, False
