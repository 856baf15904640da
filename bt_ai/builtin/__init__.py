"""The nodes that every tree may use. All but the few in `core` are declared exactly as a user's own would be."""

from bt_ai.builtin import controls, core, decorators, games, leaves, py_trees_dialect, version3
from bt_ai.nodes.declaration import NodeType, Origin
from bt_ai.nodes.registry import Nodes


def _mark(nodes: Nodes, origin: Origin, heading: str) -> dict[str, NodeType]:
    for node in nodes.types.values():
        node.origin, node.group = origin, heading
    return nodes.types


BUILTIN: dict[str, NodeType] = {
    **_mark(core.nodes, "cpp", "Core"),
    **_mark(controls.nodes, "cpp", "Controls"),
    **_mark(decorators.nodes, "cpp", "Decorators"),
    **_mark(leaves.nodes, "cpp", "Leaves"),
    **_mark(games.nodes, "bt_ai", "For games"),
    **_mark(py_trees_dialect.nodes, "py_trees", "From py_trees"),
    **_mark(version3.nodes, "cpp3", "From BehaviorTree.CPP 3"),
}
VARIANTS = _mark(py_trees_dialect.variants, "py_trees", "From py_trees")
"""py_trees' nodes whose tags mean something else in BehaviorTree.CPP."""
for _node in core.SCRIPTS_FROM_KEYS.values():
    _node.origin = "cpp"
