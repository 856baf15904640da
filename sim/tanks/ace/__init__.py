"""The leaves of `tank/ace`, and the searches behind them."""

from bt_ai.nodes.registry import Nodes

from . import gunnery, parrying, piloting, placing, weighing

nodes = Nodes(placing.nodes, piloting.nodes, weighing.nodes, gunnery.nodes, parrying.nodes)
