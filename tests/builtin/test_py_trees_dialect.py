"""py_trees' own XML parser is the oracle for its dialect."""

from random import Random
from typing import ClassVar

import pytest

pytest.importorskip("py_trees.version", minversion="2.6", reason="its ports and XML parser are those of 2.6")

from py_trees.blackboard import Blackboard
from py_trees.parsers.behaviour_tree_xml import parse_behaviour_tree_xml
from py_trees.ports import BehaviourWithPorts, PortInformation

import bt_ai
from bt_ai import Status
from tests import random_trees
from tests.spies import ENGINES, LETTERS, Actor, do, file_text, run, spies, start, wrap


class Do(BehaviourWithPorts, register=False):
    INPUT_PORTS: ClassVar = {"who": PortInformation(str), "gives": PortInformation(str)}
    OUTPUT_PORTS: ClassVar = {}
    actor = None

    def initialise(self):
        self.actor.log.append(self.get_input("who") + "+")

    def update(self):
        return self.actor.play(self.get_input("who"), self.get_input("gives"))

    def terminate(self, new_status):
        if new_status is Status.INVALID and self.status is Status.RUNNING:
            self.actor.log.append(self.get_input("who") + "-")


@pytest.fixture
def compare(tmp_path, monkeypatch):
    def both(text, engine, board=None):
        for table in ("storage", "metadata", "clients"):
            monkeypatch.setattr(Blackboard, table, {})
        monkeypatch.setattr(Do, "actor", Actor())
        (path := tmp_path / "tree.xml").write_text(text)
        root, statuses = parse_behaviour_tree_xml(str(path), node_registry={"Do": Do}), ""
        Blackboard.storage.update({f"/{key}": value for key, value in (board or {}).items()})
        for _ in range(12):
            root.tick_once()
            statuses += LETTERS[root.status]
        brain = bt_ai.load(path, spies, engine).spawn(Actor(), blackboard=board)
        assert (run(brain, 12), brain.agent.story) == (statuses, Do.actor.story), text
        return brain

    return both


@pytest.mark.parametrize("engine", ENGINES)
def test_random_trees_start_end_and_halt_as_in_py_trees(compare, engine):
    for seed in range(120):
        random = Random(seed)

        def leaf(who, random=random):
            return f'Do who="{who}" gives="{random_trees.results(random)}"'

        compare(file_text(random_trees.grow(random, random_trees.PY_TREES, leaf, depth=3), root=""), engine)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("opening", ["Selector", "selector", "Parallel", "PARALLEL", 'Fallback memory="False"'])
def test_defaults_and_letter_case_are_those_of_py_trees(compare, engine, opening):
    compare(file_text(wrap("Selector", wrap(opening, do("a", "FRS"), do("b", "RRF"))), root=""), engine)


@pytest.mark.parametrize("engine", ENGINES)
def test_includes_and_subtree_defaults_are_those_of_py_trees(compare, engine, tmp_path):
    repeat = wrap('Repeat num_success="{times}"', do("{who}", "RS"))
    (tmp_path / "more.xml").write_text(
        f'<root><BehaviorTree ID="more" times="2" who="a">{repeat}</BehaviorTree></root>'
    )
    body = wrap('Sequence memory="true"', '<SubTreePlus ID="more"/><SubTree ID="more" who="b" times="3"/>')
    compare(file_text(body, '<Import src="more.xml"/>', root=""), engine)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("items", [[], [1, 2, 3]])
def test_its_decorators_name_keys_of_the_top_blackboard_from_any_subtree(compare, engine, items):
    inner = wrap('ForEach source_key="/items" target_key="item"', do("a", "RSSFS"))
    inner = wrap('StatusToBlackboard variable_name="last"', inner)
    brain = compare(file_text('<SubTree ID="inner"/>', root="", inner=inner), engine, {"items": items})
    assert dict(brain.blackboard) == {
        key[1:]: value for key, value in Blackboard.storage.items() if key.count("/") == 1
    }


def test_a_parallel_that_two_dialects_run_differently_names_what_settles_it():
    with pytest.raises(bt_ai.Error, match=r'BTCPP_format="4".*policy'):
        start(wrap("Parallel", do("a"), do("b")), root="")
