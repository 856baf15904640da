"""The leaves of `tank/ace`, and the searches behind them."""

from bt_ai.nodes.registry import Nodes

from . import foraging, gunnery, parrying, piloting, placing, standing, weighing

nodes = Nodes(
    standing.nodes, placing.nodes, foraging.nodes, piloting.nodes, weighing.nodes, gunnery.nodes, parrying.nodes
)
