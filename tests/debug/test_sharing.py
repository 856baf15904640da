"""Recordings and coverage files that move to other folders, machines and versions."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest

import bt_ai
from bt_ai.batches.coverage_file import Coverage
from bt_ai.batches.node_stats import Example
from bt_ai.debug import match_versions
from bt_ai.debug.serialization import unpack
from tests.match.games import SHORT_LIFE, WALK, write_walk

HERE = Path(__file__).parent
STUMBLE = "\n@nodes.action\ndef stumble(walker) -> bt_ai.Status:\n    raise ValueError('a stone')\n"


def content(path):
    if Path(path).suffix == ".btcov":
        return Path(path).read_text(encoding="utf-8")
    with closing(sqlite3.connect(path)) as file:
        rows = [row for table in ("header", "trees", "chunks") for row in file.execute(f"SELECT data FROM {table}")]
    return repr([unpack(data, Any) for (data,) in rows])


def play_on(path, tick=2):
    with bt_ai.Debugger.open(path, lambda _: True) as debugger:
        debugger.seek(tick)
        debugger.play_on()
        debugger.play()
        return debugger.tick, debugger.world_tick.scores["ann"]


def play_example(path):
    with Coverage.open(Path(path)).debugger(Example(1, 0, "ann"), lambda _: True) as debugger:
        debugger.play()
        return debugger.tick, debugger.world_tick.scores["ann"]


@pytest.mark.parametrize("place", ["alice/game", "alice", "."])
def test_files_hold_no_full_path_and_still_play_on(write, cli, folder, monkeypatch, place):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder / "alice"))
    path, out = write_walk(write, folder="alice/game"), folder / place
    extra = write("alice/more.py", "import bt_ai\nnodes = bt_ai.Nodes()")
    cli("run", path, "--record", out / "run.btrec", "--nodes", extra)
    cli("batch", path, "--seeds", 1, "--coverage", out / "batch.btcov", "--nodes", extra)
    with bt_ai.Debugger.open(out / "run.btrec") as debugger:
        debugger.save(folder / "saved.btrec")
    for file in (out / "run.btrec", out / "batch.btcov", folder / "saved.btrec"):
        assert "alice" not in content(file) and folder.parent.name not in content(file)
    monkeypatch.chdir(folder.parent)
    assert (
        play_on(out / "run.btrec") == play_on(folder / "saved.btrec") == play_example(out / "batch.btcov") == (10, 10)
    )


def test_a_recording_names_shipped_files_as_such_and_hides_the_folder_in_an_error(write, cli, folder):
    cli("run", "tanks-duel", "--ticks", 2, "--record", "duel.btrec")
    assert "shipped:tank/classic.xml" in content("duel.btrec") and "/trees/" not in content("duel.btrec")
    cli("test", write_walk(write, STUMBLE, "<Stumble/>", '[[expect]]\nruns = "Stumble"'))
    assert "a stone" in content("walk.failed.btrec") and folder.parent.name not in content("walk.failed.btrec")


def test_a_recording_plays_on_when_it_or_its_whole_project_has_moved(write, cli, folder, monkeypatch):
    cli("run", write_walk(write, folder="old"), "--record", "old/run.btrec")
    Path("old").rename("new")
    assert play_on("new/run.btrec") == (10, 10)
    shutil.move("new/run.btrec", folder)
    monkeypatch.chdir("new")
    assert play_on(folder / "run.btrec") == (10, 10)


def test_files_of_format_1_open_whole_and_play_the_match_that_they_recorded(write):
    """That match ignored its [[given]], and went on after its only unit had died."""
    write_walk(write)
    coverage = Coverage.open(old := HERE.parent / "batches" / "format-1.btcov")
    ((usage,),) = coverage.usage
    assert (coverage.matches, coverage.job.scenario, coverage.outline(0).name) == (3, SHORT_LIFE.lstrip(), "walker")
    assert (usage.reached, usage.in_control, usage.examples["reached"]) == (9, 9, Example(1, 0, "ann"))
    coverage.save(Path("again.btcov"))
    with bt_ai.Debugger.open(recording := HERE / "format-1-short-life.btrec") as debugger:
        debugger.save("again.btrec")
    assert play_example(old) == play_example("again.btcov") == (40, 40)
    assert play_on(recording) == play_on(recording, 20) == play_on("again.btrec", 20) == (40, 40)
    assert bt_ai.Match(bt_ai.Scenario.parse(SHORT_LIFE)).run().scores == {"ann": 11}


@pytest.mark.parametrize("cause", ["maths library rounds", "recorded with numpy", "Python of walk has changed"])
def test_a_replay_that_goes_differently_names_the_cause(write, cli, monkeypatch, cause):
    machine = "\nimport os\n@nodes.sense\ndef speed(walker): return float(os.environ.get('WALK_SPEED', 1))"
    cli("run", write_walk(write, machine, '<Walk pace="{speed}"/>'), "--record", "run.btrec")
    monkeypatch.setenv("WALK_SPEED", "2")
    if "maths" in cause:
        monkeypatch.setattr(match_versions, "_maths_checksum", lambda: -1)
    elif "numpy" in cause:
        versions = match_versions._versions() | {"numpy": "0"}
        monkeypatch.setattr(match_versions, "_versions", lambda: versions)
    else:
        write("walk.py", f"{WALK}{machine} + 1")
    with pytest.raises(bt_ai.Error, match=cause) as refusal:
        play_on("run.btrec")
    assert "node" not in refusal.value.hint and ", and " not in refusal.value.hint


@pytest.mark.parametrize("room", [1000, 60_000])
def test_a_disk_that_fills_up_is_reported_and_leaves_no_damaged_file(folder, room):
    resource = pytest.importorskip("resource")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "bt_ai", "run", "tanks-duel", "--ticks", "600", "--record", "run.btrec"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and done.stderr.startswith("run.btrec: cannot write the recording")
    assert [path.name for path in folder.iterdir()] == ["run.btrec"] * (room > 1000)
    for path in folder.iterdir():
        with bt_ai.Debugger.open(path) as debugger:
            assert all(map(debugger.recording.world_tick, range(debugger.recording.header.last_tick + 1)))


def test_an_error_that_names_a_file_of_the_project_is_recorded_without_its_folder(write, cli, folder):
    write("bt-ai.toml", "")
    leaf = "\n@nodes.action\ndef read(walker):\n    open(__file__.replace('tests', 'data'))\n"
    cli("test", write_walk(write, leaf, "<Read/>", '[[expect]]\nruns = "Read"', folder="tests"))
    recorded = content("tests/walk.failed.btrec")
    assert "data/walk.py" in recorded and folder.parent.name not in recorded
