import json
import shutil
import socket

import pytest

import bt_ai
from bt_ai.batches.dask_executor import DaskExecutor
from bt_ai.batches.executor import LocalExecutor, play
from bt_ai.batches.job import Job, MatchSpec
from bt_ai.batches.source_bundle import SourceBundle
from tests.batches.race import troubled

distributed = pytest.importorskip("distributed")
NODES = """
    import bt_ai

    nodes = bt_ai.Nodes()

    @nodes.sense
    def stride(runner) -> float:
        from legs.length import STRIDE
        return STRIDE
"""


@pytest.fixture
def cluster(tmp_path):
    """On loopback, with no dashboard."""
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "processes": False}
    options |= {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, local_directory=tmp_path, **options) as cluster:
        yield cluster


@pytest.fixture
def job(race, write):
    write("extra/own.py", NODES)
    write("extra/legs/__init__.py", "")
    write("extra/legs/length.py", "STRIDE = 3.0")
    write("extra/private.py", "")
    path = race(tree='<Stumble pace="{stride}"/>')
    return Job.of(bt_ai.Match(bt_ai.Scenario.open(path, [path.parent / "extra/own.py"])))


def test_only_the_named_files_and_what_they_import_are_sent(job):
    assert set(SourceBundle.pack(job).sources) == {
        "race.py",
        "extra/own.py",
        "extra/legs/__init__.py",
        "extra/legs/length.py",
    }


def test_trees_and_nodes_travel_and_a_lost_dask_worker_costs_no_match(job, cluster, folder):
    specs = [MatchSpec(seed) for seed in range(12)]
    local = list(play(LocalExecutor(job, 1), specs))
    executor = DaskExecutor(job, cluster.scheduler_address)
    shutil.rmtree(folder / "extra")
    for name in ("race.py", "race.toml", "hare.xml"):
        (folder / name).unlink()

    def lose_a_worker(done):
        if done == 2:
            cluster.sync(cluster.workers[0].close)

    assert list(play(executor, specs, progress=lose_a_worker)) == local
    assert all(outcome.scores["hare"] > 3 for outcome in local)


def test_failures_on_a_cluster_are_reported_by_seed(race, cluster, cli):
    race(tree=troubled(raise_=2, time_out=3, die=4))
    options = "--seeds", "1-5", "--json", "--timeout", 9999, "--coverage", "c.btcov"
    status, out, _ = cli("batch", "race.toml", "--cluster", cluster.scheduler_address, *options)
    summary = json.loads(out)
    assert (status, summary["matches"]) == (1, 2)
    assert [(each["seed"], each["kind"]) for each in summary["faults"]] == [(2, "raised"), (3, "hung"), (4, "died")]
    assert 'File "race.py"' in summary["faults"][0]["text"]


def test_a_cluster_without_workers_is_not_waited_for_without_end(race, cluster, cli):
    for worker in cluster.workers.values():
        cluster.sync(worker.close)
    status, _, err = cli("batch", race(), "--cluster", cluster.scheduler_address, "--timeout", 0.5)
    assert status == 1 and "has had no worker" in err


def test_a_scheduler_that_does_not_answer_is_an_error(race, cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, _, err = cli(
            "batch", race(), "--cluster", f"tcp://127.0.0.1:{closed.getsockname()[1]}", "--timeout", 0.3
        )
    assert status == 1 and "cannot reach a Dask scheduler" in err
