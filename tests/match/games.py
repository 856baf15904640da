"""A small world for the tests of matches. The files of format 1 among the fixtures were recorded in it."""

WALK = '''
from types import SimpleNamespace

import bt_ai
from bt_ai.match.world import Member
from bt_ai.shapes import Frame

nodes = bt_ai.Nodes()


@nodes.sense
def stamina(walker) -> float:
    return walker.life


@nodes.action
def walk(walker, pace: float = 1) -> bt_ai.Status:
    walker.pace = pace
    return bt_ai.Status.RUNNING


class Walk(bt_ai.World):
    """A walker lives for as many ticks as its key `life` says, and keeps its pace when it is dead."""

    nodes = nodes

    def __init__(self, setup):
        self.members = [
            Member(unit.name, unit.team, SimpleNamespace(x=0, pace=0, life=unit.blackboard.get("life", 999)), unit)
            for unit in setup.unit
        ]

    def step(self):
        for member in self.members:
            member.agent.x += member.agent.pace
            member.agent.life -= 1
        return []

    def alive(self):
        return [member.agent.life > 0 for member in self.members]

    def states(self):
        return [(member.agent.x, 0) for member in self.members]

    def scores(self):
        return {member.team: member.agent.x for member in self.members}

    def frame(self):
        return Frame((100, 100), [])
'''
WALKER = '<Walk pace="{pace}"/>'
SHORT_LIFE = """
world = "walk.py:Walk"
ticks = 40

[[unit]]
name = "ann"
tree = "walker.xml"
blackboard = { pace = 1, life = 3 }

[[given]]
tick = 1
set = { pace = 5 }
"""


def write_walk(write, world="", tree=WALKER, tables="", folder=".", keys="pace = 1", top=""):
    """Write a project with one walker, and return its scenario. `world` is more code for its Python file."""
    write(f"{folder}/walk.py", WALK + world)
    write(f"{folder}/walker.xml", tree)
    unit = f'[[unit]]\nname = "ann"\ntree = "walker.xml"\nblackboard = {{ {keys} }}'
    return write(f"{folder}/walk.toml", f'world = "walk.py:Walk"\nticks = 10\n{top}\n{unit}\n{tables}\n')
