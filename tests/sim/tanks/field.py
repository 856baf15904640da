"""Builds a tank world from plain tables, and plays it by direct commands, with no trees."""

from collections.abc import Callable
from math import radians

import msgspec
import pytest

from bt_ai.match.world import Event
from bt_ai.sim.tanks import Shell, Tank, TankWorld
from bt_ai.sim.tanks.scenario import TankSetup


def at(x: float, y: float, heading: float = 0, **keys) -> dict:
    return {"position": [x, y], "heading": heading, **keys}


def build(*units: dict, rules: dict | None = None, **tables) -> TankWorld:
    """Units are named a, b, c and so on, each its own team, unless they say otherwise. Random bonuses are off."""
    named = [{"name": name, "team": name, **unit} for name, unit in zip("abcdefghijklmnop", units, strict=False)]
    setup = {"unit": named, "rules": {"bonuses": False, **(rules or {})}, **tables}
    return TankWorld(msgspec.convert(setup, TankSetup))


def play(world: TankWorld, ticks: int, command: Callable[[], object] = lambda: None) -> list[Event]:
    events = []
    for _ in range(ticks):
        command()
        events += world.step()
    return events


def launch(shooter: Tank, x: float, y: float, heading: float, kind: str = "regular") -> Shell:
    """Put a shell at muzzle speed anywhere on the field."""
    shell = Shell(shooter, kind, x, y, radians(heading))
    shell.last_move = 0.0
    shooter.arena.shells.append(shell)
    return shell


def with_and_without(node):
    return pytest.mark.parametrize(("without", "works"), [("", True), (node, False)], ids=["with", "without"])


def kinds(events: list[Event]) -> list[str]:
    return [event.kind for event in events]
