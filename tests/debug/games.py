"""Small scenarios for the tests of the debugger and of its panels."""

import pytest

# It waits until tick 6 and then charges, while the key `bold` is true.
CHARGER = """
    <ReactiveFallback name="decide">
      <ReactiveSequence name="attack">
        <ScriptCondition name="late enough" code="tick > 5"/>
        <ScriptCondition name="bold enough" code="bold"/>
        <Script name="count" code="charged += 1"/>
        <Drive name="charge" left="1" right="1"/>
      </ReactiveSequence>
      <Wait name="wait"/>
    </ReactiveFallback>
"""


@pytest.fixture
def scenario(write):
    """Write a scenario of two tanks, `a` and `b`, that run one tree, and a third that has none."""

    def make(tree=CHARGER, ticks=100, python=""):
        write("brain.xml", tree)
        top = f'world = "tanks"\nticks = {ticks}\n'
        if python:
            top += f'nodes = ["{write("leaves.py", python).name}"]\n'
        board = 'tree = "brain.xml"\nheading = 0\nblackboard = { bold = true, charged = 0 }\n'
        units = [("a", 200, board), ("b", 400, board), ("idle", 600, "")]
        tables = (f'[[unit]]\nname = "{name}"\nposition = [200, {y}]\n{rest}' for name, y, rest in units)
        return write("game.toml", top + "".join(tables))

    return make


@pytest.fixture
def crowd(write):
    """Too many soldiers for all to be recorded."""
    return write(
        "crowd.toml",
        """
        world = "rts"
        ticks = 40
        [[unit]]
        name = "guard"
        team = "blue"
        tree = "rts/relay-guard"
        count = 20
        area = [20, 5, 28, 15]
        [[unit]]
        name = "raider"
        team = "red"
        tree = "rts/raider"
        count = 20
        area = [8, 5, 16, 15]
        """,
    )
