"""Writing a tree of py_trees' objects out as Python.

The code makes the calls and sets the attributes that py_trees would, in the same order, without its generators and
its logging. All state stays on the objects, so py_trees can take over at any node and at any tick.
"""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy
from py_trees.composites import Parallel, Selector
from py_trees.composites import Sequence as InOrder
from py_trees.decorators import Decorator, EternalGuard, OneShot

from bt_ai.engine.code_writer import CodeWriter
from bt_ai.py_trees_bridge.xml_export import walk
from bt_ai.status import FAILURE, RUNNING, SUCCESS, Status

INVALID = Status.INVALID
_COMPOSITE_METHODS = ("tick", "stop", "initialise", "terminate")
Drops = Sequence[tuple[Behaviour, Callable[[], None]]]


def compile_tree(root: Behaviour) -> Callable[[], Status]:
    return _Writer(root).tick


def _keeps(behaviour: Behaviour, stock: type, *methods: str) -> bool:
    return all(getattr(getattr(behaviour, name), "__func__", None) is getattr(stock, name) for name in methods)


def _stock_class(behaviour: Any) -> type | None:
    """The class whose `tick` and `stop` it has. None for what only py_trees can tick."""
    stock: type
    for stock in (Behaviour, Decorator, EternalGuard, OneShot):
        if _keeps(behaviour, stock, "tick", "stop"):
            return stock
    for stock in (InOrder, Selector, Parallel):
        if behaviour.children and _keeps(behaviour, stock, *_COMPOSITE_METHODS):
            return stock if stock is not Parallel or _has_sound_policy(behaviour) else None
    return None


def _has_sound_policy(parallel: Parallel) -> bool:
    if isinstance(policy := parallel.policy, ParallelPolicy.SuccessOnSelected):
        return bool(policy.children) and all(child in parallel.children for child in policy.children)
    return isinstance(policy, ParallelPolicy.SuccessOnAll | ParallelPolicy.SuccessOnOne)


class _Writer:
    """The code for a behaviour leaves its result in `status`. To drop one is to call `stop(INVALID)` on it."""

    def __init__(self, root: Behaviour) -> None:
        statuses = {status.name: status for status in Status}
        helpers = {function.__name__.lstrip("_"): function for function in (_checked, _drop, _allows, _conclude)}
        self._out = CodeWriter(statuses | helpers)
        self._line, self._block = self._out.line, self._out.block
        self._stock = {id(behaviour): _stock_class(behaviour) for behaviour in walk(root)}
        self._waiting = [root]
        while self._waiting:
            behaviour = self._waiting.pop()
            with self._out.function(f"tick_{self._name(behaviour)}", ""):
                self._tick(behaviour)
                self._line("return status")
        for behaviour in walk(root):
            self._write_drop(behaviour)
        self._write_tables(root)
        self.tick: Callable[[], Status] = self._out.run("of py_trees")[f"tick_{self._name(root)}"]

    def _name(self, behaviour: Behaviour) -> str:
        return self._out.constant(behaviour, "node")

    def _call(self, behaviour: Behaviour, method: str, argument: str = "", only_if: str = "") -> None:
        if not _keeps(behaviour, Behaviour, method):
            self._line(f"{only_if and f'if {only_if}: '}{self._name(behaviour)}.{method}({argument})")

    def _tick(self, behaviour: Any) -> None:
        name, stock = self._name(behaviour), self._stock[id(behaviour)]
        if behaviour.children and (self._out.too_deep or self._out.too_long):
            self._waiting.append(behaviour)
            self._line(f"status = tick_{name}()")
        elif stock is None:
            self._leave_to_py_trees(name)
        elif stock is EternalGuard:
            with self._block(f"if allows({name})"):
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
            with self._block(f"if {name}.memory is {self._out.constant(behaviour.memory)}"):
                self._in_order(behaviour, selects=stock is Selector)
            with self._block("else"):
                self._leave_to_py_trees(name)

    def _leave_to_py_trees(self, name: str) -> None:
        self._line(f"{name}.tick_once()")
        self._line(f"status = {name}.status")

    def _update(self, behaviour: Behaviour, child: Behaviour | None) -> None:
        name = self._name(behaviour)
        self._call(behaviour, "initialise", only_if=f"{name}.status is not RUNNING")
        if child:
            spent = self._stock[id(behaviour)] is OneShot
            with self._block(f"if not {name}.final_status") if spent else nullcontext():
                self._tick(child)
        self._line(f"status = {name}.update()")
        with self._block("if status is not RUNNING"):
            self._line(f"if status is not FAILURE and status is not SUCCESS: status = checked({name}, status)")
            self._stop(behaviour, child)
        self._line(f"{name}.status = status")

    def _stop(self, behaviour: Behaviour, child: Behaviour | None) -> None:
        self._call(behaviour, "terminate", "status")
        if child:
            self._line(f"if status is INVALID or {self._name(child)}.status is RUNNING: drop_{self._name(child)}()")

    def _drop_children(self, composite: Behaviour) -> None:
        for child in composite.children:
            with self._block(f"if {self._name(child)}.status is not INVALID"):
                self._drop(child, inline=not child.children)

    def _drop(self, behaviour: Any, inline: bool) -> None:
        name, stock = self._name(behaviour), self._stock[id(behaviour)]
        if not inline:
            self._line(f"drop_{name}()")
        elif stock is None:
            self._line(f"{name}.stop(INVALID)")
        else:
            if stock is Parallel:
                self._line(f"drop(below_{name}, RUNNING)")
            if stock in (InOrder, Selector, Parallel):
                self._line(f"{name}.current_child = None")
                self._drop_children(behaviour)
            self._call(behaviour, "terminate", "INVALID")
            if stock in (Decorator, EternalGuard, OneShot):
                self._drop(behaviour.decorated, inline=not behaviour.decorated.children)
            self._line(f"{name}.status = INVALID")

    def _write_drop(self, behaviour: Behaviour) -> None:
        with self._out.function(f"drop_{self._name(behaviour)}", ""):
            self._drop(behaviour, inline=True)

    def _write_tables(self, root: Behaviour) -> None:
        for behaviour in walk(root):
            if self._stock[id(behaviour)] in (InOrder, Selector, Parallel):
                pairs = "".join(f"({name}, drop_{name}), " for name in map(self._name, behaviour.children))
                self._out.statement(f"below_{self._name(behaviour)} = ({pairs})")

    def _in_order(self, composite: Any, selects: bool) -> None:
        """`was` is the child that py_trees compares with, to tell whether those after the deciding one are dropped."""
        self._out.loops += 1
        name, children = self._name(composite), [self._name(child) for child in composite.children]
        was, at, remembers = f"was{self._out.loops}", f"at{self._out.loops}", composite.memory and len(children) > 1
        with self._block(f"if {name}.status is RUNNING"):
            self._line(f"{was} = {name}.current_child")
            if remembers:
                self._line(f"{at} = {name}.children.index({was}) if {was} is not None else 0")
                if selects:
                    self._line(f"if {at}: drop(below_{name}[:{at}])")
        with self._block("else"):
            self._line(f"{was} = {children[0] if selects else False}" + (f"; {at} = 0" if remembers else ""))
            if not selects:
                self._drop_children(composite)
        with self._block("while True"):
            for position, (child, called) in enumerate(zip(composite.children, children, strict=True)):
                last = position == len(children) - 1
                with self._block(f"if {at} <= {position}") if remembers and not last else nullcontext():
                    if not selects:
                        self._line(f"{name}.current_child = {called}")
                    self._tick(child)
                    if selects:
                        decided = f"{name}.current_child = {called}; break"
                        self._line(f"if status is not FAILURE and status is not INVALID: {decided}")
                    elif not last:
                        self._line("if status is not SUCCESS: break")
            if selects:
                self._line(f"status = FAILURE; {was} = {name}.current_child = {children[-1]}")
            self._line("break")
        if selects or not composite.memory:
            with self._block(f"if {was} is not False and {was} is not {name}.current_child"):
                self._line(f"drop(below_{name}[{name}.children.index({name}.current_child) + 1 :])")
        if not selects:
            self._line(f"if status is INVALID: drop_{name}()")
        self._line(f"{name}.status = status")
        self._out.loops -= 1

    def _parallel(self, parallel: Parallel) -> None:
        name = self._name(parallel)
        with self._block(f"if {name}.status is not RUNNING"):
            self._drop_children(parallel)
        for child in parallel.children:
            waits = parallel.policy.synchronise
            with self._block(f"if {self._name(child)}.status is not SUCCESS") if waits else nullcontext():
                self._tick(child)
        self._line(f"status = conclude({name})")
        self._line(f"if status is not RUNNING: drop(below_{name}, RUNNING)")
        self._line(f"{name}.status = status")


def _checked(behaviour: Behaviour, result: object) -> Status:
    if result is not INVALID:
        behaviour.logger.error(f"update() returned {result!r}, which is no status, so it counts as INVALID")
    return INVALID


def _drop(children: Drops, only: Status | None = None) -> None:
    for child, drop in children:
        if child.status is not INVALID and (only is None or child.status is only):
            drop()


def _allows(guard: EternalGuard) -> bool:
    result = guard.condition()
    if result is True or result is False:
        return bool(result)
    if not isinstance(result, Status):
        raise RuntimeError(f"the condition of '{guard.name}' must return a bool or a Status, not {type(result)}")
    return result is not FAILURE


def _conclude(parallel: Any) -> Status:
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
