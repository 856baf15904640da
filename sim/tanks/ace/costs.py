"""Nodes that each add one cost to the candidate track plans. Costs are in points of score."""

from math import atan2, pi, remainder, tau

import numpy as np

from bt_ai.nodes.context import Context
from bt_ai.nodes.registry import Nodes
from bt_ai.status import SUCCESS, Status

from ..entities import Bonus, Tank
from ..geometry import Spot, raycast
from ..rendering import DANGER, PLAN, dashed_line
from ..track_control import detour_point, first_obstacle
from .hit_prediction import can_hit_tank, clamp01, predict_hits, weighted_damage
from .rollouts import HORIZON, STEPS, TIMES, Floats, extrapolate, facing, position
from .shot_value import COVERED_DANGER, occlusion, shot_value, static_cover, targeting_probability, wall_proximity
from .track_plans import CandidatePlans
from .travel_time import travel_ticks, turn_ticks

nodes = Nodes()

_SAMPLE_ROWS = np.array([4, 8, 13, STEPS])
"""The time steps of a rollout at which its pose is evaluated."""
_DEPTH_COST = 0.004
"""The extra share of the damage for each pixel inside the outline: a hit near the edge may still be dodged."""
_RICOCHET_COST = 0.15
"""A share of the shell's damage, because a ricochet is less certain than a miss."""
_MAX_OVERLAP = 25.0
_OVERLAP_WEIGHTS = np.linspace(1.5, 0.5, STEPS + 1)[:, None] / (STEPS + 1)
_UNREADY_GUN_WEIGHT = 0.25
"""The weight of a gun that cannot fire at the tank for a long time."""
_REACTION_ANGLE = 0.9
"""A gun starts to count early enough for the hull to turn by this many radians before it can fire."""
_AIMED_PROBABILITY, _AIMED_TOLERANCE = 0.7, 0.25
"""The probability that a gun pointing at the tank is aimed at it, and the error in radians at which that falls to 0."""
_DODGING_ROOM = 70.0
_WAYPOINT_LEAD = 250.0


@nodes.action(label="Charge for hits", results=[SUCCESS])
def avoid_shells(
    tank: Tank, context: Context, options: CandidatePlans, weight: float = 1.0, margin: float = 8.0
) -> Status:
    """Adds a cost to each plan for the damage that the shells in flight would do.

    A ricochet costs little, and a hit that may not penetrate costs less than one that will.

    Args:
        weight: The cost of each point of hull or crew damage.
        margin: A miss by fewer pixels than this costs a part of the hit.
    """
    costs = []
    for shell in tank.arena.shells:
        if can_hit_tank(tank, shell) and (struck := predict_hits(options.rollouts, shell)):
            gap, damage = struck
            options.hits[shell] = damage * (gap < 0)
            nearness = clamp01(1 - gap / max(margin, 1e-6)) ** 2 - np.minimum(gap, 0.0) * _DEPTH_COST
            costs.append(nearness * (weighted_damage(shell.type, damage) + shell.type.damage * _RICOCHET_COST))
            if context.watched:
                context.because("{shell} hits in {count} plans", shell=shell, count=int((gap < 0).sum()))
                end = position(shell) + facing(shell) * tank.distance(shell)
                context.draw(dashed_line(DANGER, shell.x, shell.y, end.real, end.imag, arrow=True))
    if costs:
        options.costs["hits"] = weight * np.sum(costs, axis=0)
    else:
        context.because("no shell can come near")
    return SUCCESS


@nodes.action(label="Charge for bumps", results=[SUCCESS])
def avoid_bumps(tank: Tank, context: Context, options: CandidatePlans, weight: float = 10.0) -> Status:
    """Adds a cost to each plan for collisions with walls, obstacles and tanks.

    Args:
        weight: The cost of pushing against something for the whole plan.
    """
    costs = (np.minimum(options.rollouts.overlap_depths / _MAX_OVERLAP, 1.0) * _OVERLAP_WEIGHTS).sum(axis=0)
    options.costs["bumps"] = weight * costs
    if context.watched:
        context.because("{count} plans run into something", count=int((costs > 0).sum()))
    return SUCCESS


@nodes.action(label="Charge for exposure", results=[SUCCESS])
def avoid_guns(
    tank: Tank, context: Context, options: CandidatePlans, weight: float = 1.0, walls: float = 5.0
) -> Status:
    """Adds a cost to each plan for the expected damage from guns that are loaded and aimed at the tank.

    It is cheapest to stand side-on to a far gun, ready to dodge, and corner-on to a near one, to slant the armor.

    Args:
        weight: The cost of each point of expected damage.
        walls: The expected damage from having a wall just in front or behind.
    """
    rollouts, times = options.rollouts, TIMES[_SAMPLE_ROWS]
    positions, headings = rollouts.positions[_SAMPLE_ROWS], rollouts.headings[_SAMPLE_ROWS]
    ends = headings * tank.half_length
    front, rear = (wall_proximity(tank, points, _DODGING_ROOM) for points in (positions + ends, positions - ends))
    costs = walls * (front + rear)
    cover = static_cover(tank)
    for enemy in tank.enemies:
        off = abs(remainder(atan2(tank.y - enemy.y, tank.x - enemy.x) - enemy.angle - enemy.turret, tau))
        wait = max(enemy.reload_left, off / max(enemy.turret_speed, 1e-6))
        ready = _UNREADY_GUN_WEIGHT + (1 - _UNREADY_GUN_WEIGHT) * _readiness(tank, wait)
        attention = float(targeting_probability(enemy, tank, np.array(tank.distance(enemy))))
        attention += (1 - attention) * _AIMED_PROBABILITY * max(0.0, 1 - off / _AIMED_TOLERANCE)
        value = shot_value(enemy, tank, extrapolate(enemy, times)[:, None] - positions, headings)
        if cover:
            value = value * (1 - (1 - COVERED_DANGER) * occlusion(enemy, positions, cover))
        costs += value * (ready * attention)[:, None]
        if context.watched and attention > 0.5:
            context.because("{enemy} can fire at it in {ticks} ticks", enemy=enemy, ticks=round(wait))
            context.draw(dashed_line(DANGER + "60", enemy.x, enemy.y, tank.x, tank.y))
    options.costs["exposure"] = weight * costs.mean(axis=0)
    return SUCCESS


@nodes.action(label="Charge for the way to {goal}", results=[SUCCESS])
def head_for(tank: Tank, context: Context, options: CandidatePlans, goal: Spot, weight: float = 0.1) -> Status:
    """Adds a cost to each plan for the travel time left to a goal. A bonus is reached when the hull touches it.

    Args:
        weight: The cost of each tick.
    """
    rollouts, aim = options.rollouts, position(goal)
    if block := first_obstacle(tank, goal):
        way = complex(*detour_point(tank, goal, block)) - position(tank)
        aim = position(tank) + way * max(1.0, _WAYPOINT_LEAD / (abs(way) or 1.0))
    ticks = travel_ticks(tank, aim - rollouts.positions[_SAMPLE_ROWS], rollouts.headings[_SAMPLE_ROWS])
    if isinstance(goal, Bonus):
        relative = (position(goal) - rollouts.positions) * rollouts.headings.conj()
        margin = goal.half_width / 2
        touches = (abs(relative.real) < tank.half_length + margin) & (abs(relative.imag) < tank.half_width + margin)
        touched = np.where(touches, TIMES[:, None], np.inf).min(axis=0)
        ticks = np.where(touched <= HORIZON, np.minimum(touched - TIMES[_SAMPLE_ROWS, None], ticks), ticks)
    options.costs["the way"] = weight * ticks.mean(axis=0)
    if context.watched:
        context.because("{goal} is {distance} px away", goal=goal, distance=round(tank.distance(goal)))
        context.draw(dashed_line(PLAN, tank.x, tank.y, aim.real, aim.imag, arrow=True))
    return SUCCESS


@nodes.action(label="Charge for the gun's lag behind {target}", results=[SUCCESS])
def help_turret(tank: Tank, context: Context, options: CandidatePlans, target: Tank, weight: float = 10.0) -> Status:
    """Adds a cost to each plan for the aiming error left when the gun is loaded, so that the hull helps to aim.

    Args:
        weight: The cost of each radian.
    """
    rollouts, times = options.rollouts, TIMES[_SAMPLE_ROWS]
    relative = (extrapolate(target, times)[:, None] - rollouts.positions[_SAMPLE_ROWS]) * rollouts.headings[
        _SAMPLE_ROWS
    ].conj()
    bearing = np.arctan2(relative.imag, relative.real)
    swing = np.abs(bearing - tank.turret)
    lag: Floats = np.minimum(swing, tau - swing) - (tank.turret_speed * np.maximum(times, tank.reload_left))[:, None]
    if tank.turret_arc < pi:
        lag = np.maximum(lag, np.abs(bearing) - tank.turret_arc / 2)
    readiness = _readiness(tank, tank.reload_left)
    if raycast(static_cover(tank), tank.x, tank.y, target.x, target.y, 0.0):
        readiness *= COVERED_DANGER
    options.costs["the gun's lag"] = weight * (np.maximum(lag, 0.0) * readiness[:, None]).mean(axis=0)
    context.because("the gun is loaded in {ticks} ticks", ticks=tank.reload_left)
    return SUCCESS


@nodes.action(label="Credit a shot at {target}", results=[SUCCESS])
def seek_shot(tank: Tank, context: Context, options: CandidatePlans, target: Tank, weight: float = 0.5) -> Status:
    """Lowers each plan's cost by the value of the shot that it allows, so that the tank moves in as the gun loads.

    Args:
        weight: The reward for each expected point of the shot.
    """
    positions = options.rollouts.positions[_SAMPLE_ROWS]
    value = shot_value(tank, target, positions - extrapolate(target, TIMES[_SAMPLE_ROWS])[:, None], facing(target))
    value = value * (1 - occlusion(target, positions, tank.cover)) * _readiness(tank, tank.reload_left)[:, None]
    options.costs["the shot"] = -weight * value.mean(axis=0)
    if context.watched:
        context.because("the best shot on offer promises {worth:.0f} points", worth=value.max())
    return SUCCESS


def _readiness(tank: Tank, wait: float) -> Floats:
    """For each sampled step: from 0 while a shot that is `wait` ticks away is far off, to 1 once it can be fired."""
    return clamp01((TIMES[_SAMPLE_ROWS] - wait) / (_REACTION_ANGLE * turn_ticks(tank)) + 1)
