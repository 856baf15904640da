"""The tank world's implementation of `World`."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any

from bt_ai.match.world import Event, Member, World, team_colors
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Frame, Shape

from . import ace, dodging, driving_nodes, senses, shooting
from .ballistics import Ballistics
from .bonuses import BonusSystem
from .referee import Referee
from .rendering import TankRenderer
from .rules import TICKS_PER_SECOND
from .scenario import TankSetup
from .spawning import build_arena


class TankWorld(World):
    """CodeTanks, the game of the Russian AI Cup of 2012."""

    nodes = Nodes(senses.nodes, driving_nodes.nodes, dodging.nodes, shooting.nodes, ace.nodes)
    rate = TICKS_PER_SECOND
    setup_type = TankSetup
    columns = ("angle", "vx", "vy", "spin", "turret", "crew", "hull", "reload_left", "premium_shells", "score")
    event_kinds = ("hit", "ricochet", "ram", "kill", "revive", "bonus")

    def __init__(self, setup: TankSetup) -> None:
        from .physics import Physics  # imported late, so that checking a tree does not load pymunk

        self.arena = arena = build_arena(setup)
        self.members = [Member(t.name, t.team, t, unit) for t, unit in zip(arena.tanks, setup.unit, strict=True)]
        self._referee = Referee(arena)
        # Each has its own random generator, so that a change in the hits does not change the bonuses.
        self._bonus_system = BonusSystem(arena, self._referee, Random(f"{setup.seed}:bonuses"))
        self._ballistics = Ballistics(arena, self._referee, Random(f"{setup.seed}:penetration"))
        self._physics = Physics(arena, self._referee.on_collision)

    def step(self) -> Sequence[Event]:
        arena = self.arena
        for tank in arena.tanks:
            tank.apply_commands()
        self._bonus_system.step()
        if arena.shells:
            self._ballistics.step()
        self._physics.step()
        self._referee.apply_ram_damage()
        events = self._referee.end_tick()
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
        return self._renderer.frame(self._ballistics.explosions)

    def overlay(self, member: int) -> Sequence[Shape]:
        return self._renderer.aim_line(self.arena.tanks[member])

    @cached_property
    def _renderer(self) -> TankRenderer:
        return TankRenderer(self.arena, team_colors(self.members))
