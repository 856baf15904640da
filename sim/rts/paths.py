"""Shortest ways round walls, through the graph of the corners that see each other."""

import math
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from .scenario import Point
from .walls import Floats, Walls

CLEARANCE = 0.95
"""A way is open if a body of this share of the radius fits, so that one which touches a wall is not inside it."""
_CORNER_ROOM = 1.1
_DIAGONALS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


class Paths:
    """For bodies of one radius. All units with one goal share the work of finding the way to it."""

    def __init__(self, walls: Walls, radius: float) -> None:
        self._walls, self._radius, self._margin = walls, radius, radius * CLEARANCE
        self._ways_to = lru_cache(maxsize=4096)(self._find_ways)

    @cached_property
    def _graph(self) -> tuple[Floats, Floats, Floats]:
        """The corners, the slant of each, and the length of the shortest way between any two."""
        boxes = np.array(self._walls.boxes)
        corners = (boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] + _DIAGONALS * self._radius * _CORNER_ROOM).reshape(-1, 2)
        slants = np.tile(_DIAGONALS.prod(axis=1), len(boxes)).astype(float)
        usable = ((corners >= self._margin) & (corners <= np.array(self._walls.size) - self._margin)).all(axis=1)
        usable &= ~self._walls.crossed(corners, corners, self._margin)
        corners, slants = corners[usable], slants[usable]
        first, second = np.triu_indices(len(corners), 1)
        tilt = (corners[first] - corners[second]).prod(axis=1)
        grazing = (tilt * slants[first] <= 0) & (tilt * slants[second] <= 0)  # a shortest way only bends round a corner
        first, second = first[grazing], second[grazing]
        clear = ~self._walls.crossed(corners[first], corners[second], self._margin)
        first, second = first[clear], second[clear]
        lengths = np.hypot(*(corners[first] - corners[second]).T) + 1e-9
        edges = csr_array((lengths, (first, second)), shape=(len(corners),) * 2)
        return corners, slants, dijkstra(edges, directed=False) if len(corners) else np.zeros((0, 0))

    def _find_ways(self, goal: Point) -> Floats:
        """How far each corner is from the goal."""
        corners, _, between = self._graph
        seen = np.flatnonzero(~self._walls.crossed(corners, np.array([goal]), self._margin))
        last_legs = np.hypot(*(corners[seen] - goal).T)
        return np.asarray((between[seen] + last_legs[:, None]).min(axis=0, initial=np.inf))

    def next_stop(self, start: Point, goal: Point) -> Point | None:
        """Where to head for on the way to the goal, or None if there is no way."""
        here, there = self._walls.room_near(*start, self._radius), self._walls.room_near(*goal, self._radius)
        if there is None:
            return None
        here = here or start
        if not self._walls.boxes or not self._walls.crossed(np.array([here]), np.array([there]), self._margin)[0]:
            return there
        corners = self._graph[0]
        first_legs = np.hypot(*(corners - here).T)
        # Of two corners in one line the farther is better, and the one that it stands on is no use.
        totals = np.where(first_legs < self._radius * 0.1, np.inf, first_legs * (1 - 1e-6) + self._ways_to(there))
        order = np.argsort(totals, kind="stable")[: np.isfinite(totals).sum()]
        for batch in (order[:12], order[12:]):
            if len(clear := batch[~self._walls.crossed(np.array([here]), corners[batch], self._margin)]):
                return float(corners[clear[0], 0]), float(corners[clear[0], 1])
        return None

    def route(self, start: Point, goal: Point) -> list[Point]:
        """Every bend from the start to the goal, both included. Empty if there is no way."""
        points, end = [start], self._walls.room_near(*goal, self._radius)
        while points[-1] != end:
            if (stop := self.next_stop(points[-1], goal)) is None or stop in points[1:]:
                return []
            points.append(stop)
        return points

    def can_shoot_within(self, start: Point, target: Point, weapon_range: float, walk: float) -> bool:
        """Whether walking no further than `walk` along the way brings the target into range and sight."""
        if math.dist(start, target) - weapon_range > walk:
            return False
        if not self._walls.boxes:
            return True
        route = self.route(start, target) or [start]
        for here, there in zip(route, [*route[1:], route[-1]], strict=True):
            length = math.dist(here, there)
            for along in np.linspace(0, min(length, walk), min(int(length / self._radius) + 2, 60)).tolist():
                x, y = (a + (b - a) * along / (length or 1) for a, b in zip(here, there, strict=True))
                if math.dist((x, y), target) <= weapon_range and self._walls.clear(x, y, *target):
                    return True
            if (walk := walk - length) < 0:
                break
        return False
