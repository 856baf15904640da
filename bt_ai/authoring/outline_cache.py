"""The outline of a tree that is being edited, in which only the nodes that changed are described again."""

from msgspec import structs

from bt_ai.outline import Outline, OutlineNode
from bt_ai.plan.outline_builder import describe
from bt_ai.plan.plan import Plan
from bt_ai.plan.scope import Scope


class OutlineCache:
    def __init__(self) -> None:
        self._known: dict[tuple[int, ...], tuple[object, OutlineNode]] = {}
        """By key: all that a node's description was made from, and the description."""

    def outline_of(self, plan: Plan) -> Outline:
        earlier, self._known, nodes = self._known, {}, []
        scopes: dict[Scope | None, object] = {None: plan.declared}
        for node in plan.nodes:
            element, scope, parent = node.element, node.scope, node.parent
            if scope not in scopes:
                scopes[scope] = scope.path, scope.autoremap, scope.given, scopes[scope.parent]
            key = (*node.calls, element.id)
            facts = element.attributes, node.type, parent and parent.type, scopes[scope], node.document.path
            known, described = earlier.get(key, (None, None))
            if described is None or known != facts or node.type.kind == "subtree":
                described = describe(node, plan)
            else:
                above, below = parent.index if parent else -1, [child.index for child in node.children]
                described = structs.replace(
                    described, index=node.index, line=element.line, parent=above, children=below
                )
            self._known[key] = facts, described
            nodes.append(described)
        return Outline(plan.definition.name, nodes, plan.definition.element.get("_description"))
