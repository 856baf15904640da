"""Builds the outline of a tree that is being edited, and reuses the entries of nodes that have not changed."""

from msgspec import structs

from bt_ai.outline import Outline, OutlineNode
from bt_ai.plan.outline_builder import describe
from bt_ai.plan.plan import Plan
from bt_ai.plan.scope import Scope


class OutlineCache:
    def __init__(self) -> None:
        self._entries: dict[tuple[int, ...], tuple[object, OutlineNode]] = {}
        """By the node's calls and element ID: the inputs that its entry was built from, and the entry."""

    def outline_of(self, plan: Plan) -> Outline:
        earlier, self._entries, nodes = self._entries, {}, []
        scopes: dict[Scope | None, object] = {None: plan.declared}
        for node in plan.nodes:
            element, scope, parent = node.element, node.scope, node.parent
            if scope not in scopes:
                scopes[scope] = scope.path, scope.autoremap, scope.given, scopes[scope.parent]
            key = (*node.calls, element.id)
            inputs = element.attributes, node.type, parent and parent.type, scopes[scope], node.document.path
            known, described = earlier.get(key, (None, None))
            if described is None or known != inputs or node.type.kind == "subtree":
                described = describe(node, plan)
            else:
                above, below = parent.index if parent else -1, [child.index for child in node.children]
                described = structs.replace(
                    described, index=node.index, line=element.line, parent=above, children=below
                )
            self._entries[key] = inputs, described
            nodes.append(described)
        return Outline(plan.definition.name, nodes, plan.definition.element.get("_description"))
