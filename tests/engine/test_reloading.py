import gc
import weakref

import pytest
from py_trees.behaviour import Behaviour

import bt_ai
from bt_ai import Status
from tests.spies import ENGINES, Actor, do, run, spies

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


fragile = bt_ai.Nodes(spies)


@fragile.action
class Fragile(Behaviour):
    """Raises in the method that `fails` names, for the agent whose log starts with `unlucky`."""

    def __init__(self, name, agent, fails: str = ""):
        super().__init__(name)
        self.fails = fails if "unlucky" in agent.log else ""
        self.check("constructor")

    def check(self, where):
        if where == self.fails:
            raise ValueError(f"a fault in {where}")

    def setup(self, **_):
        self.check("setup")

    def update(self):
        return Status.FAILURE


@fragile.action
def hold(actor):
    try:
        while True:
            yield
    finally:
        if "unlucky" in actor.log:
            raise ValueError("a fault in finally")


def three_brains(tree):
    brains = [tree.spawn(Actor()) for _ in range(3)]
    brains[1].agent.log.append("unlucky")
    for brain in brains:
        brain.setup()
        assert run(brain) == "R"
    return brains


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("where", ["constructor", "setup"])
def test_a_behaviour_that_raises_for_one_agent_leaves_all_on_the_old_tree(write, engine, where):
    tree = bt_ai.load(write("main.xml", do("a", "R")), fragile, engine)
    brains = three_brains(tree)
    write("main.xml", f'<Fragile fails="{where}"/>')
    assert not tree.reload()
    assert f"a fault in {where}" in str(tree.reload_error)
    assert [run(brain) for brain in (*brains, tree.spawn(Actor()))] == ["R"] * 4
    assert all(("a-" in brain.agent.log) == (where == "setup") for brain in brains)
    write("main.xml", "<Fragile/>")
    assert (tree.reload(), tree.reload_error, [run(brain) for brain in brains]) == (True, None, ["F"] * 3)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_clean_up_that_always_raises_leaves_all_on_the_old_tree_until_the_next_edit(write, engine):
    tree = bt_ai.load(write("main.xml", "<Hold/>"), fragile, engine)
    brains = three_brains(tree)
    write("main.xml", "<AlwaysFailure/>")
    assert not tree.reload()
    assert "a fault in finally" in str(tree.reload_error)
    assert [run(brain) for brain in brains] == ["R"] * 3
    write("main.xml", "<AlwaysSuccess/>")
    assert (tree.reload(), [run(brain) for brain in brains]) == (True, ["S"] * 3)


def test_a_reload_from_inside_a_tick_is_refused_and_the_next_one_sees_the_change(write):
    nodes = bt_ai.Nodes()
    nodes.action(lambda _: tree.reload(), name="Reload")
    tree = bt_ai.load(write("main.xml", "<Reload/>"), nodes)
    brain = tree.spawn(None)
    write("main.xml", "<AlwaysSuccess/>")
    with pytest.raises(bt_ai.TickError, match="inside its own tick"):
        run(brain)
    assert (tree.reload(), run(brain)) == (True, "S")


def test_a_folder_is_loaded_and_reloaded_with_the_trees_that_its_files_call(write, folder):
    write("main.xml", '<SubTree ID="part"/>')
    write("more/part.xml", "<AlwaysSuccess/>")
    tree = bt_ai.load(folder, tree="main")
    brain = tree.spawn(None)
    assert (run(brain), tree.reload()) == ("S", False)
    write("more/part.xml", '<SubTree ID="later"/>')
    assert (tree.reload(), tree.reload_error.message) == (False, "unknown subtree 'later'")
    write("later.xml", "<AlwaysFailure/>")
    assert (tree.reload(), run(brain)) == (True, "F")
