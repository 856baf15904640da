"""The studio plays the match that the commands play."""

import pytest

import bt_ai
from tests.editor.debugger_driver import DebuggerDriver
from tests.match.games import write_walk
from tests.match.test_isolation import GIVEN, STATEFUL, TWO_PACES, projects


@pytest.fixture
def user(studio, qtbot):
    user = DebuggerDriver(studio(), qtbot)
    user.model.session.ask_consent = lambda _: True
    return user


def score_at_the_end(user):
    user.settle()
    assert user.debugger.at_end
    return user.debugger.world_tick.scores["ann"]


@pytest.mark.parametrize("how", ["at the top", "in a leaf"])
def test_projects_that_are_opened_in_turn_keep_their_own_modules(user, write, how):
    scores = []
    for path in projects(write, how) * 2:
        user.model.session.play_scenario(user.model.session.read_scenario(path))
        scores.append(score_at_the_end(user))
    assert scores == [10, 20, 10, 20]


@pytest.mark.parametrize("case", ["random", "a module", "given"])
def test_a_restart_plays_the_match_of_the_command_line_again(user, write, case):
    if case == "given":
        path = write_walk(write, tree=TWO_PACES, tables=GIVEN)
    else:
        path = write_walk(write, STATEFUL[case], "<Stride/>")
    user.model.session.play_scenario(user.model.session.read_scenario(path))
    first = score_at_the_end(user)
    user.model.session.restart()
    assert first == score_at_the_end(user) == bt_ai.Match(bt_ai.Scenario.open(path)).run().scores["ann"]
