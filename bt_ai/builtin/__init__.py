"""The nodes that every tree may use. All but the few in `core` are declared exactly as a user's own would be."""

from bt_ai.builtin import controls, core, decorators, games, leaves, py_trees_dialect, version3
from bt_ai.nodes.declaration import NodeType
from bt_ai.nodes.registry import Nodes

_GROUPS = {
    "Core": core.nodes,
    "Controls": controls.nodes,
    "Decorators": decorators.nodes,
    "Leaves": leaves.nodes,
    "For games": games.nodes,
    "From py_trees": py_trees_dialect.nodes,
    "From BehaviorTree.CPP 3": version3.nodes,
}
BUILTIN: dict[str, NodeType] = Nodes(*_GROUPS.values()).types
VARIANTS: dict[str, NodeType] = py_trees_dialect.variants.types
"""py_trees' nodes whose tags mean something else in BehaviorTree.CPP."""

for _group, _nodes in (*_GROUPS.items(), ("From py_trees", py_trees_dialect.variants)):
    for _node in _nodes.types.values():
        _node.group = _group
