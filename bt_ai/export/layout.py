"""Tidy tree layout: drawn order is run order, and subtrees sit as close together as their contours allow."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from operator import sub

Box = tuple[float, float, float, float]


def lay_out(
    children: Mapping[int, Sequence[int]], sizes: Mapping[int, tuple[float, float]], sideways: bool
) -> dict[int, Box]:
    """A box for each node. `children` lists each parent before its children, and has -1 for the parent of the roots.

    >>> boxes = lay_out({-1: [0], 0: [1, 2], 1: [], 2: []}, dict.fromkeys(range(3), (100, 30)), sideways=True)
    >>> [boxes[index][:2] for index in range(3)]
    [(0.0, 0.0), (140.0, -19.0), (140.0, 19.0)]
    """
    gap, level_gap = (8.0, 40.0) if sideways else (14.0, 38.0)
    across, along = (1, 0) if sideways else (0, 1)
    shifts: dict[int, float] = {}
    contours: dict[int, tuple[list[float], list[float]]] = {}
    for parent in reversed(list(children)):
        half = sizes[parent][across] / 2 if parent >= 0 else 0
        contours[parent] = [-half], [half]
        if below := children[parent]:
            (lows, highs), shifts[below[0]] = contours.pop(below[0]), 0.0
            for child in below[1:]:
                own_lows, own_highs = contours.pop(child)
                shift = shifts[child] = max(map(sub, highs, own_lows)) + gap
                highs[: len(own_highs)] = [high + shift for high in own_highs]
                lows += [low + shift for low in own_lows[len(lows) :]]
            middle = shifts[below[-1]] / 2
            for child in below:
                shifts[child] -= middle
            contours[parent] = [-half, *[low - middle for low in lows]], [half, *[high - middle for high in highs]]

    positions = {-1: (-1, 0.0)}
    thickness: dict[int, float] = {}
    for parent, below in children.items():
        depth, centre = positions[parent]
        for child in below:
            positions[child] = depth + 1, centre + shifts[child]
            thickness[depth + 1] = max(thickness.get(depth + 1, 0), sizes[child][along])
    starts = list(accumulate((thickness[depth] + level_gap for depth in range(len(thickness))), initial=0.0))
    del positions[-1]
    top = next((sizes[root][across] / 2 for root in children[-1]), 0.0)
    boxes = {}
    for index, (depth, centre) in positions.items():
        width, height = sizes[index]
        side = centre + top - sizes[index][across] / 2
        boxes[index] = (starts[depth], side, width, height) if sideways else (side, starts[depth], width, height)
    return boxes
