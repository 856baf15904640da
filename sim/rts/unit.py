"""One unit, as its leaves see it, and the alarms, calls and orders that it can have."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from bt_ai.errors import Error

from .gaits import CHASE, WALK
from .scenario import TICKS_PER_SECOND, Point, RtsUnit

if TYPE_CHECKING:
    from .field import Field

Cause = Literal["leash", "patience"]
_LEASH_SLACK = 0.1


@dataclass(eq=False, slots=True)
class Alarm:
    """The post, leash, help range and patience are the first caller's, and outlive it."""

    target: "Soldier"
    caller: "Soldier"
    post: Point
    origin: Point
    """Where the caller stood when it raised the alarm."""
    walked: float
    stirred: int
    """The last tick in which a member made headway or landed a shot."""
    led: bool = True
    """The caller is alive, still in the alarm, and able to advance."""
    called_off: Cause | None = None
    """Why the first caller gave up, or the group without it."""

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
class Grudge:
    """What a unit remembers of an enemy that it does not simply notice: one that it gave up on, or a distant gun."""

    judged_at: Point | None = None
    """Where the enemy stood when it was last judged."""
    reachable: bool | None = False
    """From the post, within the leash. None until somebody asks."""
    shoots: bool = False
    ignored: bool = False
    given_up_at: Point = (0, 0)
    retry_within: float = -1.0
    """After a leash ran out: the enemy is worth another try once it is this near to the post."""


class Soldier:
    """A leaf changes only its own unit, and the world reads that when all have thought. So order does not matter."""

    __slots__ = (
        *("alarm", "call", "field", "grudges", "health", "holding", "index", "last_alarm", "name", "order"),
        *("next_search", "no_way_to", "post", "ready_at", "refuge", "reload_ticks", "returning", "stats", "team"),
    )

    def __init__(self, field: "Field", index: int, name: str, stats: RtsUnit, post: Point) -> None:
        self.field, self.index, self.name, self.team, self.stats = field, index, name, stats.team, stats
        self.health, self.post = stats.health, post
        self.reload_ticks = max(math.ceil(stats.reload * TICKS_PER_SECOND - 1e-6), 1)
        self.ready_at = 0
        self.alarm: Alarm | None = None
        self.last_alarm: Alarm | None = None
        """The one that it has left, until it is home again."""
        self.call: Call | None = None
        self.order: Order | None = None
        self.holding = False
        self.returning = -1
        """The last tick in which it was on its way home."""
        self.grudges: dict[Soldier, Grudge] = {}
        self.refuge: Point | None = None
        self.next_search = 0
        """Having found no refuge, it does not look again before this tick."""
        self.no_way_to: Point | None = None

    @property
    def position(self) -> Point:
        return self.field.xs[self.index], self.field.ys[self.index]

    def distance_to(self, point: Point) -> float:
        return math.hypot(self.field.xs[self.index] - point[0], self.field.ys[self.index] - point[1])

    def can_hit(self, other: "Soldier") -> bool:
        field = self.field
        if field.sure_target[self.index] == other.index:
            return True
        x, y = field.xs[self.index], field.ys[self.index]
        other_x, other_y = field.xs[other.index], field.ys[other.index]
        in_range = math.hypot(other_x - x, other_y - y) <= self.stats.weapon_range + 1e-9
        return in_range and (field.open_ground or field.walls.clear(x, y, other_x, other_y))

    def shoot(self, other: "Soldier") -> bool:
        """Fire if loaded, and tell whether it did. The caller has seen to `can_hit`."""
        if self.field.tick < self.ready_at:
            return False
        self.field.shots[self.index] = other
        return True

    def walk(self, x: float, y: float, gait: int = WALK) -> None:
        """Head for a point during this tick."""
        if not -1e12 < x < 1e12 or not -1e12 < y < 1e12:
            raise Error(f"cannot walk to ({x}, {y})", hint="give finite coordinates")
        marching, index = self.field.marching, self.index
        marching.gaits[index], marching.goal_xs[index], marching.goal_ys[index] = gait, x, y

    def follow(self, other: "Soldier") -> None:
        field, index = self.field, self.index
        marching = field.marching
        marching.gaits[index] = CHASE
        marching.goal_xs[index], marching.goal_ys[index] = field.xs[other.index], field.ys[other.index]

    def can_reach(self, grudge: Grudge) -> bool:
        """Whether, from its post and within its leash, it could shoot at where that enemy stood."""
        if grudge.reachable is None and grudge.judged_at:
            walk = max(self.stats.leash - _LEASH_SLACK, 0) if self.stats.speed else 0.0
            paths = self.field.marching.paths(self.index)
            grudge.reachable = paths.can_shoot_within(self.post, grudge.judged_at, self.stats.weapon_range, walk)
        return bool(grudge.reachable)

    def ignores(self, enemy: "Soldier") -> bool:
        return enemy in self.grudges and self.grudges[enemy].ignored

    def leave_alarm(self, cause: Cause | None = None) -> None:
        if self.alarm:
            self.field.departures.append((self, self.alarm, cause))
            self.last_alarm, self.alarm = self.alarm, None
