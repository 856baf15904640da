import json

import pytest

import bt_ai
from tests.match.games import write_walk

OVER_AT_4 = "\n    def over(self):\n        return self.members[0].agent.x >= 4\n"
PLAIN = """
    def scores(self):
        return {member.team: TYPE(member.agent.x) for member in self.members}

    def states(self):
        return [(TYPE(member.agent.x), TYPE(0)) for member in self.members]
"""
NUMPY = """
    def scores(self):
        return {np.str_(member.team): np.TYPE(member.agent.x) for member in self.members}

    def states(self):
        return np.array([(member.agent.x, 0) for member in self.members], np.TYPE)

    def alive(self):
        return np.array([member.agent.life for member in self.members]) > 0

import numpy as np
"""


def play(path):
    return bt_ai.Match(bt_ai.Scenario.open(path)).run()


@pytest.mark.parametrize(
    ("options", "ticks"),
    [
        ({"keys": "pace = 1, life = 3"}, 3),
        ({"keys": "pace = 1, life = 0"}, 0),
        ({"keys": "pace = 1, life = 3", "top": "rules.play_on = true"}, 10),
        ({"world": OVER_AT_4}, 4),
        ({"world": OVER_AT_4, "top": "rules.play_on = true"}, 4),
        ({"world": "\n    def over(self):\n        return True\n"}, 0),
    ],
)
def test_a_match_of_one_team_ends_with_its_game_or_its_last_unit_and_has_no_winner(write, options, ticks):
    result = play(path := write_walk(write, **options))
    assert (result.ticks, result.scores, result.winner) == (ticks, {"ann": ticks}, None)
    with bt_ai.Debugger.start(path) as debugger:
        debugger.play()
        assert (debugger.tick, debugger.recording.header.outcome) == (ticks, "No winner")


def test_a_world_may_name_its_only_team_the_winner(write):
    assert play(write_walk(write, "\n    def winner(self):\n        return 'ann'\n")).winner == "ann"


def test_a_death_is_seen_where_the_world_changes_its_list_in_place(write):
    world = "\n    living = [True]\n    def alive(self):\n        self.living[0] = self.members[0].agent.x < 2\n"
    assert play(write_walk(write, world + "        return self.living\n")).ticks == 2


def test_an_over_that_is_no_method_is_refused(write):
    with pytest.raises(bt_ai.Error, match="over is not a method"):
        play(write_walk(write, "\n    over = property(lambda self: True)\n"))


@pytest.mark.parametrize(("kind", "plain_kind"), [("int64", "int"), ("float32", "float"), ("float64", "float")])
def test_numpy_numbers_give_the_result_that_plain_numbers_give(write, cli, kind, plain_kind):
    rival = {"tables": '[[unit]]\ntree = "walker.xml"\nblackboard.pace = 2'}
    plain = play(write_walk(write, PLAIN.replace("TYPE", plain_kind), folder="plain", **rival))
    path = write_walk(write, NUMPY.replace("TYPE", kind), **rival)
    result = json.loads(cli("run", path, "--json", "--record", "r.btrec", "--states", "s.csv").out)
    assert (result["digest"], result["scores"], result["winner"]) == (plain.digest, plain.scores, "unit-1")
    assert "np." not in path.with_name("s.csv").read_text()
    assert json.loads(cli("batch", path, "--seeds", "1", "--json").out)["wins"] == {"ann": 0, "unit-1": 1}
    with bt_ai.Debugger.open("r.btrec") as debugger:
        assert debugger.recording.world_tick(10).scores == plain.scores
