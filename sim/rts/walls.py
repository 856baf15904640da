"""Line-of-sight and collision tests against the walls of the map."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from .arrays import Floats, Indices, Mask, bounds
from .scenario import Area, Point

CLEARANCE = 0.95
"""The share of its radius that a unit's centre always keeps from a wall, however hard a crowd pushes."""
_CELLS = 256
_BATCH = 200_000
_FIRST_BATCH = 16


class Walls:
    """The map's size and its walls, which are rectangles clipped to the map."""

    def __init__(self, boxes: Sequence[Area], size: Point) -> None:
        self.size = width, height = size
        cut = [
            (max(min(a, c), 0), max(min(b, d), 0), min(max(a, c), width), min(max(b, d), height))
            for a, b, c, d in boxes
        ]
        self.boxes: list[Area] = [box for box in cut if box[0] < box[2] and box[1] < box[3]]
        self._lows, self._highs = np.hsplit(np.array(self.boxes, float).reshape(-1, 4), 2)
        self._centres, self._halves = (self._lows + self._highs) / 2, (self._highs - self._lows) / 2
        self._cell = max(size) / 64
        self._between = lru_cache(maxsize=1 << 16)(self._find_between)
        self.nearest_free_point = lru_cache(maxsize=1 << 16)(self._nearest_free_point)
        walled = np.zeros((_CELLS + 1, _CELLS + 1), int)
        for low, high in zip(self._grid_cells(self._lows) + 1, self._grid_cells(self._highs) + 2, strict=True):
            walled[low[0] : high[0], low[1] : high[1]] = 1
        self._summed_area = walled.cumsum(axis=0).cumsum(axis=1)

    def _grid_cells(self, points: Floats) -> Indices:
        return np.asarray((points * (_CELLS / np.array(self.size))).clip(0, _CELLS - 1), np.intp)

    def _find_between(self, *cells: float) -> list[Area]:
        """The walls that touch the rectangle spanned by two grid cells."""
        ends = np.reshape(cells, (2, 2))
        low, high = ends.min(axis=0) * self._cell, (ends.max(axis=0) + 1) * self._cell
        return [self.boxes[wall] for wall in np.flatnonzero(((self._lows <= high) & (self._highs >= low)).all(axis=1))]

    def line_of_sight(self, x0: float, y0: float, x1: float, y1: float) -> bool:
        """Whether no wall is between two points."""
        cell = self._cell
        for left, top, right, bottom in self._between(x0 // cell, y0 // cell, x1 // cell, y1 // cell):
            above_or_below = (y0 < top and y1 < top) or (y0 > bottom and y1 > bottom)
            if not (above_or_below or (x0 < left and x1 < left) or (x0 > right and x1 > right)):
                dx, dy = x1 - x0, y1 - y0
                aside = dx * ((top + bottom) / 2 - y0) - dy * ((left + right) / 2 - x0)
                if 2 * abs(aside) <= abs(dx) * (bottom - top) + abs(dy) * (right - left):
                    return False
        return True

    def near(self, starts: Floats, ends: Floats, margins: float | Floats) -> Mask:
        """For each segment, whether a wall may be in its bounding box. False means that the segment is clear."""
        left, top = self._grid_cells(np.minimum(starts, ends) - margins).T
        right, bottom = self._grid_cells(np.maximum(starts, ends) + margins).T + 1
        sums = self._summed_area
        return np.asarray(sums[right, bottom] - sums[left, bottom] - sums[right, top] + sums[left, top] > 0)

    def crossed(self, starts: Floats, ends: Floats, margin: float | Floats) -> Mask:
        """For each segment, whether it enters a wall that is grown by `margin`."""
        starts, ends = np.broadcast_arrays(starts, ends)
        margins, result = np.broadcast_to(margin, len(starts))[:, None], np.zeros(len(starts), bool)
        near = np.flatnonzero(self.near(starts, ends, margins))
        near = near[np.argsort(starts[near, 1], kind="stable")]  # so that a batch lies in one band, and meets few walls
        for first in range(0, len(near), at_once := _BATCH // max(len(self.boxes), 1)):
            rows = near[first : first + at_once]
            (low, high), grown = bounds(np.vstack([starts[rows], ends[rows]])), margins[rows].max()
            met = (self._lows <= high + grown) & (self._highs >= low - grown)
            result[rows] = self._intersect(starts[rows], ends[rows], margins[rows], np.flatnonzero(met.all(axis=1)))
        return result

    def visible_from(self, point: Point, targets: Floats, margin: float) -> Indices:
        """The indices of the targets in line of sight. Near walls hide the most, so they are tested first."""
        walls = np.argsort((np.abs(self._centres - point) - self._halves).max(axis=1))
        seen, first, last = np.arange(len(targets)), 0, _FIRST_BATCH
        while first < len(walls) and len(seen):
            margins = np.full((len(seen), 1), margin)
            seen = seen[~self._intersect(np.array([point]), targets[seen], margins, walls[first:last])]
            first, last = last, 5 * last
        return seen

    def _intersect(self, starts: Floats, ends: Floats, margins: Floats, walls: Indices) -> Mask:
        middle, half = (starts + ends) / 2, (ends - starts) / 2
        centres, halves, reach = self._centres[walls], self._halves[walls], np.abs(half) + margins
        across, down = (np.abs(middle[:, [n]] - centres[:, n]) < reach[:, [n]] + halves[:, n] for n in (0, 1))
        rows, walls = np.nonzero(across & down)
        offset, extent, half = middle[rows] - centres[walls], halves[walls] + margins[rows], half[rows]
        aside = np.abs(offset[:, 0] * half[:, 1] - offset[:, 1] * half[:, 0])
        result = np.zeros(len(middle), bool)
        result[rows[aside <= extent[:, 0] * np.abs(half[:, 1]) + extent[:, 1] * np.abs(half[:, 0])]] = True
        return result

    def wall_at(self, x: float, y: float, margin: float = 0.0) -> Area | None:
        """A wall that contains the point when grown by `margin`, or None."""
        cell = self._cell
        cells = (x - margin) // cell, (y - margin) // cell, (x + margin) // cell, (y + margin) // cell
        for box in self._between(*cells):
            if box[0] - margin < x < box[2] + margin and box[1] - margin < y < box[3] + margin:
                return box
        return None

    def on_map(self, x: float, y: float, margin: float = 0.0) -> bool:
        return margin <= x <= self.size[0] - margin and margin <= y <= self.size[1] - margin

    def _nearest_free_point(self, x: float, y: float, radius: float) -> Point | None:
        """The point, moved just far enough that a body there touches neither a wall nor the edge of the map."""
        x, y = min(max(x, radius), self.size[0] - radius), min(max(y, radius), self.size[1] - radius)
        if self.wall_at(x, y):
            return None
        for _ in range(4):
            if (box := self.wall_at(x, y, radius * 0.999)) is None:
                return (x, y) if self.on_map(x, y, radius * 0.999) else None
            exits = (box[0] - radius, y), (box[2] + radius, y), (x, box[1] - radius), (x, box[3] + radius)
            x, y = min(exits, key=lambda point: math.hypot(point[0] - x, point[1] - y))
        return None
