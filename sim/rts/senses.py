"""What an RTS tree can read by name."""

import math

from bt_ai.nodes.registry import Nodes

from .grudges import guns_out_of_reach
from .scenario import TICKS_PER_SECOND
from .unit import Soldier

nodes = Nodes()


@nodes.sense
def tick(unit: Soldier) -> int:
    """The number of this tick, from 0."""
    return unit.field.tick


@nodes.sense
def x(unit: Soldier) -> float:
    """Where it stands, from the left."""
    return unit.field.xs[unit.index]


@nodes.sense
def y(unit: Soldier) -> float:
    """Where it stands, from the top."""
    return unit.field.ys[unit.index]


@nodes.sense
def health(unit: Soldier) -> float:
    """What is left of its health."""
    return unit.health


@nodes.sense
def leash(unit: Soldier) -> float:
    """Its own leash."""
    return unit.stats.leash


@nodes.sense
def from_post(unit: Soldier) -> float:
    """How far it is from its own post, in body widths."""
    return unit.distance_to(unit.post) / (2 * unit.stats.radius)


@nodes.sense
def has_order(unit: Soldier) -> bool:
    """It is under an order to move or to attack."""
    return unit.order is not None


@nodes.sense
def holding(unit: Soldier) -> bool:
    """It was last told to hold a post."""
    return unit.holding


@nodes.sense
def outgunned(unit: Soldier) -> bool:
    """An enemy that it cannot reach within its leash has shot at it, and still covers it or its post."""
    return bool(unit.grudges and guns_out_of_reach(unit))


@nodes.sense
def ignored_in_range(unit: Soldier) -> bool:
    """It could hit an enemy that it has given up pursuing, from where it stands."""
    return bool(unit.grudges) and any(grudge.ignored and unit.can_hit(enemy) for enemy, grudge in unit.grudges.items())


@nodes.sense
def enemy_from_post(unit: Soldier) -> float:
    """How far the enemy that it notices is from its own post. Infinite if it notices none."""
    enemy = unit.field.noticed(unit)
    return enemy.distance_to(unit.post) if enemy else math.inf


@nodes.sense
def hears_call(unit: Soldier) -> bool:
    """A friend called for help in the last tick. Of several calls it hears the nearest."""
    return unit.call is not None


@nodes.sense
def call_distance(unit: Soldier) -> float:
    """How far it is from where the first caller raised the alarm that it hears. Infinite if it hears none."""
    return unit.distance_to(unit.call.alarm.origin) if unit.call else math.inf


@nodes.sense
def call_range(unit: Soldier) -> float:
    """The help range of the first caller of the alarm that it hears."""
    return unit.call.alarm.caller.stats.help_range + 1e-9 if unit.call else 0.0


@nodes.sense
def in_alarm(unit: Soldier) -> bool:
    """It has raised or answered an alarm, and has not left it."""
    return unit.alarm is not None


@nodes.sense
def target_alive(unit: Soldier) -> bool:
    """The target of its alarm lives."""
    return unit.alarm is not None and unit.alarm.target.health > 0


@nodes.sense
def caller_leads(unit: Soldier) -> bool:
    """The first caller of its alarm is alive, under no order, and able to advance."""
    return unit.alarm is not None and unit.alarm.led


@nodes.sense
def called_off(unit: Soldier) -> bool:
    """The first caller of its alarm gave up in an earlier tick, or the group did without it."""
    return unit.alarm is not None and unit.alarm.called_off is not None


@nodes.sense
def caller_walked(unit: Soldier) -> float:
    """How far the first caller of its alarm has walked since leaving its post, detours included."""
    return unit.alarm.walked if unit.alarm else 0.0


@nodes.sense
def alarm_leash(unit: Soldier) -> float:
    """The leash of the first caller of its alarm."""
    return unit.alarm.caller.stats.leash if unit.alarm else 0.0


@nodes.sense
def target_from_post(unit: Soldier) -> float:
    """How far the target of its alarm is from the first caller's post, in a straight line."""
    return unit.alarm.target.distance_to(unit.alarm.post) if unit.alarm else 0.0


@nodes.sense
def patience_left(unit: Soldier) -> float:
    """The first caller's patience, less the seconds since a member of the alarm last made headway or landed a shot."""
    if (alarm := unit.alarm) is None:
        return 0.0
    return alarm.caller.stats.patience - (unit.field.tick - alarm.stirred - 1) / TICKS_PER_SECOND
