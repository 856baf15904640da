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
from bt_ai.editor.window import Studio

application, studio = QApplication([]), Studio()
studio.start("main.xml")
studio.editing.insert("<AlwaysSuccess/>")
studio.filing.new()
studio.editing.insert("<Race/>")
studio.details.setCurrentWidget(studio.designer)
studio.designer.piece = "unit", 1
studio.designer.remove()
os._exit(9)
"""


@pytest.fixture
def edited(author):
    me = author(TREE)
    me.select("a")
    me.press("Del")
    return me


def on_disk():
    return Path("main.xml").read_text(encoding="utf-8")


def test_unsaved_work_survives_the_death_of_the_process(author, write):
    saved = write("main.xml", TREE).read_text(encoding="utf-8")
    assert subprocess.run([sys.executable, "-c", DIES], capture_output=True, timeout=60).returncode == 9
    me = author()
    assert "main.xml" in me.window.banner.text.text()
    shapes = {me.shape}
    me.press("Ctrl+Tab")
    assert (shapes | {me.shape}, me.window.tabs.count()) == ({"top(a b AlwaysSuccess)", "Race"}, 2)
    assert (on_disk(), len(me.window.designer.draft.scenario.setup.unit)) == (saved, 1)
    assert not author().window.desk.workspace.unsaved, "a second window took the drafts of one that is alive"


def test_closing_asks_first(edited, answers):
    answers.give("Cancel", "Cancel", "Save")
    edited.click(edited.window.tabs.tabButton(0, edited.window.tabs.ButtonPosition.RightSide))
    edited.press("Ctrl+Q")
    assert (edited.window.isVisible(), edited.shape, 'name="a"' in on_disk()) == (True, "top(b)", True)
    edited.press("Ctrl+Q")
    assert (edited.window.isVisible(), 'name="a"' in on_disk()) == (False, False)


def test_discarded_edits_are_gone_when_the_file_is_opened_again(edited, answers):
    answers.give("Discard")
    edited.press("Ctrl+W", "Ctrl+R", "Return")
    assert edited.shape == "top(a b)"


def test_a_file_that_was_deleted_can_be_saved_again(author):
    me = author(TREE)
    me.document.path.unlink()
    me.press("Ctrl+S")
    assert on_disk() == me.document.text


def test_a_file_that_changes_on_disk_reloads_or_asks_if_there_are_edits(edited, write, answers):
    def change(old, new):
        write("main.xml", TREE.replace(old, new))
        edited.window.filing.poll()

    change('"b"', '"theirs"')
    answers.give("Cancel")
    edited.press("Ctrl+S")
    assert (edited.shape, "theirs" in on_disk()) == ("top(b)", True)
    edited.choose("Take the file")
    assert edited.shape == "top(a theirs)"

    edited.select("a")
    write("main.xml", TREE.replace('"b"', '"again and again"'))
    edited.qtbot.waitUntil(lambda: edited.shape == "top(a again and again)")
    assert edited.selected == "a"
    change("</Sequence>", "")
    assert (edited.shape, len(edited.problems())) == ("top(a again and again)", 1)

    edited.press("Del")
    change('"b"', '"once more"')
    edited.choose("Keep mine")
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
