"""From where each unit wants to go to where it is a tick later, for all units at once."""

from array import array

import numpy as np

from .bodies import Bodies
from .gaits import CHASE, JAMMED_TICKS, SQUEEZE, STAND, WALK
from .neighbours import crowded_out
from .paths import AT_CORNER, Paths, lengths
from .scenario import TICKS_PER_SECOND, Point
from .walls import CLEARANCE, Floats, Indices, Walls

_REPLAN_TICKS = 16
_CROWD_TICKS = 4
_NEAR_BEND = 8
_SLOW = 0.3
"""Below this share of its speed a unit makes no headway."""
_VEER, _MOST_VEER = np.radians(40), np.radians(130)
"""A bump turns a unit further aside and free walking turns it back, so it follows the edge of what is in its way."""
_SAME_SIDE_RADII = 40
"""After walking this far without headway, it tries the other way round."""
_SIZES = 6
"""Each size of body needs a graph of its own. Where there are more, a unit plans as the next larger size."""


class Marching:
    def __init__(self, walls: Walls, positions: Floats, radii: Floats, speeds: Floats, teams: Indices) -> None:
        count = len(radii)
        self.positions, self.radii = positions, radii
        self._walls, self._strides = walls, speeds / TICKS_PER_SECOND
        self.bodies = Bodies(walls, positions, radii, teams)
        # Leaves write their commands straight into the memory that numpy reads.
        self.gaits, self.goal_xs, self.goal_ys = bytearray(count), array("d", [0]) * count, array("d", [0]) * count
        self.last_gaits = np.zeros(count, np.uint8)
        self.goals = np.zeros((count, 2))
        """Where each unit was last told to go."""
        self.walked = np.zeros(count)
        """How far it got in the last tick by its own walking."""
        self.advanced = np.zeros(count, bool)
        """In the last tick it came nearer to its goal, along the way, than it had been. Jostling does not count."""
        self.stalled = np.zeros(count, int)
        """For how many ticks it has walked without that."""
        self.lost = np.zeros(count, bool)
        """There is no way to its goal."""
        self.crowded = np.zeros(count, bool)
        """Others stand on its goal, and it has reached their edge."""
        self._least_left, self._onward = np.zeros(count), np.zeros(count)
        self._planned_for, self._stops = np.full((count, 2), np.nan), positions.copy()
        self._direct, self._bumped = np.ones(count, bool), np.zeros(count, bool)
        self._veers, self._sides = np.zeros(count), np.ones(count, int)
        self._same_side_ticks = np.ceil(_SAME_SIDE_RADII * radii / self._strides.clip(1e-9)).clip(JAMMED_TICKS)
        if len(sizes := np.unique(radii)) > _SIZES:
            sizes = np.append(np.geomspace(sizes[0], sizes[-1], _SIZES + 1)[1:-1], sizes[-1])
        self._paths, self._sizes = [Paths(walls, size) for size in sizes.tolist()], np.searchsorted(sizes, radii)

    def paths(self, unit: int) -> Paths:
        return self._paths[int(self._sizes[unit])]

    def goal(self, unit: int) -> Point:
        return self.goals.item(unit, 0), self.goals.item(unit, 1)

    def step(self, tick: int, living: Indices) -> None:
        gaits = np.frombuffer(self.gaits, np.uint8).copy()
        self.gaits[:] = bytes(len(gaits))
        goals = np.column_stack([np.frombuffer(self.goal_xs), np.frombuffer(self.goal_ys)])
        shifts = lengths(goals - self.goals)
        fresh = (gaits != STAND) & ((self.last_gaits == STAND) | (shifts > self.radii))
        self.goals, self.last_gaits = goals, gaits
        self.stalled[fresh], self._planned_for[fresh], self._least_left[fresh] = 0, np.nan, np.inf
        self._veers[gaits == STAND] = 0
        self.crowded &= ~fresh & (shifts == 0)
        units = np.flatnonzero((gaits != STAND) & (self._strides > 0))
        if self._walls.boxes:
            self._plan(units, tick)
        self._stride(units[~self.lost[units]], shifts)
        if tick % _CROWD_TICKS == 0:
            slipping = (gaits == SQUEEZE) & (lengths(goals - self.positions) > 2 * self.radii)
            held_up = slipping | ((gaits == WALK) & (self.stalled >= JAMMED_TICKS))
            stuck = living[(self.crowded | held_up)[living]]
            self.crowded[stuck] = crowded_out(self.positions, self.radii, goals, living, stuck)

    def _stride(self, units: Indices, shifts: Floats) -> None:
        before, squeezing = self.positions, self.last_gaits == SQUEEZE
        stops = np.where(self._direct[units, None], self.goals[units], self._stops[units])
        distances = lengths(ways := stops - before[units])
        strides = np.minimum(self._strides[units], distances)
        ahead = ways / np.maximum(distances, 1e-12)[:, None]
        veers = np.where(squeezing[units], 0, self._veers[units])
        turns = veers * self._sides[units]
        heading = ahead * np.cos(turns)[:, None] + ahead[:, ::-1] * (-1, 1) * np.sin(turns)[:, None]
        velocities = np.zeros_like(before)
        velocities[units] = heading * strides[:, None] * TICKS_PER_SECOND
        self.positions = self.bodies.move(before, velocities, squeezing, 1 / TICKS_PER_SECOND)

        moves = (self.positions - before)[units]
        least = np.minimum(self._least_left[units] + shifts[units], distances + self._onward[units])
        left = lengths(stops - self.positions[units]) + self._onward[units]
        advanced = left < least - _SLOW * strides - 1e-12
        self.walked[:], self.advanced[:], self._bumped[:] = 0, False, False
        self.walked[units], self.advanced[units] = lengths(moves), advanced
        self._least_left[units] = np.where(advanced, left, least)
        self.stalled[units] = np.where(advanced, 0, self.stalled[units] + 1)
        self._bumped[units] = bumped = (moves * heading).sum(axis=1) < _SLOW * strides
        slide = ahead[:, 0] * moves[:, 1] - ahead[:, 1] * moves[:, 0]
        sides = np.where(veers == 0, np.where(slide < -0.01 * strides, -1, 1), self._sides[units])
        veers = veers + np.where(bumped, _VEER, -strides / (2 * self.radii[units]))
        cornered = veers > _MOST_VEER
        turning = cornered | ((self.stalled[units] + 1) % self._same_side_ticks[units] == 0)
        self._sides[units], self._veers[units] = np.where(turning, -sides, sides), np.where(cornered, 0, veers.clip(0))

    def _plan(self, units: Indices, tick: int) -> None:
        """Look for the way again where the goal has moved or a bend is reached. The rest check theirs in turns."""
        here, goals, radii = self.positions[units], self.goals[units], self.radii[units]
        drift = lengths(goals - self._planned_for[units])
        in_turn, bending = (units + tick) % _REPLAN_TICKS == 0, ~(self._direct | self.lost)[units]
        due = ~(drift < np.maximum(radii, 0.1 * lengths(goals - here)))
        due |= in_turn & (self._direct[units] | (self.lost[units] & (drift > radii * AT_CORNER)))
        to_bend = lengths(self._stops[units] - here) / radii
        # A crowd pushes its members past a bend. If they still made for it, they would jam the gap.
        jostled = (self._bumped[units] | (self.stalled[units] > 0)) & ((units + tick) % _CROWD_TICKS == 0)
        due |= bending & (to_bend < np.where(jostled, _NEAR_BEND, AT_CORNER))
        if len(rows := np.flatnonzero(in_turn & bending & ~due)):
            start, margins = here[rows], radii[rows] * CLEARANCE
            cut_off = self._walls.crossed(start, self._stops[units[rows]], margins)
            due[rows] = cut_off | ~self._walls.crossed(start, goals[rows], margins)
        if not len(units := units[due]):
            return
        hindered = self._walls.crossed(here[due], goals[due], radii[due] * CLEARANCE)
        self._planned_for[units], self._direct[units] = goals[due], ~hindered
        self.lost[units], self._onward[units] = False, 0
        for size in np.unique(self._sizes[units := units[hindered]]).tolist():
            group = units[self._sizes[units] == size]
            stops = self._paths[size].next_stops(self.positions[group], self.goals[group])
            self._stops[group], self._onward[group], self.lost[group] = stops[:, :2], stops[:, 2], np.isinf(stops[:, 2])
        for unit in units[self.lost[units] & (self.last_gaits[units] == CHASE)].tolist():
            if stop := self.paths(unit).approach(tuple(self.positions[unit].tolist()), self.goal(unit)):
                self._stops[unit], self._onward[unit], self.lost[unit] = stop, 0, False
