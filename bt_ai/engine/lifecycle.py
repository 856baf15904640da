"""The functions that compiled code calls when a node starts, ends or is halted. Both engines share them."""

import inspect
import math
from collections.abc import Collection
from types import MethodType
from typing import TYPE_CHECKING, Any, NoReturn

from bt_ai.engine.port_handles import connect
from bt_ai.engine.tick_errors import raise_tick_error
from bt_ai.errors import Error
from bt_ai.nodes.context import Child
from bt_ai.plan.plan import PlanNode
from bt_ai.script.operators import describe, number
from bt_ai.status import FAILURE, RUNNING, SKIPPED, SUCCESS, Status
from bt_ai.trace import FORCED

if TYPE_CHECKING:
    from bt_ai.engine.brain import Brain


class ChildHandle(Child):
    """The `Child` of the compiled engine."""

    __slots__ = ("_brain", "_node", "_slot", "_state")

    def __init__(self, brain: "Brain", node: PlanNode) -> None:
        self._brain, self._node = brain, node
        self._state, self._slot = brain._state, brain._program.slots.running[node.index]
        self.rebind()

    def rebind(self) -> None:
        """Point `tick` at the brain's current code, which changes when watching starts or stops."""
        self.tick = MethodType(self._brain._program.names[f"node_{self._node.index}"], self._brain)

    @property
    def running(self) -> bool:
        return self._state[self._slot] != 0  # type: ignore[no-any-return]

    @property
    def name(self) -> str:
        return self._node.name

    def halt(self) -> None:
        if self._state[self._slot]:
            halt(self._brain, self._node.index)

    def rating(self) -> float | None:
        node = self._node
        if not node.parent or not (script := self._brain._program.scripts.get((node.index, node.parent.type.rated_by))):
            return None
        if math.isnan(value := number(script(self._brain))):
            raise Error(f"{node.parent.type.rated_by} of {node.name} is not a number")
        return value


def children(brain: "Brain", index: int) -> Any:
    node = brain._program.nodes[index]
    handles = tuple([brain._child(child) for child in node.children])
    return _keep(brain, index, "_children", handles if node.type.kind == "control" else handles[0])


def instance(brain: "Brain", index: int) -> Any:
    return _keep(brain, index, "_instance", brain._program.nodes[index].type.code().tick)


def handle(brain: "Brain", index: int, port: str) -> Any:
    node = brain._program.nodes[index]
    return _keep(brain, index, port, connect(brain, node, node.type.ports[port], node.bindings.get(port)))


def _keep(brain: "Brain", index: int, purpose: str, value: Any) -> Any:
    brain._state[brain._program.slots.own[index, purpose]] = value
    return value


def finish_node(brain: "Brain", index: int, result: Status) -> Status:
    """Turn what a node's code returned into a status, and halt its children if it has ended."""
    node = brain._program.nodes[index]
    status = result
    if status is not SUCCESS and status is not FAILURE and status is not RUNNING:
        status = _status_of(node, result)
    brain._state[index] = 1 if status is RUNNING else 0
    if node.children and status is not RUNNING:
        brain._halt_children(node)
        if status is SKIPPED and (hook := _hook(brain, node, "passed_over")) and _is_passed_over(node):
            hook()
    return status


def _is_passed_over(node: PlanNode) -> bool:
    """Whether a skipped node's parent moves on. A parallel ticks a skipped child again, and so does the root."""
    above = node.parent
    while above and above.type.kind != "control":
        if above.type.asks_again:
            return False
        above = above.parent
    return above is not None and not above.type.asks_again


def _status_of(node: PlanNode, result: object) -> Status:
    if result is True or result is False:
        return SUCCESS if result else FAILURE
    if result is SKIPPED and node.children:
        if not node.can_skip:
            raise Error("it returned SKIPPED, although no child did", hint="declare it with may_skip=True")
        return SKIPPED
    pending = inspect.isgenerator(result) or inspect.isawaitable(result)
    truthful = node.type.kind == "condition" or type(result).__name__ == "bool"
    if truthful and not pending and result is not None and result is not SKIPPED:
        return SUCCESS if result else FAILURE
    wanted = "True or False" if node.type.kind == "condition" else "Status.SUCCESS, FAILURE or RUNNING"
    if node.type.style == "generator":
        wanted = "Status.SUCCESS or FAILURE"
    what = "ended without returning a status" if result is None else f"returned {describe(result)}, which is no status"
    raise Error(f"it {what}", hint=f"return {wanted}")


def yielded(_: "Brain", __: int, value: Any) -> NoReturn:
    raise Error(f"it yielded {describe(value)}", hint="a bare yield means RUNNING; use return for a result")


def returned_running(_: "Brain", __: int) -> NoReturn:
    raise Error("the generator returned RUNNING, but it has ended", hint="use yield to keep running")


def halt(brain: "Brain", index: int) -> None:
    """Halt a node if it runs: first its children, then its own code, then its `_onHalted` script."""
    state = brain._state
    slot, below, node, only_closes, codes = brain._program.halts[index]
    if not (running := state[slot]):
        return
    if codes:
        brain._log.append(codes[0])
    if below:
        halt(brain, below[running - 1 if slot == index else 0])
    elif below is None:
        brain._halt_children(brain._program.nodes[index])
    state[slot] = 0
    if node is not None:
        try:
            running.close() if only_closes else _clean_up(brain, node, running)
        except Exception as error:
            raise_tick_error(brain, error, node)
    if codes:
        brain._log.append(codes[1])


def _clean_up(brain: "Brain", node: PlanNode, running: Any) -> None:
    if node.type.style == "generator":
        running.close()
    elif hook := _hook(brain, node, "halt"):
        hook()
    if node.children and not brain._program.slots.inlines(node.type):
        brain._halt_children(node)  # the clean-up may have ticked one
    if script := brain._program.scripts.get((node.index, "_onHalted")):
        script(brain)


def clean_up_unfinished(brain: "Brain", node: PlanNode, cut_short: Collection[int]) -> None:
    """Call `halt` on a node's instance whose first tick raised, if its `id` is in `cut_short`."""
    hook = _hook(brain, node, "halt")
    if hook and not brain._state[node.index] and id(hook.__self__) in cut_short:
        hook()
        brain._halt_children(node)


def _hook(brain: "Brain", node: PlanNode, name: str) -> Any:
    slot = brain._program.slots.own.get((node.index, "_instance"))
    return slot and brain._state[slot] and getattr(brain._state[slot].__self__, name, None)


def force(brain: "Brain", index: int) -> Status | None:
    """The result that a debugger has forced for a node, if any."""
    if index not in brain._forced:
        return None
    status, once = brain._forced[index]
    if once:
        del brain._forced[index]
    brain._log.append((FORCED, "", None))
    brain._halt(brain._program.nodes[index])
    return status
