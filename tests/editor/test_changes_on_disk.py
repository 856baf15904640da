"""No save and no recovery overwrites what another program has written, unless the user says so."""

import json
import os
import shutil
from pathlib import Path

import pytest

from bt_ai.authoring.autosave import Draft, DraftStore
from bt_ai.editor.widgets import dialogs
from bt_ai.home import home_folder

DUEL = 'world = "tanks"\n[[unit]]\nname = "a"\n[[unit]]\nname = "b"\n'
TEST = DUEL + '[[expect]]\nunit = "a"\nat_end = "hull > 0"\n'
THIRD = '[[unit]]\nname = "c"\n'


def tree(name):
    return f'<root BTCPP_format="4"><BehaviorTree ID="main"><Sleep name="{name}" msec="1"/></BehaviorTree></root>'


def read(name):
    return Path(name).read_text(encoding="utf-8")


def drag_a_unit(user):
    user.model.scenario_editor.draft.move(("unit", 0), 5, 0)
    user.model.scenario_editor.after_edit()


def leave_draft(window, name, text, base):
    (folder := home_folder("drafts") / window).mkdir()
    DraftStore(folder).sync([Draft(str(Path(name).resolve()), text, base)])


def kept_texts():
    return sorted(json.loads(path.read_bytes())["text"] for path in home_folder("drafts").glob("*/*.json"))


@pytest.fixture(params=[DUEL, TEST], ids=["scenario", "test"])
def designing(edit_tree, write, request):
    user = edit_tree(write("duel.toml", request.param))
    user.command("edit the scenario")
    return user


def test_a_scenario_that_changes_on_disk_is_reloaded(designing, write, qtbot):
    write("duel.toml", read("duel.toml") + THIRD)
    qtbot.waitUntil(lambda: THIRD in designing.model.scenario_editor.draft.text)
    drag_a_unit(designing)
    designing.press("Ctrl+S")
    assert 'name = "c"' in read("duel.toml") and "position" in read("duel.toml")


@pytest.mark.parametrize("addition", [THIRD.encode(), b"[[unit", b"# \xe9"], ids=["valid", "half typed", "Latin-1"])
def test_saving_a_scenario_asks_though_no_change_has_been_reported_yet(designing, answers, addition):
    drag_a_unit(designing)
    Path("duel.toml").write_bytes(theirs := Path("duel.toml").read_bytes() + addition)
    answers.give("Cancel")
    assert not designing.parts.file_actions.save_all()
    assert Path("duel.toml").read_bytes() == theirs
    answers.give("Replace")
    designing.press("Ctrl+S")
    assert read("duel.toml") == designing.model.scenario_editor.draft.text


def test_a_scenario_that_changed_while_it_played_is_the_one_restarted_and_edited(edit_tree, write, qtbot):
    user = edit_tree(write("duel.toml", DUEL))
    write("duel.toml", DUEL + THIRD)
    qtbot.waitUntil(lambda: "was changed on disk" in user.message)
    user.press("Ctrl+F5")
    assert len(user.model.playback.debugger.recording.header.agents) == 3
    write("duel.toml", DUEL)
    user.parts.show_panel("scenario")
    assert user.model.scenario_editor.draft.text == DUEL


def test_a_change_that_keeps_the_files_time_and_size_is_not_overwritten(edit_tree, write, answers):
    user = edit_tree(path := write("main.xml", tree("a")))
    user.select("a")
    user.press("D")
    status = path.stat()
    write("main.xml", tree("b"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    answers.give("Cancel")
    user.press("Ctrl+S")
    assert read(path) == tree("b")


def test_a_change_while_the_question_is_open_is_asked_about_too(designing, write, monkeypatch):
    def answer(question, choices, default=""):
        if choices[0] != "Replace":
            return "Discard"
        first = read("duel.toml") == DUEL + THIRD
        write("duel.toml", "# again")
        return "Replace" if first else "Cancel"

    drag_a_unit(designing)
    write("duel.toml", DUEL + THIRD)
    monkeypatch.setattr(dialogs, "ask", answer)
    designing.press("Ctrl+S")
    assert read("duel.toml") == "# again"


def test_a_file_is_still_watched_after_it_and_its_folder_were_replaced(edit_tree, write, qtbot):
    user = edit_tree(path := write("trees/main.xml", tree("a")))
    for name in "bc":
        write("next.xml", tree(name)).replace(path)
        qtbot.waitUntil(lambda name=name: user.shape == name)
    for name in "de":
        shutil.rmtree(path.parent)
        user.settle()
        write("trees/main.xml", tree(name))
        qtbot.waitUntil(lambda name=name: user.shape == name)


def test_each_of_two_conflicts_gets_its_question(edit_tree, write, qtbot):
    user = edit_tree()
    for name in ("one.xml", "two.xml"):
        user.parts.file_actions.open(write(name, tree("a")))
        user.select("a")
        user.press("D")
    for name in ("one.xml", "two.xml"):
        write(name, tree("theirs"))
    for _ in range(2):
        qtbot.waitUntil(user.parts.banner.isVisible)
        user.choose("Reload from disk")
    assert not user.model.trees.workspace.unsaved


@pytest.mark.parametrize(
    ("name", "base", "mine", "theirs"),
    [("main.xml", tree("a"), tree("mine"), tree("theirs")), ("duel.toml", DUEL, DUEL + "# mine\n", DUEL + THIRD)],
    ids=["tree", "scenario"],
)
class TestARecoveredDraft:
    def test_is_saved_without_a_question_if_its_file_is_as_it_was(self, edit_tree, write, name, base, mine, theirs):
        write(name, base)
        leave_draft("dead", name, mine, base)
        edit_tree().press("Ctrl+S")
        assert (read(name), kept_texts()) == (mine, [])

    def test_does_not_replace_a_newer_file_even_after_a_second_crash(
        self, edit_tree, write, answers, name, base, mine, theirs
    ):
        write(name, theirs)
        leave_draft("dead", name, mine, base)
        edit_tree().window.shut_down()
        user = edit_tree()
        assert f"{name} was changed on disk" in user.parts.banner.text.text()
        answers.give("Cancel")
        user.press("Ctrl+S")
        assert (read(name), kept_texts()) == (theirs, [mine])

    def test_waits_on_disk_while_another_of_the_same_file_is_back(self, edit_tree, write, name, base, mine, theirs):
        write(name, base)
        leave_draft("first", name, mine, base)
        leave_draft("second", name, theirs, base)
        user = edit_tree()
        assert "next start" in user.parts.banner.text.text()
        user.press("Ctrl+S")
        assert (read(name), kept_texts()) == (mine, [theirs])
        assert [draft.text for draft in edit_tree().parts.recovery.unsaved()] == [theirs]


def test_the_drafts_of_two_scenarios_both_survive(edit_tree, write):
    for name in ("one", "two"):
        write(f"{name}.toml", DUEL)
        leave_draft(name, f"{name}.toml", f"{DUEL}# {name}", DUEL)
    edit_tree()
    assert kept_texts() == [f"{DUEL}# one", f"{DUEL}# two"]


def test_two_untitled_trees_both_come_back(edit_tree):
    for name in ("one", "two"):
        leave_draft(name, "untitled.xml", tree(name), "")
    assert [document.text for document in edit_tree().model.trees.workspace.unsaved] == [tree("one"), tree("two")]


def test_a_draft_that_cannot_be_read_is_not_deleted(edit_tree):
    leave_draft("dead", "untitled.xml", tree("a"), "")
    (torn := home_folder("drafts") / "dead" / "torn.json").write_text('{"file": ')
    edit_tree()
    assert torn.exists()


def test_drafts_of_the_first_release_come_back_and_ask_since_their_base_is_unknown(edit_tree, write, folder, answers):
    (left := home_folder("drafts") / "dead").mkdir()
    for path in Path(__file__).with_name("drafts-0.1.0").iterdir():
        (left / path.name).write_text(read(path).replace('"/game/', json.dumps(f"{folder}{os.sep}")[:-1]))
    write("main.xml", tree("a"))
    write("duel.toml", DUEL)
    user = edit_tree()
    assert (user.shape, user.model.scenario_editor.draft.scenario.setup.unit[0].name) == ("drafted", "drafted")
    answers.give("Replace", "Replace")
    user.press("Ctrl+S")
    assert "drafted" in read("main.xml") and "drafted" in read("duel.toml")
