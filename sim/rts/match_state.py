"""The state of an RTS match: the units, their alarms, calls and orders, and the battlefield that they share."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bt_ai.errors import Error

from .arrays import NOBODY
from .move_modes import CHASE, WALK
from .scenario import TICKS_PER_SECOND, Point, RtsUnit
from .spawning import Spawn
from .walls import Walls

Cause = Literal["leash", "patience"]
_LEASH_SLACK = 0.1
_MAX_CANDIDATES = 16
"""How many enemies a unit considers if the nearest one is unsuitable."""


@dataclass(eq=False, slots=True)
class Alarm:
    """A group's pursuit of one target. The first caller's post, leash and patience apply even after it dies."""

    target: "Soldier"
    caller: "Soldier"
    post: Point
    origin: Point
    """Where the caller stood when it raised the alarm."""
    walked: float
    last_progress_tick: int
    """The last tick in which a member got closer to its goal or hit an enemy."""
    has_leader: bool = True
    """The caller is alive, still in the alarm, and able to advance."""
    called_off: Cause | None = None
    """Why the first caller gave up, or why the group did after losing it."""

    @property
    def name(self) -> str:
        return f"{self.caller.name}'s alarm on {self.target.name}"


@dataclass(eq=False, slots=True)
class Call:
    alarm: Alarm
    caller: "Soldier"
    listener: "Soldier"
    tick: int
    line: tuple[float, float, float, float]
    answered: bool = False
    refusal: str = ""


@dataclass(frozen=True, slots=True)
class Order:
    kind: Literal["move", "attack"]
    goal: Point = (0, 0)
    target: "Soldier | None" = None


@dataclass(slots=True)
class ThreatMemory:
    """What a unit remembers about an enemy that it gave up chasing, or that shoots from beyond its reaction radius."""

    last_position: Point | None = None
    """The enemy position for which `reachable` holds."""
    reachable: bool | None = False
    """Whether the unit can get a shot within its leash from its post. None until it is computed."""
    shoots: bool = False
    ignored: bool = False
    given_up_at: Point = (0, 0)
    retry_within: float = -1.0
    """After the leash ran out, the unit tries again once the enemy is this near to the post."""


class Soldier:
    """The agent of an RTS tree. Commands take effect after all units have ticked, so tick order does not matter."""

    __slots__ = (
        *("field", "index", "name", "team", "stats", "health", "post", "reload_ticks", "ready_at", "alarm", "call"),
        *("last_alarm", "order", "holding", "last_return_tick", "threats", "cover", "next_cover_search"),
        "unreachable_goal",
    )

    def __init__(self, field: "Battlefield", index: int, name: str, stats: RtsUnit, post: Point) -> None:
        self.field, self.index, self.name, self.team, self.stats = field, index, name, stats.team, stats
        self.health, self.post = stats.health, post
        self.reload_ticks = max(math.ceil(stats.reload * TICKS_PER_SECOND - 1e-6), 1)
        self.ready_at = 0
        self.alarm: Alarm | None = None
        self.last_alarm: Alarm | None = None
        """The alarm that the unit last left, until it is home again."""
        self.call: Call | None = None
        self.order: Order | None = None
        self.holding = False
        self.last_return_tick = -1
        self.threats: dict[Soldier, ThreatMemory] = {}
        self.cover: Point | None = None
        self.next_cover_search = 0
        """After a failed search for cover, the tick of the next attempt."""
        self.unreachable_goal: Point | None = None

    @property
    def position(self) -> Point:
        return self.field.xs[self.index], self.field.ys[self.index]

    def distance_to(self, point: Point) -> float:
        return math.hypot(self.field.xs[self.index] - point[0], self.field.ys[self.index] - point[1])

    def can_hit(self, other: "Soldier") -> bool:
        field = self.field
        if field.perception.clear_target[self.index] == other.index:
            return True
        x, y = field.xs[self.index], field.ys[self.index]
        other_x, other_y = field.xs[other.index], field.ys[other.index]
        in_range = math.hypot(other_x - x, other_y - y) <= self.stats.weapon_range + 1e-9
        return in_range and (field.open_ground or field.walls.line_of_sight(x, y, other_x, other_y))

    def shoot(self, other: "Soldier") -> bool:
        """Fire if loaded, and return whether it fired. Check `can_hit` first."""
        if self.field.tick < self.ready_at:
            return False
        self.field.shots[self.index] = other
        return True

    def walk(self, x: float, y: float, mode: int = WALK) -> None:
        """Head for a point during this tick."""
        if not -1e12 < x < 1e12 or not -1e12 < y < 1e12:
            raise Error(f"cannot walk to ({x}, {y})", hint="give finite coordinates")
        movement, index = self.field.movement, self.index
        movement.modes[index], movement.goal_xs[index], movement.goal_ys[index] = mode, x, y

    def follow(self, other: "Soldier") -> None:
        field, index = self.field, self.index
        movement = field.movement
        movement.modes[index] = CHASE
        movement.goal_xs[index], movement.goal_ys[index] = field.xs[other.index], field.ys[other.index]

    def can_reach(self, threat: ThreatMemory) -> bool:
        """Whether the unit could shoot at the threat's last position by walking at most its leash from its post."""
        if threat.reachable is None and threat.last_position:
            walk = max(self.stats.leash - _LEASH_SLACK, 0) if self.stats.speed else 0.0
            can_shoot_within = self.field.movement.pathfinder(self.index).can_shoot_within
            threat.reachable = can_shoot_within(self.post, threat.last_position, self.stats.weapon_range, walk)
        return bool(threat.reachable)

    def ignores(self, enemy: "Soldier") -> bool:
        return enemy in self.threats and self.threats[enemy].ignored

    def leave_alarm(self, cause: Cause | None = None) -> None:
        if self.alarm:
            self.field.departures.append((self, self.alarm, cause))
            self.last_alarm, self.alarm = self.alarm, None


class Battlefield:
    """The map and its units. Units are indexed by name, so that their order in the file changes nothing."""

    def __init__(self, walls: Walls, spawns: Sequence[Spawn]) -> None:
        from .movement import Movement  # imported late, so that checking a tree loads neither scipy nor pymunk
        from .nearest_enemy import Perception

        self.walls, self.open_ground, self.tick = walls, not walls.boxes, 0
        ranked = sorted(spawns, key=lambda spawn: spawn.name)
        self.units = [Soldier(self, index, *spawn) for index, spawn in enumerate(ranked)]
        stats = [unit.stats for unit in self.units]
        self.team_names, self.teams = np.unique([unit.team for unit in self.units], return_inverse=True)
        self.health = np.array([each.health for each in stats], float)
        self.perception = Perception(walls, self.teams, stats)
        radii, speeds = np.array([(each.radius, each.speed) for each in stats], float).T.copy()
        self.movement = Movement(walls, np.array([unit.post for unit in self.units], float), radii, speeds, self.teams)
        self.living = np.arange(len(stats))
        self.shots: dict[int, Soldier] = {}
        self.callers: dict[int, Alarm] = {}
        self.raised: list[Alarm] = []
        self.departures: list[tuple[Soldier, Alarm, Cause | None]] = []
        self.units_with_threats: dict[Soldier, None] = {}
        self.update_perception()

    def update_perception(self) -> None:
        positions = self.movement.positions
        self.xs: list[float] = positions[:, 0].tolist()
        self.ys: list[float] = positions[:, 1].tolist()
        self.perception.update(self.tick, positions, self.living)

    def nearest_in_sight(self, unit: Soldier) -> Soldier | None:
        """The nearest enemy in reaction radius or weapon range. Unlike `nearest_enemy`, it never starts a search."""
        return None if (index := self.perception.nearest[unit.index]) == NOBODY else self.units[index]

    def nearest_enemy(self, unit: Soldier) -> Soldier | None:
        """The nearest enemy at any distance."""
        if (index := self.perception.nearest[unit.index]) == NOBODY:
            index = self.perception.distant_enemy(unit.index, self.health)
        return None if index == NOBODY else self.units[index]

    def noticed(self, unit: Soldier) -> Soldier | None:
        """The nearest enemy in the reaction radius that is not ignored, or else a distant shooter that can be reached.

        A unit that has just left an alarm prefers an enemy within its leash of its post.
        """
        enemy, radius = None, unit.stats.reaction_radius
        if self.perception.nearest_distance[unit.index] <= radius + 1e-9:
            if unit.last_alarm:
                enemy = self.first_enemy(
                    unit,
                    radius,
                    lambda other: other.distance_to(unit.post) <= unit.stats.leash and not unit.ignores(other),
                )
            enemy = enemy or self.first_enemy(unit, radius, lambda other: not unit.ignores(other))
        if enemy or not unit.threats:
            return enemy
        shooters = [
            shooter
            for shooter, threat in unit.threats.items()
            if threat.shoots and shooter.health and unit.can_reach(threat)
        ]
        return min(shooters, key=lambda shooter: (unit.distance_to(shooter.position), shooter.index), default=None)

    def first_enemy(self, unit: Soldier, radius: float, accept: Callable[[Soldier], bool]) -> Soldier | None:
        """The nearest enemy that `accept` allows. The radius must not exceed the reaction radius or weapon range."""
        if self.perception.nearest_distance[unit.index] > radius + 1e-9:
            return None
        if accept(nearest := self.units[self.perception.nearest[unit.index]]):
            return nearest
        enemies = self.perception.enemies_within(unit.index, radius, _MAX_CANDIDATES + len(unit.threats))
        return next(filter(accept, (self.units[index] for index in enemies)), None)
