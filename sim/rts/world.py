"""The RTS world's implementation of `World`."""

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

from . import actions, alarm_actions, senses, spawning
from .match_state import Battlefield, Order, Soldier
from .move_modes import STAND
from .rendering import RtsRenderer
from .scenario import TICKS_PER_SECOND, Point, RtsSetup
from .threats import remember_threat, update_threats

_SHOT_SHOWN_TICKS = 4
_CLICK_RADII = 2


class RtsWorld(World):
    """Round units that fight on a walled map."""

    nodes = Nodes(senses.nodes, actions.nodes, alarm_actions.nodes)
    rate = TICKS_PER_SECOND
    setup_type = RtsSetup
    columns = ("health", "alarm", "target")
    event_kinds = ("alarm", "answer", "refusal", "break-off", "hit", "death")

    def __init__(self, setup: RtsSetup) -> None:
        from .alarms import AlarmSystem  # imported late, so that checking a tree does not load scipy

        walls = spawning.build_walls(setup)
        spawns = spawning.place_units(setup, walls)
        self._orders_by_tick = spawning.schedule_orders(setup, walls, spawns)
        self.field = Battlefield(walls, spawns)
        self.units = {unit.name: unit for unit in self.field.units}
        self._in_file_order = [self.units[each.name] for each in spawns]
        self.members = [Member(unit.name, unit.team, unit, unit.stats) for unit in self._in_file_order]
        self._alive = [True] * len(spawns)
        self._alarms = AlarmSystem(self.field)
        self._recent_shots: deque[list[tuple[int, int]]] = deque(maxlen=_SHOT_SHOWN_TICKS)
        self._give_orders()

    def step(self) -> Sequence[Event]:
        field = self.field
        events = self._alarms.collect_events()
        events += self._apply_shots()
        self._alarms.deliver_calls()
        field.movement.step(field.tick, field.living)
        self._alarms.update_pursuits()
        field.tick += 1
        field.update_perception()
        update_threats(field)
        self._give_orders()
        return events

    def _apply_shots(self) -> list[Event]:
        """Apply all of a tick's damage at once, so that a unit that dies in this tick still fires."""
        field, events, killed = self.field, [], []
        shots, field.shots = sorted(field.shots.items()), {}
        self._recent_shots.append([(index, target.index) for index, target in shots])
        for index, target in shots:
            shooter = field.units[index]
            shooter.ready_at = field.tick + shooter.reload_ticks
            if shooter.alarm:
                shooter.alarm.last_progress_tick = field.tick
            if shooter in target.threats or shooter.distance_to(target.position) > target.stats.reaction_radius:
                remember_threat(target, shooter).shoots = True
            events.append(Event("hit", (target.name, shooter.name), f"{shooter.name} hits {target.name}"))
            if 0 < target.health <= shooter.stats.damage + 1e-9:
                killed.append(target)
            field.health[target.index] = target.health = max(target.health - shooter.stats.damage, 0.0)
        for unit in killed:
            field.health[unit.index] = unit.health = 0.0
            field.movement.modes[unit.index] = STAND
            self._release(unit)
            events.append(Event("death", (unit.name,), f"{unit.name} dies"))
        if killed:
            field.movement.physics.remove([unit.index for unit in killed])
            field.living = np.flatnonzero(field.health > 0)
            self._alive = [unit.health > 0 for unit in self._in_file_order]
        return events

    def _release(self, unit: Soldier) -> None:
        """Remove a unit from its alarm. If it was the first caller, the others continue with its leash."""
        if unit.alarm and unit.alarm.caller is unit:
            unit.alarm.has_leader = False
        unit.alarm = unit.last_alarm = None

    def _give_orders(self) -> None:
        for name, table, goal in self._orders_by_tick.get(self.field.tick, ()):
            unit = self.units[name]
            if table.do == "hold":
                self._command(unit, None, goal or unit.position)
            else:
                self._command(unit, Order(table.do, goal or (0, 0), self.units.get(table.target)))

    def _command(self, unit: Soldier, order: Order | None, post: Point | None = None) -> None:
        self._release(unit)
        unit.order, unit.holding, unit.post = order, post is not None, post or unit.post
        unit.threats.clear()
        unit.cover = None

    def order(self, member: int, x: float, y: float) -> None:
        """Attack the enemy at that point, or else move there and hold it."""
        unit, field = self._in_file_order[member], self.field
        if unit.health <= 0 or not unit.stats.tree:
            raise Error(f"{unit.name} {'is dead' if unit.health <= 0 else 'has no tree to carry out orders'}")
        if not (math.isfinite(x) and math.isfinite(y)):
            raise Error(f"there is no point ({x}, {y})")
        misses = np.hypot(*(field.movement.positions - (x, y)).T) / field.movement.radii
        misses[(field.health <= 0) | (field.teams == field.teams[unit.index])] = np.inf
        if misses.min() <= _CLICK_RADII:
            self._command(unit, Order("attack", target=field.units[int(misses.argmin())]))
        elif goal := field.walls.nearest_free_point(x, y, unit.stats.radius):
            self._command(unit, Order("move", goal), goal)
        else:
            raise Error("nobody can stand there")

    def states(self) -> Sequence[Sequence[Any]]:
        xs, ys = self.field.xs, self.field.ys
        return [
            (xs[u.index], ys[u.index], u.health, *((u.alarm.caller.name, u.alarm.target.name) if u.alarm else ("", "")))
            for u in self._in_file_order
        ]

    def alive(self) -> list[bool]:
        return self._alive

    def scores(self) -> Mapping[str, float]:
        """How many units each team has left."""
        counts = np.bincount(self.field.teams[self.field.living], minlength=len(self.field.team_names))
        return dict(zip(self.field.team_names.tolist(), counts.tolist(), strict=True))

    def frame(self) -> Frame:
        return self._renderer.frame(self._recent_shots, self._alarms.recent)

    def overlay(self, member: int) -> Sequence[Shape]:
        return self._renderer.overlay(self._in_file_order[member])

    @cached_property
    def _renderer(self) -> RtsRenderer:
        return RtsRenderer(self.field, self._in_file_order, team_colors(self.members))
