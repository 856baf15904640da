"""Leaves that move and shoot."""

import math

from bt_ai.nodes.context import Context
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Circle
from bt_ai.status import FAILURE, RUNNING, SUCCESS, Status

from .grudges import covers, find_refuge, guns_out_of_reach
from .marching import SQUEEZE, WALK
from .neighbours import NOBODY
from .scenario import TICKS_PER_SECOND, Point
from .unit import Soldier

nodes = Nodes()

_ARRIVED = 0.02
_JAMMED_TICKS = TICKS_PER_SECOND // 2


def _go(unit: Soldier, goal: Point, context: Context) -> Status:
    """Where a crowd has the same goal, its edge is as near as a unit can get."""
    field, index = unit.field, unit.index
    if (distance := unit.distance_to(goal)) <= _ARRIVED:
        return SUCCESS
    if not unit.stats.speed or (field.marching.lost[index] and tuple(field.marching.goals[index]) == goal):
        context.because("there is no way to ({x:.1f}, {y:.1f})", x=goal[0], y=goal[1])
        return FAILURE
    if distance < unit.stats.radius * 1.5 and (room := field.walls.room_near(*goal, unit.stats.radius)):
        if unit.distance_to(room) <= _ARRIVED:
            return SUCCESS
        goal = room
    if field.marching.held_up[index] >= _JAMMED_TICKS:
        (crowd := field.crowds.setdefault(goal, set())).add(index)
        if distance <= unit.stats.radius * (1.5 + 1.5 * math.sqrt(len(crowd))):
            context.because("others stand on the spot, {distance:.1f} away", distance=distance)
            return SUCCESS
    unit.walk(*goal)
    return RUNNING


@nodes.action(label="Move to {x}, {y}")
def move_to(unit: Soldier, context: Context, x: float, y: float) -> Status:
    """Walks to a point, round any walls. It succeeds on arrival, and fails if there is no way."""
    if math.isfinite(x) and math.isfinite(y):
        width, height = unit.field.walls.size
        return _go(unit, (min(max(x, 0.0), width), min(max(y, 0.0), height)), context)
    unit.walk(x, y)
    return FAILURE


@nodes.action(label="Go home")
def go_home(unit: Soldier, context: Context) -> Status:
    """Walks back to its post, and slips between friends who are in the way. It succeeds when it is there."""
    marching, distance = unit.field.marching, unit.distance_to(unit.post)
    held_up, was_returning = marching.held_up[unit.index], unit.returning == unit.field.tick - 1
    blocked = was_returning and (marching.lost[unit.index] or held_up >= 4 * _JAMMED_TICKS)
    if distance <= _ARRIVED or not unit.stats.speed or blocked:
        unit.last_alarm = None
        return SUCCESS
    squeezes = was_returning and (held_up >= _JAMMED_TICKS or marching.squeezing[unit.index])
    unit.returning = unit.field.tick
    unit.walk(*unit.post, SQUEEZE if squeezes else WALK)
    if context.watched:
        context.because("its post is {distance:.1f} away", distance=distance)
    return RUNNING


@nodes.action(label="Stand")
def stand(unit: Soldier) -> Status:
    """Stays where it is, for as long as it is ticked."""
    return RUNNING


@nodes.action(label="Attack the nearest", may_run=False)
def attack_nearest(unit: Soldier) -> Status:
    """Shoots at the nearest enemy, without moving. It fails if that one is out of range or behind a wall, or while the
    unit reloads."""
    field = unit.field
    if (index := field.nearest[unit.index]) == NOBODY or field.tick < unit.ready_at:
        return FAILURE
    return SUCCESS if unit.can_hit(field.units[index]) and unit.shoot(field.units[index]) else FAILURE


def _engage(unit: Soldier, enemy: Soldier, context: Context) -> Status:
    if in_range := unit.can_hit(enemy):
        unit.shoot(enemy)
    else:
        unit.follow(enemy)
    if context.watched:
        doing = "it shoots at {enemy}, {distance:.1f} away" if in_range else "it closes on {enemy}, {distance:.1f} away"
        context.because(doing, enemy=enemy, distance=unit.distance_to(enemy.position))
        context.draw(Circle(*enemy.position, enemy.stats.radius * 1.8, stroke="#ff8a80"))
    return RUNNING


@nodes.action(label="Engage the nearest enemy")
def engage_nearest(unit: Soldier, context: Context) -> Status:
    """Closes on the nearest enemy, however far, and shoots once it can. It fails when none is left."""
    enemy = unit.field.nearest_enemy(unit)
    return FAILURE if enemy is None else _engage(unit, enemy, context)


@nodes.action(label="Engage the alarm's target")
def engage_target(unit: Soldier, context: Context) -> Status:
    """Closes on the target of its alarm, and shoots once it can. It fails without an alarm or a live target."""
    if (alarm := unit.alarm) is None or alarm.target.health <= 0:
        return FAILURE
    return _engage(unit, alarm.target, context)


@nodes.action(label="Follow the order")
def follow_order(unit: Soldier, context: Context) -> Status:
    """Carries out its order to move or to attack, and then forgets it. It fails without one."""
    if (order := unit.order) is None:
        return FAILURE
    if order.target is not None and order.target.health > 0:
        return _engage(unit, order.target, context)
    if (status := SUCCESS if order.target else _go(unit, order.goal, context)) is not RUNNING:
        unit.order = None
    return status


@nodes.action(label="Step out of range")
def step_out_of_range(unit: Soldier, context: Context) -> Status:
    """Walks to a near spot that the guns which it cannot reach do not cover, and waits there. Fails if none is."""
    if not (guns := guns_out_of_reach(unit)):
        return FAILURE
    if unit.refuge is None or any(covers(gun, unit.refuge) for gun in guns):
        unit.refuge = find_refuge(unit, guns) if any(covers(gun, unit.position) for gun in guns) else unit.position
    if unit.refuge is None:
        context.because("nowhere is out of the range of {gun}", gun=guns[0])
        return FAILURE
    if unit.distance_to(unit.refuge) > _ARRIVED and any(covers(gun, unit.position) for gun in guns):
        unit.walk(*unit.refuge)
    if context.watched:
        context.because("{gun} shoots from beyond its leash", gun=guns[0])
        context.draw(*(Circle(*gun.position, gun.stats.weapon_range, stroke="#ff8a80", dashed=True) for gun in guns))
    return RUNNING
