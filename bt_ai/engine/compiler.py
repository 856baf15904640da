"""Generates the Python for a plan. The code for a node leaves its result in the local `status`."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext

from bt_ai.builtin.core import SCRIPT, SCRIPT_CONDITION
from bt_ai.engine.code_writer import CodeWriter
from bt_ai.engine.composites import CompositeWriter, likely_returns_bool
from bt_ai.engine.expressions import Expressions
from bt_ai.engine.slots import Slots
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.script.parser import Script
from bt_ai.trace import FAILED, GUARD, RESUME, START, STILL_RUNNING, STRIDE, SUCCEEDED, WAS_SKIPPED

_FORCED_BY = {"_failureIf": "FAILURE", "_successIf": "SUCCESS", "_skipIf": "SKIPPED", "_while": "SKIPPED"}


class Compiler:
    """Writes a plan's `tick`. `probed` code logs a trace, and checks each node in `forced` for a forced result."""

    def __init__(
        self, plan: Plan, slots: Slots, writer: CodeWriter, probed: bool, forced: Collection[int], reads: bool
    ) -> None:
        self._logs_reads = reads
        self._plan, self.slots, self.out, self.probed, self.forced = plan, slots, writer, probed, forced
        self._line, self._block = writer.line, writer.block
        self._waiting: list[PlanNode] = []

    def write(self, hosted: Sequence[PlanNode] | None = None) -> None:
        """Write `tick`. For the py-trees engine, write a function for each of the nodes that it `hosted`."""
        with self.out.function("tick", "brain, dt"):
            self._line("if type(dt) is not float: dt = require_seconds(dt)")
            with self._block("if not (dt >= 0.0 and dt < 1e300 and brain._program is program)"):
                self._line("return redirect(brain, dt)")
            self._line("brain.dt = dt")
            self._line("brain.time += dt")
            self._line("brain.ticks += 1")
            with self._block("try"):
                if hosted is None:
                    self.node(self._plan.nodes[0])
                else:
                    self._line("status = brain._tick_root()")
            self.out.node = None
            with self._block("except BaseException as error"):
                self._line("fail(brain, error)")
            if self.probed:
                self._line("brain._last_log, brain._log = log, []")
            self._line("return status")
        self._waiting += hosted or ()
        while self._waiting:
            node = self._waiting.pop()
            with self.out.function(f"node_{node.index}"):
                self.node(node)
                self._line("return status")
        for node in self._plan.nodes:
            if node.scripts or node.bindings:
                self._script_functions(node)

    def _script_functions(self, node: PlanNode) -> None:
        """Write a function for each script that runs on demand: on a halt, as a rating, or through a port."""
        asked_for = ("_onHalted", node.parent.type.rated_by if node.parent else "")
        scripts = {name: script for name, script in node.scripts.items() if name in asked_for}
        if node.type.style != "inline":
            scripts |= {name: script for name, script in node.bindings.items() if isinstance(script, Script)}
        for name, script in scripts.items():
            function = f"script_{len(self.out.names['script_names'])}"
            self.out.names["script_names"][node.index, name] = function
            with self.out.function(function):
                self.out.node = node
                self._line(f"return {self._expressions(node).script(script).text}")

    def _expressions(self, node: PlanNode) -> Expressions:
        return Expressions(self._plan, node, self.out, self.slots, self._logs_reads)

    def running(self, node: PlanNode) -> str:
        return f"state[{self.slots.running[node.index]}]"

    def node(self, node: PlanNode) -> None:
        self.out.node = node
        if node.children and (self.out.too_deep or self.out.too_long):
            self._waiting.append(node)
            self._line(f"status = node_{node.index}(brain)")
            return
        self.log_entry(node)
        forced = node.index in self.forced
        with self._block(f"if (status := force(brain, {node.index})) is None") if forced else nullcontext():
            preconditions = [name for name in _FORCED_BY if name in node.scripts]
            if preconditions:
                self._preconditions(node, preconditions)
            with self._block("else") if preconditions else nullcontext():
                self._body(node)
        self.out.node = node
        if node.scripts:
            self._postconditions(node)
        self.log_exit(node)

    def log_entry(self, node: PlanNode) -> None:
        if self.probed:
            code = node.index * STRIDE
            self._line(f"log.append({code + RESUME} if {self.running(node)} else {code + START})")

    def log_exit(self, node: PlanNode) -> None:
        if self.probed:
            code = node.index * STRIDE
            ended = f"{code + SUCCEEDED} if status is SUCCESS else {code + FAILED} if status is FAILURE"
            self._line(
                f"log.append({code + STILL_RUNNING} if status is RUNNING else {ended} else {code + WAS_SKIPPED})"
            )

    def _preconditions(self, node: PlanNode, names: list[str]) -> None:
        for name in names:
            test = self._expressions(node).test(node.scripts[name])
            test = f"not {test}" if name == "_while" else f"not {self.running(node)} and {test}"
            with self._block(f"{'if' if name == names[0] else 'elif'} {test}"):
                if self.probed:
                    self._line(f"log.append(({GUARD}, {name!r}, None))")
                if name == "_while":
                    self._line(f"if {self.running(node)}: halt(brain, {node.index})")
                self._line(f"status = {_FORCED_BY[name]}")

    def _postconditions(self, node: PlanNode) -> None:
        ended = {"_onSuccess": "status is SUCCESS", "_onFailure": "status is FAILURE"}
        for name, test in {**ended, "_post": " or ".join(ended.values())}.items():
            if name in node.scripts:
                with self._block(f"if {test}"):
                    self._expressions(node).write_statements(node.scripts[name])

    def _body(self, node: PlanNode) -> None:
        declared = node.type
        if declared is SCRIPT:
            self._expressions(node).write_statements(_code(node))
            self._line("status = SUCCESS")
        elif not self.slots.inlines(declared):
            if self.slots.inlining:
                self._waiting += node.children
            self._begin(node)
            self.finish(node)
        elif declared.flow:
            CompositeWriter(self, node).write()
        else:
            self.node(node.children[0])
            self.out.node = node
            if declared.mapping:
                renamed = "".join(f"{new.name} if status is {old.name} else " for old, new in declared.mapping.items())
                self._line(f"status = {renamed}status")

    def value(self, node: PlanNode) -> str:
        expressions = self._expressions(node)
        if node.type is SCRIPT_CONDITION:
            return f"SUCCESS if {expressions.test(_code(node))} else FAILURE"
        return expressions.call()

    def _begin(self, node: PlanNode) -> None:
        """Write the call of the node's own code."""
        running = self.running(node)
        if node.type.style != "generator":
            self._line(f"status = {self.value(node)}")
        else:
            self._line(f"steps = {running}")
            self._line(f"if not steps: steps = {running} = {self.value(node)}")
            with self._block("try"):
                self._line("status = next(steps)")
            with self._block("except StopIteration as end"):
                self._line("status = end.value")
                self._line(f"if status is RUNNING: returned_running(brain, {node.index})")
            with self._block("else"):
                self._line(f"if status is not None and status is not RUNNING: yielded(brain, {node.index}, status)")
                self._line("status = RUNNING")

    def finish(self, node: PlanNode) -> None:
        """Write the code that turns the call's result into a status, and stores whether the node runs."""
        declared, running = node.type, self.running(node)
        finish = f"status = finish_node(brain, {node.index}, status)"
        if declared is SCRIPT_CONDITION:
            return
        if declared.style == "generator":
            self._line(f"if status is not RUNNING: {finish}")
            return
        if likely_returns_bool(node):
            self._line(f"if status is False: status = FAILURE; {running} = 0")
            self._line(f"elif status is True: status = SUCCESS; {running} = 0")
        else:
            self._line(f"if status is RUNNING: {running} = 1")
        ended = "status is SUCCESS or status is FAILURE"
        if not node.children:
            self._line(f"elif {ended}: {running} = 0")
        elif self.slots.inlining:
            if node.can_skip and not hasattr(declared.code, "passed_over"):
                ended += " or status is SKIPPED"
            self._line(f"elif ({ended}) and not ({' or '.join(map(self.running, node.children))}): {running} = 0")
        self._line(f"else: {finish}")


def _code(node: PlanNode) -> Script:
    script = node.bindings["code"]
    assert isinstance(script, Script)
    return script
