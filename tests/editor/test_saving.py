import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

TREE = '<Sequence name="top"><Sleep name="a" msec="1"/><Sleep name="b" msec="2"/></Sequence>'
DIES = """
import os
from PySide6.QtWidgets import QApplication
from bt_ai.editor.window.main_window import MainWindow

application, studio = QApplication([]), MainWindow()
studio.start("main.xml")
studio.parts.edit_actions.insert("<AlwaysSuccess/>")
studio.parts.file_actions.new()
studio.parts.edit_actions.insert("<Race/>")
studio.parts.show_panel("scenario")
studio.model.scenario_editor.piece = "unit", 1
studio.model.scenario_editor.remove()
os._exit(9)
"""


@pytest.fixture
def edited(edit_tree):
    user = edit_tree(TREE)
    user.select("a")
    user.press("Del")
    return user


def on_disk():
    return Path("main.xml").read_text(encoding="utf-8")


def test_unsaved_work_survives_the_death_of_the_process(edit_tree, write):
    saved = write("main.xml", TREE).read_text(encoding="utf-8")
    assert subprocess.run([sys.executable, "-c", DIES], capture_output=True, timeout=60).returncode == 9
    user = edit_tree()
    assert "main.xml" in user.parts.banner.text.text()
    shapes = {user.shape}
    user.press("Ctrl+Tab")
    assert (shapes | {user.shape}, user.parts.tabs.count()) == ({"top(a b AlwaysSuccess)", "Race"}, 2)
    assert (on_disk(), len(user.model.scenario_editor.draft.scenario.setup.unit)) == (saved, 1)
    assert not edit_tree().model.trees.workspace.unsaved, "a second window took the drafts of one that is alive"


def test_closing_asks_first(edited, answers):
    answers.give("Cancel", "Cancel", "Save")
    edited.click(edited.parts.tabs.tabButton(0, edited.parts.tabs.ButtonPosition.RightSide))
    edited.press("Ctrl+Q")
    assert (edited.window.isVisible(), edited.shape, 'name="a"' in on_disk()) == (True, "top(b)", True)
    edited.press("Ctrl+Q")
    assert (edited.window.isVisible(), 'name="a"' in on_disk()) == (False, False)


def test_discarded_edits_are_gone_when_the_file_is_opened_again(edited, answers):
    answers.give("Discard")
    edited.press("Ctrl+W", "Ctrl+R", "Return")
    assert edited.shape == "top(a b)"


def test_a_file_that_was_deleted_can_be_saved_again(edit_tree):
    user = edit_tree(TREE)
    user.document.path.unlink()
    user.press("Ctrl+S")
    assert on_disk() == user.document.text


def test_a_file_that_changes_on_disk_reloads_or_asks_if_there_are_edits(edited, write, answers):
    def change(old, new):
        write("main.xml", TREE.replace(old, new))
        edited.parts.watcher.check()

    change('"b"', '"theirs"')
    answers.give("Cancel")
    edited.press("Ctrl+S")
    assert (edited.shape, "theirs" in on_disk()) == ("top(b)", True)
    edited.choose("Reload from disk")
    assert edited.shape == "top(a theirs)"

    edited.select("a")
    write("main.xml", TREE.replace('"b"', '"again and again"'))
    edited.qtbot.waitUntil(lambda: edited.shape == "top(a again and again)")
    assert edited.selected == "a"
    change("</Sequence>", "")
    assert (edited.shape, len(edited.problems())) == ("top(a again and again)", 1)

    edited.press("Del")
    change('"b"', '"once more"')
    edited.choose("Keep my edits")
    edited.press("Ctrl+S")
    assert (on_disk(), edited.problems()) == (edited.document.text, [])


@pytest.mark.parametrize(("failing", "code"), [("write_bytes", errno.ENOSPC), ("touch", errno.EROFS)])
def test_a_failed_save_leaves_the_old_file_whole_and_the_edits_in_the_window(
    edited, answers, folder, monkeypatch, failing, code
):
    def fail(path, data=b"", **_):
        if data:
            with path.open("wb") as file:
                file.write(data[:10])
        raise OSError(code, os.strerror(code))

    before = on_disk()
    with monkeypatch.context() as patch:
        patch.setattr(Path, failing, fail)
        edited.press("Del")
        assert "would not survive a crash" in edited.message
        edited.press("Ctrl+Z")
        answers.give("Save")
        edited.press("Ctrl+Q")
    assert "main.xml" in edited.message
    assert os.strerror(code).lower() in edited.message
    assert (on_disk(), [path.name for path in folder.iterdir()]) == (before, ["main.xml"])
    assert (edited.window.isVisible(), edited.shape) == (True, "top(b)")
    edited.press("Ctrl+S")
    assert on_disk() == edited.document.text


ODD = """<?xml version='1.0'?>\r
<root  main_tree_to_execute='second' BTCPP_format="4" owner="me">\r
\t<BehaviorTree ID="first"><AlwaysSuccess/></BehaviorTree>\r
\t<BehaviorTree ID="second">\r
\t\t<Sequence name="top">\r
\t\t\t<!-- above -->\r
\t\t\t<Missing z = '1' name="lost" a="{b}"> <!-- inside -->\r
\t\t\t\t<Sleep name='nap'   msec='5' />\r
\t\t\t</Missing> <!-- after -->\r
\t\t\t<AlwaysFailure/>\r
\t\t</Sequence>\r
\t</BehaviorTree>\r
</root>"""


def test_a_save_changes_only_the_edited_line_and_comments_move_with_their_node(edit_tree, folder, answers):
    (path := folder / "odd.xml").write_bytes(ODD.encode())
    user = edit_tree(path)
    answers.give("same.xml", "odd.xml")
    user.press("Ctrl+Shift+S", "Ctrl+Shift+S")
    assert (folder / "same.xml").read_bytes() == ODD.encode()

    user.select("nap")
    user.fill("msec", "6")
    user.press("Ctrl+S")
    assert path.read_bytes().decode() == ODD.replace("'5'", "'6'")

    user.select("lost")
    assert (user.node("lost").missing, user.field("z").text, user.field("a").text) == (True, "1", "{b}")
    user.press("Alt+Down", "Ctrl+S")
    lines = ODD.replace("'5'", "'6'").split("\n")
    assert path.read_bytes().decode().split("\n") == [*lines[:5], lines[9], *lines[5:9], *lines[10:]]


def test_a_second_top_node_is_refused_and_a_half_built_tree_saves_and_reopens(edit_tree, answers):
    user = edit_tree("<AlwaysSuccess/>")
    user.press("Right", "Ctrl+D")
    assert "one top node" in user.message
    user.press("W")
    user.answer("timeout")
    user.press("Esc", "Right", "Del", "Ctrl+S", "Ctrl+W", "Ctrl+R", "Return")
    assert user.shape == "Timeout"
    assert {problem.split(",")[0].split(";")[0] for problem in user.problems()} == {
        "Timeout needs msec",
        "Timeout takes 1 child",
    }
