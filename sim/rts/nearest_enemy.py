"""The nearest enemy of every unit, found for all units at once. Units are given by their indices."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import cKDTree

from .arrays import NOBODY, Floats, Indices
from .scenario import RtsUnit
from .spatial_queries import kd_tree, nearest_enemies
from .walls import Walls

_FAR_SEARCH_TICKS = 10
"""The interval between searches for enemies beyond a unit's reaction radius and weapon range."""


class Perception:
    def __init__(self, walls: Walls, teams: Indices, stats: Sequence[RtsUnit]) -> None:
        self._walls, self._teams = walls, teams
        self._sight = np.array([max(each.reaction_radius, each.weapon_range) for each in stats], float)
        self._ranges = np.array([each.weapon_range for each in stats], float)

    def update(self, tick: int, positions: Floats, living: Indices) -> None:
        self._positions, self._living = positions, living
        found, distances = nearest_enemies(positions, self._teams, living, self._sight)
        self.nearest: list[int] = found.tolist()
        self.nearest_distance: list[float] = distances.tolist()
        in_range, targets = np.flatnonzero(distances < self._ranges), np.full(len(found), NOBODY)
        in_range = in_range[~self._walls.near(positions[in_range], positions[found[in_range]], 0.0)]
        targets[in_range] = found[in_range]
        self.clear_target: list[int] = targets.tolist()
        """The nearest enemy, if it is in range and no wall is near the line of fire."""
        if tick % _FAR_SEARCH_TICKS == 0:
            self._far_query = positions, living, np.where(found == NOBODY, np.inf, -1.0)
            self._far: list[int] | None = None
        self._far_now: list[int] | None = None
        self._enemies: dict[int, tuple[list[int], cKDTree]] = {}

    def distant_enemy(self, unit: int, health: Floats) -> int:
        """The nearest enemy of a unit that has none in sight. The result does not depend on which unit asks first."""
        if self._far is None:
            positions, living, reach = self._far_query
            self._far = nearest_enemies(positions, self._teams, living, reach)[0].tolist()
        if (index := self._far[unit]) != NOBODY and health.item(index) > 0:
            return index
        if self._far_now is None:
            far = np.array(self._far)
            stale = (np.array(self.nearest) == NOBODY) & ((far == NOBODY) | (health[far] <= 0))
            reach = np.where(stale, np.inf, -1.0)
            self._far_now = nearest_enemies(self._positions, self._teams, self._living, reach)[0].tolist()
        return self._far_now[unit]

    def enemies_within(self, unit: int, radius: float, count: int) -> list[int]:
        """Up to `count` enemies in order of distance, for a unit whose nearest enemy is known to be in the radius."""
        if (team := self._teams.item(unit)) not in self._enemies:
            others = self._living[self._teams[self._living] != team]
            self._enemies[team] = others.tolist(), kd_tree(self._positions[others])
        enemies, tree = self._enemies[team]
        if len(enemies) == 1:
            return enemies
        rows = tree.query(self._positions[unit], count, distance_upper_bound=radius + 1e-9)[1]
        return [enemies[row] for row in rows.tolist() if row < len(enemies)]
