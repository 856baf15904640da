"""Leaves that each charge the drafted track plans for one thing. Charges are in points of score."""

from math import atan2, pi, remainder, tau

import numpy as np

from bt_ai.nodes.context import Context
from bt_ai.nodes.registry import Nodes
from bt_ai.status import SUCCESS, Status

from ..arena import Bonus
from ..geometry import Spot, first_in_line
from ..picture import DANGER, PLAN, stroke
from ..steering import roadblock, way_round
from ..tank import Tank
from .course import Options
from .exposure import SHIELDED, behind_shields, cramped, interest, shields_of, shot_worth
from .fan import HORIZON, STEPS, TIMES, Reals, drift, facing, place
from .impacts import gravity, strikes, unit_range, within_reach
from .travel import travel_ticks, turn_ticks

nodes = Nodes()

_MOMENTS = np.array([4, 8, 13, STEPS])
"""The rows of a fan at which a pose is judged."""
_DEPTH_COST = 0.004
"""For each pixel, as a share of the hit: of two hits, the one nearer the edge may yet be escaped."""
_GLANCE_COST = 0.15
"""As a share of the damage: a ricochet is less certain than a miss."""
_DEEP_BUMP = 25.0
_BUMP_WEIGHTS = np.linspace(1.5, 0.5, STEPS + 1)[:, None] / (STEPS + 1)
_UNREADY = 0.25
"""How much a gun counts that cannot fire at the tank for a long while yet."""
_WARNING = 0.9
"""A gun begins to count as long before it can fire as the hull takes to turn by this many radians."""
_LAID = 0.7
_LAID_WITHIN = 0.25
"""A gun that points at the tank is meant for it with the first chance, which fades over the second, in radians."""
_DODGING_ROOM = 70.0
_WAYPOINT_LEAD = 250.0


@nodes.action(label="Charge for hits", results=[SUCCESS])
def avoid_shells(tank: Tank, context: Context, options: Options, weight: float = 1.0, margin: float = 8.0) -> Status:
    """Charge each plan for what all the shells in the air would do to it.

    A ricochet costs little, and a hit that may not pierce costs less than one that will.

    Args:
        weight: Points for each point of hull or crew.
        margin: A miss by fewer pixels than this costs a part of the hit.
    """
    costs = []
    for shell in tank.arena.shells:
        if within_reach(tank, shell) and (struck := strikes(options.fan, shell)):
            gap, harm = struck
            options.hits[shell] = harm * (gap < 0)
            nearness = unit_range(1 - gap / max(margin, 1e-6)) ** 2 - np.minimum(gap, 0.0) * _DEPTH_COST
            costs.append(nearness * (gravity(shell.type, harm) + shell.type.damage * _GLANCE_COST))
            if context.watched:
                context.because("{shell} hits in {count} plans", shell=shell, count=int((gap < 0).sum()))
                end = place(shell) + facing(shell) * tank.distance(shell)
                context.draw(stroke(DANGER, shell.x, shell.y, end.real, end.imag, arrow=True))
    if costs:
        options.charges["hits"] = weight * np.sum(costs, axis=0)
    else:
        context.because("no shell can come near")
    return SUCCESS


@nodes.action(label="Charge for bumps", results=[SUCCESS])
def avoid_bumps(tank: Tank, context: Context, options: Options, weight: float = 10.0) -> Status:
    """Charge each plan for running into walls, obstacles and hulls.

    Args:
        weight: Points for pushing against something all the way.
    """
    costs = (np.minimum(options.fan.bumps / _DEEP_BUMP, 1.0) * _BUMP_WEIGHTS).sum(axis=0)
    options.charges["bumps"] = weight * costs
    if context.watched:
        context.because("{count} plans run into something", count=int((costs > 0).sum()))
    return SUCCESS


@nodes.action(label="Charge for exposure", results=[SUCCESS])
def avoid_guns(tank: Tank, context: Context, options: Options, weight: float = 1.0, walls: float = 5.0) -> Status:
    """Charge each plan for the shots that it invites, by the guns that are loaded and laid on the tank.

    It is cheapest to stand side-on to a far gun, ready to dodge, and corner-on to a near one, to slant the armor.

    Args:
        weight: Points for each point of harm to be expected.
        walls: The harm to expect from having a wall just ahead or astern.
    """
    fan, times = options.fan, TIMES[_MOMENTS]
    places, headings = fan.places[_MOMENTS], fan.headings[_MOMENTS]
    ends = headings * tank.half_length
    costs = walls * (cramped(tank, places + ends, _DODGING_ROOM) + cramped(tank, places - ends, _DODGING_ROOM))
    shields = shields_of(tank)
    for enemy in tank.enemies:
        off = abs(remainder(atan2(tank.y - enemy.y, tank.x - enemy.x) - enemy.angle - enemy.turret, tau))
        wait = max(enemy.reload_left, off / max(enemy.turret_speed, 1e-6))
        ready = _UNREADY + (1 - _UNREADY) * _due(tank, wait)
        attention = float(interest(enemy, tank, np.array(tank.distance(enemy))))
        attention += (1 - attention) * _LAID * max(0.0, 1 - off / _LAID_WITHIN)
        worth = shot_worth(enemy, tank, drift(enemy, times)[:, None] - places, headings)
        if shields:
            worth = worth * (1 - (1 - SHIELDED) * behind_shields(enemy, places, shields))
        costs += worth * (ready * attention)[:, None]
        if context.watched and attention > 0.5:
            context.because("{enemy} can fire at it in {ticks} ticks", enemy=enemy, ticks=round(wait))
            context.draw(stroke(DANGER + "60", enemy.x, enemy.y, tank.x, tank.y))
    options.charges["exposure"] = weight * costs.mean(axis=0)
    return SUCCESS


@nodes.action(label="Charge for the way to {goal}", results=[SUCCESS])
def head_for(tank: Tank, context: Context, options: Options, goal: Spot, weight: float = 0.1) -> Status:
    """Charge each plan for the time that it leaves to a goal. A bonus is reached when the hull touches it.

    Args:
        weight: Points for each tick.
    """
    fan, aim = options.fan, place(goal)
    if block := roadblock(tank, goal):
        way = complex(*way_round(tank, goal, block)) - place(tank)
        aim = place(tank) + way * max(1.0, _WAYPOINT_LEAD / (abs(way) or 1.0))
    ticks = travel_ticks(tank, aim - fan.places[_MOMENTS], fan.headings[_MOMENTS])
    if isinstance(goal, Bonus):
        seen = (place(goal) - fan.places) * fan.headings.conj()
        grasp = goal.half_width / 2
        touches = (np.abs(seen.real) < tank.half_length + grasp) & (np.abs(seen.imag) < tank.half_width + grasp)
        touched = np.where(touches, TIMES[:, None], np.inf).min(axis=0)
        ticks = np.where(touched <= HORIZON, np.minimum(touched - TIMES[_MOMENTS, None], ticks), ticks)
    options.charges["the way"] = weight * ticks.mean(axis=0)
    if context.watched:
        context.because("{goal} is {distance} px away", goal=goal, distance=round(tank.distance(goal)))
        context.draw(stroke(PLAN, tank.x, tank.y, aim.real, aim.imag, arrow=True))
    return SUCCESS


@nodes.action(label="Charge for the gun's lag behind {target}", results=[SUCCESS])
def help_turret(tank: Tank, context: Context, options: Options, target: Tank, weight: float = 10.0) -> Status:
    """Charge each plan for how far the loaded gun would still point off a target, so that the hull helps to turn it.

    Args:
        weight: Points for each radian.
    """
    fan, times = options.fan, TIMES[_MOMENTS]
    seen = (drift(target, times)[:, None] - fan.places[_MOMENTS]) * fan.headings[_MOMENTS].conj()
    bearing = np.arctan2(seen.imag, seen.real)
    swing = np.abs(bearing - tank.turret)
    lag: Reals = np.minimum(swing, tau - swing) - (tank.turret_speed * np.maximum(times, tank.reload_left))[:, None]
    if tank.turret_arc < pi:
        lag = np.maximum(lag, np.abs(bearing) - tank.turret_arc / 2)
    due = _due(tank, tank.reload_left)
    if first_in_line(shields_of(tank), tank.x, tank.y, target.x, target.y, 0.0):
        due *= SHIELDED
    options.charges["the gun's lag"] = weight * (np.maximum(lag, 0.0) * due[:, None]).mean(axis=0)
    context.because("the gun is loaded in {ticks} ticks", ticks=tank.reload_left)
    return SUCCESS


@nodes.action(label="Credit a shot at {target}", results=[SUCCESS])
def seek_shot(tank: Tank, context: Context, options: Options, target: Tank, weight: float = 0.5) -> Status:
    """Credit each plan for the shot that it offers once the gun is loaded, so that the tank steps in to fire.

    Args:
        weight: Points for each point that the shot promises.
    """
    places = options.fan.places[_MOMENTS]
    worth = shot_worth(tank, target, places - drift(target, TIMES[_MOMENTS])[:, None], facing(target))
    worth = worth * (1 - behind_shields(target, places, tank.cover)) * _due(tank, tank.reload_left)[:, None]
    options.charges["the shot"] = -weight * worth.mean(axis=0)
    if context.watched:
        context.because("the best shot on offer promises {worth:.0f} points", worth=worth.max())
    return SUCCESS


def _due(tank: Tank, wait: float) -> Reals:
    """At each moment, from 0 while a shot that is `wait` ticks off is no concern yet, to 1 once it can be fired."""
    return unit_range((TIMES[_MOMENTS] - wait) / (_WARNING * turn_ticks(tank)) + 1)
