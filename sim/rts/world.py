"""The RTS as a bt-ai world."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from bt_ai.errors import Error
from bt_ai.match.world import Event, Member, World, team_colors
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Frame, Shape

from . import actions, calling, muster, senses
from .grudges import grudge_against, review_grudges
from .picture import Picture
from .scenario import TICKS_PER_SECOND, Point, RtsSetup
from .unit import Order, Soldier

_SHOT_SHOWN_TICKS = 4
_CLICK_RADII = 2


class RtsWorld(World):
    """Round units on a walled map."""

    nodes = Nodes(senses.nodes, actions.nodes, calling.nodes)
    rate = TICKS_PER_SECOND
    setup_type = RtsSetup
    columns = ("health", "alarm", "target")
    event_kinds = ("alarm", "answer", "refusal", "break-off", "hit", "death")

    def __init__(self, setup: RtsSetup) -> None:
        from .alarms import Switchboard  # not at the top, so that checking a tree loads no scipy and no pymunk
        from .field import Field

        walls = muster.walls_of(setup)
        recruits = muster.recruit(setup, walls)
        self._timetable = muster.timetable(setup, walls, recruits)
        self.field = Field(walls, recruits)
        self.units = {unit.name: unit for unit in self.field.units}
        self._listed = [self.units[each.name] for each in recruits]
        self.members = [Member(unit.name, unit.team, unit, unit.stats) for unit in self._listed]
        self._alive = [True] * len(recruits)
        self._switchboard = Switchboard(self.field)
        self._volleys: deque[list[tuple[int, int]]] = deque(maxlen=_SHOT_SHOWN_TICKS)
        self._give_orders()

    def step(self) -> Sequence[Event]:
        field = self.field
        events = self._switchboard.hear_replies()
        events += self._land_shots()
        self._switchboard.carry_calls()
        field.marching.step(field.tick, field.living)
        self._switchboard.follow_pursuits()
        field.tick += 1
        field.look()
        review_grudges(field)
        self._give_orders()
        return events

    def _land_shots(self) -> list[Event]:
        """All of a tick's damage lands at once: a unit that dies in it has still fired."""
        field, events, fallen = self.field, [], []
        shots, field.shots = sorted(field.shots.items()), {}
        self._volleys.append([(index, target.index) for index, target in shots])
        for index, target in shots:
            gun = field.units[index]
            gun.ready_at = field.tick + gun.reload_ticks
            if gun.alarm:
                gun.alarm.stirred = field.tick
            if gun in target.grudges or gun.distance_to(target.position) > target.stats.reaction_radius:
                grudge_against(target, gun).shoots = True
            events.append(Event("hit", (target.name, gun.name), f"{gun.name} hits {target.name}"))
            if 0 < target.health <= gun.stats.damage + 1e-9:
                fallen.append(target)
            field.health[target.index] = target.health = max(target.health - gun.stats.damage, 0.0)
        for unit in fallen:
            field.health[unit.index] = unit.health = 0.0
            field.marching.gaits[unit.index] = 0
            self._release(unit)
            events.append(Event("death", (unit.name,), f"{unit.name} dies"))
        if fallen:
            field.marching.bodies.remove([unit.index for unit in fallen])
            field.living = np.flatnonzero(field.health > 0)
            self._alive = [unit.health > 0 for unit in self._listed]
        return events

    def _release(self, unit: Soldier) -> None:
        """Take a unit out of its alarm. The others go on, on its leash, if it was the first caller."""
        if unit.alarm and unit.alarm.caller is unit:
            unit.alarm.led = False
        unit.alarm = unit.last_alarm = None

    def _give_orders(self) -> None:
        for name, table, goal in self._timetable.get(self.field.tick, ()):
            unit = self.units[name]
            if table.do == "hold":
                self._command(unit, None, goal or unit.position)
            else:
                self._command(unit, Order(table.do, goal or (0, 0), self.units.get(table.target)))

    def _command(self, unit: Soldier, order: Order | None, post: Point | None = None) -> None:
        self._release(unit)
        unit.order, unit.holding, unit.post = order, post is not None, post or unit.post
        unit.grudges.clear()
        unit.refuge = None

    def order(self, member: int, x: float, y: float) -> None:
        """Attack the enemy at that point, or else move there and hold it."""
        unit, field = self._listed[member], self.field
        if unit.health <= 0 or not unit.stats.tree:
            raise Error(f"{unit.name} {'is dead' if unit.health <= 0 else 'has no tree to obey with'}")
        if not (math.isfinite(x) and math.isfinite(y)):
            raise Error(f"there is no point ({x}, {y})")
        misses = np.hypot(*(field.marching.positions - (x, y)).T) / field.marching.radii
        misses[(field.health <= 0) | (field.teams == field.teams[unit.index])] = np.inf
        if misses.min() <= _CLICK_RADII:
            self._command(unit, Order("attack", target=field.units[int(misses.argmin())]))
        elif goal := field.walls.room_near(x, y, unit.stats.radius):
            self._command(unit, Order("move", goal), goal)
        else:
            raise Error("nobody can stand there")

    def states(self) -> Sequence[Sequence[Any]]:
        xs, ys = self.field.xs, self.field.ys
        return [
            (xs[u.index], ys[u.index], u.health, *((u.alarm.caller.name, u.alarm.target.name) if u.alarm else ("", "")))
            for u in self._listed
        ]

    def alive(self) -> list[bool]:
        return self._alive

    def scores(self) -> Mapping[str, float]:
        """How many units each team has left."""
        counts = np.bincount(self.field.teams[self.field.living], minlength=len(self.field.team_names))
        return dict(zip(self.field.team_names.tolist(), counts.tolist(), strict=True))

    def frame(self) -> Frame:
        return self._picture.frame(self._volleys, self._switchboard.recent)

    def overlay(self, member: int) -> Sequence[Shape]:
        return self._picture.overlay(self._listed[member])

    @cached_property
    def _picture(self) -> Picture:
        return Picture(self.field, self._listed, team_colors(self.members))
