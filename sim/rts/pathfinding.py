"""Shortest paths around walls, on the visibility graph of their corners."""

import math
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from .arrays import Floats, Mask, lengths
from .scenario import Point
from .walls import CLEARANCE, Walls

AT_CORNER = 0.04
"""The distance, in radii, at which a corner is reached. From there the next corner is visible."""
_CORNER_ROOM = 1.1
_DIAGONALS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_NEAR_CORNERS = 8
_NO_PATH = (math.nan, math.nan, math.inf)


class Pathfinder:
    """Finds paths for bodies of one radius. Units with the same goal share one search."""

    def __init__(self, walls: Walls, radius: float) -> None:
        self._walls, self._radius, self._margin = walls, radius, radius * CLEARANCE
        self._distances_to = lru_cache(maxsize=1024)(self._find_distances)
        self._waypoint_for = lru_cache(maxsize=4096)(self._find_waypoint)

    @cached_property
    def _graph(self) -> tuple[Floats, Floats]:
        """The corners, and the length of the shortest path between any two."""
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
            # A shortest path is tangent to each corner. The tolerance allows for corners with different padding.
            tilt = np.where(np.abs(ways).min(axis=1) < self._radius * 0.11, 0, ways.prod(axis=1))
            grazing = np.flatnonzero((tilt * slants[first] <= 0) & (tilt * slants[:first] <= 0))
            seen = grazing[self._walls.visible_from(corner, corners[grazing], self._margin)]
            edges[first, seen] = lengths(ways[seen]) + 1e-9
        return corners, dijkstra(csr_array(edges), directed=False) if len(corners) else edges

    def _fits(self, points: Floats) -> Mask:
        on_map = ((points >= self._margin) & (points <= np.array(self._walls.size) - self._margin)).all(axis=1)
        return np.asarray(on_map & ~self._walls.crossed(points, points, self._margin))

    @cached_property
    def _corner_index(self) -> cKDTree:
        return cKDTree(self._graph[0])

    def next_waypoints(self, starts: Floats, goals: Floats) -> Floats:
        """For each start whose goal is behind a wall: x and y of its next waypoint, and the distance left from there.

        Most paths turn only at a few nearby corners, and are found in one batch. If there is no path, x is NaN.
        """
        corners, between = self._graph
        waypoints, hard = np.zeros((len(starts), 3)), np.ones(len(starts), bool)
        if count := min(_NEAR_CORNERS, len(corners)):
            gaps, near = self._corner_index.query((starts + goals) / 2, k=list(range(1, count + 2)))
            points = corners[near := near[:, :count]]
            first, last = self._visible_distances(starts, points), self._visible_distances(goals, points)
            first[first < self._radius * AT_CORNER] = np.inf
            remaining = (between[near[:, :, None], near[:, None, :]] + last[:, None, :]).min(axis=2)
            best = np.arange(len(starts)), (first * (1 - 1e-6) + remaining).argmin(axis=1)
            waypoints = np.column_stack([points[best], remaining[best]])
            # A path through any other corner is at least twice that corner's distance from the midpoint.
            hard = ~(first[best] + remaining[best] < 2 * gaps[:, -1])
        for row in np.flatnonzero(hard).tolist():
            waypoints[row] = self._waypoint_for(tuple(starts[row].tolist()), tuple(goals[row].tolist()))
        return waypoints

    def _visible_distances(self, points: Floats, corners: Floats) -> Floats:
        """The distance from each point to each of its corners, or infinity where a wall is between them."""
        hidden = self._walls.crossed(points.repeat(corners.shape[1], axis=0), corners.reshape(-1, 2), self._margin)
        return np.where(hidden.reshape(len(points), -1), np.inf, lengths(corners - points[:, None]))

    def _find_distances(self, goal: Point) -> tuple[Floats, Floats]:
        """The goal and the corners that lead to it, and the length of the path from each."""
        corners, between = self._graph
        seen = self._walls.visible_from(goal, corners, self._margin)
        remaining = (between[seen] + lengths(corners[seen] - goal)[:, None]).min(axis=0, initial=np.inf)
        return np.vstack([goal, corners[np.isfinite(remaining)]]), np.append(0, remaining[np.isfinite(remaining)])

    def _find_waypoint(self, start: Point, goal: Point) -> tuple[float, float, float]:
        if (there := self._walls.nearest_free_point(*goal, self._radius)) is None:
            return _NO_PATH
        if not self._walls.boxes:
            return *there, 0.0
        in_wall = self._walls.wall_at(*start, self._margin)
        here = (in_wall and self._walls.nearest_free_point(*start, self._radius)) or start
        points, remaining = self._distances_to(there)
        seen = self._walls.visible_from(here, points, self._margin)
        first = lengths(points[seen] - here)
        # Prefer the farther of two corners in line, and skip the corner that the unit stands on.
        useful = (first >= self._radius * AT_CORNER) | (seen == 0)
        if not useful.any():
            return _NO_PATH
        best = seen[useful][(first * (1 - 1e-6) + remaining[seen])[useful].argmin()]
        return float(points[best, 0]), float(points[best, 1]), float(remaining[best])

    def approach(self, start: Point, target: Point) -> Point | None:
        """The closest point that a body can walk to, towards an unreachable target that it sees through a gap."""
        if not self._walls.line_of_sight(*start, *target):
            return None
        points = np.linspace(start, target, 33)
        free = points[~self._walls.crossed(points[:1], points, self._margin)].tolist()
        return (free[-1][0], free[-1][1]) if free and math.dist(start, free[-1]) > self._radius / 2 else None

    def route(self, start: Point, goal: Point) -> list[Point]:
        """All waypoints from the start to the goal, both included. Empty if there is no path."""
        points, end = [start], self._walls.nearest_free_point(*goal, self._radius)
        while points[-1] != end:
            waypoint = self._waypoint_for(points[-1], goal)[:2]
            if math.isnan(waypoint[0]) or waypoint in points[1:]:
                return []
            points.append(waypoint)
        return points

    def can_shoot_within(self, start: Point, target: Point, weapon_range: float, walk: float) -> bool:
        """Whether walking at most `walk` along the path brings the target into range and line of sight."""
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
                    if math.dist((x, y), target) <= weapon_range + 1e-9 and self._walls.line_of_sight(x, y, *target):
                        return True
            if (walk := walk - length) < 0:
                break
        return False
