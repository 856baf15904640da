"""Action nodes that move and shoot."""

import math

from bt_ai.errors import Error
from bt_ai.nodes.context import Context
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Circle
from bt_ai.status import FAILURE, RUNNING, SUCCESS, Status

from .match_state import Soldier
from .move_modes import SQUEEZE, STUCK_TICKS, WALK
from .scenario import TICKS_PER_SECOND, Point
from .threats import covers, find_cover, unreachable_shooters

nodes = Nodes()

_ARRIVAL_DISTANCE = 0.02
_SQUEEZE_RADII = 12
_TARGET_COLOR = "#ff8a80"


def _walk_to(unit: Soldier, destination: Point, context: Context) -> Status:
    movement, index = unit.field.movement, unit.index
    goal = unit.field.walls.nearest_free_point(*destination, unit.stats.radius)
    if goal and (distance := unit.distance_to(goal)) <= _ARRIVAL_DISTANCE:
        return SUCCESS
    if movement.no_path[index] and movement.goal(index) == goal:
        unit.unreachable_goal = goal
    if goal is None or goal == unit.unreachable_goal or not unit.stats.speed:
        context.because("there is no way to ({x:.1f}, {y:.1f})", x=destination[0], y=destination[1])
        return FAILURE
    if movement.goal_occupied[index] and movement.goal(index) == goal:
        context.because("others stand on the spot, {distance:.1f} away", distance=distance)
        return SUCCESS
    # Squeeze between friends only near the goal: a whole queue that did so would collapse into one point.
    if distance < _SQUEEZE_RADII * unit.stats.radius:
        _walk_or_squeeze(unit, goal, 3 * STUCK_TICKS)
    else:
        unit.walk(*goal)
    return RUNNING


def _walk_or_squeeze(unit: Soldier, goal: Point, after_ticks: int = STUCK_TICKS) -> None:
    """Walk towards the goal. Once stuck, pass between friends for the rest of the way."""
    movement, index = unit.field.movement, unit.index
    is_stuck = movement.stuck_ticks[index] >= after_ticks or movement.last_modes[index] == SQUEEZE
    unit.walk(*goal, SQUEEZE if is_stuck and movement.goal(index) == goal else WALK)


@nodes.action(label="Move to {x}, {y}")
def move_to(unit: Soldier, context: Context, x: float, y: float) -> Status:
    """Walks to a point, around any walls. Succeeds on arrival, and fails if there is no path.

    If other units stand on the point, it succeeds when they block it from getting closer.
    """
    if math.isfinite(x) and math.isfinite(y):
        return _walk_to(unit, (x, y), context)
    raise Error(f"cannot walk to ({x}, {y})", hint="give finite coordinates")


@nodes.action(label="Go home", results=[SUCCESS, RUNNING])
def go_home(unit: Soldier, context: Context) -> Status:
    """Walks back to the unit's post, passing between friends who are in the way. Succeeds on arrival.

    Also succeeds after enemies have blocked it for two seconds, so that the unit can attack them.
    """
    movement, distance = unit.field.movement, unit.distance_to(unit.post)
    was_returning = unit.last_return_tick == unit.field.tick - 1 and movement.goal(unit.index) == unit.post
    blocked = was_returning and (movement.no_path[unit.index] or movement.stuck_ticks[unit.index] >= 4 * STUCK_TICKS)
    if distance <= _ARRIVAL_DISTANCE or not unit.stats.speed or blocked:
        unit.last_alarm = None
        return SUCCESS
    unit.last_return_tick = unit.field.tick
    _walk_or_squeeze(unit, unit.post)
    if context.watched:
        context.because("its post is {distance:.1f} away", distance=distance)
    return RUNNING


@nodes.action(label="Stand", results=[RUNNING])
def stand(unit: Soldier) -> Status:
    """Stands still. Always returns RUNNING."""
    return RUNNING


@nodes.action(label="Attack the nearest", results=[SUCCESS, FAILURE])
def attack_nearest(unit: Soldier) -> Status:
    """Shoots the nearest enemy in range and in line of sight. Fails if there is none, or while reloading."""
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
        context.draw(Circle(*enemy.position, enemy.stats.radius * 1.8, stroke=_TARGET_COLOR))
    return RUNNING


@nodes.action(label="Engage the nearest enemy", results=[FAILURE, RUNNING])
def engage_nearest(unit: Soldier, context: Context) -> Status:
    """Chases the nearest enemy at any distance, and shoots when it can. Fails when no enemy is left."""
    enemy = unit.field.nearest_enemy(unit)
    return FAILURE if enemy is None else _engage(unit, enemy, context)


@nodes.action(label="Engage the alarm's target", results=[FAILURE, RUNNING])
def engage_target(unit: Soldier, context: Context) -> Status:
    """Chases the target of the unit's alarm, and shoots when it can. Fails without an alarm or a living target."""
    if (alarm := unit.alarm) is None or alarm.target.health <= 0:
        context.because("its target is dead" if alarm else "it is in no alarm")
        return FAILURE
    return _engage(unit, alarm.target, context)


@nodes.action(label="Follow the order")
def follow_order(unit: Soldier, context: Context) -> Status:
    """Carries out the unit's move or attack order, then clears it. Fails if there is no order."""
    if (order := unit.order) is None:
        return FAILURE
    if order.target is not None and order.target.health > 0:
        return _engage(unit, order.target, context)
    if (status := SUCCESS if order.target else _walk_to(unit, order.goal, context)) is not RUNNING:
        unit.order = None
    return status


@nodes.action(label="Step out of range", results=[FAILURE, RUNNING])
def step_out_of_range(unit: Soldier, context: Context) -> Status:
    """Walks to a nearby point that unreachable attackers cannot hit, and waits there. Fails if there is none."""
    if not (unit.stats.speed and (shooters := unreachable_shooters(unit))):
        return FAILURE
    exposed = any(covers(shooter, unit.position) for shooter in shooters)
    needs_cover = unit.cover is None or any(covers(shooter, unit.cover) for shooter in shooters)
    if needs_cover and unit.field.tick >= unit.next_cover_search:
        unit.cover = find_cover(unit, shooters) if exposed else unit.position
        unit.next_cover_search = 0 if unit.cover else unit.field.tick + TICKS_PER_SECOND
    if unit.cover is None:
        context.because("nowhere is out of the range of {gun}", gun=shooters[0])
        return FAILURE
    if exposed:
        _walk_or_squeeze(unit, unit.cover)
    if context.watched:
        context.because("{gun} shoots from beyond its leash", gun=shooters[0])
        for shooter in shooters:
            context.draw(Circle(*shooter.position, shooter.stats.weapon_range, stroke=_TARGET_COLOR, dashed=True))
    return RUNNING
