"""The pymunk side: round bodies that make way for each other. They are read and written in batches."""

import numpy as np
import pymunk
from numpy.typing import NDArray
from pymunk import batch

from .walls import Floats, Mask, Walls

_STANDING_MASS = 1000.0
"""Against 1 for a unit that walks: a walker goes round one that stands, and does not shove it away."""
_WALL_MARGIN = 0.7
"""No centre ever enters a wall that is grown by this share of its radius, however hard a crowd presses."""
_TEAM_BITS = 31
_WRITTEN = batch.BodyFields.POSITION | batch.BodyFields.VELOCITY | batch.BodyFields.FORCE
_READ = batch.BodyFields.POSITION | batch.BodyFields.VELOCITY


class Bodies:
    def __init__(self, walls: Walls, positions: Floats, radii: Floats, teams: NDArray[np.int_]) -> None:
        self._walls, self._radii = walls, radii
        self._space = space = pymunk.Space()
        space.damping = 0  # so that the force alone sets each velocity, before contacts are solved
        space.iterations = 6
        space.collision_slop = 0.05 * float(radii.min())
        space.collision_bias = 0.6**30
        space.use_spatial_hash(
            max(4 * float(np.median(radii)), float(radii.max()), max(walls.size) / 500), 4 * len(radii)
        )
        for left, top, right, bottom in walls.boxes:
            wall = pymunk.Poly(space.static_body, [(left, top), (right, top), (right, bottom), (left, bottom)])
            wall.filter = pymunk.ShapeFilter(categories=1 << _TEAM_BITS)
            space.add(wall)
        self._shapes: list[pymunk.Circle] = []
        self._bodies: list[pymunk.Body] = []
        for position, radius, team in zip(positions.tolist(), radii.tolist(), teams.tolist(), strict=True):
            body = pymunk.Body(_STANDING_MASS, float("inf"))
            body.position = position
            shape = pymunk.Circle(body, radius)
            shape.filter = pymunk.ShapeFilter(categories=1 << team % _TEAM_BITS)
            space.add(body, shape)
            self._bodies.append(body)
            self._shapes.append(shape)
        self._ids = np.array([body.id for body in self._bodies], np.uintp)
        self._by_id = np.argsort(self._ids)
        self._walking = np.zeros(len(radii), bool)
        self._squeezing = np.zeros(len(radii), bool)
        self._in, self._out = batch.Buffer(), batch.Buffer()
        self._list_rows()

    def _list_rows(self) -> None:
        """Note which unit each row of a batch is. The static body has a row too."""
        self._out.clear()
        batch.get_space_bodies(self._space, batch.BodyFields.BODY_ID, self._out)
        ids = np.frombuffer(self._out.int_buf(), np.uintp)
        units = self._by_id[np.searchsorted(self._ids, ids, sorter=self._by_id).clip(max=len(self._ids) - 1)]
        self._rows = np.flatnonzero(self._ids[units] == ids)
        self._units, self._row_count = units[self._rows], len(ids)

    def remove(self, units: list[int]) -> None:
        for unit in units:
            self._space.remove(self._shapes[unit], self._bodies[unit])
        self._list_rows()

    def move(self, positions: Floats, velocities: Floats, squeezing: Mask, dt: float) -> Floats:
        """Where the units get to. One that is `squeezing` slips between the members of its own team."""
        walking = np.asarray(velocities.any(axis=1))
        for unit in np.flatnonzero(walking != self._walking).tolist():
            self._bodies[unit].mass = 1.0 if walking[unit] else _STANDING_MASS
        for unit in np.flatnonzero(squeezing != self._squeezing).tolist():
            own = self._shapes[unit].filter.categories
            mask = pymunk.ShapeFilter.ALL_MASKS() ^ (own if squeezing[unit] else 0)
            self._shapes[unit].filter = pymunk.ShapeFilter(categories=own, mask=mask)
        self._walking, self._squeezing = walking, squeezing

        # pymunk moves bodies before it solves their contacts. Here it only solves, and the move follows below.
        written = np.zeros((self._row_count, 6))
        written[self._rows, :2], written[self._rows, 4:] = positions[self._units], velocities[self._units] / dt
        self._in.set_float_buf(written.ravel())
        batch.set_space_bodies(self._space, _WRITTEN, self._in)
        self._space.step(dt)
        self._out.clear()
        batch.get_space_bodies(self._space, _READ, self._out)
        solved = np.frombuffer(self._out.float_buf()).reshape(-1, 4)[self._rows]
        moved = positions.copy()
        moved[self._units] = solved[:, :2] + solved[:, 2:] * dt
        radii = self._radii[:, None]
        return self._outside_walls(positions, np.clip(moved, radii, np.array(self._walls.size) - radii))

    def _outside_walls(self, before: Floats, after: Floats) -> Floats:
        """A move into a wall slides along it, or else does not happen."""
        units = np.flatnonzero((before != after).any(axis=1)) if self._walls.boxes else np.zeros(0, int)
        wanted = after[units]
        for kept in ((True, False), (False, True), (False, False)):
            if not len(units):
                break
            stopped = self._walls.crossed(before[units], after[units], self._radii[units] * _WALL_MARGIN)
            units, wanted = units[stopped], wanted[stopped]
            after[units] = np.where(kept, wanted, before[units])
        return after
