"""The basic sequences, fallbacks, status decorators and scripts, which the compiler inlines.

The py-trees engine uses py_trees' own classes for them. The code here runs only where that engine cannot: at a node
that has a pre- or post-condition, or a child that can be skipped.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from bt_ai.nodes.context import Child
from bt_ai.nodes.declaration import Composite, NodeType, declare
from bt_ai.nodes.ports import Expression, Port
from bt_ai.nodes.registry import Nodes
from bt_ai.status import FAILURE, RUNNING, SKIPPED, SUCCESS, Status

nodes = Nodes()


class SequentialControl:
    """Ticks children from where it left off, for as long as they give `proceed`."""

    proceed = SUCCESS
    pauses = False
    """Whether the next child waits for the next tick, after a child that took no time."""
    keeps_place = False
    index = skipped = 0

    def tick(self, children: Sequence[Child]) -> Status:
        count = len(children)
        while self.index < count:
            child = children[self.index]
            pause = self.pauses and not child.running
            status = child.tick()
            if status is self.proceed:
                self.index += 1
                if pause and self.index < count:
                    return RUNNING
            elif status is SKIPPED:
                self.index += 1
                self.skipped += 1
            else:
                if status is not RUNNING:
                    self.skipped, self.index = 0, self.index if self.keeps_place else 0
                return status
        status = SKIPPED if self.skipped == count else self.proceed
        self.index = self.skipped = 0
        return status

    def halt(self) -> None:
        self.skipped, self.index = 0, self.index if self.keeps_place else 0


def tick_reactively(children: Sequence[Child], proceed: Status) -> Status:
    """Tick the children from the first, until one does not give `proceed`. Any other that was running is halted."""
    result = SKIPPED
    for child in children:
        status = child.tick()
        if status is proceed:
            result = proceed
        elif status is not SKIPPED:
            for other in children:
                if other is not child:
                    other.halt()
            return status
    return result


def _declare_composite(tag: str, flow: Composite, icon: str, description: str) -> None:
    def reactive(children: Sequence[Child]) -> Status:
        return tick_reactively(children, flow.proceed)

    node = declare(
        type(tag, (SequentialControl,), {"proceed": flow.proceed}) if flow.memory else reactive, "control", tag
    )
    node.flow, node.icon, node.description, node.may_run = flow, icon, description, False
    nodes.add(node)


def status_decorator(tag: str, mapping: Mapping[Status, Status], icon: str, description: str) -> NodeType:
    def rename(child: Child) -> Status:
        status = child.tick()
        return mapping.get(status, status)

    node = declare(rename, "decorator", tag)
    node.mapping, node.icon, node.description, node.may_run = mapping, icon, description, False
    return node


_declare_composite(
    "Sequence",
    Composite(SUCCESS, memory=True),
    "→",
    "Runs its children in order until one fails. It resumes at the child that is running, and does not check "
    "earlier ones again.",
)
_declare_composite(
    "ReactiveSequence",
    Composite(SUCCESS, memory=False),
    "→",
    "Runs its children in order until one fails, from the first on every tick. A condition that turns false halts "
    "the action after it.",
)
_declare_composite(
    "Fallback",
    Composite(FAILURE, memory=True),
    "?",
    "Tries its children in order until one succeeds. It resumes at the child that is running, and does not try "
    "earlier ones again.",
)
_declare_composite(
    "ReactiveFallback",
    Composite(FAILURE, memory=False),
    "?",
    "Tries its children in order until one succeeds, from the first on every tick. An earlier child has priority, "
    "and takes over from a later one.",
)
nodes.add(
    status_decorator("Inverter", {SUCCESS: FAILURE, FAILURE: SUCCESS}, "!", "Swaps its child's SUCCESS and FAILURE.")
)
nodes.add(
    status_decorator("ForceSuccess", {FAILURE: SUCCESS}, "✓", "Succeeds when its child ends, whatever the result.")
)
nodes.add(status_decorator("ForceFailure", {SUCCESS: FAILURE}, "✗", "Fails when its child ends, whatever the result."))

SUBTREE = status_decorator(
    "SubTree",
    {},
    "▣",
    'Runs the tree that `ID` names, with a blackboard of its own. `a="{k}"` makes its key `a` another name for the '
    'caller\'s `k`; `b="3"` gives it a value; `_autoremap="true"` shares all other keys with the caller.',
)
SUBTREE.kind, SUBTREE.children = "subtree", (0, 0)
nodes.add(SUBTREE)

_CODE = {"code": Port("code", form="script", help="The script.")}
SCRIPT = NodeType("Script", "action", "inline", ports=_CODE, label="{code}", may_run=False, icon="=")
SCRIPT.description, SCRIPT.results = "Runs a script, and succeeds.", [SUCCESS]
SCRIPT_CONDITION = NodeType("ScriptCondition", "condition", "inline", ports=_CODE, label="{code}", may_run=False)
SCRIPT_CONDITION.description = "Succeeds if its script is true, and else fails."
nodes.add(SCRIPT)
nodes.add(SCRIPT_CONDITION)


def _run_script(_: object, code: Expression) -> Status:
    code.get()
    return SUCCESS


def _test_script(_: object, code: Expression) -> bool:
    return code.holds()


def _as_function(node: NodeType, code: Callable[..., object]) -> NodeType:
    declared = declare(code, node.kind, node.tag)
    return replace(node, style=declared.style, code=code, ports=declared.ports, parameters=declared.parameters)


SCRIPTS_FROM_KEYS = {
    "Script": _as_function(SCRIPT, _run_script),
    "ScriptCondition": _as_function(SCRIPT_CONDITION, _test_script),
}
"""The two script nodes as `code="{key}"` needs them, where the script is not known until the tick."""
