"""BehaviorTree.CPP's control nodes, other than the basic sequences and fallbacks."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from typing import Any

from bt_ai.builtin.core import SequentialControl
from bt_ai.captured_values import PLAIN
from bt_ai.errors import Error
from bt_ai.literal_text import plain
from bt_ai.nodes.context import Child
from bt_ai.nodes.declaration import MANY
from bt_ai.nodes.ports import In, Port
from bt_ai.nodes.registry import Nodes
from bt_ai.script.operators import equal, number_in
from bt_ai.status import FAILURE, RUNNING, SKIPPED, SUCCESS, Status

nodes = Nodes()


@nodes.control(icon="→")
class AsyncSequence(SequentialControl):
    """A Sequence that waits a tick after each child that took no time, so that guards above it are checked."""

    pauses = True


@nodes.control(icon="?")
class AsyncFallback(SequentialControl):
    """A Fallback that waits a tick after each child that took no time, so that guards above it are checked."""

    proceed = FAILURE
    pauses = True


@nodes.control(icon="→")
class SequenceWithMemory(SequentialControl):
    """An AsyncSequence that never repeats a child that succeeded: after a failure or a halt it goes on from there."""

    pauses = keeps_place = True


def threshold(port: str, count: int, children: int) -> int:
    """A count of children, where -1 means all of them and -2 all but one."""
    if count > children:
        raise Error(f"{port} is {count}, but there are only {children} children", hint="-1 means all of them")
    return count if count >= 0 else max(children + count + 1, 0)


class ParallelState:
    """The state of a parallel node: its unfinished children, and its counts of results."""

    unfinished: Sequence[Child] = ()
    successes = failures = 0

    def halt(self) -> None:
        self.unfinished = ()
        self.successes = self.failures = 0


@nodes.control(icon="⇉", may_run=False, asks_again=True)
class Parallel(ParallelState):
    """Ticks all its unfinished children on each tick, until enough have succeeded or failed. It then halts the rest.

    Args:
        success_count: How many must succeed. -1 is all, -2 all but one; skipped children then count too.
        failure_count: How many failures make it fail. It also fails once success is out of reach.
    """

    def tick(self, children: Sequence[Child], success_count: int = -1, failure_count: int = 1) -> Status:
        count = len(children)
        needed = count if success_count == -1 else threshold("success_count", success_count, count)
        fatal = 1 if failure_count == 1 else threshold("failure_count", failure_count, count)
        successes, failures, skipped, unfinished = self.successes, self.failures, 0, []
        for child in self.unfinished or children:
            status = child.tick()
            if status is SUCCESS:
                successes += 1
            elif status is FAILURE:
                failures += 1
            else:
                unfinished.append(child)
                if status is SKIPPED:
                    skipped += 1
            if (successes + skipped if success_count < 0 else successes) >= needed:
                status = SUCCESS
            elif failures == fatal or count - failures < needed:
                status = FAILURE
            else:
                continue
            self.halt()
            return status
        self.successes, self.failures, self.unfinished = successes, failures, unfinished
        return SKIPPED if skipped == count else RUNNING


@nodes.control(icon="⇉", may_run=False, asks_again=True)
class ParallelAll(ParallelState):
    """Ticks all its unfinished children on each tick, and waits for every one of them.

    Args:
        max_failures: It fails if at least this many have failed.
    """

    def tick(self, children: Sequence[Child], max_failures: int = 1) -> Status:
        fatal = 1 if max_failures == 1 else threshold("max_failures", max_failures, len(children))
        skipped, unfinished = 0, []
        for child in self.unfinished or children:
            status = child.tick()
            if status is RUNNING:
                unfinished.append(child)
            elif status is FAILURE:
                self.failures += 1
            elif status is SKIPPED:
                unfinished.append(child)
                skipped += 1
        if skipped < len(unfinished):
            self.unfinished = unfinished
            return RUNNING
        status = SKIPPED if skipped == len(children) else FAILURE if self.failures >= fatal else SUCCESS
        self.halt()
        return status


def _skipped_condition() -> Error:
    return Error("its condition was skipped, so it cannot choose a branch", hint="use _failureIf on the condition")


@nodes.control(icon="⋔", children=(2, 3), may_run=False)
class IfThenElse:
    """Runs its second child if the first succeeds, else its third. The first is not checked again meanwhile."""

    branch = 0

    def tick(self, children: Sequence[Child]) -> Status:
        if not self.branch:
            status = children[0].tick()
            if status is SKIPPED:
                raise _skipped_condition()
            if status is RUNNING or (status is FAILURE and len(children) == 2):
                return status
            self.branch = 1 if status is SUCCESS else 2
        status = children[self.branch].tick()
        if status is not RUNNING:
            self.branch = 0
        return status

    def halt(self) -> None:
        self.branch = 0


@nodes.control(icon="⋔", children=(2, 3), may_run=False)
def while_do_else(children: Sequence[Child]) -> Status:
    """Checks its first child on every tick, and runs the second while that succeeds and the third while it fails."""
    status = children[0].tick()
    if status is SKIPPED:
        raise _skipped_condition()
    if status is RUNNING or len(children) == 2:
        return children[1].tick() if status is SUCCESS else status
    selected, other = (1, 2) if status is SUCCESS else (2, 1)
    children[other].halt()
    return children[selected].tick()


class _Switch:
    """Runs the child whose case equals the variable, or else its last child. It chooses again on every tick.

    Args:
        variable: The value to compare: as text, as a number or as an enum's member. A key without a value, here or in
            a case, matches nothing.
    """

    running: Child | None = None
    literal_cases: "_Cases | None" = None

    def tick(self, children: Sequence[Child], variable: In[Any], *cases: In[Any]) -> Status:
        selected = children[-1]
        if variable.version:
            if (known := self.literal_cases) is None:
                known = _Cases([case.get() if case.version else None for case in cases])
                self.literal_cases = None if any(case.connected for case in cases) else known
            selected = children[known.index(variable.get())]
        if self.running is not selected and self.running is not None:
            self.running.halt()
        self.running = selected
        return selected.tick()


class _Cases:
    """The values of a Switch's cases. None stands for a case that has no value."""

    def __init__(self, values: list[Any]) -> None:
        self._values = values
        self._last: tuple[Any, int] = (None, -1)

    def index(self, value: Any) -> int:
        """The position of the first case that matches, or -1."""
        last, index = self._last
        if type(value) is type(last) and type(value) in PLAIN and value == last:
            return index
        cases = [(index, case) for index, case in enumerate(self._values) if case is not None]
        index = next((index for index, case in cases if _same_case(value, case)), -1)
        if index < 0 and type(value).__name__ in ("bool", "bool_"):  # in C++ a bool matches only 1 or 0
            index = next((index for index, case in cases if isinstance(case, str) and equal(value, case)), -1)
        self._last = value, index
        return index


def _same_case(value: Any, case: Any) -> bool:
    if _spellings(value) & _spellings(case):
        return True
    first, second = (number_in(side) if type(side) is str else side for side in map(plain, (value, case)))
    return first is not None and second is not None and equal(first, second)


def _spellings(value: Any) -> set[str]:
    texts = (value.name, value.value) if isinstance(value, Enum) else (value,)
    return {text for text in texts if isinstance(text, str)}


def _declare_switch(count: int) -> None:
    tag = f"Switch{count}"
    nodes.control(_Switch, name=tag, icon="⋔", children=(count + 1,) * 2, label="Switch on {variable}", may_run=False)
    nodes.types[tag].ports["variable"] = replace(nodes.types[tag].ports["variable"], names_members=True)
    for name in (f"case_{number + 1}" for number in range(count)):
        nodes.types[tag].ports[name] = Port(name, default=None, form="in", parameter=name, names_members=True)
        nodes.types[tag].parameters += ((name, False),)


for _count in range(2, 7):
    _declare_switch(_count)


@nodes.control(icon="↯", children=(2, MANY), may_run=False)
class TryCatch:
    """Runs all but its last child as a Sequence. If that fails it runs the last child, and then fails.

    Args:
        catch_on_halt: Whether a halt of the sequence also ticks the last child, once.
    """

    def __init__(self) -> None:
        self.attempt = SequentialControl()
        self.catching = False
        self.clean_up: Child | None = None

    def tick(self, children: Sequence[Child], catch_on_halt: bool = False) -> Status:
        if not self.catching:
            self.clean_up = children[-1] if catch_on_halt else None
            if (status := self.attempt.tick(children[:-1])) is not FAILURE:
                return status
        self.catching = children[-1].tick() is RUNNING
        return RUNNING if self.catching else FAILURE

    def halt(self) -> None:
        self.attempt.halt()
        if self.clean_up and not self.catching:
            self.clean_up.tick()
        self.catching = False
