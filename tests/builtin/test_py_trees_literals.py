"""py_trees' own XML parser is the oracle for the values, attributes and tags of a file in its dialect."""

from enum import Enum
from random import Random
from typing import ClassVar

import pytest

pytest.importorskip("py_trees.version", minversion="2.6", reason="its ports and XML parser are those of 2.6")

from py_trees import ports
from py_trees.blackboard import Blackboard
from py_trees.parsers.behaviour_tree_xml import parse_behaviour_tree_xml
from py_trees.ports import BehaviourWithPorts, PortInformation

import bt_ai
from bt_ai import Status
from tests import random_trees
from tests.spies import ENGINES, LETTERS, file_text, run, spies, start, wrap


class Gait(Enum):
    WALK = 1
    RUN = 2


TEXTS = {
    str: ["a,b", " a ", "2.10", "=", "json:1", "", "bob"],
    int: ["4", " -4 ", "1_000", "007", "76561197960287931"],
    float: ["1", "2.5", "1e3", "nan", "inf"],
    bool: ["yes", "No", "ON", "off", "tRuE", "0"],
    Gait: ["run", "WALK", " Run", "2"],
    list[str]: ["a,b", "a; b", "a", "", "a,b,"],
    list[float]: ["1, 2.5", "1;2", "3"],
    list[bool]: ["yes,no"],
    list[Gait]: ["run, walk"],
    int | None: ["3"],
    int | str: ["3", "3.0", "x"],
    float | str: ["3", "x"],
}
ARGUMENTS = TEXTS | {tuple[int, str]: ["1,a", "1", "1,a,b"], int | None: ["none", "NULL", "", "3"]}
PARENTS = random_trees.PY_TREES | {
    **{f'{tag} memory="{word}"': (0, 3) for tag in ("Sequence", "selector") for word in ("1", "TRUE", "yes", "0")},
    **dict.fromkeys(["Sequence", "Fallback", "Parallel", 'Parallel policy="all"', 'Sequence note="x"'], (0, 3)),
    **dict.fromkeys(
        ['Condition status="success"', 'oneshot policy="on_completion"', 'RETRY num_failures=" 2"'], (1, 1)
    ),
}
log = []


class Base(BehaviourWithPorts, register=False):
    INPUT_PORTS: ClassVar = {}
    OUTPUT_PORTS: ClassVar = {"out": PortInformation(int, required=False)}

    def __init__(self, name, gives: str = "S", **kwargs):
        super().__init__(name, **kwargs)
        self.gives, self.ticks = gives, 0

    def update(self):
        self.ticks += 1
        log.append((self.gives, repr(self.value())))
        return {"S": Status.SUCCESS, "F": Status.FAILURE, "R": Status.RUNNING}[self.gives[self.ticks % len(self.gives)]]


def with_port(kind, tag):
    class Leaf(Base, tag=tag):
        INPUT_PORTS: ClassVar = {"v": PortInformation(kind)}

        def value(self):
            return self.get_input("v", "missing")

    return Leaf


def with_argument(kind, tag, catch_all):
    class Leaf(Base, tag=tag):
        def __init__(self, name, v: kind, **kwargs):
            super().__init__(name, **kwargs)
            self.value = lambda: v

    class CatchAll(Base, tag=f"{tag}s"):
        def __init__(self, name, gives: str, behaviour_class_name="", **kwargs: kind):
            super().__init__(name, gives)
            self.value = lambda: kwargs

    return (CatchAll, f"{tag}s") if catch_all else (Leaf, tag)


@pytest.fixture
def leaves(monkeypatch):
    """The nodes, and for each tag the texts to try and whether `v` is a port."""
    monkeypatch.setattr(ports, "_REGISTRY", {})
    nodes, texts = bt_ai.Nodes(), {}
    for number, kind in enumerate(TEXTS):
        nodes.action(with_port(kind, f"port_{number}"))
        texts[f"port_{number}"] = TEXTS[kind], True
    for number, kind in enumerate(ARGUMENTS):
        code, tag = with_argument(kind, f"Argument{number}", number % 3 == 0)
        nodes.action(code)
        texts[tag] = ARGUMENTS[kind], False
    return nodes, texts


def random_file(random, texts):
    trees = {}

    def leaf(who):
        tag = random.choice(list(texts))
        choices, is_port = texts[tag]
        text, more = random.choice(choices), f'gives="{random_trees.results(random)}"'
        if not is_port:
            return f'{tag} v="{text}" {more}'
        more += random.choice(["", "", ' out="{k}"', ' out="k"'])
        if random.random() < 0.6 or not text:
            return f'{tag} v="{text}" {more}' if random.random() < 0.9 else f"{tag} {more}"
        trees[who] = f'<{tag} v="{{w}}" {more}/>'
        return f'{random.choice(["SubTree", "SubTreePlus"])} ID="{who}" w="{text}"'

    body = wrap("Sequence", random_trees.grow(random, PARENTS, leaf, depth=3), f"<{leaf('last')}/>")
    return file_text(body, root="", **trees)


@pytest.mark.parametrize("engine", ENGINES)
def test_random_files_run_as_py_trees_parser_runs_them(leaves, engine, tmp_path, monkeypatch):
    nodes, texts = leaves
    for seed in range(100):
        for table in ("storage", "metadata", "clients"):
            monkeypatch.setattr(Blackboard, table, {})
        (path := tmp_path / "tree.xml").write_text(text := random_file(Random(seed), texts))
        log.clear()
        root = parse_behaviour_tree_xml(str(path))
        theirs = "".join(root.tick_once() or LETTERS[root.status] for _ in range(10)), list(log)
        log.clear()
        brain = bt_ai.load(path, nodes, engine).spawn(None)
        assert (run(brain, 10), log) == theirs, text
        brain.close()


def test_a_literal_that_the_dialects_read_differently_is_refused_where_the_file_could_be_in_either():
    nodes = bt_ai.Nodes(spies)

    @nodes.action
    def visit(actor, stops: list[str], loop: bool = False):
        actor.log += [stops, loop]
        return True

    with pytest.raises(bt_ai.Error, match=r"\['a,b'\] in BehaviorTree.CPP, but \['a', 'b'\] in py_trees.*BTCPP_format"):
        start('<Visit stops="a,b"/>', nodes=nodes, root="")
    brain = start('<Visit stops="a;b" loop="yes"/>', nodes=nodes, root="")
    assert (run(brain), brain.agent.log) == ("S", [["a", "b"], True])
