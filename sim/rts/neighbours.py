"""Who is near whom, for all units at once."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from .walls import Floats

Indices = NDArray[np.intp]
NOBODY = -1
_TIE = 1e-9
_CANDIDATES = 8


def _tree(points: Floats) -> cKDTree:
    return cKDTree(points, balanced_tree=False, compact_nodes=True)


def _opposed(teams: Indices, living: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Pairs of groups with no team in common. Any two teams differ in some bit, so a few pairs cover all enemies."""
    for bit in range(int(teams.max()).bit_length()):
        side = (teams[living] >> bit & 1).astype(bool)
        if side.any() and not side.all():
            yield living[side], living[~side]
            yield living[~side], living[side]


def nearest_enemies(positions: Floats, teams: Indices, living: Indices, reach: Floats) -> tuple[Indices, Floats]:
    """For each unit the nearest enemy within its `reach`, or NOBODY, and the distance. A reach below 0 asks nothing."""
    found, distances = np.full(len(teams), NOBODY), np.full(len(teams), np.inf)
    for seekers, enemies in _opposed(teams, living):
        others = positions[enemies]
        outside = np.maximum(others.min(axis=0) - positions[seekers], positions[seekers] - others.max(axis=0))
        if len(seekers := seekers[outside.max(axis=1).clip(min=0) <= reach[seekers]]):
            gaps, rows = _tree(others).query(positions[seekers], distance_upper_bound=reach[seekers].max() + 1e-6)
            better = (gaps < distances[seekers]) & (gaps <= reach[seekers] + _TIE)
            found[seekers[better]], distances[seekers[better]] = enemies[rows[better]], gaps[better]
    return found, distances


def nearest_callers(positions: Floats, callers: Indices, radii: Floats, listeners: Indices) -> Indices:
    """For each listener the nearest caller whose radius reaches it, or NOBODY. Of equals, the first in `callers`."""
    count = min(_CANDIDATES, len(callers))
    gaps, rows = _tree(positions[callers]).query(
        positions[listeners], k=list(range(1, count + 1)), distance_upper_bound=radii.max() + 1e-6
    )
    chosen = _first_nearest(gaps, rows.clip(max=len(callers) - 1), radii)
    if count < len(callers):
        # The candidates may all have had short voices, or all have been equally near.
        unsure = np.isfinite(gaps[:, -1]) & ((chosen == NOBODY) | (gaps[:, -1] <= gaps[:, 0] + _TIE))
        for row in np.flatnonzero(unsure).tolist():
            every = np.hypot(*(positions[callers] - positions[listeners[row]]).T)
            chosen[row] = _first_nearest(every[None], np.arange(len(callers))[None], radii)[0]
    return np.where(chosen == NOBODY, NOBODY, callers[chosen])


def _first_nearest(gaps: Floats, rows: Indices, radii: Floats) -> Indices:
    gaps = np.where(gaps <= radii[rows] + _TIE, gaps, np.inf)
    least = gaps.min(axis=1)
    first = np.where(gaps <= least[:, None] + _TIE, rows, len(radii)).min(axis=1)
    return np.where(np.isfinite(least), first, NOBODY)
