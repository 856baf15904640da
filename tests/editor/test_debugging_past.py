import sqlite3
from contextlib import closing

import pytest
from PySide6.QtCore import Qt

from bt_ai.editor.model import playback


def test_playing_on_with_no_change_repeats_the_old_run(debug_match):
    user = debug_match(ticks=40)
    user.play()
    user.go_to(10)
    user.play("Ctrl+Space")
    assert (user.debugger.tick, user.debugger.course.first_difference) == (40, None)
    assert user.parts.world.ghost == user.parts.world.frame


def test_a_value_changed_in_the_past_leaves_the_old_run_as_a_ghost(debug_match):
    user = debug_match(ticks=40)
    user.play()
    user.go_to(10)
    user.set_value("bold", "false")
    assert user.values("Blackboard")["bold"].text(2) == "becomes false next tick"
    user.play()
    world, chart = user.parts.world, user.chart()
    assert user.debugger.course.first_difference == 11
    assert world.ghost.units != world.frame.units
    assert [{span.lane for span in spans if span.last > 20} for spans in (chart.spans, chart.ghost_spans)] == [
        {"wait"},
        {"count", "charge"},
    ]
    assert "bold of a is set to false" in [mark.text for mark in chart.events]


def test_a_file_saved_elsewhere_is_reloaded_into_the_running_match(debug_match, folder):
    user, file = debug_match(), folder / "brain.xml"
    user.go_to(10)
    file.write_text(file.read_text().replace("tick > 5", "tick > 500"))
    user.parts.watcher.check()
    user.until(lambda: "applies from the next tick" in user.message)
    user.press(".")
    user.select("charge")
    assert "tick > 500 with tick = 11" in user.why()


@pytest.mark.parametrize(
    ("old", "new", "words"), [("<Wait", "<Wiat", "did you mean Wait?"), ("</root>", "", "never closed")]
)
def test_a_file_with_errors_leaves_the_old_tree_running_and_shows_the_problem(debug_match, folder, old, new, words):
    user, file = debug_match(), folder / "brain.xml"
    file.write_text(file.read_text().replace(old, new))
    user.parts.watcher.check()
    user.until(lambda: user.parts.problems.table.findItems(words, Qt.MatchFlag.MatchContains))
    user.play("Ctrl+Space")
    assert user.debugger.tick == 100
    assert not user.debugger.recording.header.interventions


def test_an_unwatched_unit_of_a_crowd_is_recorded_by_simulating_again_which_can_be_cancelled(
    debug_match, crowd, monkeypatch
):
    user = debug_match(crowd)
    user.go_to(20)
    user.parts.sidebar.setCurrentWidget(units := user.parts.agents)
    user.type(units.filter, "raider-17")
    user.click_entry(units.table.topLevelItem(0))
    user.go_to(15)
    monkeypatch.setattr(playback, "_SLICE_SECONDS", -1)  # one tick in each slice
    user.follow("Simulate again")
    for _ in range(5):
        user.playback.frame()
    assert user.parts.playback_bar.progress.value() == 19
    user.parts.playback_bar.layout().activate()
    assert user.parts.playback_bar.cancel.isVisible()
    user.parts.playback_bar.cancel.click()
    assert not user.playback.busy
    user.until(lambda: not user.parts.playback_bar.progress.isVisible())
    assert not user.signs
    monkeypatch.setattr(playback, "_SLICE_SECONDS", 1)
    user.follow("Simulate again")
    user.settle()
    assert "raider-17, tick 15" in user.why()
    assert user.signs


def test_a_saved_recording_opens_where_it_was_left_without_the_original_files(debug_match, answers, folder):
    user = debug_match()
    user.go_to(30)
    user.click_world(200, 400)
    user.go_to(3)
    answers.give("run.btrec")
    user.pick("Ctrl+P", "Save the recording")
    for name in ("brain.xml", "game.toml"):
        (folder / name).unlink()
    user = debug_match(folder / "run.btrec")
    user.select("charge")
    assert "b, tick 3" in user.why()
    assert "tick > 5 with tick = 3" in user.why()
    user.set_value("bold", "false")
    user.play()
    assert (user.debugger.tick, user.debugger.course.first_difference) == (100, 6)


def test_a_damaged_recording_is_refused_and_the_match_goes_on(debug_match, answers, folder):
    user = debug_match()
    user.debugger.save(file := folder / "run.btrec")
    file.write_bytes(file.read_bytes()[:5000])
    answers.give(file)
    user.press("Ctrl+O", ".")
    assert "the recording is damaged" in user.message
    assert user.debugger.tick == 1


def test_a_recording_whose_tree_is_damaged_opens_and_says_so(debug_match, studio, folder):
    debug_match().debugger.save(file := folder / "run.btrec")
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE trees SET data = x'00'")
    assert "the recording is damaged" in studio(file).message.text()
