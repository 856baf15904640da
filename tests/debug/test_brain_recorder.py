"""Recording brains in a game's own loop, with no world."""

import subprocess
import sys
from importlib import metadata

import py_trees
import pytest

import bt_ai
from bt_ai.debug import match_versions, stored_trees
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.brain_recorder import BrainRecorder
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import AgentInfo, Header, WorldTick
from bt_ai.py_trees_bridge.tracing import WatchedBehaviourTree
from tests.spies import file_text

COUNTER = '<Sequence><Script name="count" code="n += 1"/></Sequence>'


def counter():
    return bt_ai.load(bt_ai.Document.parse(file_text(COUNTER))).spawn(None, blackboard={"n": 0, "fixed": 7})


@pytest.mark.parametrize("kept", [range(40), [3, 4, 9, 33]])
def test_every_kept_tick_has_its_whole_blackboard_in_the_saved_file(folder, kept):
    brain = counter()
    brain.watch()
    with Recording.create(Header("own loop", 60, [AgentInfo("cat", first_tree=0)]), "own.btrec") as recording:
        recorder, tree = BrainRecorder(recording), recording.add_tree(stored_trees.store(brain.tree))
        for tick in range(40):
            brain.tick(1 / 60)
            view = recorder.record("cat", brain, tick, tree)
            if tick in kept:
                recording.add_agent_tick("cat", tick, recorder.keep(view))
            recording.add_world_tick(tick, WorldTick(None))
    with bt_ai.Debugger.open("own.btrec") as debugger:
        for tick in kept:
            debugger.seek(tick)
            assert (debugger.evaluate("n"), debugger.evaluate("fixed")) == (tick + 1, 7)
        assert not debugger.course.capabilities.simulating


def test_a_tree_of_py_trees_objects_is_recorded_in_the_same_way():
    tree = py_trees.trees.BehaviourTree(py_trees.behaviours.Running("idle"))
    brain, views = WatchedBehaviourTree(tree), list[AgentView]()

    class Hook:
        def before_tick(self, brain):
            brain.watch()

        def after_tick(self, brain, error):
            views.append(recorder.record("robot", brain, 0, number))

    with Recording.create(Header("robot", 60, [])) as recording:
        recorder, number = BrainRecorder(recording), recording.add_tree(stored_trees.store(brain.tree))
        brain.intercept(Hook())
        tree.tick()
        brain.close()
        assert [status.name for status in views[0].trace.statuses().values()] == ["RUNNING"]


def test_the_debugger_imports_with_the_runtimes_libraries_alone():
    missing = ["numpy", "scipy", "pymunk", "rich", "typer", "tomlkit", "PySide6"]
    program = f"import sys; sys.modules.update(dict.fromkeys({missing})); import bt_ai.debug.debugger"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_recording_lists_only_the_installed_libraries(monkeypatch):
    def version(name):
        if name not in ("bt-ai-runtime", "py_trees"):
            raise metadata.PackageNotFoundError(name)
        return "9"

    monkeypatch.setattr(metadata, "version", version)
    assert match_versions._versions.__wrapped__().keys() == {"Python", "bt-ai", "py_trees"}
