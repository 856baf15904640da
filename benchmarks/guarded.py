"""One reactive tree in every contender: a fallback over branches that each have a guard and an action.

All call the same Python functions, through the thinnest adapter that their library allows. A function returns the
statuses of the library that it is made for, so none pays for a translation.
"""

from collections.abc import Callable, Iterator
from typing import Any

import py_trees

import bt_ai
from bt_ai import Status

Leaf = Callable[[Any], Any]


class Agent:
    """`mood` is the number of the one guard that holds."""

    __slots__ = ("done", "mood")

    def __init__(self) -> None:
        self.mood = self.done = 0


def node_count(branches: int) -> int:
    return 1 + 3 * branches


def leaves(branches: int, yes: Any, no: Any, running: Any) -> list[tuple[Leaf, Leaf]]:
    def branch(number: int) -> tuple[Leaf, Leaf]:
        def guard(agent: Agent) -> Any:
            return yes if agent.mood == number else no

        def action(agent: Agent) -> Any:
            agent.done += number
            return running

        return guard, action

    return [branch(number) for number in range(branches)]


def xml(branches: int) -> str:
    body = "".join(f"<ReactiveSequence><Guard{n}/><Act{n}/></ReactiveSequence>" for n in range(branches))
    return (
        f'<root BTCPP_format="4"><BehaviorTree ID="a"><ReactiveFallback>{body}</ReactiveFallback></BehaviorTree></root>'
    )


def _as_generator(action: Leaf) -> Leaf:
    def generator(agent: Agent) -> Iterator[Status]:
        while True:
            yield action(agent)

    return generator


def ours(branches: int, generators: bool = False) -> bt_ai.Tree:
    nodes = bt_ai.Nodes()
    for number, (guard, action) in enumerate(leaves(branches, True, False, Status.RUNNING)):
        nodes.condition(guard, name=f"Guard{number}")
        nodes.action(_as_generator(action) if generators else action, name=f"Act{number}")
    return bt_ai.load(bt_ai.Document.parse(xml(branches)), nodes)


def by_hand(branches: int) -> Leaf:
    """The `if`s that a programmer would write. They keep no clock, and halt nothing."""
    names: dict[str, Any] = {}
    lines = ["def decide(agent):"]
    for number, pair in enumerate(leaves(branches, True, False, Status.RUNNING)):
        names[f"guard_{number}"], names[f"act_{number}"] = pair
        lines.append(f"    if guard_{number}(agent): return act_{number}(agent)")
    exec("\n".join(lines), names)
    return names["decide"]


class _Calls(py_trees.behaviour.Behaviour):
    def __init__(self, leaf: Leaf, agent: Agent) -> None:
        super().__init__("leaf")
        self.leaf, self.agent = leaf, agent

    def update(self) -> Status:
        return self.leaf(self.agent)


def py_trees_maker(branches: int) -> Callable[[Agent], py_trees.behaviour.Behaviour]:
    pairs = leaves(branches, Status.SUCCESS, Status.FAILURE, Status.RUNNING)

    def make(agent: Agent) -> py_trees.behaviour.Behaviour:
        children = [py_trees.composites.Sequence("branch", False, [_Calls(f, agent) for f in pair]) for pair in pairs]
        return py_trees.composites.Selector("root", False, children)

    return make


def bonsai(branches: int, agent: Agent) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """Its `tick`, and the callback to give it."""
    import bonsai_bt as bt

    pairs = leaves(branches, (bt.Status.Success, 0.0), (bt.Status.Failure, 0.0), bt.RUNNING)
    root = bt.Select([bt.Sequence([bt.Action(leaf) for leaf in pair], memory=False) for pair in pairs], memory=False)
    return bt.BT(root, agent).tick, lambda arguments, agent: arguments.action(agent)


def behaviortreepy(branches: int, agent: Agent) -> Callable[[], Any]:
    import behaviortreepy as bt

    factory, status = bt.BehaviorTreeFactory(), bt.NodeStatus
    for number, (guard, action) in enumerate(leaves(branches, status.SUCCESS, status.FAILURE, status.RUNNING)):
        factory.register_simple_condition(f"Guard{number}", lambda _, guard=guard: guard(agent))
        factory.register_simple_stateful_action(f"Act{number}", *[lambda _, action=action: action(agent)] * 2)
    return factory.create_tree_from_text(xml(branches)).tick_exactly_once
