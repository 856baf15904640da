"""BehaviorTree.CPP's decorators, other than those that only change a status."""

from collections import deque
from collections.abc import Sequence
from enum import Enum
from typing import Annotated, Any

from bt_ai.nodes.context import TIME_TOLERANCE, Child, Context
from bt_ai.nodes.conversion import AtLeast, converter
from bt_ai.nodes.ports import Entry, Expression, In, Out
from bt_ai.nodes.registry import Nodes
from bt_ai.status import FAILURE, RUNNING, SKIPPED, SUCCESS, Status

nodes = Nodes()

Milliseconds = Annotated[float, AtLeast(0)]
Count = Annotated[int, AtLeast(-1)]


class StatusName(Enum):
    """A status as a port names it."""

    SUCCESS = SUCCESS
    FAILURE = FAILURE
    RUNNING = RUNNING
    SKIPPED = SKIPPED


class Timer:
    """A deadline on the game clock that lasts for one run of a node."""

    deadline: float | None = None

    def left(self, context: Context, seconds: float) -> float:
        """The seconds that remain, or 0 when the time is up. The first call starts the timer."""
        if self.deadline is None:
            self.deadline = context.time + seconds
        left = self.deadline - context.time
        return left if left > TIME_TOLERANCE else 0.0

    def halt(self) -> None:
        self.deadline = None


class _Repeater:
    """Base of Repeat and Retry: ticks the child again after `again`. A run that took no time ends the tick."""

    done = 0

    def count(self, child: Child, again: Status, times: int, limit: In[int] | None = None) -> Status:
        """Tick the child up to `times` times. With `limit` that number is read again after each run."""
        while self.done < times or times == -1:
            resumed = child.running
            if (status := child.tick()) is not again:
                if status is not RUNNING and status is not SKIPPED:
                    self.done = 0
                return status
            self.done += 1
            if limit is not None:
                times = limit.get()
            if not resumed and (self.done < times or times == -1):
                return RUNNING
        self.done = 0
        return again

    def halt(self) -> None:
        self.done = 0

    passed_over = halt


@nodes.decorator(icon="↻", label="Repeat {num_cycles} times")
class Repeat(_Repeater):
    """Runs its child again after each success, and fails as soon as the child does.

    Args:
        num_cycles: How many successes make it succeed; -1 for no end.
    """

    def tick(self, child: Child, num_cycles: Count) -> Status:
        return self.count(child, SUCCESS, num_cycles)


@nodes.decorator(icon="↻", label="Try {num_attempts} times")
class RetryUntilSuccessful(_Repeater):
    """Runs its child again after each failure, and succeeds as soon as the child does.

    Args:
        num_attempts: How many attempts it makes in all; -1 for no end.
    """

    def tick(self, child: Child, num_attempts: In[Count]) -> Status:
        return self.count(child, FAILURE, num_attempts.get(), num_attempts if num_attempts.connected else None)


@nodes.decorator(icon="∞", asks_again=True)
def keep_running_until_failure(child: Child) -> Status:
    """Ticks its child once on each tick, and runs until the child fails."""
    return FAILURE if child.tick() is FAILURE else RUNNING


@nodes.decorator(icon="◷", label="Timeout {msec} ms", may_run=False)
class Timeout(Timer):
    """Halts its child and fails if the child still runs when the time is up.

    Args:
        msec: Milliseconds of game time; 0 for no limit.
    """

    def tick(self, child: Child, context: Context, msec: Milliseconds) -> Status:
        if msec and not self.left(context, msec / 1000) and child.running:
            context.because("its {msec} ms ran out", msec=msec)
            self.deadline = None
            return FAILURE
        if (status := child.tick()) is not RUNNING:
            self.deadline = None
        return status


@nodes.decorator(icon="◷", label="Delay {delay_msec} ms")
class Delay(Timer):
    """Waits, and then runs its child. It always waits for at least one tick.

    Args:
        delay_msec: Milliseconds of game time.
    """

    def tick(self, child: Child, context: Context, delay_msec: Milliseconds) -> Status:
        starting = self.deadline is None
        if (left := self.left(context, delay_msec / 1000)) or starting:
            if context.watched:
                context.because("it waits {left:.2f} s more", left=left)
            return RUNNING
        if (status := child.tick()) is not RUNNING:
            self.deadline = None
        return status


@nodes.decorator(icon="1", may_skip=True, may_run=False)
class RunOnce:
    """Runs its child until that has ended once, and never again.

    Args:
        then_skip: Whether it is skipped from then on, or repeats the child's result.
    """

    result: Status | None = None

    def tick(self, child: Child, context: Context, then_skip: bool = True) -> Status:
        if self.result is not None:
            if context.watched:
                context.because("its child has already run once")
            return SKIPPED if then_skip else self.result
        if (status := child.tick()) is SUCCESS or status is FAILURE:
            self.result = status
        return status


@nodes.decorator(icon="◇", label="If {if}", may_skip=True, may_run=False)
class Precondition:
    """Runs its child if a script is true. The script is not checked again until the child has ended.

    Args:
        if: The script.
        else: The result where the script is false.
    """

    passed = False

    def tick(self, child: Child, if_: Expression, else_: StatusName = StatusName.FAILURE) -> Status:
        if not (self.passed or if_.holds()):
            return else_._value_
        status = child.tick()
        self.passed = status is RUNNING or status is SKIPPED
        return status


def _declare_loop(tag: str, kind: Any) -> None:
    convert = converter(kind)

    class Loop:
        """Runs its child once for each item of a queue, and fails as soon as the child does.

        Args:
            queue: A list, which is left as it is and read afresh at each start, or a `deque`, which is used up.
            value: Takes each item in turn.
            if_empty: The result when no item is left.
        """

        items: deque[Any] | None = None
        """What is left of a list, in a copy."""
        version = 0

        def tick(
            self, child: Child, queue: In[Sequence[kind]], value: Out[kind], if_empty: StatusName = StatusName.SUCCESS
        ) -> Status:
            if not child.running:
                waits_for_more = if_empty._value_ is RUNNING and not self.items and queue.version != self.version
                if (items := self.items) is None or waits_for_more:
                    self.items, self.version = None, queue.version
                    given = queue.get() if queue.version else ()
                    if isinstance(given, deque):
                        items = given
                    elif items := deque(given):
                        self.items = items
                if not items:
                    if if_empty._value_ is not RUNNING:
                        self.items = None
                    return if_empty._value_
                value.set(items[0] if type(items[0]) is kind else convert(items[0]))
                items.popleft()
            if child.tick() is FAILURE:
                self.items = None
                return FAILURE
            return RUNNING

        def halt(self) -> None:
            self.items = None

    nodes.decorator(Loop, name=tag, icon="↻", label="For {value} in {queue}", may_skip=True, asks_again=True)


for _tag, _kind in {"LoopInt": int, "LoopBool": bool, "LoopDouble": float, "LoopString": str}.items():
    _declare_loop(_tag, _kind)


class UpdateTracker:
    """Base of the nodes that notice writes to a key."""

    seen = 0

    def updated(self, entry: Entry) -> bool:
        version = entry.version
        if not version or version == self.seen:
            return False
        self.seen = version
        return True


@nodes.decorator(icon="✎", label="Skip unless {entry} is updated", may_skip=True, may_run=False)
class SkipUnlessUpdated(UpdateTracker):
    """Runs its child if a key was written since it last looked, and else is skipped.

    Args:
        entry: The key.
    """

    def tick(self, child: Child, entry: Entry) -> Status:
        return child.tick() if child.running or self.updated(entry) else SKIPPED


@nodes.decorator(icon="✎", label="Wait until {entry} is updated")
class WaitValueUpdate(UpdateTracker):
    """Waits until a key has been written since it last looked, and then runs its child.

    Args:
        entry: The key.
    """

    def tick(self, child: Child, entry: Entry) -> Status:
        return child.tick() if child.running or self.updated(entry) else RUNNING
