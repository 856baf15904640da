"""`Plan`: a tree with its subtrees expanded and every name resolved, which engines run and the checker reads."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Problem, SourceLocation
from bt_ai.nodes.declaration import NodeType
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.library import Library, TreeDefinition
from bt_ai.plan.scope import Address, Binding, Constant, Indirect, Scope, Source
from bt_ai.script.parser import Script


@dataclass(eq=False, slots=True)
class PlanNode:
    index: int
    """Its position in `Plan.nodes`, where each node comes just before its descendants."""
    type: NodeType
    element: Element
    document: Document
    scope: Scope
    calls: tuple[int, ...]
    """The element IDs of the SubTree calls that lead here. With its own ID, they identify a node through edits."""
    parent: "PlanNode | None"
    children: list["PlanNode"] = field(default_factory=list)
    bindings: dict[str, Binding] = field(default_factory=dict)
    scripts: dict[str, Script] = field(default_factory=dict)
    """Its pre- and post-conditions, and the script by which its parent rates it."""
    can_skip: bool = False

    @property
    def location(self) -> SourceLocation:
        return self.document.location(self.element)

    @property
    def name(self) -> str:
        """The node's name in messages: its `name`, the ID of the tree that it calls, or its tag."""
        return self.element.get("name") or (self.type.kind == "subtree" and self.element.get("ID")) or self.type.tag

    def accesses(self) -> Iterator[tuple[str, str, Source, bool]]:
        """Each name that the node uses: the attribute, the name, what it resolves to, and whether it is written."""
        for attribute, binding in (*self.bindings.items(), *self.scripts.items()):
            if isinstance(binding, Script):
                yield from ((attribute, name, self.scope.find_in_script(name), False) for name in binding.reads)
                yield from ((attribute, name, self.scope.find_in_script(name), True) for name in binding.writes)
            elif isinstance(binding, Indirect):
                yield attribute, self._text(attribute).strip("{} "), binding.holder, False
            elif not isinstance(binding, Constant):
                written = self.type.ports[attribute].writes
                yield attribute, self._text(attribute).strip("{=} ") or attribute, binding, written

    def _text(self, attribute: str) -> str:
        default = self.type.ports[attribute].default
        return self.element.get(attribute) or (default if isinstance(default, str) else "")


@dataclass(eq=False)
class Plan:
    """A resolved tree. With errors among its `problems` it cannot run, but can still be checked and drawn."""

    library: Library
    definition: TreeDefinition
    declared: Nodes
    nodes: list[PlanNode] = field(default_factory=list)
    initial: dict[Address, Any] = field(default_factory=dict)
    """The values that subtree calls and port defaults give to keys."""
    port_types: dict[Address, Any] = field(default_factory=dict)
    """The keys that are connected to a node's port, with its type. As in BehaviorTree.CPP, `=` can create those."""
    problems: list[Problem] = field(default_factory=list)
