"""One tick of trees of other shapes: deep, wide, made of subtrees, and full of scripts."""

from collections.abc import Callable, Iterator
from typing import Any

import bt_ai
from benchmarks.guarded import Agent
from benchmarks.timing import Row, best_of, duration

Shape = str | tuple[Any, ...]
"""A leaf's tag, or a composite's tag and then its children."""


def deep(levels: int) -> Shape:
    shape: Shape = "Yes"
    for level in range(levels):
        shape = ("Fallback", "No", shape) if level % 2 else ("Sequence", "Yes", shape)
    return shape


def bushy(levels: int) -> Shape:
    return ("Sequence", *[("Fallback", "No", "No", bushy(levels - 1))] * 3) if levels else "Yes"


SHAPES: dict[str, Shape] = {
    "100 levels deep": deep(100),
    "1,000 leaves wide": ("Sequence", *["Yes"] * 1000),
    "bushy, 564 nodes": bushy(4),
    "4 nodes": ("Sequence", "Yes", "Yes", "Yes"),
}


def _xml(shape: Shape) -> str:
    return f"<{shape}/>" if isinstance(shape, str) else f"<{shape[0]}>{''.join(map(_xml, shape[1:]))}</{shape[0]}>"


def _file(main: str, others: str = "") -> str:
    return f'<root BTCPP_format="4" main_tree_to_execute="a"><BehaviorTree ID="a">{main}</BehaviorTree>{others}</root>'


def _leaves(yes: Any, no: Any) -> dict[str, Callable[[Agent], Any]]:
    def giving(result: Any) -> Callable[[Agent], Any]:
        def leaf(agent: Agent) -> Any:
            agent.done += 1
            return result

        return leaf

    return {"Yes": giving(yes), "No": giving(no)}


def _ours(text: str, agent: Agent) -> Callable[[], object]:
    nodes = bt_ai.Nodes()
    for name, leaf in _leaves(True, False).items():
        nodes.condition(leaf, name=name)
    brain = bt_ai.load(bt_ai.Document.parse(text), nodes).spawn(agent)
    return lambda: brain.tick(0.1)


def _behaviortreepy(text: str, agent: Agent) -> Callable[[], object]:
    import behaviortreepy as bt

    factory = bt.BehaviorTreeFactory()
    for name, leaf in _leaves(bt.NodeStatus.SUCCESS, bt.NodeStatus.FAILURE).items():
        factory.register_simple_condition(name, lambda _, leaf=leaf: leaf(agent))
    return factory.create_tree_from_text(text).tick_exactly_once


def _bonsai(shape: Shape, agent: Agent) -> Callable[[], object]:
    """A finished tree of bonsai's must be reset, so the shape stands before a leaf that runs on."""
    import bonsai_bt as bt

    leaves = _leaves((bt.Status.Success, 0.0), (bt.Status.Failure, 0.0))

    def build(part: Shape) -> Any:
        if isinstance(part, str):
            return bt.Action(leaves[part])
        return {"Sequence": bt.Sequence, "Fallback": bt.Select}[part[0]]([*map(build, part[1:])], memory=False)

    tick = bt.BT(bt.Sequence([build(shape), bt.WaitForever()], memory=False), agent).tick

    def callback(arguments: Any, agent: Agent) -> Any:
        return arguments.action(agent)

    return lambda: tick(0.1, callback)


def _compare(title: str, text: str, shape: Shape | None = None) -> Iterator[Row]:
    agent = Agent()
    ticks = {"bt-ai": _ours(text, agent), "behaviortreepy": _behaviortreepy(text, agent)}
    ticks |= {"bonsai-bt": _bonsai(shape, agent)} if shape else {}
    calls = set()
    for tick in ticks.values():
        agent.done = 0
        tick(), tick()
        calls.add(agent.done)
    if len(calls) > 1:
        raise RuntimeError(f"the libraries call different leaves in '{title}', so the comparison would mean nothing")
    took = best_of(ticks)
    for peer in list(took)[1:]:
        note = f"{duration(took[peer])} / {duration(took['bt-ai'])}"
        yield Row(f"{title}: speed against {peer}", took[peer] / took["bt-ai"], at_least=3, note=note)


def measure() -> Iterator[Row]:
    for title, shape in SHAPES.items():
        yield from _compare(title, _file(_xml(shape)), shape)
    calls = "".join(f'<SubTree ID="part" limit="{n}" out="{{total}}"/>' for n in range(200))
    for other, remark in (("1000", ""), ("'x'", ", comparing a number with text")):
        part = f'<Sequence><Yes _skipIf="limit == {other}"/><Script code="out := 1"/></Sequence>'
        part = f'<BehaviorTree ID="part">{part}</BehaviorTree>'
        yield from _compare(f"200 subtree calls with ports{remark}", _file(f"<Sequence>{calls}</Sequence>", part))
    steps = "".join(
        f'<Script code="a := (b + {n}) * 0.5; b = a > 40 ? 1.0 : a"/>'
        '<ScriptCondition code="a >= 0 &amp;&amp; b != -1"/>'
        for n in range(100)
    )
    yield from _compare("200 scripts", _file(f'<Sequence><Script code="b := 1.0"/>{steps}<Yes/></Sequence>'))
