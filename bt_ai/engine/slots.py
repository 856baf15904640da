"""Assigns each node its positions in the list that holds an agent's state."""

from bt_ai.nodes.declaration import NodeType
from bt_ai.plan.plan import Plan, PlanNode

_MOST_CLEARED = 16


class Slots:
    """The index of each node's state in that list.

    Slot `running[i]` is truthy exactly while node i runs. A sequence or a fallback stores there which child runs,
    counted from 1, and a generator stores itself. What else a node needs is made on first use, in slots of its own.
    """

    def __init__(self, plan: Plan, inlining: bool) -> None:
        self.inlining = inlining
        self.running = list(range(len(plan.nodes)))
        self.own: dict[tuple[int, str], int] = {}
        self.cleared: list[tuple[int, ...] | None] = [None] * len(plan.nodes)
        """For a small branch in which a halt runs no code: the slots to set to 0, which halts it."""
        for node in reversed(plan.nodes):
            if inlining and node.type.mapping is not None:
                self.running[node.index] = self.running[node.index + 1]
            self.cleared[node.index] = self._cleared(node)
            for purpose in self._purposes(node):
                self.own[node.index, purpose] = len(plan.nodes) + len(self.own)
        self.count = len(plan.nodes) + len(self.own)

    def inlines(self, node: NodeType) -> bool:
        return self.inlining and (node.flow is not None or node.mapping is not None)

    def cleans_up(self, node: PlanNode) -> bool:
        """Whether the node itself has code to run on a halt."""
        has_code = node.type.style in ("generator", "class", "behaviour") and not self.inlines(node.type)
        return has_code or "_onHalted" in node.scripts

    def _cleared(self, node: PlanNode) -> tuple[int, ...] | None:
        slots = [self.running[node.index]]
        for child in node.children:
            if (below := self.cleared[child.index]) is None:
                return None
            slots += below
        return None if self.cleans_up(node) or len(slots) > _MOST_CLEARED else tuple(dict.fromkeys(slots))

    def _purposes(self, node: PlanNode) -> list[str]:
        declared = node.type
        if self.inlines(declared) or declared.style == "inline":
            return ["_acted"] if declared.flow and node.can_skip else []
        purposes = [name for name, port in declared.ports.items() if port.form != "value"]
        if node.children:
            purposes.append("_children")
        if declared.style in ("class", "behaviour"):
            purposes.append("_instance")
        return purposes
