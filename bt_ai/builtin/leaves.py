"""BehaviorTree.CPP's leaves, other than the scripts."""

from collections.abc import Generator
from dataclasses import replace

from bt_ai.builtin.decorators import Milliseconds, UpdateTracker
from bt_ai.nodes.context import TIME_TOLERANCE, Context
from bt_ai.nodes.conversion import Unconverted
from bt_ai.nodes.ports import Entry, In, Key
from bt_ai.nodes.registry import Nodes
from bt_ai.script.operators import kept
from bt_ai.status import FAILURE, SUCCESS, Status

nodes = Nodes()


@nodes.action(icon="✓", results=[SUCCESS])
def always_success(_: object) -> Status:
    """Succeeds."""
    return SUCCESS


@nodes.action(icon="✗", results=[FAILURE])
def always_failure(_: object) -> Status:
    """Fails."""
    return FAILURE


@nodes.action(icon="◷", label="Sleep {msec} ms")
def sleep(_: object, context: Context, msec: Milliseconds) -> Generator[None, None, Status]:
    """Runs until the time is up, and then succeeds.

    Args:
        msec: Milliseconds of game time.
    """
    deadline = context.time + msec / 1000 - TIME_TOLERANCE
    while context.time < deadline:
        if context.watched:
            context.because("it waits {left:.2f} s more", left=round(deadline - context.time, 5))
        yield
    return SUCCESS


@nodes.action(icon="✎", label="Set {output_key} to {value}", may_run=False)
def set_blackboard(_: object, value: In[Unconverted], output_key: Key) -> Status:
    """Writes a value to a key. It fails if the value is a key that holds nothing.

    Args:
        value: A literal or a {key}. A literal takes the type of the number that it replaces.
        output_key: The name of the key, without braces.
    """
    if not value.version:
        return FAILURE
    new = value.get()
    if not value.connected and output_key.version and not isinstance(old := output_key.get(), str):
        new = kept(output_key.name, old, new)
    output_key.set(new)
    return SUCCESS


@nodes.action(icon="✎", label="Unset {key}", results=[SUCCESS])
def unset_blackboard(_: object, key: Key) -> Status:
    """Removes a key, and succeeds. In a subtree it leaves the caller's keys alone, even those that it was given.

    Args:
        key: The name of the key, without braces.
    """
    key.unset()
    return SUCCESS


_ports = nodes.types["UnsetBlackboard"].ports
_ports["key"] = replace(_ports["key"], own_blackboard=True)


@nodes.condition(label="{entry} was updated")
class WasEntryUpdated(UpdateTracker):
    """Succeeds if a key was written since it last looked, and else fails.

    Args:
        entry: The key.
    """

    def tick(self, _: object, entry: Entry) -> bool:
        return self.updated(entry)
