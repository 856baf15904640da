"""From a file to an agent that is ready to tick: how the time grows, and beside py_trees' own XML parser."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from py_trees.blackboard import Blackboard
from py_trees.parsers.behaviour_tree_xml import parse_behaviour_tree_xml
from py_trees.ports import BehaviourWithPorts, PortInformation

import bt_ai
from benchmarks.timing import Row, best_of, duration
from bt_ai import Status
from bt_ai.script.parser import parse

nodes = bt_ai.Nodes()


@nodes.condition
def near(agent: object, distance: float) -> bool:
    return distance > 1


@nodes.action
def walk(agent: object, speed: float) -> Status:
    return Status.RUNNING


class Near(BehaviourWithPorts, register=False):
    INPUT_PORTS: ClassVar = {"distance": PortInformation(float)}
    OUTPUT_PORTS: ClassVar = {}


class Walk(BehaviourWithPorts, register=False):
    INPUT_PORTS: ClassVar = {"speed": PortInformation(float)}
    OUTPUT_PORTS: ClassVar = {}


def write(folder: Path, count: int, scripts: bool) -> Path:
    """About `count` nodes, in groups of ten."""
    groups = []
    for number in range(count // 10):
        test = f'<ScriptCondition code="pace > {number}"/>' if scripts else f'<Near distance="{number}"/>'
        pace = f'<Sequence memory="false">{test}<Walk speed="{{pace}}"/></Sequence>'
        rest = f'<Inverter><Near distance="{number}.5"/></Inverter><Walk speed="2"/><Walk speed="3"/><Walk speed="4"/>'
        groups.append(f'<Selector memory="false">\n{pace}\n<Sequence memory="true">{rest}</Sequence>\n</Selector>\n')
    path = folder / f"{count}-{scripts}.xml"
    tree = f'<BehaviorTree ID="a" pace="1"><Selector memory="false">\n{"".join(groups)}</Selector></BehaviorTree>'
    path.write_text(f'<root main_tree_to_execute="a">{tree}</root>')
    return path


def cold(work: Callable[[Path], object], path: Path) -> None:
    """As in a new process: no script is parsed yet, and py_trees' blackboard is empty."""
    parse.cache_clear()
    Blackboard.clear()
    work(path)


def load(path: Path) -> object:
    return bt_ai.load(path, nodes).spawn(None)


def load_in_py_trees(path: Path) -> object:
    return parse_behaviour_tree_xml(str(path), node_registry={"Near": Near, "Walk": Walk})


STAGES = {"open": bt_ai.Document.open, "check": partial(bt_ai.check, nodes=nodes), "load and compile": load}


def measure() -> list[Row]:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        paths = {count: write(Path(name), count, scripts=True) for count in (100, 1_000, 10_000)}
        for stage, work in STAGES.items():
            took = best_of({str(count): partial(cold, work, path) for count, path in paths.items()}, 7, least=0.2)
            for small, large in (("100", "1000"), ("1000", "10000")):
                note = f"{duration(took[large])} / {duration(took[small])}"
                rows.append(Row(f"{stage}: {large} nodes to {small}", took[large] / took[small], at_most=12, note=note))
        for count in (30, 300, 3_000):
            path = write(Path(name), count, scripts=False)
            loaders = {"bt-ai": partial(cold, load, path), "py_trees": partial(cold, load_in_py_trees, path)}
            ours, theirs = best_of(loaders, 7, least=0.05).values()
            note = f"{duration(theirs)} / {duration(ours)}"
            rows.append(Row(f"{count} nodes: speed against py_trees' parser", theirs / ours, at_least=1, note=note))
    return rows
