"""Shortest ways round walls, through the graph of the corners that see each other."""

import math
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from .scenario import Point
from .walls import CLEARANCE, Floats, Mask, Walls

AT_CORNER = 0.04
"""In radii. It is less than a corner's room beyond CLEARANCE, so that the next corner can be seen from there."""
_CORNER_ROOM = 1.1
_DIAGONALS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_NEAR_CORNERS = 8
_NO_WAY = (math.nan, math.nan, math.inf)


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2)


class Paths:
    """For bodies of one radius. All units with one goal share the work of finding the way to it."""

    def __init__(self, walls: Walls, radius: float) -> None:
        self._walls, self._radius, self._margin = walls, radius, radius * CLEARANCE
        self._ways_to = lru_cache(maxsize=1024)(self._find_ways)
        self._stop_for = lru_cache(maxsize=4096)(self._find_stop)

    @cached_property
    def _graph(self) -> tuple[Floats, Floats]:
        """The corners, and the length of the shortest way between any two."""
        tips = np.array(self._walls.boxes)[:, [[0, 1], [2, 1], [2, 3], [0, 3]]].reshape(-1, 2)
        outwards = np.tile(_DIAGONALS, (len(self._walls.boxes), 1))
        roomy, corners = tips + outwards * self._radius * _CORNER_ROOM, tips + outwards * self._radius
        beside = np.column_stack([tips[:, 0], roomy[:, 1]]), np.column_stack([roomy[:, 0], tips[:, 1]])
        spacious = self._fits(roomy) & self._fits(beside[0]) & self._fits(beside[1])
        corners[spacious] = roomy[spacious]
        corners, slants = corners[usable := self._fits(corners)], outwards[usable].prod(axis=1)
        edges = np.zeros((len(corners),) * 2)
        for first, corner in enumerate(corners.tolist()):
            ways = corners[:first] - corner
            # A shortest way only bends round a corner. The slack is for corners with more and less room in one line.
            tilt = np.where(np.abs(ways).min(axis=1) < self._radius * 0.11, 0, ways.prod(axis=1))
            grazing = np.flatnonzero((tilt * slants[first] <= 0) & (tilt * slants[:first] <= 0))
            seen = grazing[self._walls.seen_from(corner, corners[grazing], self._margin)]
            edges[first, seen] = lengths(ways[seen]) + 1e-9
        return corners, dijkstra(csr_array(edges), directed=False) if len(corners) else edges

    def _fits(self, spots: Floats) -> Mask:
        on_map = ((spots >= self._margin) & (spots <= np.array(self._walls.size) - self._margin)).all(axis=1)
        return np.asarray(on_map & ~self._walls.crossed(spots, spots, self._margin))

    @cached_property
    def _corner_index(self) -> cKDTree:
        return cKDTree(self._graph[0])

    def next_stops(self, starts: Floats, goals: Floats) -> Floats:
        """For each start that a wall hides its goal from: x and y of where to head, and how far it is on from there.

        Most ways bend only at a few corners near by, and are found all at once. Where there is none, x is nan.
        """
        corners, between = self._graph
        stops, hard = np.zeros((len(starts), 3)), np.ones(len(starts), bool)
        if count := min(_NEAR_CORNERS, len(corners)):
            gaps, near = self._corner_index.query((starts + goals) / 2, k=list(range(1, count + 2)))
            spots = corners[near := near[:, :count]]
            first, last = self._legs(starts, spots), self._legs(goals, spots)
            first[first < self._radius * AT_CORNER] = np.inf
            onward = (between[near[:, :, None], near[:, None, :]] + last[:, None, :]).min(axis=2)
            best = np.arange(len(starts)), (first * (1 - 1e-6) + onward).argmin(axis=1)
            stops = np.column_stack([spots[best], onward[best]])
            # A way through any other corner is at least twice as long as that corner is far from the middle.
            hard = ~(first[best] + onward[best] < 2 * gaps[:, -1])
        for row in np.flatnonzero(hard).tolist():
            stops[row] = self._stop_for(tuple(starts[row].tolist()), tuple(goals[row].tolist()))
        return stops

    def _legs(self, points: Floats, spots: Floats) -> Floats:
        """How far each point is from each of its spots. Infinite where a wall is between."""
        hidden = self._walls.crossed(points.repeat(spots.shape[1], axis=0), spots.reshape(-1, 2), self._margin)
        return np.where(hidden.reshape(len(points), -1), np.inf, lengths(spots - points[:, None]))

    def _find_ways(self, goal: Point) -> tuple[Floats, Floats]:
        """Where to head for the goal, which is itself or a corner, and how far on it is from each."""
        corners, between = self._graph
        seen = self._walls.seen_from(goal, corners, self._margin)
        onward = (between[seen] + lengths(corners[seen] - goal)[:, None]).min(axis=0, initial=np.inf)
        return np.vstack([goal, corners[np.isfinite(onward)]]), np.append(0, onward[np.isfinite(onward)])

    def _find_stop(self, start: Point, goal: Point) -> tuple[float, float, float]:
        if (there := self._walls.room_near(*goal, self._radius)) is None:
            return _NO_WAY
        if not self._walls.boxes:
            return *there, 0.0
        here = (self._walls.holding(*start, self._margin) and self._walls.room_near(*start, self._radius)) or start
        spots, onward = self._ways_to(there)
        seen = self._walls.seen_from(here, spots, self._margin)
        first = lengths(spots[seen] - here)
        # Of two corners in one line the farther is better, and the one that it stands on is no use.
        useful = (first >= self._radius * AT_CORNER) | (seen == 0)
        if not useful.any():
            return _NO_WAY
        best = seen[useful][(first * (1 - 1e-6) + onward[seen])[useful].argmin()]
        return float(spots[best, 0]), float(spots[best, 1]), float(onward[best])

    def approach(self, start: Point, target: Point) -> Point | None:
        """How near a body gets to a target that it has no way to, but sees through a gap."""
        if not self._walls.clear(*start, *target):
            return None
        spots = np.linspace(start, target, 33)
        free = spots[~self._walls.crossed(spots[:1], spots, self._margin)].tolist()
        return (free[-1][0], free[-1][1]) if free and math.dist(start, free[-1]) > self._radius / 2 else None

    def route(self, start: Point, goal: Point) -> list[Point]:
        """Every bend from the start to the goal, both included. Empty if there is no way."""
        points, end = [start], self._walls.room_near(*goal, self._radius)
        while points[-1] != end:
            stop = self._stop_for(points[-1], goal)[:2]
            if math.isnan(stop[0]) or stop in points[1:]:
                return []
            points.append(stop)
        return points

    def can_shoot_within(self, start: Point, target: Point, weapon_range: float, walk: float) -> bool:
        """Whether walking no further than `walk` along the way brings the target into range and sight."""
        if math.dist(start, target) - weapon_range > walk:
            return False
        if not self._walls.boxes:
            return True
        route = self.route(start, target) or [start, self.approach(start, target) or start]
        for here, there in zip(route, [*route[1:], route[-1]], strict=True):
            length = math.dist(here, there)
            nearest = max(math.dist(here, target) - weapon_range, 0)
            if nearest <= (furthest := min(length, walk)):
                for along in np.linspace(nearest, furthest, min(int(furthest / self._radius) + 2, 60)).tolist():
                    x, y = (a + (b - a) * along / (length or 1) for a, b in zip(here, there, strict=True))
                    if math.dist((x, y), target) <= weapon_range + 1e-9 and self._walls.clear(x, y, *target):
                        return True
            if (walk := walk - length) < 0:
                break
        return False
