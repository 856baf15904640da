"""Moves the hulls. pymunk solves their contacts with each other, with walls and with obstacles."""

from array import array
from collections.abc import Callable
from math import cos, remainder, sin, sqrt, tau
from struct import Struct

import pymunk
from pymunk.batch import BodyFields, Buffer, get_space_bodies, set_space_bodies

from .entities import Arena, Tank
from .geometry import Solid

_HULL = 1
_WALL_THICKNESS = 100_000.0
"""No recoil that the rules allow can throw a tank through this."""
_COLLISION_BIAS = 0.2
"""The share of an overlap that remains after a tick. It matches the recordings of the original engine."""
_MOTION = BodyFields.ANGLE | BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_ROW = Struct("6d")


class Physics:
    """Copies the tanks' state to pymunk and back in each step. pymunk's unit of time is one tick.

    Bodies never sleep or get removed, so pymunk's batches list them in the order of the tanks, with the static body
    last.
    """

    def __init__(self, arena: Arena, on_collision: Callable[[Tank, Tank], None]) -> None:
        rules = arena.rules
        self._tanks = arena.tanks
        self._space = space = pymunk.Space()
        space.collision_bias = _COLLISION_BIAS

        tank_of: dict[pymunk.Body, Tank] = {}
        for tank in arena.tanks:
            body = pymunk.Body(tank.type.mass, tank.moment)
            body.position, body.angle = (tank.x, tank.y), tank.angle
            hull = _box(body, 0, 0, tank, rules.tank_restitution, rules.tank_friction)
            hull.collision_type = _HULL
            space.add(body, hull)
            tank_of[body] = tank
        for solid in (*_walls(rules.width, rules.height), *arena.obstacles):
            space.add(_box(space.static_body, solid.x, solid.y, solid, rules.restitution, rules.wall_friction))

        def begin(arbiter: pymunk.Arbiter, _space: pymunk.Space, _data: object) -> None:
            one, other = arbiter.bodies
            on_collision(tank_of[one], tank_of[other])

        space.on_collision(_HULL, _HULL, begin=begin)
        self._rows = array("d", bytes(_ROW.size * (len(arena.tanks) + 1)))
        self._written, self._read = Buffer(), Buffer()
        self._written.set_float_buf(self._rows)

    def step(self) -> None:
        # pymunk moves and then solves contacts, where the original engine solves and then moves, and the size of a
        # bounce depends on that. So each body starts one move back, and the move that counts is made here.
        rows, offset, write, size = self._rows, 0, _ROW.pack_into, _ROW.size
        for tank in self._tanks:
            vx, vy, spin = tank.vx, tank.vy, tank.spin
            write(rows, offset, tank.angle - spin, tank.x - vx, tank.y - vy, vx, vy, spin)
            offset += size
        set_space_bodies(self._space, _MOTION, self._written)
        self._space.step(1.0)
        self._read.clear()
        get_space_bodies(self._space, _MOTION, self._read)
        solved = _ROW.iter_unpack(self._read.float_buf())
        for tank, (angle, x, y, vx, vy, spin) in zip(self._tanks, solved, strict=False):
            tank.x, tank.y = x + vx, y + vy
            tank.vx, tank.vy, tank.spin = vx, vy, spin
            tank.angle = angle = remainder(angle + spin, tau)
            tank.cos, tank.sin = cos(angle), sin(angle)


def _box(body: pymunk.Body, x: float, y: float, size: Solid, restitution: float, friction: float) -> pymunk.Poly:
    box = pymunk.Poly.create_box_bb(
        body, pymunk.BB(x - size.half_length, y - size.half_width, x + size.half_length, y + size.half_width)
    )
    box.elasticity = restitution
    # pymunk takes the product of a pair's frictions, and the game takes the root of that.
    box.friction = sqrt(friction)
    return box


def _walls(width: float, height: float) -> list[Solid]:
    half = _WALL_THICKNESS / 2
    centres = ((-half, height / 2), (width + half, height / 2), (width / 2, -half), (width / 2, height + half))
    return [Solid("a wall", x, y, _WALL_THICKNESS, _WALL_THICKNESS) for x, y in centres]
