"""Nodes for the start of a crowded match, before the influence map shows where the enemies are going."""

from cmath import phase
from itertools import product
from math import radians

import numpy as np

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Circle
from bt_ai.status import SUCCESS, Status

from ..entities import Tank
from ..geometry import Spot
from ..rendering import DANGER, SAFE, dashed_line
from .influence_map import predicted_position
from .rollouts import argmin_rounded, position
from .travel_time import ticks_to

nodes = Nodes()

_HEADING_TOLERANCE = radians(30)
"""A tank counts as heading for a corner if it moves within this angle of the line to it."""


@nodes.condition(label="Enemies are making for the corners on both sides")
def corners_filling(tank: Tank, context: Context, speed: float = 0.5, within: float = 600.0) -> bool:
    """Whether the tank is between two corners, and the enemy nearest to each corner is driving towards it.

    Args:
        speed: That enemy's minimum speed towards the corner, in pixels a tick.
        within: The maximum distance from the tank to each corner, in pixels.
    """
    rules = tank.arena.rules
    corners = [Spot(f"the corner at ({x:.0f}, {y:.0f})", x, y) for x, y in product((0, rules.width), (0, rules.height))]
    corners = [corner for corner in corners if tank.distance(corner) < within]
    if len(corners) < 2 or not tank.enemies:
        context.because("it is not between two corners, or has no enemy")
        return False
    for corner in corners:
        first = min(tank.enemies, key=corner.distance)
        motion = complex(first.vx, first.vy) * (position(corner) - position(first)).conjugate()
        if motion.real < speed * first.distance(corner) or abs(phase(motion)) > _HEADING_TOLERANCE:
            context.because("{enemy} is not making for {corner}", enemy=first, corner=corner)
            return False
        if context.watched:
            context.because("{enemy} is making for {corner}", enemy=first, corner=corner)
            context.draw(dashed_line(DANGER, first.x, first.y, corner.x, corner.y, arrow=True))
    return True


@nodes.action(label="Find the quieter long wall", results=[SUCCESS])
def quiet_wall(
    tank: Tank, context: Context, post: Out[Spot], room: Out[float], gap: float = 120.0, toil: float = 5.0
) -> Status:
    """Selects the middle of the top or the bottom wall, by the distance from enemies and the travel time.

    Args:
        room: The distance in pixels from there to the nearest predicted enemy position.
        gap: The distance to keep from the wall for dodging, in pixels.
        toil: The cost of each tick of travel, in pixels of room.
    """
    rules = tank.arena.rules
    positions = rules.width / 2 + 1j * np.array([rules.height - gap, gap])
    rooms = np.full(len(positions), rules.width)
    for enemy in tank.enemies:
        rooms = np.minimum(rooms, np.abs(positions - predicted_position(enemy)))
    best = argmin_rounded(toil * ticks_to(tank, positions) - rooms)
    spot = Spot(f"the middle of the {('bottom', 'top')[best]} wall", rules.width / 2, float(positions[best].imag))
    post.set(spot)
    room.set(round(float(rooms[best]), 1))
    if context.watched:
        context.because("{post} will have {room:.0f} px of room", post=spot, room=rooms[best])
        context.draw(Circle(spot.x, spot.y, round(float(rooms[best]), 1), stroke=SAFE))
    return SUCCESS
