"""Leaves that move and shoot."""

import math

from bt_ai.errors import Error
from bt_ai.nodes.context import Context
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Circle
from bt_ai.status import FAILURE, RUNNING, SUCCESS, Status

from .gaits import JAMMED_TICKS, SQUEEZE, WALK
from .grudges import covers, find_refuge, guns_out_of_reach
from .scenario import TICKS_PER_SECOND, Point
from .unit import Soldier

nodes = Nodes()

_ARRIVED = 0.02
_LAST_STRETCH = 12


def _go(unit: Soldier, wish: Point, context: Context) -> Status:
    marching, index = unit.field.marching, unit.index
    goal = unit.field.walls.room_near(*wish, unit.stats.radius)
    if goal and (distance := unit.distance_to(goal)) <= _ARRIVED:
        return SUCCESS
    if marching.lost[index] and marching.goal(index) == goal:
        unit.no_way_to = goal
    if goal is None or goal == unit.no_way_to or not unit.stats.speed:
        context.because("there is no way to ({x:.1f}, {y:.1f})", x=wish[0], y=wish[1])
        return FAILURE
    if marching.crowded[index] and marching.goal(index) == goal:
        context.because("others stand on the spot, {distance:.1f} away", distance=distance)
        return SUCCESS
    # Only the last stretch may lead between friends. A whole queue that did so would collapse into one spot.
    if distance < _LAST_STRETCH * unit.stats.radius:
        _push_on(unit, goal, 3 * JAMMED_TICKS)
    else:
        unit.walk(*goal)
    return RUNNING


def _push_on(unit: Soldier, goal: Point, after_ticks: int = JAMMED_TICKS) -> None:
    """Walk, and once held up slip between friends for the rest of the way."""
    marching, index = unit.field.marching, unit.index
    held_up = marching.stalled[index] >= after_ticks or marching.last_gaits[index] == SQUEEZE
    unit.walk(*goal, SQUEEZE if held_up and marching.goal(index) == goal else WALK)


@nodes.action(label="Move to {x}, {y}")
def move_to(unit: Soldier, context: Context, x: float, y: float) -> Status:
    """Walks to a point, round any walls. It succeeds on arrival, and fails if there is no way.

    Where others stand on the point, it has arrived when it is held up at their edge.
    """
    if math.isfinite(x) and math.isfinite(y):
        return _go(unit, (x, y), context)
    raise Error(f"cannot walk to ({x}, {y})", hint="give finite coordinates")


@nodes.action(label="Go home", results=[SUCCESS, RUNNING])
def go_home(unit: Soldier, context: Context) -> Status:
    """Walks back to its post, and slips between friends who are in the way. It succeeds when it is there.

    It also succeeds where enemies have barred the way for two seconds, so that it can turn on them.
    """
    marching, distance = unit.field.marching, unit.distance_to(unit.post)
    was_returning = unit.returning == unit.field.tick - 1 and marching.goal(unit.index) == unit.post
    blocked = was_returning and (marching.lost[unit.index] or marching.stalled[unit.index] >= 4 * JAMMED_TICKS)
    if distance <= _ARRIVED or not unit.stats.speed or blocked:
        unit.last_alarm = None
        return SUCCESS
    unit.returning = unit.field.tick
    _push_on(unit, unit.post)
    if context.watched:
        context.because("its post is {distance:.1f} away", distance=distance)
    return RUNNING


@nodes.action(label="Stand", results=[RUNNING])
def stand(unit: Soldier) -> Status:
    """Stays where it is, for as long as it is ticked."""
    return RUNNING


@nodes.action(label="Attack the nearest", results=[SUCCESS, FAILURE])
def attack_nearest(unit: Soldier) -> Status:
    """Shoots at the nearest enemy that is in range and behind no wall, without moving. It fails if there is none, and
    while the unit reloads."""
    if unit.field.tick < unit.ready_at:
        return FAILURE
    enemy = unit.field.first_enemy(unit, unit.stats.weapon_range, unit.can_hit)
    return SUCCESS if enemy and unit.shoot(enemy) else FAILURE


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


@nodes.action(label="Engage the nearest enemy", results=[FAILURE, RUNNING])
def engage_nearest(unit: Soldier, context: Context) -> Status:
    """Closes on the nearest enemy, however far, and shoots once it can. It fails when none is left."""
    enemy = unit.field.nearest_enemy(unit)
    return FAILURE if enemy is None else _engage(unit, enemy, context)


@nodes.action(label="Engage the alarm's target", results=[FAILURE, RUNNING])
def engage_target(unit: Soldier, context: Context) -> Status:
    """Closes on the target of its alarm, and shoots once it can. It fails without an alarm or a live target."""
    if (alarm := unit.alarm) is None or alarm.target.health <= 0:
        context.because("its target is dead" if alarm else "it is in no alarm")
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


@nodes.action(label="Step out of range", results=[FAILURE, RUNNING])
def step_out_of_range(unit: Soldier, context: Context) -> Status:
    """Walks to a near spot that the guns which it cannot reach do not cover, and waits there. Fails if none is."""
    if not (unit.stats.speed and (guns := guns_out_of_reach(unit))):
        return FAILURE
    exposed = any(covers(gun, unit.position) for gun in guns)
    in_need = unit.refuge is None or any(covers(gun, unit.refuge) for gun in guns)
    if in_need and unit.field.tick >= unit.next_search:
        unit.refuge = find_refuge(unit, guns) if exposed else unit.position
        unit.next_search = 0 if unit.refuge else unit.field.tick + TICKS_PER_SECOND
    if unit.refuge is None:
        context.because("nowhere is out of the range of {gun}", gun=guns[0])
        return FAILURE
    if exposed:
        _push_on(unit, unit.refuge)
    if context.watched:
        context.because("{gun} shoots from beyond its leash", gun=guns[0])
        context.draw(*(Circle(*gun.position, gun.stats.weapon_range, stroke="#ff8a80", dashed=True) for gun in guns))
    return RUNNING
