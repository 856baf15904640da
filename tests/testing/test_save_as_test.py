import tomllib
from pathlib import Path

import pytest

import bt_ai
from bt_ai import Status
from bt_ai.testing.save_as_test import name_of, save_as_test
from bt_ai.testing.scenario_test import run_test


def test_a_saved_tick_passes_until_the_tree_decides_differently(race, write, folder):
    (folder / "tests").mkdir()
    with bt_ai.Debugger.start(race('[[expect]]\nruns = "fly"')) as debugger:
        debugger.add_watch("far")
        debugger.play(6)
        assert (
            save_as_test(debugger, path := Path("tests/test_it.toml"), [debugger.look.outline.named("fly")[0].key])
            == ""
        )
    assertions = [{"runs": "walk"}, {"never_runs": "fly"}, {"always": "far"}]
    assert tomllib.loads(path.read_text())["expect"] == [
        {"unit": "hare", "at": 6} | assertion for assertion in assertions
    ]
    assert run_test(path).status == "passed"
    write("hare.xml", Path("hare.xml").read_text().replace('name="sprint"', 'name="sprint" pace="0.1"'))
    assert run_test(path).status == "failed"


def test_the_seed_and_what_was_done_in_the_debugger_are_saved_too(race):
    with bt_ai.Debugger.start(bt_ai.Match(bt_ai.Scenario.open(race()), seed=9)) as debugger:
        debugger.force("sprint", Status.FAILURE, once=True)
        debugger.set_value("start", [1, 2])
        debugger.step()
        save_as_test(debugger, path := Path("test_it.toml"))
    saved = tomllib.loads(path.read_text())
    assert (saved["seed"], len(saved["given"]), saved["expect"][0]["runs"]) == (9, 2, "fly")
    assert run_test(path).status == "passed"


def test_the_end_of_a_match_can_be_saved_but_not_over_its_scenario(race):
    with bt_ai.Debugger.start(scenario := race()) as debugger:
        debugger.play()
        save_as_test(debugger, path := Path("test_it.toml"))
        with pytest.raises(bt_ai.Error, match="would replace the scenario"):
            save_as_test(debugger, scenario)
    assert "score == 7.5" in path.read_text() and run_test(path).status == "passed"


def test_a_tree_that_differs_from_its_file_or_was_reloaded_brings_a_warning(race, write):
    with bt_ai.Debugger.start(race()) as debugger:
        write("hare.xml", "<Run/>")
        assert "as it is on disk" in save_as_test(debugger, Path("test_it.toml"))
        debugger.reload()
        debugger.step()
        assert "edited tree from tick 0" in save_as_test(debugger, Path("test_it.toml"))


def test_every_node_of_a_tree_with_repeated_subtrees_gets_a_name_of_its_own():
    outline = bt_ai.load("tank/classic", bt_ai.Scenario.open("tanks-duel").nodes).outline
    assert all(outline.named(name_of(outline, node)) == [node] for node in outline.nodes)


def test_a_watch_of_a_key_that_is_named_like_the_units_state_still_means_the_key(race, write):
    scenario = race()
    write("hare.xml", '<Script code="x := 900"/>')
    with bt_ai.Debugger.start(scenario) as debugger:
        debugger.add_watch("x > 800")
        debugger.play(2)
        save_as_test(debugger, path := Path("test_it.toml"))
    assert "@x > 800" in path.read_text() and run_test(path).status == "passed"
