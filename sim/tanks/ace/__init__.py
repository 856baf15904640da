"""The nodes of `tank/ace`, and the searches that they run."""

from bt_ai.nodes.registry import Nodes

from . import costs, interception, opening, pickups, planning, positioning, senses, targeting

_MODULES = senses, opening, positioning, pickups, planning, costs, targeting, interception
nodes = Nodes(*(module.nodes for module in _MODULES))
