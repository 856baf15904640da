"""No save and no recovery overwrites what another program has written, unless the user says so."""

import json
import os
import shutil
from pathlib import Path

import pytest

from bt_ai.authoring.drafts import Draft, Drafts
from bt_ai.editor.widgets import dialogs
from bt_ai.home import home_folder

DUEL = 'world = "tanks"\n[[unit]]\nname = "a"\n[[unit]]\nname = "b"\n'
TEST = DUEL + '[[expect]]\nunit = "a"\nat_end = "hull > 0"\n'
THIRD = '[[unit]]\nname = "c"\n'


def tree(name):
    return f'<root BTCPP_format="4"><BehaviorTree ID="main"><Sleep name="{name}" msec="1"/></BehaviorTree></root>'


def read(name):
    return Path(name).read_text(encoding="utf-8")


def drag_a_unit(me):
    me.window.designer.draft.move(("unit", 0), 5, 0)
    me.window.designer.changed()


def leave_draft(window, name, text, base):
    (folder := home_folder("drafts") / window).mkdir()
    Drafts(folder).keep([Draft(str(Path(name).resolve()), text, base)])


def kept_texts():
    return sorted(json.loads(path.read_bytes())["text"] for path in home_folder("drafts").glob("*/*.json"))


@pytest.fixture(params=[DUEL, TEST], ids=["scenario", "test"])
def designing(author, write, request):
    me = author(write("duel.toml", request.param))
    me.command("edit the scenario")
    return me


def test_a_scenario_that_changes_on_disk_is_reloaded(designing, write, qtbot):
    write("duel.toml", read("duel.toml") + THIRD)
    qtbot.waitUntil(lambda: THIRD in designing.window.designer.draft.text)
    drag_a_unit(designing)
    designing.press("Ctrl+S")
    assert 'name = "c"' in read("duel.toml") and "position" in read("duel.toml")


@pytest.mark.parametrize("addition", [THIRD.encode(), b"[[unit", b"# \xe9"], ids=["valid", "half typed", "Latin-1"])
def test_saving_a_scenario_asks_though_no_change_has_been_reported_yet(designing, answers, addition):
    drag_a_unit(designing)
    Path("duel.toml").write_bytes(theirs := Path("duel.toml").read_bytes() + addition)
    answers.give("Cancel")
    assert not designing.window.filing.save_all()
    assert Path("duel.toml").read_bytes() == theirs
    answers.give("Replace")
    designing.press("Ctrl+S")
    assert read("duel.toml") == designing.window.designer.draft.text


def test_a_scenario_that_changed_while_it_played_is_the_one_restarted_and_edited(author, write, qtbot):
    me = author(write("duel.toml", DUEL))
    write("duel.toml", DUEL + THIRD)
    qtbot.waitUntil(lambda: "was changed on disk" in me.message)
    me.press("Ctrl+F5")
    assert len(me.window.player.debugger.recording.header.agents) == 3
    write("duel.toml", DUEL)
    me.window.details.setCurrentWidget(me.window.designer)
    assert me.window.designer.draft.text == DUEL


def test_a_change_that_keeps_the_files_time_and_size_is_not_overwritten(author, write, answers):
    me = author(path := write("main.xml", tree("a")))
    me.select("a")
    me.press("D")
    status = path.stat()
    write("main.xml", tree("b"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    answers.give("Cancel")
    me.press("Ctrl+S")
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


def test_a_file_is_still_watched_after_it_and_its_folder_were_replaced(author, write, qtbot):
    me = author(path := write("trees/main.xml", tree("a")))
    for name in "bc":
        write("next.xml", tree(name)).replace(path)
        qtbot.waitUntil(lambda name=name: me.shape == name)
    for name in "de":
        shutil.rmtree(path.parent)
        me.settle()
        write("trees/main.xml", tree(name))
        qtbot.waitUntil(lambda name=name: me.shape == name)


def test_each_of_two_conflicts_gets_its_question(author, write, qtbot):
    me = author()
    for name in ("one.xml", "two.xml"):
        me.window.filing.open(write(name, tree("a")))
        me.select("a")
        me.press("D")
    for name in ("one.xml", "two.xml"):
        write(name, tree("theirs"))
    for _ in range(2):
        qtbot.waitUntil(me.window.banner.isVisible)
        me.choose("Take the file")
    assert not me.window.desk.workspace.unsaved


@pytest.mark.parametrize(
    ("name", "base", "mine", "theirs"),
    [("main.xml", tree("a"), tree("mine"), tree("theirs")), ("duel.toml", DUEL, DUEL + "# mine\n", DUEL + THIRD)],
    ids=["tree", "scenario"],
)
class TestARecoveredDraft:
    def test_is_saved_without_a_question_if_its_file_is_as_it_was(self, author, write, name, base, mine, theirs):
        write(name, base)
        leave_draft("dead", name, mine, base)
        author().press("Ctrl+S")
        assert (read(name), kept_texts()) == (mine, [])

    def test_does_not_replace_a_newer_file_even_after_a_second_crash(
        self, author, write, answers, name, base, mine, theirs
    ):
        write(name, theirs)
        leave_draft("dead", name, mine, base)
        author().window.shut_down()
        me = author()
        assert f"{name} was changed on disk" in me.window.banner.text.text()
        answers.give("Cancel")
        me.press("Ctrl+S")
        assert (read(name), kept_texts()) == (theirs, [mine])

    def test_waits_on_disk_while_another_of_the_same_file_is_back(self, author, write, name, base, mine, theirs):
        write(name, base)
        leave_draft("first", name, mine, base)
        leave_draft("second", name, theirs, base)
        me = author()
        assert "next start" in me.window.banner.text.text()
        me.press("Ctrl+S")
        assert (read(name), kept_texts()) == (mine, [theirs])
        assert [draft.text for draft in author().window.rescue.unsaved()] == [theirs]


def test_the_drafts_of_two_scenarios_both_survive(author, write):
    for name in ("one", "two"):
        write(f"{name}.toml", DUEL)
        leave_draft(name, f"{name}.toml", f"{DUEL}# {name}", DUEL)
    author()
    assert kept_texts() == [f"{DUEL}# one", f"{DUEL}# two"]


def test_two_untitled_trees_both_come_back(author):
    for name in ("one", "two"):
        leave_draft(name, "untitled.xml", tree(name), "")
    assert [document.text for document in author().window.desk.workspace.unsaved] == [tree("one"), tree("two")]


def test_a_draft_that_cannot_be_read_is_not_deleted(author):
    leave_draft("dead", "untitled.xml", tree("a"), "")
    (torn := home_folder("drafts") / "dead" / "torn.json").write_text('{"file": ')
    author()
    assert torn.exists()


def test_drafts_of_the_first_release_come_back_and_ask_since_their_base_is_unknown(author, write, folder, answers):
    (left := home_folder("drafts") / "dead").mkdir()
    for path in Path(__file__).with_name("drafts-0.1.0").iterdir():
        (left / path.name).write_text(read(path).replace('"/game/', json.dumps(f"{folder}{os.sep}")[:-1]))
    write("main.xml", tree("a"))
    write("duel.toml", DUEL)
    me = author()
    assert (me.shape, me.window.designer.draft.scenario.setup.unit[0].name) == ("drafted", "drafted")
    answers.give("Replace", "Replace")
    me.press("Ctrl+S")
    assert "drafted" in read("main.xml") and "drafted" in read("duel.toml")
