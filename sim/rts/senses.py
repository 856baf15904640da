"""The senses of the RTS world: values that scripts and ports read by name."""

import math

from bt_ai.nodes.registry import Nodes

from .match_state import Soldier
from .scenario import TICKS_PER_SECOND
from .threats import unreachable_shooters

nodes = Nodes()


@nodes.sense
def tick(unit: Soldier) -> int:
    """The number of this tick. The first is 0."""
    return unit.field.tick


@nodes.sense
def x(unit: Soldier) -> float:
    """The unit's distance from the left edge of the map."""
    return unit.field.xs[unit.index]


@nodes.sense
def y(unit: Soldier) -> float:
    """The unit's distance from the top edge of the map."""
    return unit.field.ys[unit.index]


@nodes.sense
def health(unit: Soldier) -> float:
    """The unit's remaining health."""
    return unit.health


@nodes.sense
def leash(unit: Soldier) -> float:
    """How far the unit may walk in pursuit: its `leash` in the scenario."""
    return unit.stats.leash


@nodes.sense
def from_post(unit: Soldier) -> float:
    """The unit's distance from its post, in body widths."""
    return unit.distance_to(unit.post) / (2 * unit.stats.radius)


@nodes.sense
def has_order(unit: Soldier) -> bool:
    """Whether the unit has a move or attack order."""
    return unit.order is not None


@nodes.sense
def holding(unit: Soldier) -> bool:
    """Whether the unit's last order was to hold a post."""
    return unit.holding


@nodes.sense
def outgunned(unit: Soldier) -> bool:
    """Whether an enemy that is unreachable within the leash has shot at the unit, and can still hit it or its post."""
    return bool(unit.threats and unreachable_shooters(unit))


@nodes.sense
def ignored_in_range(unit: Soldier) -> bool:
    """Whether the unit can hit, without moving, an enemy that it gave up chasing."""
    return bool(unit.threats) and any(threat.ignored and unit.can_hit(enemy) for enemy, threat in unit.threats.items())


@nodes.sense
def enemy_from_post(unit: Soldier) -> float:
    """The distance from the unit's post to the enemy that it notices. Infinite if it notices none."""
    enemy = unit.field.noticed(unit)
    return enemy.distance_to(unit.post) if enemy else math.inf


@nodes.sense
def hears_call(unit: Soldier) -> bool:
    """Whether the unit hears a friend who called for help in the last tick. Of several calls, it hears the nearest."""
    return unit.call is not None


@nodes.sense
def call_distance(unit: Soldier) -> float:
    """The unit's distance from where the alarm that it hears was raised. Infinite if it hears no call."""
    return unit.distance_to(unit.call.alarm.origin) if unit.call else math.inf


@nodes.sense
def call_range(unit: Soldier) -> float:
    """The first caller's help range, for the alarm that the unit hears. 0 if it hears no call."""
    return unit.call.alarm.caller.stats.help_range + 1e-9 if unit.call else 0.0


@nodes.sense
def in_alarm(unit: Soldier) -> bool:
    """Whether the unit has raised or answered an alarm, and has not left it."""
    return unit.alarm is not None


@nodes.sense
def target_alive(unit: Soldier) -> bool:
    """Whether the unit is in an alarm whose target is alive."""
    return unit.alarm is not None and unit.alarm.target.health > 0


@nodes.sense
def caller_leads(unit: Soldier) -> bool:
    """Whether the first caller of the unit's alarm is alive, has no order, and can advance."""
    return unit.alarm is not None and unit.alarm.has_leader


@nodes.sense
def called_off(unit: Soldier) -> bool:
    """Whether the unit's alarm was given up in an earlier tick, by its first caller or by a group without one."""
    return unit.alarm is not None and unit.alarm.called_off is not None


@nodes.sense
def caller_walked(unit: Soldier) -> float:
    """How far the first caller of the unit's alarm has walked since leaving its post, detours included."""
    return unit.alarm.walked if unit.alarm else 0.0


@nodes.sense
def alarm_leash(unit: Soldier) -> float:
    """The leash of the first caller of the unit's alarm."""
    return unit.alarm.caller.stats.leash if unit.alarm else 0.0


@nodes.sense
def target_from_post(unit: Soldier) -> float:
    """The straight-line distance from the first caller's post to the target of the unit's alarm."""
    return unit.alarm.target.distance_to(unit.alarm.post) if unit.alarm else 0.0


@nodes.sense
def patience_left(unit: Soldier) -> float:
    """Seconds until the unit's alarm times out. It restarts when a member gets closer to its goal or hits an enemy."""
    if (alarm := unit.alarm) is None:
        return 0.0
    return alarm.caller.stats.patience - (unit.field.tick - alarm.last_progress_tick - 1) / TICKS_PER_SECOND
