"""`Program`: a plan's compiled code, either plain or with probes for a watched agent."""

import copy
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from bt_ai.captured_values import PLAIN, capture
from bt_ai.engine import lifecycle
from bt_ai.engine.argument_checks import require_seconds
from bt_ai.engine.code_writer import CodeWriter
from bt_ai.engine.compiler import Compiler
from bt_ai.engine.expressions import Expressions
from bt_ai.engine.port_handles import assign
from bt_ai.engine.slots import Slots
from bt_ai.plan.binding import bind_script
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.script.codegen import RUNTIME
from bt_ai.status import FAILURE, RUNNING, SKIPPED, SUCCESS
from bt_ai.trace import HALTED, HALTING, STRIDE

if TYPE_CHECKING:
    from bt_ai.engine.brain import Brain

_SHARED = "children force halt handle instance returned_running finish_node yielded"
_NAMES: dict[str, Any] = RUNTIME | {name: getattr(lifecycle, name) for name in _SHARED.split()}
_NAMES |= {"SUCCESS": SUCCESS, "FAILURE": FAILURE, "RUNNING": RUNNING, "SKIPPED": SKIPPED}
_NAMES |= {"PLAIN": PLAIN, "capture": capture, "assign": assign, "require_seconds": require_seconds}


def _compile_script(plan: Plan, slots: Slots, reads: bool, node: PlanNode, text: str) -> Callable[["Brain"], Any]:
    """Compile a script that a key holds, which is not known until a tick reads it."""
    writer = CodeWriter(_NAMES)
    with writer.function("script"):
        code = Expressions(plan, node, writer, slots, reads).script(bind_script(text, node.scope))
        writer.line(f"return {code.text}")
    script: Callable[[Brain], Any] = writer.run(node.document.file)["script"]
    return script


class Program:
    def __init__(
        self, plan: Plan, slots: Slots, base: type["Brain"], probed: bool, forced: Collection[int], reads: bool
    ) -> None:
        self.nodes, self.slots = plan.nodes, slots
        self.compile_script = lru_cache(maxsize=256)(partial(_compile_script, plan, slots, reads))
        script_names: dict[tuple[int, str], str] = {}
        own = {"program": self, "script_names": script_names, "redirect": base._redirect, "fail": base._fail}
        self.writer = CodeWriter(_NAMES | own)
        Compiler(plan, slots, self.writer, probed, forced, reads).write(base._hosted(plan, forced))
        self.names = self.writer.run(plan.definition.document.file)
        self.scripts: dict[tuple[int, str], Callable[[Brain], Any]] = {
            which: self.names[name] for which, name in script_names.items()
        }
        self.halts = [self._halting(node, reads) for node in plan.nodes]
        # The compiled function is the method itself, so that nothing stands between the caller and the first leaf.
        self.names["tick"].__doc__ = base.tick.__doc__
        self.brain_type: type[Brain] = type("Brain", (base,), {"__slots__": (), "tick": self.names["tick"]})
        self.slow_path = copy.copy(self)
        """A copy of this program. `tick` does not recognise it, and so takes the slow path, `Brain._redirect`."""
        self.slow_path.slow_path = self.slow_path

    def _halting(
        self, node: PlanNode, watched: bool
    ) -> tuple[int, Sequence[int] | None, PlanNode | None, bool, tuple[int, int] | None]:
        """What `lifecycle.halt` needs to know of a node.

        That is its slot; its children, or None if any of them may be running; the node, if it has code to run on a
        halt; whether that code only closes a generator; and what to log before and after.
        """
        inlined = self.slots.inlines(node.type)
        below = [child.index for child in node.children] if inlined or not node.children else None
        only_closes = node.type.style == "generator" and not node.children and "_onHalted" not in node.scripts
        codes = (node.index * STRIDE + HALTING, node.index * STRIDE + HALTED) if watched else None
        return self.slots.running[node.index], below, node if self.slots.cleans_up(node) else None, only_closes, codes
