"""What walls are in the way of."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .scenario import Area, Point

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
_BUCKETS = 32
_BATCH = 200_000


class Walls:
    def __init__(self, boxes: Sequence[Area], size: Point) -> None:
        self.size = size
        self.boxes = [(min(a, c), min(b, d), max(a, c), max(b, d)) for a, b, c, d in boxes]
        self._array = np.array(self.boxes, float).reshape(-1, 4)
        self._cell = max(size) / _BUCKETS
        self._buckets: dict[tuple[int, int], list[Area]] = defaultdict(list)
        for box in self.boxes:
            for cell in self._cells(*box):
                self._buckets[cell].append(box)

    def _cells(self, left: float, top: float, right: float, bottom: float) -> list[tuple[int, int]]:
        first, up, last, down = (int(min(max(edge / self._cell, 0), _BUCKETS)) for edge in (left, top, right, bottom))
        return [(column, row) for column in range(first, last + 1) for row in range(up, down + 1)]

    def clear(self, x0: float, y0: float, x1: float, y1: float) -> bool:
        """Whether a shot gets from one point to the other."""
        if not self.boxes:
            return True
        low_x, high_x, low_y, high_y = min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1)
        dx, dy = x1 - x0, y1 - y0
        for cell in self._cells(low_x, low_y, high_x, high_y) if len(self.boxes) > 8 else [None]:
            for left, top, right, bottom in self.boxes if cell is None else self._buckets.get(cell, ()):
                if left <= high_x and right >= low_x and top <= high_y and bottom >= low_y:
                    aside = dx * ((top + bottom) / 2 - y0) - dy * ((left + right) / 2 - x0)
                    if 2 * abs(aside) <= abs(dx) * (bottom - top) + abs(dy) * (right - left):
                        return False
        return True

    def crossed(self, starts: Floats, ends: Floats, margin: float | Floats) -> Mask:
        """For each segment, whether it enters a wall that is grown by `margin`."""
        starts, ends = np.broadcast_arrays(starts, ends)
        margins = np.broadcast_to(margin, len(starts))
        result = np.zeros(len(starts), bool)
        centres, halves = (self._array[:, :2] + self._array[:, 2:]) / 2, (self._array[:, 2:] - self._array[:, :2]) / 2
        rows_at_once = _BATCH // max(len(self.boxes), 1)
        for first in range(0, len(starts) if self.boxes else 0, rows_at_once):
            part = slice(first, first + rows_at_once)
            middle, half, grown = (starts[part] + ends[part]) / 2, (ends[part] - starts[part]) / 2, margins[part]
            reach = np.abs(half) + grown[:, None]
            rows, walls = np.nonzero(np.abs(middle[:, :1] - centres[:, 0]) < reach[:, :1] + halves[:, 0])
            offset, extent, half = middle[rows] - centres[walls], halves[walls] + grown[rows, None], half[rows]
            aside = np.abs(offset[:, 0] * half[:, 1] - offset[:, 1] * half[:, 0])
            hit = aside <= extent[:, 0] * np.abs(half[:, 1]) + extent[:, 1] * np.abs(half[:, 0])
            result[first + rows[hit & (np.abs(offset[:, 1]) < extent[:, 1] + np.abs(half[:, 1]))]] = True
        return result

    def holding(self, x: float, y: float, margin: float = 0.0) -> Area | None:
        """A wall that has the point inside it, once grown by `margin`."""
        for cell in self._cells(x - margin, y - margin, x + margin, y + margin) if self.boxes else ():
            for box in self._buckets.get(cell, ()):
                if box[0] - margin < x < box[2] + margin and box[1] - margin < y < box[3] + margin:
                    return box
        return None

    def on_map(self, x: float, y: float, margin: float = 0.0) -> bool:
        return margin <= x <= self.size[0] - margin and margin <= y <= self.size[1] - margin

    def room_near(self, x: float, y: float, radius: float) -> Point | None:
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
