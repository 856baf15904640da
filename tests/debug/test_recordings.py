import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

import bt_ai
from bt_ai.debug import chunks
from bt_ai.debug.records import FORMAT_VERSION

FIXTURE = Path(__file__).with_name("format-1.btrec")
ANSWER = "charge did not run: 'late enough' failed, because tick > 5 with tick = 3.\n"


@pytest.fixture
def recorded(cli, scenario, folder):
    assert cli("run", scenario(ticks=70), "--record", "run.btrec").status == 0
    return folder / "run.btrec"


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_why_answers_from_a_recording_without_the_original_files(cli, recorded, folder):
    for path in ("brain.xml", "game.toml"):
        (folder / path).unlink()
    assert cli("why", recorded, "--unit", "b", "--tick", 3, "--node", "charge") == (0, ANSWER, "")


def test_export_draws_the_statuses_of_a_tick(cli, recorded, folder):
    pictures = []
    for tick in (3, 6):
        assert cli("export", recorded, "--unit", "b", "--tick", tick, "-o", "tick.dot").status == 0
        pictures.append((folder / "tick.dot").read_text(encoding="utf-8"))
    assert [("failure" in text, "halted" in text) for text in pictures] == [(True, False), (False, True)]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--node", "chrage"], "did you mean charge?"),
        (["--node", "charge", "--unit", "c"], "there is no unit 'c'"),
        (["--node", "charge", "--tick", 71], "it has ticks 0 to 70"),
    ],
)
def test_a_question_about_what_is_not_there_gets_a_hint(cli, recorded, options, words):
    status, _, error = cli("why", recorded, *options)
    assert (status, words in error) == (1, True)


def test_recording_changes_no_digest(cli):
    digests = [cli("run", "rts-chain", "--ticks", 90, *more).out.split()[-1] for more in ([], ["--record", "r.btrec"])]
    assert digests[0] == digests[1]


def test_a_recording_plays_on_without_the_original_files_and_is_left_as_it_was(debug, recorded, folder):
    (folder / "brain.xml").unlink()
    before, debugger = recorded.read_bytes(), debug(recorded)
    debugger.seek(2)
    debugger.set_value("bold", False)
    debugger.play()
    assert (debugger.course.first_difference, debugger.tick, recorded.read_bytes()) == (6, 70, before)


def test_a_saved_run_opens_where_it_was_left_and_holds_no_tree_that_never_ran(debug, folder):
    debugger, path = debug(), folder / "brain.xml"
    debugger.play(20)
    for limit, tick in ((7, 20), (8, 10), (9, 10)):
        debugger.seek(tick)
        path.write_text(path.read_text().replace(f"tick > {5 if limit == 7 else limit - 1}", f"tick > {limit}"))
        debugger.reload()
        debugger.play(3 * (limit != 8))
    debugger.choose("b")
    debugger.save("saved.btrec")
    again = debug("saved.btrec")
    assert (again.tick, again.agent, len(execute("saved.btrec", "SELECT id FROM trees"))) == (13, "b", 2)
    assert "tick > 9" in again.why("late enough")
    again.seek(12)
    again.play_on()
    again.play(10)
    assert (again.tick, again.course.first_difference) == (22, None)


MARKS_ITS_IMPORT = """
    from pathlib import Path
    import bt_ai
    Path("imported").touch()
    nodes = bt_ai.Nodes()
    @nodes.condition
    def calm(tank) -> bool:
        return True
"""


def test_viewing_runs_no_code_and_playing_on_needs_consent(debug, folder):
    debugger = debug("<Calm/>", python=MARKS_ITS_IMPORT)
    debugger.play(5)
    debugger.save("run.btrec")
    (folder / "imported").unlink()
    again = debug("run.btrec")
    again.seek(2)
    assert again.why("Calm") == "Calm succeeded."
    again.play_on()
    with pytest.raises(bt_ai.Error, match="not allowed to run"):
        again.step()
    assert not (folder / "imported").exists()


def test_a_crowd_records_the_watched_units_and_why_simulates_again_for_another(cli, crowd, debug):
    cli("run", crowd, "--record", "crowd.btrec", "--watch", "guard-2")
    debugger = debug("crowd.btrec")
    assert debugger.recording.header.followed == ["guard-2"]
    assert not debugger.course.can_recover("guard-2", 40)
    assert cli("why", "crowd.btrec", "--unit", "guard-9", "--tick", 9, "--node", "under orders").out == (
        "under orders failed, because has_order = false.\n"
    )


EXITING_LEAF = """
    import os
    import bt_ai
    from bt_ai.debug import recording
    recording._COMMIT_SECONDS = -1
    nodes = bt_ai.Nodes()
    @nodes.condition
    def lives(tank, context: bt_ai.Context) -> bool:
        return context.ticks <= 45 or os._exit(9)
"""


def test_a_run_that_is_killed_leaves_a_file_that_opens(scenario, debug):
    command = [sys.executable, "-m", "bt_ai", "run", scenario("<Lives/>", python=EXITING_LEAF), "--record", "cut.btrec"]
    assert subprocess.run(command, check=False).returncode == 9
    debugger = debug("cut.btrec")
    debugger.seek(1000)
    assert (debugger.tick, debugger.why("Lives")) == (44, "Lives succeeded.")


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda path: path.write_bytes(b""), "is not a bt-ai recording"),
        (lambda path: path.unlink(), "does not exist"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
        (lambda path: execute(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}"), "upgrade bt-ai"),
        (lambda path: execute(path, "UPDATE chunks SET data = substr(data, 1, 50)"), "is damaged"),
        (lambda path: execute(path, "DELETE FROM trees"), "is damaged"),
        (lambda path: execute(path, "DROP TABLE header"), "is damaged"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_clear_message(cli, folder, damage, words):
    damage(Path(shutil.copy(FIXTURE, "run.btrec")))
    status, _, error = cli("why", "run.btrec", "--node", "Stand")
    assert (status, words in error, "run.btrec" in error) == (1, True, True)


def test_random_damage_gives_an_error_or_the_right_answer(folder):
    def read(path):
        with bt_ai.Debugger.open(path) as debugger:
            debugger.recording.spans("d", 0, 99), debugger.recording.timeline_events(0, 99)
            debugger.seek(70)
            debugger.choose("d")
            return debugger.why("AnswerCall"), debugger.world_tick

    data, rng, answers = FIXTURE.read_bytes(), random.Random(1), []
    for _ in range(60):
        at = rng.randrange(len(data))
        (folder / "run.btrec").write_bytes(data[:at] + rng.randbytes(40) + data[at + 40 :])
        with suppress(bt_ai.Error):
            answers.append(read("run.btrec"))
    assert 0 < len(answers) < 60
    assert answers == [read(FIXTURE)] * len(answers)


def test_another_kind_of_file_is_not_replaced_by_a_recording(cli, scenario):
    path = scenario()
    assert cli("run", path, "--record", path).status == 1
    assert path.read_text().startswith("world")


def test_a_recording_of_format_1_still_opens(debug):
    debugger = debug(FIXTURE)
    header = debugger.recording.header
    (refusal,) = [
        mark for mark in debugger.recording.timeline_events(0, 99) if (mark.agent, mark.kind) == ("d", "refusal")
    ]
    debugger.choose("d")
    debugger.seek(refusal.tick - 1)
    assert "call_distance = 9, call_range = 7" in debugger.why("AnswerCall")
    assert debugger.world_tick.frame.size == (26, 16)
    assert {span.lane for span in debugger.recording.spans("b", 0, 99)} >= {"relay-help", "hold-position"}
    assert [header.scenario_path, debugger.look.outline.nodes[0].file] == ["rts-chain.toml", "rts/relay-guard.xml"]


def test_the_past_that_is_held_in_memory_stays_under_the_cap(debug, monkeypatch):
    monkeypatch.setattr(chunks, "CACHE_BYTES", 1)
    debugger = debug(ticks=200)
    debugger.play()
    for tick in range(6, 200, 16):
        debugger.seek(tick)
        assert debugger.evaluate("charged") == tick - 5
        assert len(debugger.recording._chunks._cache) == 1


def test_closing_removes_the_scratch_file(debug):
    debugger = debug()
    path = debugger.recording.path
    assert path.exists()
    debugger.close()
    assert not path.parent.exists()
