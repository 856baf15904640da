"""Leaves that raise, pass on and leave alarms."""

from bt_ai.nodes.context import Context
from bt_ai.nodes.registry import Nodes
from bt_ai.status import FAILURE, SUCCESS, Status

from .grudges import write_off
from .unit import Alarm, Cause, Soldier

nodes = Nodes()

_SEEN = "{enemy} is {distance:.1f} away, and its reaction radius is {radius}"


@nodes.condition(label="Notices an enemy")
def notices_enemy(unit: Soldier, context: Context) -> bool:
    """An enemy is within its reaction radius, or one that it can reach within its leash has shot at it."""
    enemy = unit.field.noticed(unit)
    if context.watched:
        radius, nearest = unit.stats.reaction_radius, enemy or unit.field.nearest_in_sight(unit)
        if nearest is None:
            context.because("no enemy is within its reaction radius of {radius}", radius=radius)
        else:
            template = "it gave up on {enemy}, and cannot reach it" if unit.ignores(nearest) else _SEEN
            context.because(template, enemy=nearest, distance=unit.distance_to(nearest.position), radius=radius)
    return enemy is not None


@nodes.action(label="Raise an alarm", results=[SUCCESS, FAILURE])
def raise_alarm(unit: Soldier, context: Context) -> Status:
    """Starts an alarm on the enemy that it notices, with itself as first caller. Nobody hears of it until it calls.

    It fails if it notices none, or is in an alarm already.
    """
    if unit.alarm is not None or (enemy := unit.field.noticed(unit)) is None:
        context.because("it is in an alarm already" if unit.alarm else "it notices no enemy")
        return FAILURE
    # A caller that fights on keeps its count. What a helper walked for another's alarm is not held against it.
    needed = max(enemy.distance_to(unit.post) - unit.stats.weapon_range, 0)
    last = unit.last_alarm
    walked = last.walked if last and last.caller is unit else min(unit.distance_to(unit.post), needed)
    unit.alarm = Alarm(enemy, unit, unit.post, unit.position, walked, unit.field.tick - 1, led=unit.stats.speed > 0)
    unit.field.raised.append(unit.alarm)
    return SUCCESS


@nodes.action(label="Call for help", results=[SUCCESS, FAILURE])
def call_for_help(unit: Soldier, context: Context) -> Status:
    """Tells the friends within its help radius of its alarm. They hear it in the next tick. It fails without one."""
    if unit.alarm is None:
        context.because("it is in no alarm, and so has nothing to tell")
        return FAILURE
    unit.field.callers[unit.index] = unit.alarm
    return SUCCESS


@nodes.action(label="Answer the call", results=[SUCCESS, FAILURE])
def answer_call(unit: Soldier, context: Context) -> Status:
    """Joins the alarm that it hears of. It fails if it hears none, or is in an alarm already."""
    if (call := unit.call) is None or unit.alarm is not None:
        context.because("it is in an alarm already" if call else "it hears no call")
        return FAILURE
    unit.alarm, call.answered = call.alarm, True
    context.because("{caller} called it to {alarm}", caller=call.caller, alarm=call.alarm)
    return SUCCESS


@nodes.action(label="Refuse: {reason}", results=[FAILURE])
def refuse_call(unit: Soldier, reason: str) -> Status:
    """Notes why it does not answer, for the world view and the timeline. It always fails, as the call came to nothing.

    Args:
        reason: The words to show on the call's arrow.
    """
    if unit.call is not None:
        unit.call.refusal = reason
    return FAILURE


@nodes.action(label="Leave the alarm", results=[SUCCESS])
def leave_alarm(unit: Soldier) -> Status:
    """Leaves its alarm, and succeeds."""
    unit.leave_alarm()
    return SUCCESS


@nodes.action(label="Give up: {cause}", results=[SUCCESS, FAILURE])
def give_up(unit: Soldier, cause: Cause) -> Status:
    """Leaves its alarm, and ignores the target until it can be reached. It fails without an alarm.

    Args:
        cause: After `leash` it also tries again if the target comes nearer, or leaves its reaction radius and returns.
    """
    if (alarm := unit.alarm) is None:
        return FAILURE
    unit.leave_alarm(cause)
    write_off(unit, alarm, cause)
    return SUCCESS


@nodes.action(label="Give up with the group", results=[SUCCESS, FAILURE])
def give_up_with_group(unit: Soldier) -> Status:
    """Gives up for the same cause as the others did. It fails unless its alarm has been called off."""
    return give_up(unit, unit.alarm.called_off) if unit.alarm and unit.alarm.called_off else FAILURE
