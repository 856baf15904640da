"""Writing a plan out as Python. The code for a node leaves its result in the local `status`."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext

from bt_ai.builtin.core import SCRIPT, SCRIPT_CONDITION
from bt_ai.engine.expressions import Expressions
from bt_ai.engine.listing import Listing
from bt_ai.engine.slots import Slots
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.script.syntax import Script
from bt_ai.status import SUCCESS
from bt_ai.trace import FAILED, GUARD, RESUME, START, STILL_RUNNING, STOOD_ASIDE, STRIDE, SUCCEEDED

# CPython allows 20 nested loops and try blocks, and 100 levels of indentation. Deeper nodes get their own function.
_MOST_LOOPS = 12
_MOST_INDENTS = 60
_GROUP = 8
"""A long sequence with memory finds its running child through groups of this many."""
_FORCED_BY = {"_failureIf": "FAILURE", "_successIf": "SUCCESS", "_skipIf": "SKIPPED", "_while": "SKIPPED"}


class Compiler:
    """`probed` code logs a trace. It asks before each node in `forced` whether a debugger dictates the result."""

    def __init__(self, plan: Plan, slots: Slots, listing: Listing, probed: bool, forced: Collection[int]) -> None:
        self._plan, self._slots, self._out, self._probed, self._forced = plan, slots, listing, probed, forced
        self._line, self._block = listing.line, listing.block
        self._waiting: list[PlanNode] = []

    def write(self, hosted: Sequence[PlanNode] | None = None) -> None:
        """Write `tick`. For the py-trees engine, write a function for each of the nodes that it `hosted`."""
        with self._out.function("tick", "brain, dt"):
            with self._block("if not (0.0 <= dt < 1e300 and brain._program is program)"):
                self._line("return redirect(brain, dt)")
            self._line("brain.dt = dt")
            self._line("brain.time += dt")
            self._line("brain.ticks += 1")
            with self._block("try"):
                if hosted is None:
                    self._node(self._plan.nodes[0])
                else:
                    self._line("status = brain._tick_root()")
            self._out.node = None
            with self._block("except BaseException as error"):
                self._line("fail(brain, error)")
            if self._probed:
                self._line("brain._last_log, brain._log = log, []")
            self._line("return status")
        self._waiting += hosted or ()
        while self._waiting:
            node = self._waiting.pop()
            with self._out.function(f"node_{node.index}"):
                self._node(node)
                self._line("return status")
        for node in self._plan.nodes:
            if node.scripts or node.bindings:
                self._script_functions(node)

    def _script_functions(self, node: PlanNode) -> None:
        """Scripts that are run on request: on a halt, as a rating, or through an `Expression` port."""
        asked_for = ("_onHalted", node.parent.type.rated_by if node.parent else "")
        scripts = {name: script for name, script in node.scripts.items() if name in asked_for}
        if node.type.style != "inline":
            scripts |= {name: script for name, script in node.bindings.items() if isinstance(script, Script)}
        for name, script in scripts.items():
            function = f"script_{len(self._out.names['script_names'])}"
            self._out.names["script_names"][node.index, name] = function
            with self._out.function(function):
                self._out.node = node
                self._line(f"return {self._expressions(node).script(script).text}")

    def _expressions(self, node: PlanNode) -> Expressions:
        return Expressions(node, self._out, self._slots, self._probed)

    def _running(self, node: PlanNode) -> str:
        return f"state[{self._slots.running[node.index]}]"

    def _node(self, node: PlanNode) -> None:
        self._out.node = node
        if node.children and (self._out.loops >= _MOST_LOOPS or self._out.indent >= _MOST_INDENTS):
            self._waiting.append(node)
            self._line(f"status = node_{node.index}(brain)")
            return
        self._log_entry(node)
        forced = node.index in self._forced
        with self._block(f"if (status := force(brain, {node.index})) is None") if forced else nullcontext():
            preconditions = [name for name in _FORCED_BY if name in node.scripts]
            if preconditions:
                self._preconditions(node, preconditions)
            with self._block("else") if preconditions else nullcontext():
                self._body(node)
        self._out.node = node
        if node.scripts:
            self._postconditions(node)
        self._log_exit(node)

    def _log_entry(self, node: PlanNode) -> None:
        if self._probed:
            code = node.index * STRIDE
            self._line(f"log.append({code + RESUME} if {self._running(node)} else {code + START})")

    def _log_exit(self, node: PlanNode) -> None:
        if self._probed:
            code = node.index * STRIDE
            ended = f"{code + SUCCEEDED} if status is SUCCESS else {code + FAILED} if status is FAILURE"
            self._line(
                f"log.append({code + STILL_RUNNING} if status is RUNNING else {ended} else {code + STOOD_ASIDE})"
            )

    def _preconditions(self, node: PlanNode, names: list[str]) -> None:
        for name in names:
            test = self._expressions(node).test(node.scripts[name])
            test = f"not {test}" if name == "_while" else f"not {self._running(node)} and {test}"
            with self._block(f"{'if' if name == names[0] else 'elif'} {test}"):
                if self._probed:
                    self._line(f"log.append(({GUARD}, {name!r}, None))")
                if name == "_while":
                    self._line(f"if {self._running(node)}: halt(brain, {node.index})")
                self._line(f"status = {_FORCED_BY[name]}")

    def _postconditions(self, node: PlanNode) -> None:
        ended = {"_onSuccess": "status is SUCCESS", "_onFailure": "status is FAILURE"}
        for name, test in {**ended, "_post": " or ".join(ended.values())}.items():
            if name in node.scripts:
                self._line(f"if {test}: {self._expressions(node).script(node.scripts[name]).text}")

    def _body(self, node: PlanNode) -> None:
        declared = node.type
        if declared is SCRIPT:
            self._line(self._expressions(node).script(_code(node)).text)
            self._line("status = SUCCESS")
        elif not self._slots.inlines(declared):
            if self._slots.inlining:
                self._waiting += node.children
            self._begin(node)
            self._finish(node)
        elif declared.flow:
            self._flow(node)
        else:
            self._node(node.children[0])
            self._out.node = node
            if declared.mapping:
                renamed = "".join(f"{new.name} if status is {old.name} else " for old, new in declared.mapping.items())
                self._line(f"status = {renamed}status")

    def _value(self, node: PlanNode) -> str:
        expressions = self._expressions(node)
        if node.type is SCRIPT_CONDITION:
            return f"SUCCESS if {expressions.test(_code(node))} else FAILURE"
        return expressions.call()

    def _begin(self, node: PlanNode) -> None:
        """Run the node's own code."""
        running = self._running(node)
        if node.type.style != "generator":
            self._line(f"status = {self._value(node)}")
        else:
            self._line(f"if not {running}: {running} = {self._value(node)}")
            with self._block("try"):
                self._line(f"status = next({running})")
            with self._block("except StopIteration as end"):
                self._line("status = end.value")
                self._line(f"if status is RUNNING: returned_running(brain, {node.index})")
            with self._block("else"):
                self._line(f"if status is not None and status is not RUNNING: yielded(brain, {node.index}, status)")
                self._line("status = RUNNING")

    def _finish(self, node: PlanNode) -> None:
        """Turn what that code gave into a status, and note whether the node runs. `settle` does the rare cases."""
        running, settle = self._running(node), f"status = settle(brain, {node.index}, status)"
        if node.type is SCRIPT_CONDITION:
            return
        unusual = "(status is not SUCCESS and status is not FAILURE)"
        if node.type.style == "generator":
            self._line(f"if status is not RUNNING: {settle}")
        elif node.type.kind == "condition":
            self._line(f"if {running}: {settle}")
            self._line("elif status is True: status = SUCCESS")
            self._line("elif status is False: status = FAILURE")
            self._line(f"elif {unusual}: {settle}")
        else:
            if node.children and not self._slots.inlining:
                unusual = "True"
            elif node.children:
                unusual = " or ".join([*map(self._running, node.children), unusual])
                if node.can_skip:
                    unusual = unusual[:-1] + " and status is not SKIPPED)"
            self._line(f"if status is RUNNING: {running} = 1")
            self._line(f"elif {running} or {unusual}: {settle}")

    def _flow(self, node: PlanNode, begun: bool = False) -> None:
        """`at` is the child that gave the result, counted from 1. With `begun`, the first child's code has run."""
        flow, running = node.type.flow, self._running(node)
        assert flow is not None
        self._out.loops += 1
        at, acted = f"at{self._out.loops}", f"acted{self._out.loops}"
        remembered = f"state[{self._slots.own.get((node.index, '_acted'))}]"
        if flow.memory:
            self._line(f"{at} = {running}")
        if node.can_skip:
            self._line(f"{acted} = {at} and {remembered}" if flow.memory else f"{acted} = False")
        with self._block("while True"):
            self._children(node, 0, len(node.children), begun)
            if node.children[-1].can_skip:
                ending = f"{flow.proceed.name} if {acted} else SKIPPED" if node.can_skip else flow.proceed.name
                self._line(f"status = {ending}")
            self._line(f"{at} = {len(node.children)}; break")
        self._out.loops -= 1
        if not flow.memory and len(node.children) > 1:
            self._line(f"if {running} > {at}: displace(brain, {node.index})")
        if flow.memory and node.can_skip:
            self._line(f"{remembered} = {acted}")
        self._line(f"{running} = {at} if status is RUNNING else 0")

    def _children(self, node: PlanNode, first: int, end: int, begun: bool) -> None:
        assert node.type.flow is not None
        if not node.type.flow.memory or end - first == 1:
            for position in range(first, end):
                self._child(node, position, begun and not position)
            return
        size = 1
        while size * _GROUP < end - first:
            size *= _GROUP
        for start in range(first, end, size):
            stop = min(start + size, end)
            with self._block(f"if at{self._out.loops} <= {stop}") if stop < end else nullcontext():
                self._children(node, start, stop, begun)

    def _child(self, node: PlanNode, position: int, begun: bool) -> None:
        assert node.type.flow is not None
        child, proceed, level = node.children[position], node.type.flow.proceed.name, self._out.loops
        last = position == len(node.children) - 1
        leave = f"at{level} = {position + 1}; break"
        if not last and self._is_guarded(child, node):
            self._guarded(child, proceed, leave)
            return
        if begun:
            self._out.node = child
            self._finish(child)
            self._log_exit(child)
        else:
            self._node(child)
        self._out.node = node
        if node.can_skip:
            self._line(f"if status is {proceed}: acted{level} = True")
            self._line(f"elif status is not SKIPPED: {leave}")
        elif child.can_skip:
            self._line(f"if status is not {proceed} and status is not SKIPPED: {leave}")
        elif not last:
            self._line(f"if status is not {proceed}: {leave}")

    def _is_guarded(self, branch: PlanNode, parent: PlanNode) -> bool:
        """Whether `branch` starts with a plain leaf that can send its parent straight on to the next branch."""
        flow, outer = branch.type.flow, parent.type.flow
        if not flow or not outer or flow.proceed is outer.proceed or self._out.loops >= _MOST_LOOPS:
            return False
        guard = branch.children[0]
        if len(branch.children) < 2:
            return False
        plain = guard.type is SCRIPT_CONDITION or (guard.type.style == "function" and not guard.children)
        return plain and not any(node.scripts or node.index in self._forced for node in (branch, guard))

    def _guarded(self, branch: PlanNode, proceed: str, leave: str) -> None:
        """Most of a tick goes on idle branches whose guard says no. Each costs one call and two tests."""
        guard, running = branch.children[0], self._running(branch)
        assert branch.type.flow is not None
        self._out.node = guard
        value = self._value(guard)
        test = f"(status := {value}) is not {proceed}"
        if guard.type is not SCRIPT_CONDITION:
            test = f"(status := {value}) is not {proceed == SUCCESS.name} and status is not {proceed}"
        codes = branch.index * STRIDE, guard.index * STRIDE
        if self._probed:
            self._line(f"if not {running}: log += ({codes[0] + START}, {codes[1] + START})")
        with self._block(f"if {running} or {test}"):
            with self._block(f"if {running}"):
                self._log_entry(branch)
                with self._block(f"if {running} == 1") if branch.type.flow.memory else nullcontext():
                    self._log_entry(guard)
                    self._line(f"status = {value}")
            self._out.node = branch
            self._flow(branch, begun=True)
            self._log_exit(branch)
            self._line(f"if status is not {proceed}: {leave}")
        if self._probed:
            result = SUCCEEDED if proceed == SUCCESS.name else FAILED
            self._line(f"else: log += ({codes[1] + result}, {codes[0] + result})")


def _code(node: PlanNode) -> Script:
    script = node.bindings["code"]
    assert isinstance(script, Script)
    return script
