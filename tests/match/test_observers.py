import pytest

import bt_ai
from bt_ai.match.observer import MatchObserver
from tests.match.games import write_walk

STUMBLE = "\n@nodes.action\ndef stumble(walker) -> bt_ai.Status:\n    raise ValueError('a stone')\n"


class Spy(MatchObserver):
    def __init__(self, match, records_errors=False):
        self.match, self.records_errors, self.calls = match, records_errors, []

    def note(self, name):
        self.calls.append((name, self.match.tick, next(iter(self.match.brains.values())).ticks))

    def before_tick(self):
        self.note("before_tick")

    def before_brains(self):
        self.note("before_brains")

    def after_brains(self):
        self.note("after_brains")

    def at_end(self):
        self.note("at_end")


def test_observers_see_each_phase_and_the_final_state_and_change_nothing():
    watched, plain = (bt_ai.Match(bt_ai.Scenario.open("rts-chain"), ticks=2) for _ in range(2))
    digest = watched.run(spy := Spy(watched)).digest
    phases = [("before_tick", 0), ("before_brains", 0), ("after_brains", 1)]
    assert spy.calls == [*((name, tick, tick + done) for tick in (0, 1) for name, done in phases), ("at_end", 2, 2)]
    while not plain.over:
        plain.step()
    assert digest == plain.digest()


@pytest.mark.parametrize(("records_errors", "last_call"), [(False, "before_brains"), (True, "after_brains")])
def test_run_raises_a_nodes_exception_after_an_observer_that_records_errors_has_seen_it(
    write, records_errors, last_call
):
    match = bt_ai.Match(bt_ai.Scenario.open(write_walk(write, STUMBLE, "<Stumble/>")))
    with pytest.raises(bt_ai.TickError, match="a stone"):
        match.run(spy := Spy(match, records_errors))
    assert spy.calls[-1][:2] == (last_call, 0)
