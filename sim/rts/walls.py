"""What walls are in the way of."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .scenario import Area, Point

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
CLEARANCE = 0.95
"""No centre ever enters a wall that is grown by this share of its radius, however hard a crowd presses."""
_CELLS = 256
_BATCH = 200_000
_FIRST_LOOK = 16


def bounds(points: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest x and y. numpy takes many times as long for `min(axis=0)` of so narrow an array."""
    xs, ys = points.T
    return np.array([xs.min(), ys.min()]), np.array([xs.max(), ys.max()])


class Walls:
    """Walls are cut off at the edge of the map."""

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
        self.room_near = lru_cache(maxsize=1 << 16)(self._room_near)
        walled = np.zeros((_CELLS + 1, _CELLS + 1), int)
        for low, high in zip(self._squares(self._lows) + 1, self._squares(self._highs) + 2, strict=True):
            walled[low[0] : high[0], low[1] : high[1]] = 1
        self._walled_before = walled.cumsum(axis=0).cumsum(axis=1)

    def _squares(self, points: Floats) -> Indices:
        return np.asarray((points * (_CELLS / np.array(self.size))).clip(0, _CELLS - 1), np.intp)

    def _find_between(self, *cells: float) -> list[Area]:
        """The walls that touch the rectangle which two cells span."""
        ends = np.reshape(cells, (2, 2))
        low, high = ends.min(axis=0) * self._cell, (ends.max(axis=0) + 1) * self._cell
        return [self.boxes[wall] for wall in np.flatnonzero(((self._lows <= high) & (self._highs >= low)).all(axis=1))]

    def clear(self, x0: float, y0: float, x1: float, y1: float) -> bool:
        """Whether a shot gets from one point to the other."""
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
        """False for each segment that is plainly clear, since no wall is in the rectangle around it."""
        left, top = self._squares(np.minimum(starts, ends) - margins).T
        right, bottom = self._squares(np.maximum(starts, ends) + margins).T + 1
        sums = self._walled_before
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
            result[rows] = self._enter(starts[rows], ends[rows], margins[rows], np.flatnonzero(met.all(axis=1)))
        return result

    def seen_from(self, point: Point, targets: Floats, margin: float) -> Indices:
        """The targets to which the way is straight. Near walls hide most of them, so those are tried first."""
        walls = np.argsort((np.abs(self._centres - point) - self._halves).max(axis=1))
        seen, first, last = np.arange(len(targets)), 0, _FIRST_LOOK
        while first < len(walls) and len(seen):
            margins = np.full((len(seen), 1), margin)
            seen = seen[~self._enter(np.array([point]), targets[seen], margins, walls[first:last])]
            first, last = last, 5 * last
        return seen

    def _enter(self, starts: Floats, ends: Floats, margins: Floats, walls: Indices) -> Mask:
        middle, half = (starts + ends) / 2, (ends - starts) / 2
        centres, halves, reach = self._centres[walls], self._halves[walls], np.abs(half) + margins
        across, down = (np.abs(middle[:, [n]] - centres[:, n]) < reach[:, [n]] + halves[:, n] for n in (0, 1))
        rows, walls = np.nonzero(across & down)
        offset, extent, half = middle[rows] - centres[walls], halves[walls] + margins[rows], half[rows]
        aside = np.abs(offset[:, 0] * half[:, 1] - offset[:, 1] * half[:, 0])
        result = np.zeros(len(middle), bool)
        result[rows[aside <= extent[:, 0] * np.abs(half[:, 1]) + extent[:, 1] * np.abs(half[:, 0])]] = True
        return result

    def holding(self, x: float, y: float, margin: float = 0.0) -> Area | None:
        """A wall that has the point inside it, once grown by `margin`."""
        cell = self._cell
        for box in self._between(
            (x - margin) // cell, (y - margin) // cell, (x + margin) // cell, (y + margin) // cell
        ):
            if box[0] - margin < x < box[2] + margin and box[1] - margin < y < box[3] + margin:
                return box
        return None

    def on_map(self, x: float, y: float, margin: float = 0.0) -> bool:
        return margin <= x <= self.size[0] - margin and margin <= y <= self.size[1] - margin

    def _room_near(self, x: float, y: float, radius: float) -> Point | None:
        """The point, moved just far enough that a body there touches neither a wall nor the edge of the map."""
        x, y = min(max(x, radius), self.size[0] - radius), min(max(y, radius), self.size[1] - radius)
        if self.holding(x, y):
            return None
        for _ in range(4):
            if (box := self.holding(x, y, radius * 0.999)) is None:
                return (x, y) if self.on_map(x, y, radius * 0.999) else None
            exits = (box[0] - radius, y), (box[2] + radius, y), (x, box[1] - radius), (x, box[3] + radius)
            x, y = min(exits, key=lambda spot: math.hypot(spot[0] - x, spot[1] - y))
        return None
