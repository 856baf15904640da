"""Generates a sequence or a fallback, as a `while True` that the deciding child breaks out of.

Its locals are numbered by depth: `was` is the child that ran before this tick and `at` the one that gave the result,
both counted from 1; `acted` tells whether any child was not skipped.
"""

from contextlib import nullcontext
from typing import TYPE_CHECKING

from bt_ai.builtin.core import SCRIPT, SCRIPT_CONDITION
from bt_ai.plan.plan import PlanNode
from bt_ai.status import SUCCESS
from bt_ai.trace import FAILED, START, STRIDE, SUCCEEDED

if TYPE_CHECKING:
    from bt_ai.engine.compiler import Compiler

_GROUP = 8
"""A long sequence with memory finds its running child through groups of this many."""


def likely_returns_bool(node: PlanNode) -> bool:
    """Whether a leaf is likely to return True or False. It decides only which test comes first."""
    declared = node.type
    likely = declared.kind == "condition" or (not declared.may_run and not declared.origin)
    return likely and not node.children and declared.style in ("function", "class")


class CompositeWriter:
    def __init__(self, compiler: "Compiler", node: PlanNode) -> None:
        assert node.type.flow is not None
        self._compiler, self._out, self._line, self._node = compiler, compiler.out, compiler.out.line, node
        self._memory, self._proceed = node.type.flow.memory, node.type.flow.proceed.name
        self._proceeds_on = node.type.flow.proceed is SUCCESS
        self._was, self._at, self._acted = (f"{name}{self._out.loops + 1}" for name in ("was", "at", "acted"))

    def write(self, begun: bool = False) -> None:
        """Write the composite. With `begun`, the parent has already written the call of the first child."""
        node, running = self._node, self._compiler.running(self._node)
        remembered = f"state[{self._compiler.slots.own.get((node.index, '_acted'))}]"
        self._out.loops += 1
        self._line(f"{self._was} = {running}")
        if node.can_skip:
            self._line(f"{self._acted} = {f'{self._was} and {remembered}' if self._memory else False}")
        with self._out.block("while True"):
            self._children(0, len(node.children), begun)
            if node.children[-1].can_skip:
                self._line(f"status = {self._proceed}{f' if {self._acted} else SKIPPED' if node.can_skip else ''}")
            self._line(self._leave(len(node.children) - 1))
        self._out.loops -= 1
        if not self._memory:
            self._switch_child(running)
            return
        if node.can_skip:
            self._line(f"{remembered} = {self._acted}")
        self._line(f"{running} = {self._at} if status is RUNNING else 0")

    def _switch_child(self, running: str) -> None:
        """Write the code that stores the child that runs now, and halts the one that ran before."""
        children = self._node.children
        self._line(f"if status is not RUNNING: {self._at} = 0")
        with self._out.block(f"if {self._was} != {self._at}"):
            self._line(f"{running} = {self._at}")
            with self._out.block(f"if {self._was}"):
                if all(map(self._halts_silently, children)):
                    self._clear([self._compiler.slots.cleared[child.index] or () for child in children])
                else:
                    indexes = (None, *(child.index for child in children))
                    self._line(f"halt(brain, {self._out.constant(indexes, 'branches')}[{self._was}])")

    def _clear(self, branches: list[tuple[int, ...]]) -> None:
        """Write a halt that only clears slots. They are padded to one length, since unpacking beats a loop."""
        names = [f"slot{number}" for number in range(max(map(len, branches)))]
        table = self._out.constant((None, *((slots * len(names))[: len(names)] for slots in branches)), "branches")
        self._line(f"[{', '.join(names)}] = {table}[{self._was}]")
        self._line(" = ".join([*(f"state[{name}]" for name in names), "0"]))

    def _halts_silently(self, child: PlanNode) -> bool:
        """Whether halting the child has no visible effect, so that a reactive parent may do it afterwards."""
        return not (self._memory or self._compiler.probed or self._compiler.slots.cleared[child.index] is None)

    def _leave(self, position: int) -> str:
        return f"{self._at} = {position + 1}; break"

    def _children(self, first: int, end: int, begun: bool) -> None:
        if not self._memory or end - first == 1:
            for position in range(first, end):
                self._child(position, begun and not position)
            return
        size = 1
        while size * _GROUP < end - first:
            size *= _GROUP
        for start in range(first, end, size):
            stop = min(start + size, end)
            with self._out.block(f"if {self._was} <= {stop}") if stop < end else nullcontext():
                self._children(start, stop, begun)

    def _child(self, position: int, begun: bool) -> None:
        node, child, compiler = self._node, self._node.children[position], self._compiler
        last = position == len(node.children) - 1
        if not last and self._is_guarded(child):
            self._guarded(position)
            return
        self._out.node = child
        if not last and self._is_plain(child) and likely_returns_bool(child) and self._halts_silently(child):
            value = "status" if begun else f"(status := {compiler.value(child)})"
            with self._out.block(f"if {value} is not {self._proceeds_on}"):
                compiler.finish(child)
                self._line(f"if status is not {self._proceed}: {self._leave(position)}")
            self._out.node = node
            return
        if begun:
            compiler.finish(child)
            compiler.log_exit(child)
        else:
            compiler.node(child)
        self._out.node = node
        if node.can_skip:
            self._line(f"if status is {self._proceed}: {self._acted} = True")
            self._line(f"elif status is not SKIPPED: {self._leave(position)}")
        elif child.can_skip:
            self._line(f"if status is not {self._proceed} and status is not SKIPPED: {self._leave(position)}")
        elif not last and not (child.type is SCRIPT and self._proceeds_on and self._is_plain(child)):
            self._line(f"if status is not {self._proceed}: {self._leave(position)}")

    def _is_plain(self, node: PlanNode) -> bool:
        return not node.scripts and node.index not in self._compiler.forced

    def _is_guarded(self, branch: PlanNode) -> bool:
        """Whether `branch` starts with a plain leaf that can send this node straight on to the next branch."""
        flow = branch.type.flow
        if not flow or flow.proceed.name == self._proceed or len(branch.children) < 2 or self._out.too_deep:
            return False
        guard = branch.children[0]
        simple = guard.type is SCRIPT_CONDITION or (guard.type.style == "function" and not guard.children)
        return simple and self._is_plain(branch) and self._is_plain(guard)

    def _guarded(self, position: int) -> None:
        """Write a branch that starts with a guard, so that an idle one costs one call and a test or two."""
        compiler, branch = self._compiler, self._node.children[position]
        guard, memory = branch.children[0], branch.type.flow and branch.type.flow.memory
        self._out.node = guard
        value = compiler.value(guard)
        tests = [self._proceed] if guard.type is SCRIPT_CONDITION else [str(self._proceeds_on), self._proceed]
        passes = f"(status := {value}) is not " + " and status is not ".join(tests)
        resumed = f"{self._was} == {position + 1}"
        prelogged = self._entries(position + 1) if self._start_is_prelogged(position + 1) else ()
        asks_anyway = self._halts_silently(branch) and not memory
        if compiler.probed and not self._start_is_prelogged(position):
            self._line(f"log += {self._entries(position)}")
        with self._out.block(f"if {passes}" if asks_anyway else f"if {resumed} or {passes}"):
            if not asks_anyway:
                with self._out.block(f"if {resumed}"):
                    if compiler.probed:
                        self._line("del log[-2:]")
                    compiler.log_entry(branch)
                    if memory:
                        self._line("status = None")  # `_rest_of` may pass it on
                    with self._out.block(f"if {compiler.running(branch)} == 1") if memory else nullcontext():
                        compiler.log_entry(guard)
                        self._line(f"status = {value}")
            self._out.node = branch
            self._rest_of(branch)
            compiler.log_exit(branch)
            self._line(f"if status is not {self._proceed}: {self._leave(position)}")
            if prelogged:
                self._line(f"log += {prelogged}")
        if compiler.probed:
            result = SUCCEEDED if self._proceeds_on else FAILED
            self._line(f"else: log += {(guard.index * STRIDE + result, branch.index * STRIDE + result, *prelogged)}")

    def _entries(self, position: int) -> tuple[int, ...]:
        branch = self._node.children[position]
        return branch.index * STRIDE + START, branch.children[0].index * STRIDE + START

    def _start_is_prelogged(self, position: int) -> bool:
        """Whether the branch before logs this one's start along with its own end, which halves the cost of probes."""
        if not (self._compiler.probed and not self._memory and 0 < position < len(self._node.children) - 1):
            return False
        return all(map(self._is_guarded, self._node.children[position - 1 : position + 1]))

    def _rest_of(self, branch: PlanNode) -> None:
        if not self._out.too_long:
            CompositeWriter(self._compiler, branch).write(begun=True)
            return
        with self._out.function(f"rest_of_{branch.index}", "brain, status"):
            CompositeWriter(self._compiler, branch).write(begun=True)
            self._line("return status")
        self._line(f"status = rest_of_{branch.index}(brain, status)")
