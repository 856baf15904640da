"""Collisions between the units' round bodies, solved by pymunk. Bodies are read and written in batches."""

import numpy as np
import pymunk
from pymunk import batch

from .arrays import Floats, Indices, Mask
from .walls import CLEARANCE, Walls

_STANDING_MASS = 1e6
"""A walking unit has a mass of 1, so it slides around a standing unit instead of pushing it away."""
_TEAM_BITS = 31
_WRITTEN = batch.BodyFields.POSITION | batch.BodyFields.VELOCITY | batch.BodyFields.FORCE
_READ = batch.BodyFields.POSITION | batch.BodyFields.VELOCITY


class Physics:
    def __init__(self, walls: Walls, positions: Floats, radii: Floats, teams: Indices) -> None:
        self._walls, self._radii = walls, radii
        self._space = space = pymunk.Space()
        space.damping = 0  # so that the force alone sets each velocity, before contacts are solved
        space.iterations = 6
        space.collision_slop = 0.05 * float(radii.min())
        space.collision_bias = 0.6**30
        cell = 4 * float(np.median(radii))
        sides = np.vstack([np.column_stack([radii, radii]) * 2, *((c - a, d - b) for a, b, c, d in walls.boxes)])
        if (sides / cell + 1).prod(axis=1).sum() < 50 * len(radii):  # else pymunk's tree copes better with the sizes
            space.use_spatial_hash(cell, 10 * len(radii))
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
        self._walking, self._squeezing = np.zeros(len(radii), bool), np.zeros(len(radii), bool)
        self._present = np.ones(len(radii), bool)
        self._parking_positions = np.column_stack([-np.cumsum(2 * radii + cell), -radii - cell])
        self._in, self._out = batch.Buffer(), batch.Buffer()
        batch.get_space_bodies(space, batch.BodyFields.BODY_ID, self._out)
        rows = {body: row for row, body in enumerate(np.frombuffer(self._out.int_buf(), np.uintp).tolist())}
        self._rows, self._row_count = np.array([rows[body.id] for body in self._bodies]), len(rows)

    def remove(self, units: list[int]) -> None:
        """Park these bodies off the map. To really remove a body, pymunk would search all contacts."""
        self._present[units] = False

    def move(self, positions: Floats, velocities: Floats, squeezing: Mask, dt: float) -> Floats:
        """Return the positions after `dt` seconds. A unit that is `squeezing` does not collide with its own team."""
        walking = np.asarray((velocities[:, 0] != 0) | (velocities[:, 1] != 0))
        for unit in np.flatnonzero(walking != self._walking).tolist():
            self._bodies[unit].mass = 1.0 if walking[unit] else _STANDING_MASS
        for unit in np.flatnonzero(squeezing != self._squeezing).tolist():
            own = self._shapes[unit].filter.categories
            mask = pymunk.ShapeFilter.ALL_MASKS() ^ (own if squeezing[unit] else 0)
            self._shapes[unit].filter = pymunk.ShapeFilter(categories=own, mask=mask)
        self._walking, self._squeezing = walking, squeezing

        # pymunk moves bodies before it solves their contacts. Here it only solves, and the move follows below.
        written = np.zeros((self._row_count, 6))
        present = self._present[:, None]
        written[self._rows, :2] = np.where(present, positions, self._parking_positions)
        written[self._rows, 4:] = velocities / dt
        self._in.set_float_buf(written.ravel())
        batch.set_space_bodies(self._space, _WRITTEN, self._in)
        self._space.step(dt)
        self._out.clear()
        batch.get_space_bodies(self._space, _READ, self._out)
        solved = np.frombuffer(self._out.float_buf()).reshape(-1, 4)[self._rows]
        moved = np.where(present, solved[:, :2] + solved[:, 2:] * dt, positions)
        radii = self._radii[:, None]
        return self._outside_walls(positions, np.clip(moved, radii, np.array(self._walls.size) - radii))

    def _outside_walls(self, before: Floats, after: Floats) -> Floats:
        """Correct the moves that enter a wall: each slides along the wall, or is cancelled."""
        units = np.flatnonzero(np.logical_or(*(before != after).T)) if self._walls.boxes else np.zeros(0, int)
        wanted = after[units]
        for kept in ((True, False), (False, True), (False, False)):
            if not len(units):
                break
            stopped = self._walls.crossed(before[units], after[units], self._radii[units] * CLEARANCE)
            units, wanted = units[stopped], wanted[stopped]
            after[units] = np.where(kept, wanted, before[units])
        return after
