import subprocess
import sys
from xml.etree import ElementTree

import pytest

import bt_ai
from bt_ai.testing.discovery import is_clearly_a_test

PASSING, FAILING = '[[expect]]\nruns = "walk"', '[[expect]]\nruns = "walk"\nwithin = 3'


def test_a_failure_prints_an_explanation_and_leaves_a_recording_that_opens_there(race, cli, folder):
    race(FAILING)
    status, out, _ = cli("test")
    assert status == 1
    assert "race.toml:11: at tick 3" in out
    assert "walk did not run" in out and "far = false" in out
    with bt_ai.Debugger.open("race.failed.btrec") as debugger:
        assert (debugger.tick, debugger.agent) == (3, "hare")
        assert debugger.recording.header.opens_at[2] == debugger.look.outline.require("walk")[0].key
    race(PASSING)
    assert cli("test")[:2] == (0, "passed  race.toml\n1 passed.\n")
    assert not list(folder.glob("*.btrec"))


def test_a_failure_of_a_unit_without_a_tree_is_explained_by_one_that_has_one(race, cli):
    race('[[expect]]\nunit = "judge"\nat_end = "x > 0"')
    assert "Why, for hare at tick 9:" in cli("test").out


def test_a_node_that_raises_fails_the_test_with_its_traceback(race, cli):
    race('[[expect]]\nalways = "alive"', tree='<Trouble seed="1" how="raise"/>')
    status, out, _ = cli("test", "--engine", "py-trees")
    assert status == 1
    assert 'raise ValueError("a stone in the shoe")' in out and "race.failed.btrec" in out


def test_a_folder_is_searched_for_tests_and_a_broken_one_does_not_hide_the_rest(race, write, cli, folder):
    race(PASSING, name="tests/good.toml")
    race(FAILING, name="tests/a/same.toml")
    race(FAILING.replace("walk", "\\u0001<b>&"), name="tests/b/odd.toml")
    race(FAILING, name="tests/b/same.toml")
    race(PASSING + "\nnot toml", name="tests/broken.toml")
    race(PASSING.replace("expect", "expcet"), name="tests/test_misspelt.toml")
    race(name="tests/plain_scenario.toml")
    write("tests/test_data.toml", "[[expected]]\nanswer = 42")
    status, out, _ = cli("test", "tests", "tests/good.toml", "--junit", "out.xml", "--recordings", "kept")
    assert (status, out.splitlines()[-1]) == (1, "1 passed, 2 failed, 3 could not be run.")
    suite = ElementTree.parse("out.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["6", "2", "3"]
    assert "<b>&" in suite.find("testcase[@name='odd']/error").get("message")
    assert "far = false" in suite.find("testcase[@classname='tests.a']/failure").text
    assert sorted(path.parent.name for path in folder.glob("kept/*/same.failed.btrec")) == ["a", "b"]


def test_a_folder_without_tests_is_no_success(race, cli):
    race()
    assert cli("test")[::2] == (1, ".: this folder holds no test; a test is a scenario with [[expect]] tables\n")
    assert "no such file" in cli("test", "nowhere").err


def test_pytest_collects_scenario_tests(race):
    race(PASSING, name="good.toml")
    race(FAILING, name="bad.toml")
    race()
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", "-p", "bt_ai"]
    out = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace").stdout
    assert "1 failed, 1 passed" in out
    assert "walk did not run" in out


def test_neither_the_pytest_plugin_nor_the_command_line_loads_the_engine():
    code = "import sys, bt_ai.testing.pytest_plugin, bt_ai.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"py_trees", "numpy", "msgspec", "distributed", "scipy", "jinja2"}.intersection(loaded)


@pytest.mark.parametrize(("how", "words"), [("time out", "hung: a tick did not end"), ("die", "exit status 7")])
def test_a_test_that_hangs_or_dies_fails_and_the_others_run(race, write, cli, monkeypatch, tmp_path, how, words):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setattr("tempfile.tempdir", None)
    write("bad.xml", f'<Trouble seed="1" how="{how}"/>')
    write("a.toml", race('[[expect]]\nalways = "x < 1"', name="a.toml").read_text().replace("hare.xml", "bad.xml"))
    race(PASSING, name="b.toml")
    status, out, _ = cli("test", "--timeout", 9999, "--junit", "results.xml")
    assert status == 1 and "1 passed, 1 failed" in out and words in out
    assert words in ElementTree.parse("results.xml").find(".//failure").get("message")
    assert not list(scratch.iterdir())


def test_the_timeout_option_ends_a_tick_that_never_returns(race, cli):
    race('[[expect]]\nalways = "x < 1"', tree='<Trouble seed="1" how="hang"/>')
    assert "hung: a tick did not end within 0.05 s" in cli("test", "--timeout", 0.05).out


def test_the_outputs_replace_other_files_only_by_force(race, write, cli):
    test, notes = race(FAILING, name="bad.toml"), write("kept/bad.failed.btrec", "my notes")
    text = test.read_text()
    assert "--force" in cli("test", "--junit", test).err and test.read_text() == text
    assert "--force" in cli("test", "--recordings", "kept").err and notes.read_text() == "my notes"
    assert "To see it" in cli("test", "--recordings", "kept", "--force").out


@pytest.mark.parametrize(
    ("text", "taken"),
    [
        ('unit = ["kg"]', False),
        ('[[unit]]\nname = "kg"', False),
        ('world = "earth"\n[[unit]]\nname = "kg"\n[[expect]]\nfails = true', False),
        ('[unit]\nname = "kg"\n[expected]\nvalue = 3', False),
        ('\ufeffworld = "tanks"\r\n[[unit]]\r\n', True),
        ('world = "game.py:Game"\n[[units]]\n[[expect]]\nruns = "a', True),
        ('wrld = "tanks"\nunit = [\n  {tree = "hero.xml"}]\n[[expect]]\nruns = "a"', True),
    ],
)
def test_pytest_takes_only_what_is_clearly_a_scenario(write, text, taken):
    assert is_clearly_a_test(write("test_config.toml", text)) == taken
