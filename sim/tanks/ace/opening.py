"""Leaves for the start of a crowded match, before the map of danger shows where everybody is going."""

from cmath import phase
from itertools import product
from math import radians

import numpy as np

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Circle
from bt_ai.status import SUCCESS, Status

from ..geometry import Spot
from ..picture import DANGER, SAFE, stroke
from ..tank import Tank
from .fan import least, place
from .survey import bound_for
from .travel import ticks_to

nodes = Nodes()

_ON_COURSE = radians(30)
"""A tank that moves within this of the line to a corner is making for it."""


@nodes.condition(label="Enemies are making for the corners on both sides")
def corners_filling(tank: Tank, context: Context, speed: float = 0.5, within: float = 600.0) -> bool:
    """Whether the tank is between two corners, and the enemy who is nearest to each is driving at it.

    Args:
        speed: The least pixels a tick at which that enemy closes on the corner.
        within: The most pixels from the tank to either corner.
    """
    rules = tank.arena.rules
    corners = [Spot(f"the corner at ({x:.0f}, {y:.0f})", x, y) for x, y in product((0, rules.width), (0, rules.height))]
    corners = [corner for corner in corners if tank.distance(corner) < within]
    if len(corners) < 2 or not tank.enemies:
        context.because("it is not between two corners, or has no enemy")
        return False
    for corner in corners:
        first = min(tank.enemies, key=corner.distance)
        motion = complex(first.vx, first.vy) * (place(corner) - place(first)).conjugate()
        if motion.real < speed * first.distance(corner) or abs(phase(motion)) > _ON_COURSE:
            context.because("{enemy} is not making for {corner}", enemy=first, corner=corner)
            return False
        if context.watched:
            context.because("{enemy} is making for {corner}", enemy=first, corner=corner)
            context.draw(stroke(DANGER, first.x, first.y, corner.x, corner.y, arrow=True))
    return True


@nodes.action(label="Find the quieter long wall", results=[SUCCESS])
def quiet_wall(
    tank: Tank, context: Context, post: Out[Spot], room: Out[float], gap: float = 120.0, toil: float = 5.0
) -> Status:
    """Choose the middle of the top or the bottom wall, which is as far from the corners as a tank can stand.

    Args:
        room: The pixels from there to the place that the nearest enemy is bound for.
        gap: Pixels from the wall, for dodging.
        toil: How many pixels of room each tick of the way costs.
    """
    rules = tank.arena.rules
    places = rules.width / 2 + 1j * np.array([rules.height - gap, gap])
    rooms = np.full(len(places), rules.width)
    for enemy in tank.enemies:
        rooms = np.minimum(rooms, np.abs(places - bound_for(enemy)))
    best = least(toil * ticks_to(tank, places) - rooms)
    spot = Spot(f"the middle of the {('bottom', 'top')[best]} wall", rules.width / 2, float(places[best].imag))
    post.set(spot)
    room.set(round(float(rooms[best]), 1))
    if context.watched:
        context.because("{post} will have {room:.0f} px of room", post=spot, room=rooms[best])
        context.draw(Circle(spot.x, spot.y, round(float(rooms[best]), 1), stroke=SAFE))
    return SUCCESS
