"""Generating Python code for a tree of py_trees objects.

The code makes the calls and sets the attributes that py_trees would, in the same order, without its generators and
its logging. All state stays on the objects, so py_trees can take over at any node and at any tick.
"""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Any

from py_trees import decorators
from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy
from py_trees.composites import Parallel, Selector, Sequence
from py_trees.decorators import Decorator, EternalGuard, OneShot

from bt_ai.engine.code_writer import CodeWriter
from bt_ai.py_trees_bridge.xml_export import walk
from bt_ai.status import FAILURE, RUNNING, SUCCESS, Status

INVALID = Status.INVALID
_COMPOSITE_METHODS = ("tick", "stop", "initialise", "terminate")
_BEFORE_2_4 = not hasattr(decorators, "ForEach")
"""Sequence and Selector changed in py_trees 2.4, which also added ForEach. A frozen game has no version metadata."""
Interruptible = Iterable[tuple[Behaviour, Callable[[], None]]]


def compile_tree(root: Behaviour) -> Callable[[], Status]:
    """A function that ticks the tree once, and returns the root's status."""
    return _Writer(root).tick


def _inherits(behaviour: Behaviour, stock: type, *methods: str) -> bool:
    return all(getattr(getattr(behaviour, name), "__func__", None) is getattr(stock, name) for name in methods)


def _stock_class(behaviour: Any) -> type | None:
    """The py_trees class whose `tick` and `stop` a behaviour uses, or None if py_trees must tick it."""
    stock: type
    for stock in (Behaviour, Decorator, EternalGuard, OneShot):
        if _inherits(behaviour, stock, "tick", "stop"):
            return stock
    for stock in (Sequence, Selector, Parallel):
        if behaviour.children and _inherits(behaviour, stock, *_COMPOSITE_METHODS):
            return stock if stock is not Parallel or _has_standard_policy(behaviour) else None
    return None


def _has_standard_policy(parallel: Parallel) -> bool:
    """py_trees 2.3 rejects a subclass of a policy, and later versions accept it."""
    policy: Any = parallel.policy
    if type(policy) is ParallelPolicy.SuccessOnSelected:
        return bool(policy.children) and all(child in parallel.children for child in policy.children)
    return type(policy) in (ParallelPolicy.SuccessOnAll, ParallelPolicy.SuccessOnOne)


class _Writer:
    """Writes the code. That for a tick leaves its result in `status`; that for an interrupt does `stop(INVALID)`."""

    def __init__(self, root: Behaviour) -> None:
        statuses = {status.name: status for status in Status}
        helpers = {
            function.__name__.lstrip("_"): function
            for function in (_checked_status, _interrupt, _guard_passes, _parallel_result)
        }
        self._out = CodeWriter(statuses | helpers)
        self._line, self._block = self._out.line, self._out.block
        self._stock = {id(behaviour): _stock_class(behaviour) for behaviour in walk(root)}
        self._functions_to_write = [root]
        while self._functions_to_write:
            behaviour = self._functions_to_write.pop()
            with self._out.function(f"tick_{self._name(behaviour)}", ""):
                self._tick(behaviour)
                self._line("return status")
        for behaviour in walk(root):
            self._write_interrupt(behaviour)
        self._write_tables(root)
        self.tick: Callable[[], Status] = self._out.run("of py_trees")[f"tick_{self._name(root)}"]

    def _name(self, behaviour: Behaviour) -> str:
        return self._out.constant(behaviour, "node")

    def _call(self, behaviour: Behaviour, method: str, argument: str = "", only_if: str = "") -> None:
        if not _inherits(behaviour, Behaviour, method):
            self._line(f"{only_if and f'if {only_if}: '}{self._name(behaviour)}.{method}({argument})")

    def _tick(self, behaviour: Any) -> None:
        name, stock = self._name(behaviour), self._stock[id(behaviour)]
        if behaviour.children and (self._out.too_deep or self._out.too_long):
            self._functions_to_write.append(behaviour)
            self._line(f"status = tick_{name}()")
        elif stock is None:
            self._leave_to_py_trees(name)
        elif stock is EternalGuard:
            with self._block(f"if guard_passes({name})"):
                self._update(behaviour, behaviour.decorated)
            with self._block("else"):
                self._line("status = FAILURE")
                self._stop(behaviour, behaviour.decorated)
                self._line(f"{name}.status = status")
        elif stock in (Behaviour, Decorator, OneShot):
            self._update(behaviour, None if stock is Behaviour else behaviour.decorated)
        elif stock is Parallel:
            synchronise = self._out.constant(behaviour.policy.synchronise)
            with self._block(f"if {name}.policy.synchronise is {synchronise}"):
                self._parallel(behaviour)
            with self._block("else"):
                self._leave_to_py_trees(name)
        else:
            condition = f"{name}.memory is {self._out.constant(behaviour.memory)}"
            if behaviour.status is RUNNING and behaviour.current_child is None:
                # Its running child was removed, to which py_trees' versions react differently.
                condition += f" and {name}.current_child is not None"
            with self._block(f"if {condition}"):
                self._sequence_or_selector(behaviour, is_selector=stock is Selector)
            with self._block("else"):
                self._leave_to_py_trees(name)

    def _leave_to_py_trees(self, name: str) -> None:
        self._line(f"{name}.tick_once()")
        self._line(f"status = {name}.status")

    def _update(self, behaviour: Behaviour, child: Behaviour | None) -> None:
        name = self._name(behaviour)
        self._call(behaviour, "initialise", only_if=f"{name}.status is not RUNNING")
        if child:
            is_one_shot = self._stock[id(behaviour)] is OneShot
            with self._block(f"if not {name}.final_status") if is_one_shot else nullcontext():
                self._tick(child)
        self._line(f"status = {name}.update()")
        with self._block("if status is not RUNNING"):
            self._line(f"if status is not FAILURE and status is not SUCCESS: status = checked_status({name}, status)")
            self._stop(behaviour, child)
        self._line(f"{name}.status = status")

    def _stop(self, behaviour: Behaviour, child: Behaviour | None) -> None:
        self._call(behaviour, "terminate", "status")
        if child:
            self._line(
                f"if status is INVALID or {self._name(child)}.status is RUNNING: interrupt_{self._name(child)}()"
            )

    def _interrupt_children(self, composite: Behaviour) -> None:
        for child in composite.children:
            with self._block(f"if {self._name(child)}.status is not INVALID"):
                self._interrupt(child, inline=not child.children)

    def _interrupt(self, behaviour: Any, inline: bool) -> None:
        name, stock = self._name(behaviour), self._stock[id(behaviour)]
        if not inline:
            self._line(f"interrupt_{name}()")
        elif stock is None:
            self._line(f"{name}.stop(INVALID)")
        else:
            if stock is Parallel:
                self._line(f"interrupt(children_of_{name}, RUNNING)")
            if stock in (Sequence, Selector, Parallel):
                self._line(f"{name}.current_child = None")
                self._interrupt_children(behaviour)
            self._call(behaviour, "terminate", "INVALID")
            if stock in (Decorator, EternalGuard, OneShot):
                self._interrupt(behaviour.decorated, inline=not behaviour.decorated.children)
            self._line(f"{name}.status = INVALID")

    def _write_interrupt(self, behaviour: Behaviour) -> None:
        with self._out.function(f"interrupt_{self._name(behaviour)}", ""):
            self._interrupt(behaviour, inline=True)

    def _write_tables(self, root: Behaviour) -> None:
        for behaviour in walk(root):
            if self._stock[id(behaviour)] in (Sequence, Selector, Parallel):
                pairs = "".join(f"({name}, interrupt_{name}), " for name in map(self._name, behaviour.children))
                self._out.statement(f"children_of_{self._name(behaviour)} = ({pairs})")

    def _sequence_or_selector(self, composite: Any, is_selector: bool) -> None:
        """`was` is the child that py_trees compares with, to decide whether later children are interrupted."""
        self._out.loops += 1
        name, children = self._name(composite), [self._name(child) for child in composite.children]
        was, at, remembers = f"was{self._out.loops}", f"at{self._out.loops}", composite.memory and len(children) > 1
        with self._block(f"if {name}.status is RUNNING"):
            self._line(f"{was} = {name}.current_child")
            if remembers:
                self._line(f"{at} = {name}.children.index({was}) if {was} is not None else 0")
                if is_selector and _BEFORE_2_4:  # it also stops the children that are already INVALID
                    self._line(f"for _, interrupt_child in children_of_{name}[:{at}]: interrupt_child()")
                elif is_selector:
                    self._line(f"if {at}: interrupt(children_of_{name}[:{at}])")
        with self._block("else"):
            self._line(f"{was} = {children[0] if is_selector else False}" + (f"; {at} = 0" if remembers else ""))
            if not is_selector:
                self._interrupt_children(composite)
        with self._block("while True"):
            for position, (child, child_name) in enumerate(zip(composite.children, children, strict=True)):
                last = position == len(children) - 1
                with self._block(f"if {at} <= {position}") if remembers and not last else nullcontext():
                    if not is_selector:
                        self._line(f"{name}.current_child = {child_name}")
                    self._tick(child)
                    if is_selector:
                        decided = f"{name}.current_child = {child_name}; break"
                        self._line(f"if status is not FAILURE and status is not INVALID: {decided}")
                    elif not last:
                        self._line("if status is not SUCCESS: break")
            if is_selector:
                self._line(f"status = FAILURE; {was} = {name}.current_child = {children[-1]}")
            self._line("break")
        if is_selector or not composite.memory:
            with self._block(f"if {was} is not False and {was} is not {name}.current_child"):
                self._line(f"interrupt(children_of_{name}[{name}.children.index({name}.current_child) + 1 :])")
        if not is_selector and not _BEFORE_2_4:
            self._line(f"if status is INVALID: interrupt_{name}()")
        self._line(f"{name}.status = status")
        self._out.loops -= 1

    def _parallel(self, parallel: Parallel) -> None:
        name = self._name(parallel)
        with self._block(f"if {name}.status is not RUNNING"):
            self._interrupt_children(parallel)
        for child in parallel.children:
            waits = parallel.policy.synchronise
            with self._block(f"if {self._name(child)}.status is not SUCCESS") if waits else nullcontext():
                self._tick(child)
        self._line(f"status = parallel_result({name})")
        self._line(f"if status is not RUNNING: interrupt(children_of_{name}, RUNNING)")
        self._line(f"{name}.status = status")


def _checked_status(behaviour: Behaviour, result: object) -> Status:
    if result is not INVALID:
        behaviour.logger.error(f"update() returned {result!r}, which is not a status, so it counts as INVALID")
    return INVALID


def _interrupt(children: Interruptible, only: Status | None = None) -> None:
    for child, interrupt in children:
        if child.status is not INVALID and (only is None or child.status is only):
            interrupt()


def _guard_passes(guard: EternalGuard) -> bool:
    result = guard.condition()
    if result is True or result is False:
        return bool(result)
    if not isinstance(result, Status):
        raise RuntimeError(f"the condition of '{guard.name}' must return a bool or a Status, not {type(result)}")
    return result is not FAILURE


def _parallel_result(parallel: Any) -> Status:
    children: list[Behaviour] = parallel.children
    policy, succeeded = parallel.policy, []
    for child in children:
        if child.status is FAILURE:
            parallel.current_child = child
            return FAILURE
        if child.status is SUCCESS:
            succeeded.append(child)
    parallel.current_child = children[-1]
    if not succeeded:
        return RUNNING
    if isinstance(policy, ParallelPolicy.SuccessOnAll):
        return SUCCESS if len(succeeded) == len(children) else RUNNING
    needed = succeeded if isinstance(policy, ParallelPolicy.SuccessOnOne) else policy.children
    if any(child.status is not SUCCESS for child in needed):
        return RUNNING
    parallel.current_child = needed[-1]
    return SUCCESS
