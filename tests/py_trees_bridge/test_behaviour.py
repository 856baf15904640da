import py_trees
import pytest
from py_trees import behaviours, composites
from py_trees.blackboard import Blackboard

import bt_ai
from bt_ai import Status


@pytest.fixture(autouse=True)
def clean_blackboard():
    yield
    Blackboard.clear()


def behaviour(body, **options):
    document = bt_ai.Document.parse(f'<root BTCPP_format="4"><BehaviorTree ID="inner">{body}</BehaviorTree></root>')
    return bt_ai.BrainBehaviour(bt_ai.load(document).spawn(None), **options)


def test_py_trees_ticks_the_tree_on_its_game_clock():
    tree = py_trees.trees.BehaviourTree(behaviour('<Sleep msec="1000"/>', dt=0.5))
    assert [tree.tick() or tree.root.status for _ in range(3)] == [Status.RUNNING, Status.RUNNING, Status.SUCCESS]


def test_an_interruption_halts_the_tree_and_its_last_writes_come_out():
    inner = behaviour('<Sleep msec="1000" _onHalted="halts := 1"/>', dt=0.1, keys=["halts"])
    root = composites.Selector("root", False, [behaviours.StatusQueue("q", [Status.FAILURE], Status.SUCCESS), inner])
    root.tick_once()
    assert not Blackboard.exists("halts")
    root.tick_once()
    assert Blackboard.get("halts") == 1


def test_named_keys_go_in_and_out_and_others_stay_private():
    inner = behaviour('<Script code="hp -= 1; secret := 5"/>', keys=["hp"])
    Blackboard.set("hp", 10)
    inner.tick_once()
    Blackboard.set("hp", Blackboard.get("hp") * 2)
    inner.tick_once()
    assert Blackboard.storage == {"/hp": 17}


@pytest.mark.parametrize("parent", [composites.Sequence, composites.Selector])
def test_a_skipped_tree_lets_its_parent_go_on(parent):
    root = parent("root", False, [behaviour('<AlwaysFailure _skipIf="true"/>'), behaviours.Running("next")])
    root.tick_once()
    assert root.tip().name == "next"
