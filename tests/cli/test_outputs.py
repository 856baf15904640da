"""An output replaces only an earlier output of its kind."""

import random
import shutil
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
import typer

from bt_ai.cli import app
from bt_ai.debug.recording import is_recording

OLD_OUTPUTS = Path(__file__).with_name("outputs-0.1.0")
QUICK = ["--ticks", 3, "--seeds", 1, "--workers", 1]
COMMANDS = {
    "run": ["scenarios/duel.toml", "--ticks", 3],
    "export": ["trees/hero.xml"],
    "nodes": [],
    "test": ["tests"],
    "batch": ["scenarios/duel.toml", *QUICK],
    "compare": ["trees/hero.xml", "tank/dodge", "--scenario", "scenarios/duel.toml", *QUICK],
}
MODEL = """<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4">
  <TreeNodesModel>
    <Action ID="Dock">
      <input_port name="bay" type="int">Which bay.</input_port>
    </Action>
  </TreeNodesModel>
</root>
"""
HAND_WRITTEN = {
    "model.xml": MODEL,
    "broken.xml": '<root BTCPP_format="4"><BehaviorTree ID="a"><Sleep></BehaviorTree></root>',
    "pytest.xml": '<?xml version="1.0"?>\n<testsuites name="t">\n<testsuite name="pytest"/></testsuites>',
    "nodes.md": "# Node reference\n\nOurs.\n",
    "route.csv": "tick,unit,x,y\n40,hero,1,2\n",
    "notes.csv": "seed,winner,ticks,digest,fault,score red,remark\n1,red,3,a,,0,lucky\n",
    "plan.dot": "digraph tree {\nordering=out;\na -> b\n}\n",
    "index.html": "<!doctype html>\n<html><main><h1>Ours</h1></main></html>",
    "paper.pdf": "%PDF-1.5\n<< /Producer (pdfTeX) /Count 12 >>",
    "notes.png": "not a picture",
    "notes.svg": "<html><svg/></html>",
    "notes.btcov": '{"format": 1}',
    "notes.btrec": "not a recording",
}
WRITERS = [
    ("run", "--states", "states.csv"),
    ("run", "--record", "run.btrec"),
    *(("export", "--output", f"picture.{ending}") for ending in ("png", "svg", "pdf", "dot")),
    ("nodes", "--output", "model.xml"),
    ("nodes", "--output", "reference.md"),
    ("test", "--junit", "junit.xml"),
    ("batch", "--matches", "matches.csv"),
    ("batch", "--coverage", "coverage.btcov"),
    ("compare", "--output", "comparison.html"),
]


def output_options():
    """Each option that takes one path. Those that name inputs, such as --nodes, take several."""
    for name, command in typer.main.get_command(app).commands.items():
        annotations = get_type_hints(command.callback.__wrapped__)
        for parameter in command.params:
            annotation = annotations[parameter.name]
            takes_a_path = Path in (annotation, *get_args(annotation)) and not parameter.multiple
            if takes_a_path and parameter.opts[0].startswith("-"):
                yield name, parameter.opts[0]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts}


@pytest.fixture
def bt(cli):
    """Run a command quickly in a starter project."""
    cli("new", ".")
    return lambda command, *options: cli(command, *COMMANDS[command], *options)


def test_the_table_of_commands_gives_the_known_output_options():
    assert {writer[:2] for writer in WRITERS} <= set(output_options())


@pytest.mark.parametrize(("command", "option"), list(output_options()))
def test_no_output_option_changes_any_file_of_a_project(bt, write, folder, command, option):
    for name, text in HAND_WRITTEN.items():
        write(name, text)
    before, chance = contents(folder), random.Random(f"{command} {option}")
    for path in sorted(before):
        relative = path.relative_to(folder)
        outcome = bt(command, option, chance.choice([path, relative, f"./{relative}", f"trees/../{relative}"]))
        assert {each: each.read_bytes() for each in before} == before, outcome
        assert outcome.status == 1 or option == "--recordings", path  # a passing test writes no recording


@pytest.mark.parametrize(("command", "option", "name"), WRITERS)
def test_an_output_replaces_its_own_kind_and_anything_with_force(bt, command, option, name):
    (path := Path(name)).write_bytes(b"precious")
    assert "--force" in bt(command, option, name).err
    assert path.read_bytes() == b"precious"
    assert bt(command, option, name, "--force").status == 0
    assert path.read_bytes() != b"precious" and is_recording(path) == (option == "--record")
    assert bt(command, option, name).status == 0


@pytest.mark.parametrize(("command", "option", "name"), [w for w in WRITERS if (OLD_OUTPUTS / w[2]).exists()])
def test_what_the_first_release_wrote_is_replaced_even_after_a_checkout_on_windows(bt, command, option, name):
    old = (OLD_OUTPUTS / name).read_bytes()
    for data in (old, b"\xef\xbb\xbf" + old.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")):
        Path(name).write_bytes(data)
        assert bt(command, option, name).status == 0


def test_one_options_output_is_not_anothers(bt):
    shutil.copytree(OLD_OUTPUTS, ".", dirs_exist_ok=True)
    slips = [("run", "--states", "matches.csv"), ("batch", "--matches", "states.csv"), ("nodes", "-o", "junit.xml")]
    assert [bt(*slip).status for slip in [*slips, ("test", "--junit", "model.xml")]] == [1, 1, 1, 1]


def test_a_generated_model_that_someone_has_added_to_is_kept(bt, write):
    text = (OLD_OUTPUTS / "model.xml").read_text(encoding="utf-8")
    write("model.xml", text.replace("  </TreeNodesModel>", '    <Action ID="Dock"/>\n  </TreeNodesModel>'))
    assert "is not replaced" in bt("nodes", "-o", "model.xml").err


def test_a_refused_picture_does_not_stop_the_others_of_a_folder(cli, write):
    for name in "ab":
        write(f"trees/{name}.xml", "<AlwaysSuccess/>")
    kept = write("out/a.dot", "digraph { mine }")
    assert cli("export", "trees", "-o", "out", "--format", "dot").status == 1
    assert kept.read_text() == "digraph { mine }" and Path("out/b.dot").exists()


def test_a_forced_recording_that_cannot_begin_costs_no_file(bt, write):
    kept = write("notes.txt", "precious")
    assert bt("run", "--record", kept, "--force", "--watch", "nobody").status == 1
    assert kept.read_text() == "precious"


def test_a_comparison_is_refused_before_it_plays_if_its_recordings_would_be(bt, write):
    write("kept/seed-1-old.btrec", "precious")
    outcome = bt("compare", "--recordings", "kept")
    assert (outcome.status, outcome.out) == (1, "")
