"""A tiny world for the tests of batches, comparisons and scenario tests."""

import textwrap

import pytest

RACE = '''
import gc
import os
import threading
from types import SimpleNamespace

import bt_ai
from bt_ai import Event, Member, Status
from bt_ai.batches.worker import Watchdog
from bt_ai.shapes import Frame

nodes = bt_ai.Nodes()


@nodes.sense
def far(runner) -> bool:
    return runner.x >= 5


@nodes.action
def run(runner, pace: float = 1) -> Status:
    runner.x += pace
    return Status.RUNNING


@nodes.action
def stumble(runner, context: bt_ai.Context, pace: float = 1) -> Status:
    runner.x += pace * context.random.random()
    return Status.RUNNING


@nodes.condition
def every(runner, context: bt_ai.Context, ticks: int) -> bool:
    return (context.ticks - 1) // ticks % 2 == 1


@nodes.action
def trouble(runner, context: bt_ai.Context, seed: int, how: str) -> Status:
    if context.seed == seed:
        if how == "raise":
            raise ValueError("a stone in the shoe")
        if how == "die":
            os._exit(7)
        if how == "print":
            print("{not a result", flush=True)
        if how == "time out":  # skip the wait, so that the other matches can have a timeout that no machine reaches
            next(each for each in gc.get_objects() if type(each) is Watchdog).exit_after(0.001)
        if how in ("hang", "time out"):
            threading.Event().wait()
    return Status.SUCCESS


class Race(bt_ai.World):
    """The team that gets farthest wins. A unit starts as far ahead as its key `start` says."""

    nodes = nodes
    rate = 20
    event_kinds = ("lap",)

    def __init__(self, setup):
        self.members = [
            Member(unit.name, unit.team, SimpleNamespace(x=unit.blackboard.get("start", 0), laps=0), unit)
            for unit in setup.unit
        ]

    def step(self):
        lapped = [member for member in self.members if member.agent.x // 4 > member.agent.laps]
        for member in lapped:
            member.agent.laps += 1
        return [Event("lap", (member.name, "judge"), f"{member.name} ends a lap") for member in lapped]

    def states(self):
        return [(member.agent.x, 0) for member in self.members]

    def scores(self):
        return {member.team: member.agent.x for member in self.members}

    def frame(self):
        return Frame((100, 100), [])
'''
TIRING = """
<ReactiveFallback name="race">
  <ReactiveSequence name="tired">
    <ScriptCondition code="far"/>
    <Script code="rested := true"/>
    <Run name="walk" pace="0.5"/>
  </ReactiveSequence>
  <Run name="sprint"/>
  <Run name="fly" pace="9"/>
</ReactiveFallback>
"""


def troubled(**seeds):
    """A tree that misbehaves in each named way on that seed."""
    leaves = (f'<Trouble seed="{seed}" how="{how.replace("_", " ").strip()}"/>' for how, seed in seeds.items())
    return f"<Sequence>{''.join(leaves)}<Stumble/></Sequence>"


@pytest.fixture
def race(write):
    """Write a scenario of a world that takes no time to load or play. `hare` has `tree`, and `judge` has `rival`."""
    write("race.py", RACE)

    def race(tables="", tree=TIRING, rival=None, name="race.toml", ticks=10, start=0):
        up = "../" * name.count("/")
        write("hare.xml", tree)
        write("rival.xml", rival or "<Run/>")
        hare = f'name = "hare"\ntree = "{up}hare.xml"\nblackboard = {{ start = {start} }}'
        judge = 'name = "judge"\n' + f'tree = "{up}rival.xml"' * bool(rival)
        top = f'world = "{up}race.py:Race"\nticks = {ticks}'
        return write(name, f"{top}\n[[unit]]\n{hare}\n[[unit]]\n{judge}\n{textwrap.dedent(tables)}\n")

    return race
