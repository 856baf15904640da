"""Uses an installed bt-ai-runtime as a game would. The argument is the Python of a full install, which attaches."""

import importlib.util
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import py_trees

import bt_ai
from bt_ai.shapes import Frame

STUDIO = """
import bt_ai
with bt_ai.connect("game") as debugger:
    debugger.step()
    assert "Sleep" in debugger.why("Sleep")
"""
WORLD = """
import bt_ai
from bt_ai.shapes import Frame

class Room(bt_ai.World):
    nodes = bt_ai.Nodes()

    def __init__(self, setup):
        self.members = [bt_ai.Member(unit.name, unit.team, None, unit) for unit in setup.unit]

    def step(self):
        return []

    def states(self):
        return [(0, 0)]

    def frame(self):
        return Frame((1, 1), [])
"""


def asks_for_the_full_install(action: Callable[[], object]) -> bool:
    try:
        action()
    except (bt_ai.Error, ImportError) as error:
        return "install bt-ai" in str(error)
    return False


site = Path(sysconfig.get_path("purelib"))
assert Path(bt_ai.__file__).is_relative_to(site)
assert not any(map(importlib.util.find_spec, ["numpy", "scipy", "pymunk", "PySide6", "typer", "rich", "tomlkit"]))
assert all(getattr(bt_ai, name) is not None for name in bt_ai.__all__)

Path("cat.xml").write_text('<root><BehaviorTree ID="cat"><Sleep msec="500" _while="awake"/></BehaviorTree></root>')
assert [problem.severity for problem in bt_ai.check("cat.xml")] == ["warning"]
brain = bt_ai.load("cat.xml").spawn(None, blackboard={"awake": True})
assert brain.tick(0.1) is bt_ai.Status.RUNNING

with bt_ai.listen(name="game", frame=lambda: Frame((1, 1), [])):
    studio = subprocess.Popen([sys.argv[1], "-c", STUDIO])
    for _ in range(60_000):
        brain.tick(0.001)
        with suppress(subprocess.TimeoutExpired):
            studio.wait(0.001)
            break
    studio.kill()
    assert studio.returncode == 0

Path("room.py").write_text(WORLD)
Path("room.toml").write_text('world = "room.py:Room"\n[[unit]]\ntree = "cat.xml"\nblackboard = { awake = true }')
with bt_ai.Debugger.start("room.toml") as debugger:
    debugger.play(5)
    debugger.save("room.btrec")
with bt_ai.Debugger.open("room.btrec") as debugger:
    assert "Sleep" in debugger.why("Sleep")

compiled = bt_ai.from_py_trees(py_trees.behaviours.Success("done"))
assert compiled.spawn(None).tick(0.1) is bt_ai.Status.SUCCESS
assert asks_for_the_full_install(lambda: compiled.export("done.png"))
assert asks_for_the_full_install(lambda: bt_ai.Scenario.open("tanks-duel"))
assert asks_for_the_full_install(lambda: importlib.import_module("bt_ai.sim.tanks"))
command = subprocess.run([sys.executable, "-m", "bt_ai", "studio"], capture_output=True, text=True, check=False)
assert command.returncode == 1 and "install bt-ai" in command.stderr

megabytes = sum(file.stat().st_size for file in site.rglob("*") if file.is_file()) / 1e6
assert megabytes < 20, megabytes
print(f"The runtime works, and takes {megabytes:.1f} MB.")
