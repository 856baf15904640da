"""The tank battle as a bt-ai world."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any

from bt_ai.match.world import Event, Member, World, team_colors
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Frame, Shape

from . import ace, driving, evading, senses, shooting
from .ballistics import Ballistics
from .lineup import line_up
from .picture import Picture
from .referee import Referee
from .rules import TICKS_PER_SECOND
from .scenario import TankSetup
from .supplies import Supplies


class TankWorld(World):
    """CodeTanks, the game of the Russian AI Cup of 2012."""

    nodes = Nodes(senses.nodes, driving.nodes, evading.nodes, shooting.nodes, ace.nodes)
    rate = TICKS_PER_SECOND
    setup_type = TankSetup
    columns = ("angle", "vx", "vy", "spin", "turret", "crew", "hull", "reload_left", "premium_shells", "score")
    event_kinds = ("hit", "ricochet", "ram", "kill", "revive", "bonus")

    def __init__(self, setup: TankSetup) -> None:
        from .physics import Physics  # not at the top, so that checking a tree loads no pymunk

        self.arena = arena = line_up(setup)
        self.members = [Member(t.name, t.team, t, unit) for t, unit in zip(arena.tanks, setup.unit, strict=True)]
        self._referee = Referee(arena)
        # With a stream each, a change in who hits whom does not change when the bonuses come.
        self._supplies = Supplies(arena, self._referee, Random(f"{setup.seed}:bonuses"))
        self._ballistics = Ballistics(arena, self._referee, Random(f"{setup.seed}:penetration"))
        self._physics = Physics(arena, self._referee.note_collision)

    def step(self) -> Sequence[Event]:
        arena = self.arena
        for tank in arena.tanks:
            tank.obey()
        self._supplies.step()
        if arena.shells:
            self._ballistics.step()
        self._physics.step()
        self._referee.settle_rams()
        events = self._referee.close_tick()
        arena.tick += 1
        return events

    def states(self) -> Sequence[Sequence[Any]]:
        return [
            (
                *(tank.x, tank.y, tank.angle, tank.vx, tank.vy, tank.spin, tank.turret),
                *(tank.crew, tank.hull, tank.reload_left, tank.premium_shells, self.arena.scores[tank.team]),
            )
            for tank in self.arena.tanks
        ]

    def alive(self) -> list[bool]:
        return self._referee.alive

    def scores(self) -> Mapping[str, float]:
        return dict(self.arena.scores)

    def frame(self) -> Frame:
        return self._picture.frame(self._ballistics.bursts)

    def overlay(self, member: int) -> Sequence[Shape]:
        return self._picture.sight(self.arena.tanks[member])

    @cached_property
    def _picture(self) -> Picture:
        return Picture(self.arena, team_colors(self.members))
