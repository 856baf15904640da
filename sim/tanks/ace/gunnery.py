"""Leaves that choose a target, weigh a shot at it and lay the gun."""

from cmath import phase, rect
from math import inf, pi, remainder, tau

import numpy as np

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Circle
from bt_ai.status import SUCCESS, Status

from ..geometry import Spot, first_in_line
from ..picture import DANGER, outline
from ..shooting import shell_type, swing_turret
from ..tank import Ammunition, Tank
from .course import Course
from .exposure import shot_worth
from .fan import HORIZON, Fan, drift, facing, place
from .impacts import strikes, within_reach
from .odds import Quarry

nodes = Nodes()

_COVERED = 0.15
"""How much a target counts that is behind cover for now."""
_LEAST_WORTH = 3.0
"""Any target may blunder into a shell."""
_FICKLENESS = 0.2
"""The share of a swing that counts as a delay even during a reload, which keeps the gun on one target."""
_DELAY_COST = 1.5
_HULL_HELP = 0.006
"""What the hull adds to the turret's speed, in radians a tick."""


@nodes.condition(label="Choose the best target")
def best_target(tank: Tank, context: Context, target: Out[Tank], finishing: float = 0.5) -> bool:
    """Choose the enemy that yields the most points for the time until the shot. It fails if there is none.

    Args:
        finishing: How much more an enemy near death counts than a fresh one: 0.5 is half as much again.
    """
    best, best_rate = None, -inf
    for enemy in tank.enemies:
        offset = place(tank) - drift(enemy, np.array(min(tank.reload_left, HORIZON / 2)))
        worth = _LEAST_WORTH + float(shot_worth(tank, enemy, offset, facing(enemy)))
        if first_in_line(tank.cover, tank.x, tank.y, enemy.x, enemy.y, 0.0):
            worth *= _COVERED
        swing = abs(remainder(phase(-offset) - tank.angle - tank.turret, tau))
        turning = swing / (_HULL_HELP + (tank.turret_speed if tank.turret_arc >= pi else _HULL_HELP))
        health = min(enemy.crew / enemy.type.crew, enemy.hull / enemy.type.hull)
        delay = max(0.0, turning - tank.reload_left) + turning * _FICKLENESS
        rate = worth * (1 + finishing * (1 - health)) / (tank.reload_time + delay * _DELAY_COST)
        if rate > best_rate:
            best, best_rate = enemy, rate
    if best is None:
        return False
    target.set(best)
    if context.watched:
        context.because("{target} is the best of {count} enemies", target=best, count=len(tank.enemies))
        context.draw(outline(best, DANGER))
    return True


@nodes.action(label="Weigh a shot at {target}", results=[SUCCESS])
def weigh_shot(
    tank: Tank,
    context: Context,
    target: Tank,
    mark: Out[Spot],
    shell: Out[Ammunition],
    best: Out[float],
    worth: Out[float],
    alertness: float = 4.0,
    thrift: float = 8.0,
) -> Status:
    """Find the line of fire that leaves a target the fewest ways out, counting walls and the shells in the air.

    Args:
        mark: A point on that line.
        shell: The kind to fire.
        best: The points to expect along that line.
        worth: The points to expect along the line that the gun has now.
        alertness: How many times as readily the target takes a way that is missed as one that is hit.
        thrift: How many points more a premium shell must promise than a regular one.
    """
    quarry = Quarry(target)
    shot = quarry.shot(tank, "regular", alertness)
    if tank.premium_shells and (premium := quarry.shot(tank, "premium", alertness)).best > shot.best + thrift:
        shot = premium
    point = place(tank) + rect(shot.distance, shot.bearing)
    mark.set(Mark(target, point))
    shell.set(shot.shell)
    best.set(shot.best)
    worth.set(shot.worth)
    if context.watched:
        context.because(
            "a {shell} shell promises {best:.0f} points, and {worth:.0f} as the gun lies",
            shell=shot.shell,
            best=shot.best,
            worth=shot.worth,
        )
    return SUCCESS


class Mark(Spot):
    """A point to aim at, which moves with a target."""

    __slots__ = ("tick", "velocity")

    def __init__(self, target: Tank, point: complex) -> None:
        super().__init__(f"the mark on {target.name}", round(point.real, 2), round(point.imag, 2))
        self.tick, self.velocity = target.arena.tick, complex(target.vx, target.vy)


@nodes.action(label="Lay the gun on {mark}", results=[SUCCESS])
def lay_gun(tank: Tank, context: Context, mark: Spot) -> Status:
    """Give the turret this tick's turn towards a point."""
    point = place(mark)
    if isinstance(mark, Mark):
        point += mark.velocity * (tank.arena.tick + 1 - mark.tick)
    swing_turret(tank, point.real, point.imag)
    if context.watched:
        context.draw(Circle(round(point.real, 1), round(point.imag, 1), 9, stroke=DANGER))
    return SUCCESS


@nodes.condition(label="The recoil spoils no dodge")
def recoil_is_safe(tank: Tank, context: Context, course: Course, shell: Ammunition = "regular") -> bool:
    """Whether the shells that miss the tank on its course would still miss it after the kick of its own gun."""
    missing = [other for other in tank.arena.shells if other not in course.hits and within_reach(tank, other)]
    if not missing:
        return True
    model = shell_type(tank, shell)
    kick = -rect(model.muzzle_speed * model.mass / tank.type.mass, tank.angle + tank.turret)
    fan = Fan(tank, course.rest(tank.arena.tick), kick)
    for other in missing:
        if (struck := strikes(fan, other)) and struck[0][0] < 0 < struck[1][0]:
            context.because("it would push the tank into {shell}", shell=other)
            return False
    return True
