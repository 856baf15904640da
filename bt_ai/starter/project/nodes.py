"""This project's own nodes. A function's signature gives its ports, and its docstring shows in the studio."""

from collections.abc import Generator

import bt_ai
from bt_ai import Status
from bt_ai.sim.tanks import Tank

nodes = bt_ai.Nodes()


@nodes.sense
def health(tank: Tank) -> float:
    """The lesser of crew and hull, from 0 to 1."""
    return float(min(tank.crew / 100, tank.hull / tank.type.hull))


@nodes.condition
def enemy_within(tank: Tank, context: bt_ai.Context, distance: float = 300) -> bool:
    """Whether a living enemy is that close."""
    nearest: float = min((tank.distance(enemy) for enemy in tank.enemies), default=float("inf"))
    context.because("the nearest enemy is {nearest:.0f} away", nearest=nearest)
    return nearest <= distance


@nodes.action
def back_off(tank: Tank, ticks: int = 40) -> Generator[None, None, Status]:
    """Reverse for a while. Each `yield` is one tick of RUNNING."""
    for _ in range(ticks):
        tank.drive(-1, -1)
        yield
    return Status.SUCCESS
