import csv
import io
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import bt_ai
from bt_ai.batches.executor import LocalExecutor, play
from bt_ai.batches.job import Job, MatchSpec
from tests.batches.race import troubled


def rows_of(path):
    return list(csv.DictReader(io.StringIO(Path(path).read_text(encoding="utf-8"))))


def test_a_batch_has_the_matches_of_run_whatever_the_number_of_workers(race, cli):
    path = race(tree="<Stumble/>", rival="<Stumble/>")
    one, three = (
        cli("batch", path, "--seeds", "1-40", "--json", "--matches", f"{n}.csv", "--workers", n) for n in (1, 3)
    )
    assert one == three and rows_of("1.csv") == rows_of("3.csv")
    results = [bt_ai.Match(bt_ai.Scenario.open(path), seed).run() for seed in range(1, 41)]
    assert [row["digest"] for row in rows_of("3.csv")] == [result.digest for result in results]
    summary = json.loads(one.out)
    assert (one.status, summary["matches"], summary["all_alike"]) == (0, 40, False)
    assert summary["wins"] == {team: sum(result.winner == team for result in results) for team in ("hare", "judge")}
    score = summary["scores"]["hare"]
    assert score["low"] < score["value"] == pytest.approx(sum(r.scores["hare"] for r in results) / 40)


def test_a_match_that_raises_hangs_or_kills_its_worker_is_reported_and_costs_no_other(race, cli):
    race(tree=troubled(raise_=2, time_out=3, die=5, print=6))
    status, out, err = cli("batch", "race.toml", "--seeds", "1-8", "--timeout", 9999, "--json", "--matches", "m.csv")
    summary = json.loads(out)
    assert (status, summary["matches"], summary["wins"]["hare"]) == (1, 5, 5)
    assert [(each["seed"], each["kind"]) for each in summary["faults"]] == [(2, "raised"), (3, "hung"), (5, "died")]
    assert [row["fault"] for row in rows_of("m.csv")] == ["", "raised", "hung", "", "died", "", "", ""]
    assert "seed 2 raised at tick 0: " in err and "a stone in the shoe" in err
    assert "seed 3 hung" in err and "in trouble" in summary["faults"][1]["text"]
    assert "seed 5 died: its worker ended with exit status 7" in err


def test_the_timeout_option_ends_a_tick_that_never_returns(race, cli):
    status, _, err = cli("batch", race(tree=troubled(hang=1)), "--seeds", "1", "--timeout", 0.05)
    assert status == 1 and "seed 1 hung: a tick did not end within 0.05 s" in err


def test_the_table_warns_where_the_seed_makes_no_difference(race, cli):
    out = cli("batch", race(), "--seeds", "1-4", "--workers", 1).out
    assert out.splitlines()[1].split() == ["hare", "4", "100.0%", "51.0%", "to", "100.0%", "7.5", "7.5", "to", "7.5"]
    assert "4 matches of race." in out and "the seed makes no difference" in out


def test_a_teams_name_is_no_formula_in_csv(race, cli):
    path = race()
    path.write_text(path.read_text().replace('name = "hare"', 'name = "=1+1"'))
    out = cli("batch", path, "--seeds", "1", "--csv", "--matches", "m.csv").out
    first = next(csv.DictReader(io.StringIO(out)))
    assert (first["team"], first["wins"], first["score"], first["score_low"]) == ("'=1+1", "1", "7.5", "")
    assert rows_of("m.csv")[0]["winner"] == "'=1+1"


def test_stopping_keeps_the_matches_that_finished_behind_one_that_has_not(race):
    job, stop = Job.of(bt_ai.Match(bt_ai.Scenario.open(race(tree=troubled(hang=2))))), threading.Event()
    outcomes = play(LocalExecutor(job, 2), map(MatchSpec, range(1, 7)), stop, lambda done: done == 5 and stop.set())
    assert [(outcome.seed, outcome.failure) for outcome in outcomes] == [(seed, None) for seed in (1, 3, 4, 5, 6)]


@pytest.mark.skipif(os.name != "posix", reason="only there can Ctrl-C be sent to one group of processes")
def test_ctrl_c_prints_and_writes_what_has_finished(race):
    race(tree=troubled(print=4, hang=4))
    command = [sys.executable, "-m", "bt_ai", "batch", "race.toml", "--workers", "1", "--json", "--matches", "m.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as batch:
        assert b"not a result" in batch.stderr.readline()
        os.killpg(batch.pid, signal.SIGINT)
        out, err = batch.communicate()  # this ends only once the worker, which has the same stderr, is gone too
    summary = json.loads(out)
    assert (batch.returncode, summary["matches"], summary["interrupted"]) == (130, 3, True)
    assert err.strip() == b"Stopped after 3 of 100 matches."
    assert len(rows_of("m.csv")) == 3


def test_an_edit_to_a_tree_does_not_reach_a_batch_that_has_begun(race, write):
    job = Job.of(bt_ai.Match(bt_ai.Scenario.open(race())))
    write("hare.xml", "<Broken")
    (outcome,) = play(LocalExecutor(job), [MatchSpec(1)])
    assert outcome.scores["hare"] == 7.5


def test_nodes_that_no_worker_can_import_end_the_batch_at_once(race, write):
    job = Job.of(bt_ai.Match(bt_ai.Scenario.open(race())))
    write("race.py", "import nothing_of_the_kind")
    with pytest.raises(bt_ai.Error, match="nothing_of_the_kind"):
        list(play(LocalExecutor(job, 1), map(MatchSpec, range(10_000))))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--json", "--csv"], "does not go with"),
        (["--workers", 2, "--cluster", "unused"], "does not go with"),
        (["--workers", 9999], "from 1 to 512"),
        (["--timeout", "nan"], "the timeout must be"),
        (["--coverage", "hare.xml"], "must end in .btcov"),
        (["--matches", "hare.xml"], "must end in .csv"),
        (["--coverage", "nowhere/c.btcov"], "cannot write"),
        (["--coverage", "c.btcov", "--engine", "py-trees"], "compiled engine only"),
    ],
)
def test_bad_options_are_refused_before_a_match_is_played(race, cli, options, words):
    status, out, err = cli("batch", race(), *options)
    assert (status, out) == (1, "")
    assert words in err
