import csv
import json
import os
import subprocess
import sys

import pytest

DUEL = """
world = "tanks"
ticks = 30
nodes = ["mine.py"]

[[unit]]
name = "red-1"
team = "red"
tree = "mine.xml"

[[unit]]
team = "blue"
"""
NODES = """
import bt_ai

nodes = bt_ai.Nodes()

@nodes.action
def explode(tank, context: bt_ai.Context):
    return 1 / (3 - context.ticks) and bt_ai.Status.RUNNING

@nodes.action
def forgetful(tank):
    pass
"""


@pytest.fixture
def duel(write):
    write("mine.py", NODES)
    write("mine.xml", '<Drive left="1" right="1"/>')
    return write("duel.toml", DUEL)


def in_a_process(*arguments, **environment):
    command = [sys.executable, "-m", "bt_ai", *arguments]
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    inherited = {name: value for name, value in os.environ.items() if name not in hidden}
    return subprocess.run(command, capture_output=True, text=True, env=inherited | environment, check=False)


def test_json_has_the_result_and_both_engines_agree(cli):
    results = [
        json.loads(cli("run", "tanks-6x1", "--ticks", 150, "--json", "--engine", engine).out)
        for engine in ("compiled", "py-trees")
    ]
    assert list(results[0]) == ["ticks", "winner", "scores", "digest", "seconds"]
    assert results[0]["ticks"] == 150
    assert len(results[0]["scores"]) == 6
    assert results[0]["digest"] == results[1]["digest"]


def test_a_seed_gives_one_digest_in_any_process(cli):
    arguments = ("run", "tanks-3x2", "--ticks", "600", "--json", "--seed")
    elsewhere = json.loads(in_a_process(*arguments, "5", PYTHONHASHSEED="77").stdout)["digest"]
    assert elsewhere == json.loads(cli(*arguments, "5").out)["digest"]
    assert elsewhere != json.loads(cli(*arguments, "6").out)["digest"]


def test_states_has_a_row_for_each_unit_at_the_start_of_each_tick(cli, duel, folder):
    assert cli("run", duel, "--states", "states.csv").status == 0
    rows = list(csv.DictReader((folder / "states.csv").read_text(encoding="utf-8").splitlines()))
    assert list(rows[0])[:4] == ["tick", "unit", "x", "y"]
    assert [(row["tick"], row["unit"]) for row in rows] == [(str(t), u) for t in range(30) for u in ("red-1", "blue-1")]
    assert (float(rows[0]["x"]), rows[0]["hull"]) == (960, "200")
    assert float(rows[2]["x"]) == pytest.approx(959.802, abs=0.001)


def test_a_name_in_the_states_file_is_not_a_formula(cli, duel, write, folder):
    write("duel.toml", DUEL.replace("red-1", "=1+1"))
    cli("run", duel, "--states", "states.csv")
    assert "0,'=1+1," in (folder / "states.csv").read_text(encoding="utf-8")


def test_with_no_display_the_demo_plays_in_the_terminal():
    done = in_a_process()
    assert done.returncode == 0
    assert "no display" in done.stdout
    assert " wins after " in done.stdout


def test_a_platform_plugin_that_does_not_load_is_explained_without_an_abort():
    done = in_a_process(QT_QPA_PLATFORM="nonesuch")
    assert done.returncode == 1
    assert "apt install" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_mistake_in_a_tree_gives_its_line_and_a_hint(cli, duel, write):
    write("mine.xml", '<Sequence>\n<Drvie left="1" right="1"/>\n</Sequence>')
    outcome = cli("run", "duel.toml")
    assert outcome.status == 1
    assert outcome.err == "mine.xml:4:5: unknown node Drvie; did you mean Drive?\n"


def test_an_exception_in_a_leaf_names_agent_tick_node_and_line_and_keeps_the_traceback(cli, duel, write):
    write("mine.xml", "<Explode/>")
    outcome = cli("run", "duel.toml")
    assert outcome.status == 1
    assert "mine.xml:3:5: red-1, tick 2, Explode: ZeroDivisionError" in outcome.err
    assert 'mine.py", line 7, in explode' in outcome.err
    assert "match.py" not in outcome.err


@pytest.mark.parametrize(
    ("tree", "cause"),
    [("<Forgetful/>", "without returning a status"), ('<Drive left="{x}" right="1" _while="x := 0/0; 1"/>', "nan")],
)
def test_a_bad_result_or_command_is_an_error_without_a_traceback(cli, duel, write, tree, cause):
    write("mine.xml", tree)
    outcome = cli("run", "duel.toml")
    assert outcome.status == 1
    assert outcome.err.startswith("mine.xml:3:5: red-1, tick 0")
    assert cause in outcome.err


def test_check_loads_no_physics_and_nothing_that_draws():
    command = [sys.executable, "-X", "importtime", "-m", "bt_ai", "check", "tank/classic", "rts/relay-guard"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "py_trees" in imports and not {"scipy", "pymunk", "PySide6", "pygraphviz", "sqlite3"} & set(imports)


def test_help_loads_no_heavy_library():
    code = "import sys, bt_ai.cli; print(*{'py_trees', 'numpy', 'pymunk', 'PySide6', 'lark'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
