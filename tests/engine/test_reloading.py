import gc
import weakref

import pytest

import bt_ai
from bt_ai import Status

MAIN = """<root BTCPP_format="4"><include path="{0}.xml"/>
<BehaviorTree ID="main"><SubTree ID="{0}" _autoremap="true"/></BehaviorTree></root>"""


@pytest.mark.parametrize("engine", ["compiled", "py-trees"])
def test_a_changed_include_reaches_old_and_new_brains_which_keep_their_blackboards(write, engine):
    write("part.xml", '<Sleep msec="9000" _onHalted="halted := true"/>')
    tree = bt_ai.load(write("main.xml", MAIN.format("part")), engine=engine)
    brain = tree.spawn(None, blackboard={"hp": 1})
    tick = brain.tick
    assert (tick(1), tree.reload()) == (Status.RUNNING, False)
    write("part.xml", '<ScriptCondition code="hp == 1"/>')
    assert (tree.reload(), tree.reload()) == (True, False)
    assert (tick(1), brain.time, brain.values()["halted"]) == (Status.SUCCESS, 2, True)
    assert tree.spawn(None, blackboard={"hp": 2}).tick(1) is Status.FAILURE


def test_a_file_with_a_mistake_is_reported_once_and_the_old_tree_runs_on(write, caplog):
    tree = bt_ai.load(write("main.xml", "<AlwaysSuccess/>"))
    brain = tree.spawn(None)
    write("main.xml", "<AlwaysFailur/>")
    assert [tree.reload(), tree.reload(), brain.tick(1)] == [False, False, Status.SUCCESS]
    assert (len(caplog.records), tree.reload_error.line) == (1, 3)
    write("main.xml", "<AlwaysFailure/>")
    assert [tree.reload(), tree.reload_error, brain.tick(1)] == [True, None, Status.FAILURE]


def test_a_missing_file_is_taken_in_once_it_is_there(write):
    tree = bt_ai.load(path := write("main.xml", "<AlwaysSuccess/>"))
    path.unlink()
    assert not tree.reload()
    write("main.xml", MAIN.format("later"))
    assert not tree.reload()
    write("later.xml", "<AlwaysFailure/>")
    assert tree.reload()
    assert tree.spawn(None).tick(1) is Status.FAILURE


def test_a_brain_that_the_game_drops_is_freed(write):
    brain = weakref.ref(bt_ai.load(write("main.xml", "<AlwaysSuccess/>")).spawn(None))
    gc.collect()
    assert brain() is None
