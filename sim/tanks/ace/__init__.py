"""The leaves of `tank/ace`, and the searches behind them."""

from bt_ai.nodes.registry import Nodes

from . import foraging, gunnery, opening, parrying, piloting, placing, standing, weighing

nodes = Nodes(
    standing.nodes,
    opening.nodes,
    placing.nodes,
    foraging.nodes,
    piloting.nodes,
    weighing.nodes,
    gunnery.nodes,
    parrying.nodes,
)
