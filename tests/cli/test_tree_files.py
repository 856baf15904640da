import json
from pathlib import Path

import bt_ai
from bt_ai.files import shipped_trees


def test_the_shipped_trees_have_no_problems(cli):
    assert cli("check", *shipped_trees()) == (0, "", "No problems found.\n")


def test_check_reports_every_mistake_with_its_location(cli, write):
    write("a.xml", '<Sequence>\n<Drvie/>\n<Sleep msec="soon"/>\n</Sequence>')
    outcome = cli("check", "a.xml")
    assert outcome.status == 1
    assert [line.split(": ")[0] for line in outcome.out.splitlines()] == ["a.xml:4:5", "a.xml:5:12"]
    found = json.loads(cli("check", "a.xml", "--json").out)
    assert [(problem["line"], problem["severity"]) for problem in found] == [(4, "error"), (5, "error")]
    assert found[0]["hint"] == "did you mean Drive?"


def test_check_imports_only_what_the_nodes_option_names(cli, write):
    write("mine.py", "import bt_ai\nnodes = bt_ai.Nodes()\nnodes.condition(lambda cat: True, name='Purring')")
    write("bt-ai.toml", 'nodes = ["mine.py"]')
    write("a.xml", "<Purring/>")
    assert cli("check", "a.xml").status == 1
    assert cli("check", "a.xml", "--nodes", "mine.py").status == 0


def test_a_folder_is_exported_in_one_call_and_a_broken_file_stops_no_other(cli, write, folder):
    write("trees/a.xml", "<Unknown/>")
    write("trees/broken.xml", "<root>")
    write("trees/deep/b.xml", "<AlwaysSuccess/>")
    outcome = cli("export", "trees", "-o", "out", "--format", "svg")
    assert outcome.status == 1
    assert "broken.xml:1" in outcome.err
    assert sorted(path.name for path in (folder / "out").rglob("*.svg")) == ["a.svg", "b.svg"]


def test_export_refuses_an_ending_that_it_does_not_know(cli):
    assert ".png" in cli("export", "tank/dodge", "-o", "dodge.bmp").err


def test_the_model_for_groot_lets_a_tank_tree_be_checked_without_the_world(cli, write, folder):
    assert cli("nodes", "--world", "tanks", "-o", "model.xml").status == 0
    tree = write("a.xml", '<Drive left="1" rihgt="1"/>')
    assert [problem.hint for problem in bt_ai.check([tree, folder / "model.xml"])] == ["did you mean right?"]


def test_nodes_lists_senses_and_nodes(cli):
    listed = {line.split()[0] for line in cli("nodes").out.splitlines() if line}
    assert listed >= {"Sequence", "Cooldown", "Drive", "tick"}


def test_the_node_reference_is_current(cli, folder):
    cli("nodes", "-o", "reference.md")
    committed = Path(__file__).parents[2] / "docs" / "node-reference.md"
    assert committed.read_text(encoding="utf-8") == (folder / "reference.md").read_text(encoding="utf-8")


def test_a_folder_is_drawn_with_the_subtrees_that_its_files_take_from_each_other(cli, write, folder):
    write("trees/main.xml", '<SubTree ID="dock"/>')
    write("trees/parts/dock.xml", '<Sleep name="charging" msec="1"/>')
    for options in (["-o", "all"], ["-o", "one", "--tree", "main"], ["-o", "main.dot"]):
        assert cli("export", "trees", "--format", "dot", *options).status == 0
    pictures = {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in folder.rglob("*.dot")}
    assert pictures.keys() == {"all/main.dot", "all/parts/dock.dot", "one/main.dot", "main.dot"}
    assert all("charging" in text for text in pictures.values())


def test_the_projects_world_settles_whose_nodes_a_small_tree_uses(cli, write):
    write("bt-ai.toml", 'world = "tanks"')
    assert "Drive has no port 'speed'" in cli("check", write("t.xml", '<Drive speed="1"/>')).out
