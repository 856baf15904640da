"""A plan's compiled code, in one of its variants: plain, or with probes for a watched agent."""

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

_SHARED = "children force halt handle instance returned_running settle yielded"
_NAMES: dict[str, Any] = RUNTIME | {name: getattr(lifecycle, name) for name in _SHARED.split()}
_NAMES |= {"SUCCESS": SUCCESS, "FAILURE": FAILURE, "RUNNING": RUNNING, "SKIPPED": SKIPPED}
_NAMES |= {"PLAIN": PLAIN, "snapshot": capture, "assign": assign, "require_seconds": require_seconds}


def _compile_script(plan: Plan, slots: Slots, reads: bool, node: PlanNode, text: str) -> Callable[["Brain"], Any]:
    """For a script that a key holds, which is not known until a tick reads it."""
    listing = CodeWriter(_NAMES)
    with listing.function("script"):
        code = Expressions(plan, node, listing, slots, reads).script(bind_script(text, node.scope))
        listing.line(f"return {code.text}")
    script: Callable[[Brain], Any] = listing.run(node.document.file)["script"]
    return script


class Program:
    def __init__(
        self, plan: Plan, slots: Slots, base: type["Brain"], probed: bool, forced: Collection[int], reads: bool
    ) -> None:
        self.nodes, self.slots = plan.nodes, slots
        self.compile_script = lru_cache(maxsize=256)(partial(_compile_script, plan, slots, reads))
        script_names: dict[tuple[int, str], str] = {}
        own = {"program": self, "script_names": script_names, "redirect": base._redirect, "fail": base._fail}
        self.listing = CodeWriter(_NAMES | own)
        Compiler(plan, slots, self.listing, probed, forced, reads).write(base._hosted(plan, forced))
        self.names = self.listing.run(plan.definition.document.file)
        self.scripts: dict[tuple[int, str], Callable[[Brain], Any]] = {
            which: self.names[name] for which, name in script_names.items()
        }
        self.halts = [self._halting(node, reads) for node in plan.nodes]
        # The compiled function is the method itself, so that nothing stands between the caller and the first leaf.
        self.names["tick"].__doc__ = base.tick.__doc__
        self.brain_type: type[Brain] = type("Brain", (base,), {"__slots__": (), "tick": self.names["tick"]})
        self.detour = copy.copy(self)
        """The same, but not the one that `tick` expects. A brain that has it is sent to `Brain._redirect`."""
        self.detour.detour = self.detour

    def _halting(
        self, node: PlanNode, watched: bool
    ) -> tuple[int, Sequence[int] | None, PlanNode | None, bool, tuple[int, int] | None]:
        """Its slot; its children, or None where any of them may be running; itself, if it has code to run on a halt;
        whether that is just the closing of a generator; and what to log before and after."""
        inlined = self.slots.inlines(node.type)
        below = [child.index for child in node.children] if inlined or not node.children else None
        only_closes = node.type.style == "generator" and not node.children and "_onHalted" not in node.scripts
        codes = (node.index * STRIDE + HALTING, node.index * STRIDE + HALTED) if watched else None
        return self.slots.running[node.index], below, node if self.slots.cleans_up(node) else None, only_closes, codes
