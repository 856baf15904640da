"""The state of the map that all leaves read."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.spatial import cKDTree

from .marching import Marching
from .muster import Recruit
from .neighbours import NOBODY, nearest_enemies
from .unit import Alarm, Cause, Soldier
from .walls import Walls

_FAR_LOOK_TICKS = 10
"""Enemies beyond a unit's reaction radius and weapon range are looked for this often."""
_SECOND_CHOICES = 16
"""Where the nearest enemy will not do, a unit considers this many."""


class Field:
    """Units are numbered in the order of their names, so that their order in the file changes nothing."""

    def __init__(self, walls: Walls, recruits: Sequence[Recruit]) -> None:
        self.walls, self.open_ground, self.tick = walls, not walls.boxes, 0
        ranked = sorted(recruits, key=lambda recruit: recruit.name)
        self.units = [Soldier(self, index, *recruit) for index, recruit in enumerate(ranked)]
        stats = [unit.stats for unit in self.units]
        self.team_names, self.teams = np.unique([unit.team for unit in self.units], return_inverse=True)
        self.health = np.array([each.health for each in stats], float)
        self._sight = np.array([max(each.reaction_radius, each.weapon_range) for each in stats], float)
        self._ranges = np.array([each.weapon_range for each in stats], float)
        radii, speeds = np.array([(each.radius, each.speed) for each in stats], float).T.copy()
        self.marching = Marching(walls, np.array([unit.post for unit in self.units], float), radii, speeds, self.teams)
        self.living = np.arange(len(stats))
        self.shots: dict[int, Soldier] = {}
        self.callers: dict[int, Alarm] = {}
        self.raised: list[Alarm] = []
        self.departures: list[tuple[Soldier, Alarm, Cause | None]] = []
        self.wary: dict[Soldier, None] = {}
        """The units that hold a grudge."""
        self.look()

    def look(self) -> None:
        """Sense for all units."""
        positions = self.marching.positions
        self.xs: list[float] = positions[:, 0].tolist()
        self.ys: list[float] = positions[:, 1].tolist()
        found, distances = nearest_enemies(positions, self.teams, self.living, self._sight)
        self.nearest: list[int] = found.tolist()
        self.nearest_distance: list[float] = distances.tolist()
        armed, sure = np.flatnonzero(distances < self._ranges), np.full(len(found), NOBODY)
        armed = armed[~self.walls.near(positions[armed], positions[found[armed]], 0.0)]
        sure[armed] = found[armed]
        self.sure_target: list[int] = sure.tolist()
        """The nearest enemy, where that is plainly in range and in the open."""
        if self.tick % _FAR_LOOK_TICKS == 0:
            self._far_view = positions, self.living, np.where(found == NOBODY, np.inf, -1.0)
            self._far: list[int] | None = None
        self._far_now: list[int] | None = None
        self._enemies: dict[str, tuple[list[int], cKDTree]] = {}

    def nearest_in_sight(self, unit: Soldier) -> Soldier | None:
        """Unlike `nearest_enemy`, this never sets off a search for the whole crowd."""
        return None if (index := self.nearest[unit.index]) == NOBODY else self.units[index]

    def nearest_enemy(self, unit: Soldier) -> Soldier | None:
        """At any distance. What it gives does not depend on who asked before."""
        if (index := self.nearest[unit.index]) != NOBODY:
            return self.units[index]
        if self._far is None:
            positions, living, reach = self._far_view
            self._far = nearest_enemies(positions, self.teams, living, reach)[0].tolist()
        if (index := self._far[unit.index]) == NOBODY or self.units[index].health <= 0:
            if self._far_now is None:
                far = np.array(self._far)
                stale = (np.array(self.nearest) == NOBODY) & ((far == NOBODY) | (self.health[far] <= 0))
                reach = np.where(stale, np.inf, -1.0)
                self._far_now = nearest_enemies(self.marching.positions, self.teams, self.living, reach)[0].tolist()
            index = self._far_now[unit.index]
        return None if index == NOBODY else self.units[index]

    def noticed(self, unit: Soldier) -> Soldier | None:
        """The nearest enemy in its reaction radius that it does not ignore, or else a distant gun that it can reach.

        Fresh from an alarm, it prefers one that is within its leash of its post.
        """
        enemy, radius = None, unit.stats.reaction_radius
        if self.nearest_distance[unit.index] <= radius + 1e-9:
            if unit.last_alarm:
                enemy = self.first_enemy(
                    unit,
                    radius,
                    lambda other: other.distance_to(unit.post) <= unit.stats.leash and not unit.ignores(other),
                )
            enemy = enemy or self.first_enemy(unit, radius, lambda other: not unit.ignores(other))
        if enemy or not unit.grudges:
            return enemy
        guns = [gun for gun, grudge in unit.grudges.items() if grudge.shoots and gun.health and unit.can_reach(grudge)]
        return min(guns, key=lambda gun: (unit.distance_to(gun.position), gun.index), default=None)

    def first_enemy(self, unit: Soldier, radius: float, suits: Callable[[Soldier], bool]) -> Soldier | None:
        """The nearest enemy that suits, within a radius no larger than the unit's reaction radius or weapon range."""
        if self.nearest_distance[unit.index] > radius + 1e-9:
            return None
        if suits(nearest := self.units[self.nearest[unit.index]]):
            return nearest
        if unit.team not in self._enemies:
            others = self.living[self.teams[self.living] != self.teams[unit.index]]
            self._enemies[unit.team] = others.tolist(), cKDTree(self.marching.positions[others], balanced_tree=False)
        enemies, tree = self._enemies[unit.team]
        if len(enemies) == 1:
            return None
        rows = tree.query(unit.position, _SECOND_CHOICES + len(unit.grudges), distance_upper_bound=radius + 1e-9)[1]
        return next(filter(suits, (self.units[enemies[row]] for row in rows.tolist() if row < len(enemies))), None)
