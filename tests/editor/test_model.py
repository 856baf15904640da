"""The studio's model, which needs no QApplication."""

import subprocess
import sys

import pytest

from bt_ai import Error
from bt_ai.authoring import structure
from bt_ai.editor.model import StudioModel

TREE = '<ReactiveSequence><ScriptCondition name="late" code="tick > 2"/><Wait name="wait"/></ReactiveSequence>'


@pytest.fixture
def model(write):
    model = StudioModel(consent=lambda _: False)
    model.trees.show_tree(model.trees.workspace.open(write("main.xml", TREE)))
    model.trees.select([model.trees.outline.require("late")[0].key])
    yield model
    model.playback.set_debugger(None)


def test_the_model_imports_no_qt():
    program = "import sys, bt_ai.editor.model; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_each_tab_has_its_own_selection_which_loses_a_deleted_node(model):
    trees, first = model.trees, model.trees.tab
    trees.show_tree(trees.workspace.create())
    assert trees.selected == []
    trees.switch(first)
    assert [node.title for node in trees.selected] == ["late"]
    structure.remove(trees.workspace, trees.selected_plan_nodes)
    trees.after_edit()
    assert trees.selected == []


def test_an_unsaved_edit_reaches_the_running_match_and_is_announced(model):
    shown = []
    model.messages.shown.connect(lambda text: shown.append(text))
    model.session.run_tree()
    structure.set_attribute(model.trees.workspace, model.trees.selected_plan_nodes[0], "code", "tick > 0")
    model.session.reload()
    model.playback.step()
    assert shown == ["The change applies from the next tick."]
    assert model.playback.debugger.why("late").startswith("late succeeded")


def test_a_long_job_advances_only_in_frames(model):
    model.session.run_tree()
    model.playback.go_to(10)
    assert (model.playback.busy, model.playback.debugger.tick) == (True, 0)
    while model.playback.busy:
        model.playback.frame()
    assert model.playback.agent_view.tick == 10


def test_an_error_in_a_listener_is_shown_as_a_message(model):
    def refuse():
        raise Error("no room")

    shown = []
    model.messages.shown.connect(lambda text, error: shown.append((text, error)))
    model.trees.edited.connect(refuse)
    model.messages.attempt(model.trees.after_edit)
    assert shown == [("no room", True)]
