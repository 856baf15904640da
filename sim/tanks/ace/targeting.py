"""Nodes that select a target, evaluate a shot at it and aim the gun."""

from cmath import phase, rect
from math import inf, pi, remainder, tau

import numpy as np

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Circle
from bt_ai.status import SUCCESS, Status

from ..entities import Ammunition, Tank
from ..geometry import Spot, raycast
from ..rendering import DANGER, outline
from ..shooting import aim_turret, shell_type
from .hit_prediction import can_hit_tank, predict_hits
from .rollouts import HORIZON, Rollouts, extrapolate, facing, position
from .shot_search import Target
from .shot_value import shot_value
from .track_plans import SelectedPlan

nodes = Nodes()

_COVERED_TARGET_WEIGHT = 0.15
_MIN_SHOT_VALUE = 3.0
"""Added to every shot's value, since any target may drive into a shell by accident."""
_TARGET_SWITCH_PENALTY = 0.2
"""The share of the turret's turning time that counts even during a reload. It keeps the gun on one target."""
_DELAY_COST = 1.5
_HULL_TURN_SPEED = 0.006
"""What the hull adds to the turret's speed, in radians a tick."""


@nodes.condition(label="Choose the best target")
def best_target(tank: Tank, context: Context, target: Out[Tank], finishing: float = 0.5) -> bool:
    """Selects the enemy with the most expected points per tick until the shot. Fails if there is no enemy.

    Args:
        finishing: The extra weight of an enemy near death: with 0.5 it counts 1.5 times as much as an undamaged one.
    """
    best, best_rate = None, -inf
    for enemy in tank.enemies:
        offset = position(tank) - extrapolate(enemy, np.array(min(tank.reload_left, HORIZON / 2)))
        value = _MIN_SHOT_VALUE + float(shot_value(tank, enemy, offset, facing(enemy)))
        if raycast(tank.cover, tank.x, tank.y, enemy.x, enemy.y, 0.0):
            value *= _COVERED_TARGET_WEIGHT
        swing = abs(remainder(phase(-offset) - tank.angle - tank.turret, tau))
        turning = swing / (_HULL_TURN_SPEED + (tank.turret_speed if tank.turret_arc >= pi else _HULL_TURN_SPEED))
        health = min(enemy.crew / enemy.type.crew, enemy.hull / enemy.type.hull)
        delay = max(0.0, turning - tank.reload_left) + turning * _TARGET_SWITCH_PENALTY
        rate = value * (1 + finishing * (1 - health)) / (tank.reload_time + delay * _DELAY_COST)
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
    """Finds the line of fire that is hardest for a target to dodge, allowing for walls and the shells in flight.

    Args:
        mark: A point on that line.
        shell: The kind of shell to fire.
        best: The expected points along that line.
        worth: The expected points along the gun's current line.
        alertness: How many times as likely the target is to pick a move that dodges the shot as one that is hit.
        thrift: How many more expected points a premium shell needs than a regular one.
    """
    predicted = Target(target)
    shot = predicted.shot(tank, "regular", alertness)
    if tank.premium_shells and (premium := predicted.shot(tank, "premium", alertness)).best > shot.best + thrift:
        shot = premium
    point = position(tank) + rect(shot.distance, shot.bearing)
    mark.set(AimPoint(target, point))
    shell.set(shot.shell)
    best.set(shot.best)
    worth.set(shot.current)
    if context.watched:
        reason = "a {shell} shell promises {best:.0f} points, and {worth:.0f} as the gun lies"
        context.because(reason, shell=shot.shell, best=shot.best, worth=shot.current)
    return SUCCESS


class AimPoint(Spot):
    """A point to aim at, which moves with a target."""

    __slots__ = ("tick", "velocity")

    def __init__(self, target: Tank, point: complex) -> None:
        super().__init__(f"the mark on {target.name}", round(point.real, 2), round(point.imag, 2))
        self.tick, self.velocity = target.arena.tick, complex(target.vx, target.vy)


@nodes.action(label="Lay the gun on {mark}", results=[SUCCESS])
def lay_gun(tank: Tank, context: Context, mark: Spot) -> Status:
    """Turns the turret for one tick towards a point."""
    point = position(mark)
    if isinstance(mark, AimPoint):
        point += mark.velocity * (tank.arena.tick + 1 - mark.tick)
    aim_turret(tank, point.real, point.imag)
    if context.watched:
        context.draw(Circle(round(point.real, 1), round(point.imag, 1), 9, stroke=DANGER))
    return SUCCESS


@nodes.condition(label="The recoil spoils no dodge")
def recoil_is_safe(tank: Tank, context: Context, course: SelectedPlan, shell: Ammunition = "regular") -> bool:
    """Whether the shells that miss the tank on its course would still miss it after the recoil of a shot."""
    missing = [other for other in tank.arena.shells if other not in course.hits and can_hit_tank(tank, other)]
    if not missing:
        return True
    spec = shell_type(tank, shell)
    impulse = -rect(spec.muzzle_speed * spec.mass / tank.type.mass, tank.angle + tank.turret)
    rollouts = Rollouts(tank, course.remaining_plan(tank.arena.tick), impulse)
    for other in missing:
        if (struck := predict_hits(rollouts, other)) and struck[0][0] < 0 < struck[1][0]:
            context.because("it would push the tank into {shell}", shell=other)
            return False
    return True
