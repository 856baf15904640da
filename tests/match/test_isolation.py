"""A scenario and a seed give one match, whatever the command and whatever the process has played before."""

import csv
import gc
import importlib
import json
import os
import random
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import py_trees
import pytest

import bt_ai
from bt_ai.match import plugins
from tests.match.games import WALK, write_walk

LEAF = "\n@nodes.action\ndef stride(walker) -> bt_ai.Status:\n    {}\n    return bt_ai.Status.RUNNING\n"
IMPORTS = {
    "at the top": ("tuning.py", "\nimport tuning" + LEAF.format("walker.pace = tuning.PACE")),
    "in a leaf": ("tuning.py", LEAF.format("import tuning; walker.pace = tuning.PACE")),
    "by name": (
        "tuning.py",
        "\nimport importlib" + LEAF.format("walker.pace = importlib.import_module('tuning').PACE"),
    ),
    "from a folder": ("lib/tuning.py", LEAF.format("from lib.tuning import PACE; walker.pace = PACE")),
    "through sys.path": (
        "lib/tuning.py",
        "\nimport sys, pathlib\nsys.path.insert(0, str(pathlib.Path(__file__).parent / 'lib'))"
        + LEAF.format("import tuning; walker.pace = tuning.PACE"),
    ),
}
STATEFUL = {
    "random": "\nimport random" + LEAF.format("walker.pace = random.gauss(0, 1)"),
    "numpy": LEAF.format("import numpy; walker.pace = numpy.random.normal()"),
    "at import": "\nimport random\nPACE = random.random()" + LEAF.format("walker.pace = PACE"),
    "a module": "\nimport itertools\ncalls = itertools.count()" + LEAF.format("walker.pace = next(calls)"),
    "py_trees": "\nimport py_trees\nboard = py_trees.blackboard.Client()\n"
    "board.register_key('n', py_trees.common.Access.EXCLUSIVE_WRITE)\nboard.n = 0"
    + LEAF.format("board.n += 1; walker.pace = board.n"),
    "drawing": "\n    def frame(self):\n        return Frame((100, 100 + random.random()), [])\nimport random"
    + LEAF.format("walker.pace = random.random()"),
}
GIVEN = """
[[given]]
tick = 2
set = { pace = 3 }
[[given]]
tick = 6
force = "fast"
to = "FAILURE"
"""
TWO_PACES = '<ReactiveFallback><Walk name="fast" pace="{pace}"/><Walk pace="0.5"/></ReactiveFallback>'


def projects(write, how, tables=""):
    module, code = IMPORTS[how]
    for pace, folder in enumerate("ab", 1):
        write(f"{folder}/{module}", f"PACE = {pace}")
    return [write_walk(write, code, "<Stride/>", tables, folder) for folder in "ab"]


@pytest.mark.parametrize("how", IMPORTS)
def test_two_projects_that_play_in_turns_keep_their_own_modules(write, how):
    scenarios = [bt_ai.Scenario.open(path) for path in projects(write, how)]
    matches = [bt_ai.Match(scenario) for scenario in scenarios * 2]
    for _ in range(10):
        for match in matches:
            match.step()
    assert [match.result().scores["ann"] for match in matches] == [10, 20, 10, 20]


def test_a_test_is_not_passed_by_the_module_of_another_project(write, cli):
    projects(write, "at the top", '[[expect]]\nat_end = "x == 10"')
    status, out, _ = cli("test", "a", "b")
    assert status == 1 and "1 passed, 1 failed" in out and "x = 20" in out


@pytest.mark.parametrize("how", ["at the top", "in a leaf"])
def test_a_module_of_the_host_program_is_neither_used_nor_lost(write, monkeypatch, how):
    monkeypatch.syspath_prepend(write("host/tuning.py", "PACE = 7").parent)
    own = importlib.import_module("tuning")
    scores = [bt_ai.Match(bt_ai.Scenario.open(path)).run().scores["ann"] for path in projects(write, how) * 2]
    assert scores == [10, 20, 10, 20] and sys.modules["tuning"] is own


def test_node_files_in_two_folders_of_one_scenario_import_their_own_neighbours(write):
    for pace, folder in enumerate("ab", 1):
        write(f"{folder}/tuning.py", f"PACE = {pace}")
        sense = f"nodes = bt_ai.Nodes()\n@nodes.sense\ndef pace_{folder}(walker): return tuning.PACE"
        write(f"{folder}/nodes.py", f"import bt_ai, tuning\n{sense}")
    tree = '<Sequence><Script code="pace := 10 * pace_a + pace_b"/><Walk pace="{pace}"/></Sequence>'
    scenario = bt_ai.Scenario.open(write_walk(write, tree=tree, top='nodes = ["a/nodes.py", "b/nodes.py"]'))
    assert [bt_ai.Match(scenario).run().scores["ann"] for _ in range(2)] == [120, 120]


@pytest.mark.parametrize("case", [*STATEFUL, "given"])
def test_a_seed_gives_one_match_in_every_command(write, cli, case):
    if case == "given":
        path = write_walk(write, tree=TWO_PACES, tables=GIVEN)
    else:
        path = write_walk(write, STATEFUL[case], "<Stride/>")
    scenario = bt_ai.Scenario.open(path)
    wanted = bt_ai.Match(scenario).run()
    assert case != "given" or wanted.scores["ann"] == 2 * 1 + 4 * 3 + 4 * 0.5
    digests = [bt_ai.Match(scenario, engine="py-trees").run().digest]
    digests += [json.loads(cli("run", path, "--json", *more).out)["digest"] for more in ([], ["--record", "r.btrec"])]
    cli("batch", path, "--seeds", "0-1", "--workers", 1, "--matches", "m.csv", "--coverage", "c.btcov")
    digests.append(list(csv.DictReader(Path("m.csv").read_text().splitlines()))[1]["digest"])
    for debugger in (bt_ai.Debugger.start(scenario), bt_ai.Debugger.open("r.btrec", lambda _: True)):
        with debugger:
            debugger.play(8)
            debugger.seek(4)
            debugger.play_on()
            debugger.play()
            digests.append(debugger.course.recorder.match.digest())
    assert digests == [wanted.digest] * 6


def test_the_host_program_keeps_its_own_random_streams(write):
    match = bt_ai.Match(bt_ai.Scenario.open(write_walk(write, STATEFUL["random"], "<Stride/>")))
    before = random.getstate(), str(np.random.get_bit_generator().state)
    match.step()
    bt_ai.Match(match.scenario, seed=5).run()
    assert (random.getstate(), str(np.random.get_bit_generator().state)) == before


def test_a_tree_and_a_setup_that_the_program_chose_are_played_afresh_too(write):
    scenario = bt_ai.Scenario.open(write_walk(write, STATEFUL["a module"]))
    scenario.setup.ticks = 4
    trees = {"ann": bt_ai.load(write("other.xml", "<Stride/>"), scenario.nodes)}
    assert [bt_ai.Match(scenario, trees=trees).run().scores["ann"] for _ in range(3)] == [6, 6, 6]


def test_a_scenario_keeps_the_python_that_it_was_opened_with(write):
    scenario = bt_ai.Scenario.open(path := projects(write, "at the top")[0])
    write("a/tuning.py", "PACE = 3")
    scenarios = scenario, scenario, bt_ai.Scenario.open(path)
    assert [bt_ai.Match(each).run().scores["ann"] for each in scenarios] == [10, 10, 30]


@pytest.mark.parametrize("more", [[], ["--record", "r.btrec"]])
def test_a_given_order_that_is_refused_stops_the_run(write, cli, more):
    status, _, err = cli("run", write_walk(write, tables="[[given]]\ntick = 2\norder = [1, 1]"), *more)
    assert status == 1 and "at tick 2, the units of this world take no orders" in err


def test_a_run_may_stop_before_a_given_comes(write, cli):
    assert cli("run", write_walk(write, tree=TWO_PACES, tables=GIVEN), "--ticks", 3).status == 0


def test_a_comparison_records_the_match_that_it_played(write, cli):
    path = write_walk(write, STATEFUL["random"], "<Stride/>")
    cli("compare", "walker.xml", write("new.xml", "<Walk/>"), "--scenario", path, "--seeds", 1, "--recordings", "kept")
    with bt_ai.Debugger.open("kept/seed-1-old.btrec") as debugger:
        assert debugger.recording.world_tick(10).scores == bt_ai.Match(bt_ai.Scenario.open(path)).run().scores


def test_a_file_that_failed_to_import_is_read_again_once_it_is_fixed(write):
    with pytest.raises(bt_ai.Error, match="ZeroDivisionError"):
        plugins.nodes_in([write("nodes.py", "1 / 0")])
    assert "Walk" in plugins.nodes_in([write("nodes.py", WALK)]).types


def test_the_order_of_a_set_of_strings_is_the_same_in_every_run_and_in_a_batch(write, cli):
    write_walk(write, world=LEAF.format("walker.pace = int(''.join(set('123456789'))[:5]) / 1e5"), tree="<Stride/>")
    cli("batch", "walk.toml", "--seeds", "1", "--workers", "1", "--matches", "m.csv")
    (row,) = csv.DictReader(Path("m.csv").read_text().splitlines())
    for seed in ("2", "3"):
        command = [sys.executable, "-m", "bt_ai", "run", "walk.toml", "--seed", "1", "--json"]
        done = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True, check=True)
        assert json.loads(done.stdout)["digest"] == row["digest"]


LISTENER = """
import py_trees

@nodes.action
class Listen(py_trees.behaviour.Behaviour):
    def __init__(self, name, agent):
        super().__init__(name)
        self.board = self.attach_blackboard_client()
        agent.hear = lambda noise: self.board.set("heard", noise)

    def initialise(self):
        self.board.register_key("heard", py_trees.common.Access.WRITE)

    def update(self):
        return bt_ai.Status.RUNNING
"""


def test_a_behaviours_callback_reaches_its_agent_between_steps(write):
    match = bt_ai.Match(bt_ai.Scenario.open(write_walk(write, LISTENER, "<Listen/>")))
    match.step()
    match.world.members[0].agent.hear(5)
    assert (match.brains["ann"].blackboard["heard"], py_trees.blackboard.Blackboard.exists("heard")) == (5, False)


def test_the_modules_of_finished_matches_are_freed(write):
    code = "\nimport typing\nclass Spot(typing.NamedTuple):\n    x: float\n    def near(self): ...\n"
    code += "@nodes.action\ndef go(walker, to: Spot, at: bt_ai.Out[Spot]):\n    return True\n"
    scenario, classes = bt_ai.Scenario.open(write_walk(write, code, '<Go to="1" at="{at}"/>')), weakref.WeakSet()
    for _ in range(8):
        (match := bt_ai.Match(scenario)).run()
        classes.add(type(match.world))
    gc.collect()
    assert len(classes) <= 3


def test_a_scenarios_tree_calls_its_neighbour_without_an_include(write, cli):
    write("part.xml", '<Walk pace="2"/>')
    scenario = write_walk(write, tree='<SubTree ID="part"/>')
    assert cli("run", scenario, "--record", "a.btrec").status == cli("batch", scenario, "--seeds", "1").status == 0


def test_a_match_needs_only_the_libraries_of_the_runtime(write):
    code = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["numpy", "scipy", "tomlkit", "jinja2", "rich", "typer", "pymunk"]))
        import bt_ai
        match = bt_ai.Match(bt_ai.Scenario.open("walk.toml"))
        with match.observing():
            match.world.frame()
        print(match.run().digest)
    """
    digest = bt_ai.Match(bt_ai.Scenario.open(write_walk(write))).run().digest
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == digest
