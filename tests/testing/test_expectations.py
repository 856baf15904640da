"""The hare sprints in ticks 0 to 4, to x = 5, and then walks. It ends laps in the steps that lead to ticks 4 and 11."""

import pytest

from bt_ai.testing.scenario_test import run_test


def expect(keys):
    return "[[expect]]\n" + keys.replace("; ", "\n")


@pytest.mark.parametrize(
    "keys",
    [
        'runs = "walk"; within = 5',
        'runs = "sprint"; at = 4',
        'never_runs = "fly"',
        'never_runs = "tired"; within = 4',
        'never_runs = "sprint"; from = 5',
        'fails = "tired"; succeeds = "Script"',
        'never_succeeds = "walk"; never_fails = "race"',
        'always = "x <= 7.5 && alive"',
        'always = "rested && far"; from = 5',
        'eventually = "rested"; within = 5',
        'at_end = "x == 7.5 && tick == 10 && score == x && travelled == 6.5"',
        'unit = "judge"; always = "x == 0 && !far"',
        'happens = "lap"; times = 1; unit = "hare"; other = "judge"',
        'never_happens = "lap"; unit = "judge"',
        'never_happens = "lap"; other = "hare"',
        'winner = "hare"',
    ],
)
def test_what_is_true_of_the_match_passes(race, keys):
    result = run_test(race(expect(keys)))
    assert (result.status, result.report) == ("passed", "")


@pytest.mark.parametrize(
    ("keys", "tick", "words"),
    [
        ('runs = "walk"; within = 4', 4, "'walk' of hare should run by tick 4, but it did not"),
        ('runs = "sprint"; from = 5', 9, "should run from tick 5"),
        ('never_runs = "tired"', 5, "should never run, but it did"),
        ('succeeds = "walk"', 9, "should succeed"),
        ('never_fails = "tired"; from = 2', 2, "should never fail"),
        ('always = "x < 6"', 6, "but x = 6"),
        ('always = "rested"', 0, "rested is not set"),
        ('eventually = "far"; at = 2', 2, "should hold at tick 2 for hare, but far = false"),
        ('at_end = "x < 7"', 10, "x = 7.5"),
        ('happens = "lap"; within = 3', 3, "should happen by tick 3, but it did not"),
        ('happens = "lap"; times = 2', 10, "should happen 2 times, but it happened once"),
        ('never_happens = "lap"', 4, "but hare ends a lap"),
        ('winner = "judge"', 10, "judge should win, but hare did"),
    ],
)
def test_what_is_false_fails_at_the_tick_that_shows_it(race, keys, tick, words):
    result = run_test(race(expect(keys)))
    assert result.status == "failed"
    assert [failure.tick for failure in result.failures] == [tick]
    assert words in result.report


def test_one_event_too_many_fails_at_once(race):
    (failure,) = run_test(race(expect('happens = "lap"; times = 1'), ticks=50)).failures
    assert failure.tick == 11


@pytest.mark.parametrize(
    ("tables", "line", "words"),
    [
        ("", 1, "expects nothing"),
        (expect('unit = "hare"'), 10, "this expects nothing"),
        (expect('never_runs = "wlak"'), 11, "did you mean walk?"),
        (expect('never_runs = ""'), 11, "has no node ''"),
        (expect('never_runs = "walk"; unit = "har"'), 12, "did you mean hare?"),
        (expect('never_runs = "walk"; unit = "judge"'), 11, "judge has no tree"),
        (expect('never_run = "walk"'), 11, "did you mean never_runs?"),
        (expect('always = "true || restd"'), 11, "did you mean rested?"),
        (expect('always = "1 < 2"'), 11, "reads nothing"),
        (expect('always = "x = 2"'), 11, "write == to compare"),
        (expect("always = \"x < 'north'\""), 11, "at tick 0, 'north' is not a number"),
        (expect('never_happens = "lop"'), 11, "no event 'lop'"),
        (expect('never_happens = "lap"; other = "fox"'), 11, "no unit 'fox'"),
        (expect('never_happens = "lap"; at = 0'), 10, "no event can happen"),
        (expect('never_runs = "walk"; from = 10'), 12, "beyond the end of the match"),
        (expect('always = "far"; within = 11'), 12, "beyond the end of the match"),
        (expect('at_end = "far"; within = 3'), 12, "within does not go with at_end"),
        (expect('runs = "walk"; times = 3'), 12, "times does not go with runs"),
        (expect('runs = "walk"; at = 3; from = 1'), 12, "at does not go with from"),
        (expect('winner = "fox"'), 11, "no team 'fox'"),
        ("[[given]]\n" + expect('runs = "walk"'), 10, "gives nothing"),
        ("[[given]]\nset = { restd = 1 }\n" + expect('runs = "walk"'), 10, "did you mean rested?"),
        ('[[given]]\nforce = "walk"\n' + expect('runs = "walk"'), 10, "both its name and its result"),
        ("[[given]]\ntick = 10\nset = { rested = 1 }\n" + expect('runs = "walk"'), 10, "never comes"),
        ("[[given]]\norder = [1, 2]\n" + expect('runs = "walk"'), 10, "take no orders"),
    ],
)
def test_a_test_that_cannot_be_run_is_an_error_with_its_line(race, tables, line, words):
    result = run_test(race(tables))
    assert result.status == "error"
    assert f"race.toml:{line}: " in result.report
    assert words in result.report


def test_the_unit_must_be_named_where_two_have_trees(race):
    assert "which unit" in run_test(race(expect('runs = "Run"'), rival="<Run/>")).report


def test_an_assertion_about_ticks_that_an_early_end_cut_off_does_not_pass(write):
    units = (
        '[[unit]]\nname = "a"\ntree = "tank/shoot"\nposition = [200, 400]\n[[unit]]\nposition = [500, 400]\nhull = 1\n'
    )
    result = run_test(write("t.toml", f'world = "tanks"\n{units}' + expect('never_runs = "Fire"; from = 900')))
    assert result.status == "failed"
    assert "too soon to check" in result.report


def test_givens_set_force_and_release(race):
    tables = """
        [[given]]
        set = { rested = 3 }
        force = "sprint"
        to = "FAILURE"
        [[given]]
        tick = 1
        force = "tired"
        to = "FAILURE"
        release = "sprint"
        [[expect]]
        at_end = "x == 18 && rested == 3"
    """
    assert run_test(race(tables)).status == "passed"
