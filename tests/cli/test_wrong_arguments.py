"""Wrong arguments get a message, and cost no file."""

import json
import shutil
from pathlib import Path

import pytest

LONG = "a" * 300
NODES = "import bt_ai\nnodes = bt_ai.Nodes()\n"


@pytest.fixture
def duel(write):
    return write("duel.toml", 'world = "tanks"\nticks = 2\n[[unit]]\n[[unit]]\n')


def test_states_do_not_replace_the_scenario_or_the_recording(cli, duel):
    before = duel.read_bytes()
    assert "is not replaced" in cli("run", duel, "--states", duel).err
    assert duel.read_bytes() == before
    assert "the same file" in cli("run", duel, "--states", "a.csv", "--record", "./a.csv").err


def test_test_results_do_not_replace_a_tree(cli, write, duel):
    before = (tree := write("a.xml", "<AlwaysSuccess/>")).read_bytes()
    assert "is not replaced" in cli("test", duel, "--junit", tree).err
    assert tree.read_bytes() == before


def test_a_node_model_replaces_a_model_but_not_a_tree(cli, write):
    before = (tree := write("a.xml", "<AlwaysSuccess/>")).read_bytes()
    assert "is not replaced" in cli("nodes", "-o", tree).err
    assert tree.read_bytes() == before
    assert [cli("nodes", "-o", "models.xml").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "tank/dodge", "--nodes", f"{LONG}.py"],
        ["export", LONG, "-o", "a.dot"],
        ["export", "tank/dodge", "-o", f"{LONG}.dot"],
        ["why", LONG, "--node", "a"],
        ["run", "tanks-duel", "--record", LONG],
    ],
)
def test_a_path_that_the_system_refuses_is_named(cli, arguments):
    outcome = cli(*arguments)
    assert outcome.status == 1 and LONG in outcome.err


def test_a_folder_is_not_proposed_in_place_of_itself(cli, folder):
    (folder / "zzz.toml").mkdir()
    (folder / "zzz.py").mkdir()
    assert "did you mean" not in cli("run", "zzz.toml").err + cli("nodes", "--nodes", "zzz.py").err


def test_a_class_that_is_no_world_is_refused(cli, write):
    write("game.py", "class Cat: ...")
    assert cli("nodes", "--world", "game.py:Cat").err == "game.py:Cat is not a subclass of bt_ai.World\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def frame", "def picture", "Meadow lacks frame()"),
        ("    nodes = nodes", "", "Meadow has no nodes"),
        ("rate = 30", "rate = 0", "Meadow has the rate 0"),
        ("self.members =", "self.units =", "Meadow.__init__ did not set members"),
        ("return events", "return", "Meadow.step returned nothing"),
        ("return Frame(", "return (", "Meadow.frame returned tuple"),
        ('"#3f7d4e"', "(63, 125, 78)", "Meadow.frame returned a shape with a wrong value"),
    ],
)
def test_a_world_that_is_incomplete_is_told_what_it_lacks(cli, folder, old, new, message):
    shutil.copytree(Path(__file__).parents[2] / "examples" / "meadow", folder, dirs_exist_ok=True)
    world = folder / "meadow.py"
    world.write_text(world.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert message in cli("run", "hunt.toml", "--ticks", 2, "--record", "a.btrec").err


def test_a_file_of_nodes_that_exits_is_no_success(cli, write, duel):
    write("game.py", NODES + "raise SystemExit(0)")
    outcome = cli("run", duel, "--nodes", "game.py")
    assert outcome.status == 1 and "game.py: importing it called exit()" in outcome.err


def test_what_a_file_of_nodes_prints_stays_out_of_the_json(cli, write, duel):
    write("noisy.py", NODES + "print('hello')")
    outcome = cli("run", duel, "--nodes", "noisy.py", "--json")
    assert (json.loads(outcome.out)["ticks"], outcome.err) == (2, "hello\n")


def test_exporting_a_folder_skips_hidden_files_and_other_xml(cli, write, folder):
    (folder / "results.xml").write_bytes(b"<testsuites/>")
    write(".venv/b.xml", "<AlwaysSuccess/>")
    assert "holds no tree files" in cli("export", ".", "-o", "out").err
    write("a.xml", "<AlwaysSuccess/>")
    assert cli("export", ".", "-o", "out", "--format", "dot").status == 0
    assert [path.name for path in (folder / "out").iterdir()] == ["a.dot"]


def test_an_empty_recording_is_not_read_as_a_tree(cli, write):
    assert "not a bt-ai recording" in cli("export", write("a.btrec", ""), "-o", "a.dot").err
