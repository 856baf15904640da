"""Nearest-neighbour queries for all units at once, with k-d trees."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from .arrays import NOBODY, Floats, Indices, Mask, bounds, lengths
from .scenario import MAX_SIDE

_TIE = 1e-9
_CANDIDATES = 8
_TOUCHING = 1.25
_ANY_DISTANCE = 2 * MAX_SIDE


def kd_tree(points: Floats) -> cKDTree:
    return cKDTree(points, balanced_tree=False, compact_nodes=True)


def _enemy_groups(teams: Indices, living: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Pairs of groups with no team in common. Any two teams differ in some bit, so a few pairs cover all enemies."""
    for bit in range(int(teams.max()).bit_length()):
        side = (teams[living] >> bit & 1).astype(bool)
        if side.any() and not side.all():
            yield living[side], living[~side]
            yield living[~side], living[side]


def nearest_enemies(positions: Floats, teams: Indices, living: Indices, reach: Floats) -> tuple[Indices, Floats]:
    """Each unit's nearest enemy within its `reach`, or NOBODY, and the distance. A negative reach skips the unit."""
    found, distances = np.full(len(teams), NOBODY), np.full(len(teams), np.inf)
    for seekers, enemies in _enemy_groups(teams, living):
        others = positions[enemies]
        low, high = bounds(others)
        outside = np.maximum(low - (points := positions[seekers]), points - high)
        if len(seekers := seekers[np.maximum(outside[:, 0], outside[:, 1]).clip(min=0) <= reach[seekers]]):
            gaps, rows = kd_tree(others).query(positions[seekers], distance_upper_bound=reach[seekers].max() + 1e-6)
            better = (gaps < distances[seekers]) & (gaps <= reach[seekers] + _TIE)
            found[seekers[better]], distances[seekers[better]] = enemies[rows[better]], gaps[better]
    return found, distances


def nearest_callers(positions: Floats, teams: Indices, callers: Indices, radii: Floats, listeners: Indices) -> Indices:
    """Each listener's nearest caller of its team whose radius reaches it, or NOBODY. The lowest index wins a tie."""
    points = np.column_stack([positions, teams * 2.0 * _ANY_DISTANCE])  # a third axis keeps teams apart
    radii = radii.clip(max=_ANY_DISTANCE)
    found, distances = np.full(len(listeners), NOBODY), np.full(len(listeners), np.inf)
    # Callers are grouped by radius: one large radius would make every listener look through all the small ones.
    loudness = np.floor(4 * np.log2(radii + 0.01))
    for level in np.unique(loudness):
        group, reach = callers[loudness == level], radii[loudness == level]
        tree, asking, count = kd_tree(points[group]), np.arange(len(listeners)), _CANDIDATES
        while len(asking):
            gaps, rows = tree.query(points[listeners[asking]], k=count, distance_upper_bound=reach.max() + 1e-6)
            rows = rows.clip(max=len(group) - 1)
            heard = np.where(gaps <= reach[rows] + _TIE, gaps, np.inf)
            least = heard.min(axis=1)
            first = np.where(heard <= least[:, None] + _TIE, group[rows], len(teams)).min(axis=1)
            nearer, as_near = least < distances[asking] - _TIE, least < distances[asking] + _TIE
            better = nearer | (as_near & (first < found[asking]))
            found[asking[better]], distances[asking[better]] = first[better], least[better]
            asking, count = asking[gaps[:, -1] < distances[asking] + _TIE], 4 * count
    return found


def blocked_at_goal(positions: Floats, radii: Floats, goals: Floats, living: Indices, stuck: Indices) -> Mask:
    """For each stuck unit, whether a body covers its goal and it touches that body, directly or via stuck units."""
    if not len(stuck):
        return np.zeros(0, bool)
    points, sizes = positions[stuck], radii[stuck]
    wanted, which = np.unique(goals[stuck, 0] + 1j * goals[stuck, 1], return_inverse=True)
    gaps, rows = kd_tree(positions[living]).query(np.column_stack([wanted.real, wanted.imag]))
    holders = living[rows[which]]
    room = sizes + radii[holders]
    in_front = (gaps[which] < room) & (lengths(points - positions[holders]) <= room * _TOUCHING)
    gaps, rows = kd_tree(points).query(points, k=_CANDIDATES, distance_upper_bound=2 * sizes.max() * _TOUCHING)
    rows = rows.clip(max=len(stuck) - 1)
    touching = (gaps <= (sizes[:, None] + sizes[rows]) * _TOUCHING) & (which[:, None] == which[rows])
    # scipy 1.11 finds wrong components in a graph with 64-bit indices.
    pairs = np.nonzero(touching)[0].astype(np.int32), rows[touching].astype(np.int32)
    links = coo_array((touching[touching], pairs), shape=(len(stuck),) * 2)
    clumps = connected_components(links, directed=False)[1]
    return np.isin(clumps, clumps[in_front])
