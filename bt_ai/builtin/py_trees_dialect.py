"""The nodes of py_trees' XML, with py_trees' meaning, on the game clock and the agent's blackboard."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from bt_ai.builtin.core import status_decorator
from bt_ai.builtin.decorators import StatusName, Timer
from bt_ai.errors import Error
from bt_ai.nodes.context import Child, Context
from bt_ai.nodes.conversion import AtLeast
from bt_ai.nodes.declaration import MANY, NodeType, declare
from bt_ai.nodes.ports import Entry, Expression, Key
from bt_ai.nodes.registry import Nodes
from bt_ai.status import FAILURE, RUNNING, SKIPPED, SUCCESS, Status

nodes = Nodes()
variants = Nodes()

nodes.add(status_decorator("FailureIsSuccess", {FAILURE: SUCCESS}, "✓", "The same as ForceSuccess."))
nodes.add(status_decorator("SuccessIsFailure", {SUCCESS: FAILURE}, "✗", "The same as ForceFailure."))
nodes.add(status_decorator("PassThrough", {}, "↓", "Gives its child's result."))
nodes.add(
    status_decorator("Count", {}, "↓", "Gives its child's result. py_trees also counts the results, for display.")
)


def _declare_swap(old: Status, new: Status) -> None:
    def swap(child: Child) -> Status:
        status = child.tick()
        return new if status is old else status

    halts = " The child is then halted." if old is RUNNING else ""
    swap.__doc__ = f"Gives {new.name} where its child gives {old.name}.{halts}"
    nodes.decorator(swap, name=f"{old.name.title()}Is{new.name.title()}", icon="⇄", may_run=new is RUNNING)


for _ended in (SUCCESS, FAILURE):
    _declare_swap(RUNNING, _ended)
    _declare_swap(_ended, RUNNING)


def _childless(tag: str, result: Status, icon: str) -> NodeType:
    node = declare(lambda _: result, "control", tag)
    node.children, node.results, node.icon, node.may_run = (0, MANY), [result], icon, False
    return node


CHILDLESS = {
    "Sequence": _childless("Sequence", SUCCESS, "→"),
    "Fallback": _childless("Fallback", FAILURE, "?"),
    "Parallel": _childless("Parallel", SUCCESS, "⇉"),
}
"""py_trees runs a composite that has no children, which BehaviorTree.CPP refuses."""


@variants.control(icon="⇉", label="Parallel, {policy}", may_run=False)
class Parallel:
    """Ticks all its children before it decides. Any failure makes it fail. `policy` selects this form.

    Args:
        policy: Which children must succeed.
        synchronise: Whether a child that succeeded is left alone until the end.
        selected: For `success_on_selected`: the children's positions, from 0.
    """

    def __init__(self) -> None:
        self.succeeded: set[Child] = set()

    def tick(
        self,
        children: Sequence[Child],
        policy: Literal["success_on_one", "success_on_all", "success_on_selected"] = "success_on_one",
        synchronise: bool = True,
        selected: tuple[int, ...] = (),
    ) -> Status:
        succeeded, failed = self.succeeded, False
        if not synchronise:
            succeeded.clear()
        for child in children:
            if child not in succeeded:
                status = child.tick()
                if status is SUCCESS or (status is SKIPPED and policy != "success_on_one"):
                    succeeded.add(child)
                elif status is FAILURE:
                    failed = True
        if policy != "success_on_selected":
            enough = len(succeeded) >= (1 if policy == "success_on_one" else len(children))
        elif selected and all(0 <= index < len(children) for index in selected):
            enough = all(children[index] in succeeded for index in selected)
        else:
            raise Error("success_on_selected needs the positions of some children", hint='add selected="0;1"')
        if not (failed or enough):
            return RUNNING
        succeeded.clear()
        return FAILURE if failed else SUCCESS

    def halt(self) -> None:
        self.succeeded.clear()


class _OncePerTick:
    done = 0

    def count(self, child: Child, again: Status, times: int) -> Status:
        status = child.tick()
        if status is again:
            self.done += 1
            if self.done != times:
                return RUNNING
        if status is not RUNNING:
            self.done = 0
        return status

    def halt(self) -> None:
        self.done = 0


@variants.decorator(icon="↻", label="Repeat {num_success} times")
class Repeat(_OncePerTick):
    """Runs its child again on the tick after each success. `num_success` selects this form.

    Args:
        num_success: How many successes make it succeed; -1 for no end.
    """

    def tick(self, child: Child, num_success: int) -> Status:
        return self.count(child, SUCCESS, num_success)


@nodes.decorator(icon="↻", label="Try {num_failures} times")
class Retry(_OncePerTick):
    """Runs its child again on the tick after each failure.

    Args:
        num_failures: How many failures make it fail.
    """

    def tick(self, child: Child, num_failures: int) -> Status:
        return self.count(child, FAILURE, max(num_failures, 1))


@variants.decorator(icon="◷", label="Timeout {duration} s", may_run=False)
class Timeout(Timer):
    """Ticks its child, and fails if that still runs when the time is up. `duration` selects this form.

    Args:
        duration: Seconds of game time.
    """

    def tick(self, child: Child, context: Context, duration: Annotated[float, AtLeast(0)] = 5.0) -> Status:
        left = self.left(context, duration)
        if (status := child.tick()) is RUNNING and not left:
            context.because("its {duration} s ran out", duration=duration)
            status = FAILURE
        if status is not RUNNING:
            self.deadline = None
        return status


@nodes.decorator(icon="1", may_run=False)
class OneShot:
    """Runs its child until that has ended as the policy asks, and repeats that result ever after.

    Args:
        policy: Whether any end counts, or only a success.
    """

    result: Status | None = None

    def tick(self, child: Child, policy: Literal["ON_COMPLETION", "ON_SUCCESSFUL_COMPLETION"]) -> Status:
        if self.result is not None:
            return self.result
        if (status := child.tick()) is SUCCESS or (status is FAILURE and policy == "ON_COMPLETION"):
            self.result = status
        return status


@variants.decorator(icon="◇", label="Until {status}")
def condition(child: Child, status: StatusName) -> Status:
    """Runs until its child gives a certain status, and then succeeds.

    Args:
        status: The status to wait for.
    """
    return SUCCESS if child.tick() is status._value_ else RUNNING


@nodes.decorator(icon="◇", label="While {condition}", may_run=False)
def eternal_guard(child: Child, condition: Expression) -> Status:
    """Checks a script on every tick. It runs its child while that is true, and else fails.

    Args:
        condition: The script.
    """
    return child.tick() if condition.holds() else FAILURE


@nodes.decorator(icon="✎", label="Status to {variable_name}", may_run=False)
def status_to_blackboard(child: Child, variable_name: Key) -> Status:
    """Gives its child's result, and also writes it to a key.

    Args:
        variable_name: The name of the key.
    """
    variable_name.set(status := child.tick())
    return status


@nodes.decorator(icon="↻", label="For {target_key} in {source_key}")
class ForEach:
    """Runs its child once for each item of a list, and fails as soon as the child does.

    As in py_trees, the child is ticked once even where the list is empty.

    Args:
        source_key: The name of the key that holds the list.
        target_key: The name of the key that takes each item.
    """

    items: Iterator[Any] | None = None

    def tick(self, child: Child, source_key: Entry, target_key: Key) -> Status:
        empty = False
        if self.items is None:
            self.items = iter(source_key.get() or ())
            empty = not _advance(self.items, target_key)
        status = child.tick()
        if empty:
            status = SUCCESS
        elif status is RUNNING or (status is SUCCESS and _advance(self.items, target_key)):
            return RUNNING
        self.items = None
        return status

    def halt(self) -> None:
        self.items = None


def _advance(items: Iterator[Any], target: Key) -> bool:
    if (item := next(items, None)) is not None:
        target.set(item)
    return item is not None
