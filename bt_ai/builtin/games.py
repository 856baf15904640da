"""Nodes that games need and BehaviorTree.CPP lacks."""

import math
import zlib
from collections.abc import Sequence
from typing import Annotated, Literal

from bt_ai.builtin.core import SequentialControl, tick_reactively
from bt_ai.builtin.decorators import Milliseconds
from bt_ai.errors import Error
from bt_ai.nodes.context import TIME_TOLERANCE, Child, Context
from bt_ai.nodes.conversion import AtLeast
from bt_ai.nodes.registry import Nodes
from bt_ai.status import FAILURE, RUNNING, SKIPPED, SUCCESS, Status

nodes = Nodes()

Reset = Literal["never", "on_leave"]


class _ResetOnLeave:
    last_tick = 0
    last_time = 0.0

    def resets(self, context: Context, reset: Reset) -> bool:
        # Below a Throttle ticks are left out, but `dt` then reaches back to the last one.
        throttled = context.dt and context.time - context.dt - self.last_time <= TIME_TOLERANCE
        left = context.ticks > self.last_tick + 1 and not throttled
        self.last_tick, self.last_time = context.ticks, context.time
        return left and reset == "on_leave"


@nodes.decorator(icon="◷", label="Cooldown {msec} ms", may_run=False)
class Cooldown(_ResetOnLeave):
    """After its child has run, fails for a while without ticking it. The time passes whether it is ticked or not.

    Args:
        msec: Milliseconds of game time.
        starts: When the child ends or is halted, only when it succeeds, or as soon as it starts.
        reset: `on_leave` forgets the cooldown once a tick passes without reaching this node.
    """

    began = -math.inf
    on_halt: Context | None = None

    def tick(
        self,
        child: Child,
        context: Context,
        msec: Milliseconds,
        starts: Literal["on_end", "on_success", "on_start"] = "on_end",
        reset: Reset = "never",
    ) -> Status:
        if self.resets(context, reset):
            self.began = -math.inf
        resumed = child.running
        if not resumed and (left := self.began + msec / 1000 - context.time) > TIME_TOLERANCE:
            if context.watched:
                context.because("it cools down for {left:.2f} s more", left=left)
            return FAILURE
        status = child.tick()
        self.on_halt = context if starts == "on_end" else None
        if starts == "on_start":
            begins = not resumed and status is not SKIPPED
        else:
            begins = status is SUCCESS or (status is FAILURE and starts == "on_end")
        if begins:
            self.began = context.time
        return status

    def halt(self) -> None:
        if self.on_halt is not None:
            self.began = self.on_halt.time


@nodes.decorator(icon="≤", label="At most {count} times", may_run=False)
class Limit(_ResetOnLeave):
    """Lets its child start only so many times, and then fails without ticking it.

    Args:
        count: How many starts it allows.
        reset: `on_leave` starts the count again once a tick passes without reaching this node.
    """

    starts = 0

    def tick(self, child: Child, context: Context, count: Annotated[int, AtLeast(0)], reset: Reset = "never") -> Status:
        if self.resets(context, reset):
            self.starts = 0
        if child.running:
            return child.tick()
        if self.starts >= count:
            context.because("its child has had all of its {count} runs", count=count)
            return FAILURE
        if (status := child.tick()) is not SKIPPED:
            self.starts += 1
        return status


@nodes.decorator(icon="◷", label="Every {msec} ms", may_run=False)
class Throttle:
    """Ticks its child at once and then only every so often, and repeats the last result in between.

    Each agent has its own phase, so the agents do not all run it in one tick. Below it, `context.dt` is the time since
    the child's last tick, without any time during which the Throttle itself was not reached.

    Args:
        msec: Milliseconds of game time.
    """

    due = -math.inf
    result = FAILURE
    elapsed = 0.0
    last_tick = 0

    def tick(self, child: Child, context: Context, msec: Milliseconds) -> Status:
        dt = context.dt
        if self.last_tick != context.ticks:
            self.last_tick, self.elapsed = context.ticks, self.elapsed + dt
        now = context.time + TIME_TOLERANCE
        if now < self.due:
            if context.watched:
                context.because("its child is next due in {left:.2f} s", left=self.due - context.time)
            return self.result
        if period := msec / 1000:
            phase = zlib.crc32(f"{context.seed}/{context.name}".encode()) * math.e % 1 * period
            self.due = now + period - (now - phase) % period
        context.dt, self.elapsed = self.elapsed or dt, 0.0
        try:
            self.result = child.tick()
        finally:
            context.dt = dt
        return self.result

    def halt(self) -> None:
        self.due, self.elapsed = -math.inf, 0.0


@nodes.control(icon="⚑", may_run=False, asks_again=True)
def race(children: Sequence[Child]) -> Status:
    """Ticks all its children on each tick. The first to end gives the result, and the rest are halted."""
    result = SKIPPED
    for child in children:
        status = child.tick()
        if status is RUNNING:
            result = RUNNING
        elif status is not SKIPPED:
            return status
    return result


@nodes.control(icon="⚄", rated_by="_weight", may_run=False)
class RandomFallback:
    """A Fallback that tries its children in a random order, which it draws at each start from the agent's stream.

    A child's `_weight` is a script, 1 by default. A child of weight 0 is not tried.
    """

    def __init__(self) -> None:
        self.order: list[Child] = []
        self.fallback = SequentialControl()
        self.fallback.proceed = FAILURE

    def tick(self, children: Sequence[Child], context: Context) -> Status:
        if not self.order:
            draws = {}
            for child in children:
                if (weight := child.rating()) is not None and weight < 0:
                    raise Error(f"the weight of {child.name} is {weight:g}", hint="a weight cannot be negative")
                if weight != 0:
                    draws[child] = context.random.expovariate(weight or 1.0)
            self.order = sorted(draws, key=draws.__getitem__)
        if context.watched:
            context.because("it drew the order {order}", order=[child.name for child in self.order])
        status = self.fallback.tick(self.order) if self.order else FAILURE
        if status is not RUNNING:
            self.order = []
        return status

    def halt(self) -> None:
        self.order = []
        self.fallback.halt()


@nodes.control(icon="★", rated_by="_score", may_run=False)
def utility_fallback(
    children: Sequence[Child], context: Context, hysteresis: Annotated[float, AtLeast(0)] = 0.0
) -> Status:
    """A ReactiveFallback that tries its children from the highest score down, and scores them on every tick.

    A child's `_score` is a script, 0 by default. Of equal scores the earlier child comes first.

    Args:
        hysteresis: Added to the score of the running child, so that a close rival does not take over.
    """
    scores = {child: (child.rating() or 0.0) + (hysteresis if child.running else 0.0) for child in children}
    order = sorted(children, key=scores.__getitem__, reverse=True)
    if context.watched:
        listing = ", ".join(f"{child.name} {scores[child]:.4g}" for child in order)
        context.because("the scores are {scores}", scores=listing)
    return tick_reactively(order, FAILURE)
