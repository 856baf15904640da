"""Nodes that raise, pass on and leave alarms."""

from bt_ai.nodes.context import Context
from bt_ai.nodes.registry import Nodes
from bt_ai.status import FAILURE, SUCCESS, Status

from .match_state import Alarm, Cause, Soldier
from .threats import ignore_target

nodes = Nodes()

_SEEN = "{enemy} is {distance:.1f} away, and its reaction radius is {radius}"


@nodes.condition(label="Notices an enemy")
def notices_enemy(unit: Soldier, context: Context) -> bool:
    """Whether an enemy is within the reaction radius, or has shot at the unit and can be reached within its leash."""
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
    """Starts an alarm on the enemy that the unit notices, with the unit as first caller. It does not call for help.

    Fails if the unit notices no enemy, or is already in an alarm.
    """
    if unit.alarm is not None or (enemy := unit.field.noticed(unit)) is None:
        context.because("it is in an alarm already" if unit.alarm else "it notices no enemy")
        return FAILURE
    # A caller that goes on to a new target keeps its walked distance. A helper's distance does not carry over.
    needed = max(enemy.distance_to(unit.post) - unit.stats.weapon_range, 0)
    last = unit.last_alarm
    walked = last.walked if last and last.caller is unit else min(unit.distance_to(unit.post), needed)
    unit.alarm = Alarm(enemy, unit, unit.post, unit.position, walked, unit.field.tick - 1, unit.stats.speed > 0)
    unit.field.raised.append(unit.alarm)
    return SUCCESS


@nodes.action(label="Call for help", results=[SUCCESS, FAILURE])
def call_for_help(unit: Soldier, context: Context) -> Status:
    """Tells friends within the help radius about the unit's alarm. They hear it next tick. Fails without an alarm."""
    if unit.alarm is None:
        context.because("it is in no alarm, and so has nothing to tell")
        return FAILURE
    unit.field.callers[unit.index] = unit.alarm
    return SUCCESS


@nodes.action(label="Answer the call", results=[SUCCESS, FAILURE])
def answer_call(unit: Soldier, context: Context) -> Status:
    """Joins the alarm of the call that the unit hears. Fails if it hears no call, or is already in an alarm."""
    if (call := unit.call) is None or unit.alarm is not None:
        context.because("it is in an alarm already" if call else "it hears no call")
        return FAILURE
    unit.alarm, call.answered = call.alarm, True
    context.because("{caller} called it to {alarm}", caller=call.caller, alarm=call.alarm)
    return SUCCESS


@nodes.action(label="Refuse: {reason}", results=[FAILURE])
def refuse_call(unit: Soldier, reason: str) -> Status:
    """Records why the unit does not answer a call, for the world view and the timeline. Always fails.

    Args:
        reason: The text to show on the call's arrow.
    """
    if unit.call is not None:
        unit.call.refusal = reason
    return FAILURE


@nodes.action(label="Leave the alarm", results=[SUCCESS])
def leave_alarm(unit: Soldier) -> Status:
    """Leaves the unit's alarm, if it is in one. Always succeeds."""
    unit.leave_alarm()
    return SUCCESS


@nodes.action(label="Give up: {cause}", results=[SUCCESS, FAILURE])
def give_up(unit: Soldier, cause: Cause) -> Status:
    """Leaves the unit's alarm, and ignores the target until it can be reached. Fails without an alarm.

    Args:
        cause: With `leash`, it also retries if the target comes nearer, or leaves the reaction radius and returns.
    """
    if (alarm := unit.alarm) is None:
        return FAILURE
    unit.leave_alarm(cause)
    ignore_target(unit, alarm, cause)
    return SUCCESS


@nodes.action(label="Give up with the group", results=[SUCCESS, FAILURE])
def give_up_with_group(unit: Soldier) -> Status:
    """Gives up for the same cause as the rest of the group. Fails unless the alarm has been called off."""
    return give_up(unit, unit.alarm.called_off) if unit.alarm and unit.alarm.called_off else FAILURE
