"""Keeping up what units remember of enemies that they gave up on, and of guns beyond their reaction radius."""

import math
from typing import TYPE_CHECKING

from .scenario import Point
from .unit import Alarm, Cause, Grudge, Soldier

if TYPE_CHECKING:
    from .field import Field

SAFE_MARGIN = 0.5
"""How far outside a gun's range counts as out of it. Also how far an enemy moves before it is judged again."""
_DIRECTIONS = [(math.cos(step * math.pi / 8), math.sin(step * math.pi / 8)) for step in range(16)]


def grudge_against(unit: Soldier, enemy: Soldier) -> Grudge:
    unit.field.wary[unit] = None
    return unit.grudges.setdefault(enemy, Grudge())


def write_off(unit: Soldier, alarm: Alarm, cause: Cause) -> None:
    """Have the unit ignore the target. A first caller has found out that it cannot reach it; a helper has not."""
    grudge, there = grudge_against(unit, alarm.target), alarm.target.position
    grudge.ignored, grudge.given_up_at = True, there
    grudge.retry_within = max(math.dist(there, unit.post) - 2 * SAFE_MARGIN, 0) if cause == "leash" else -1
    if unit is alarm.caller:
        grudge.judged_at, grudge.reachable = there, False


def review_grudges(field: "Field") -> None:
    for unit in list(field.wary):
        if unit.alarm is None:
            for enemy, grudge in list(unit.grudges.items()):
                if unit.health <= 0 or enemy.health <= 0 or not _still_held(unit, enemy, grudge):
                    del unit.grudges[enemy]
        if not unit.grudges:
            unit.refuge = None
            del field.wary[unit]


def _still_held(unit: Soldier, enemy: Soldier, grudge: Grudge) -> bool:
    there = enemy.position
    if grudge.judged_at is None or math.dist(there, grudge.judged_at) > SAFE_MARGIN:
        grudge.judged_at, grudge.reachable = there, None
    if grudge.ignored:
        from_post = math.dist(there, unit.post)
        gone = grudge.retry_within >= 0 and from_post > unit.stats.reaction_radius
        gone = gone and math.dist(there, grudge.given_up_at) > SAFE_MARGIN
        grudge.ignored = not (gone or from_post <= grudge.retry_within or unit.can_reach(grudge))
    grudge.shoots = grudge.shoots and (covers(enemy, unit.post) or covers(enemy, unit.position))
    return grudge.ignored or grudge.shoots


def covers(gun: Soldier, point: Point) -> bool:
    in_range = gun.distance_to(point) <= gun.stats.weapon_range + SAFE_MARGIN
    return in_range and gun.field.walls.clear(*gun.position, *point)


def guns_out_of_reach(unit: Soldier) -> list[Soldier]:
    return [gun for gun, grudge in unit.grudges.items() if grudge.shoots and not unit.can_reach(grudge)]


def find_refuge(unit: Soldier, guns: list[Soldier]) -> Point | None:
    """The spot with the shortest way to it, of some all around, that none of the guns covers."""
    (x, y), radius, walls = unit.position, unit.stats.radius, unit.field.walls
    paths, best, shortest = unit.field.marching.paths(unit.index), None, math.inf
    distance, furthest = radius, 2 * max(gun.stats.weapon_range for gun in guns) + 2 * SAFE_MARGIN + radius
    while distance < min(min(furthest, sum(walls.size)) * 1.3, shortest):
        spots = [walls.room_near(x + dx * distance, y + dy * distance, radius) for dx, dy in _DIRECTIONS]
        safe = [spot for spot in spots if spot and not any(covers(gun, spot) for gun in guns)]
        for spot in sorted(safe, key=lambda spot: -min(gun.distance_to(spot) for gun in guns)):
            if math.dist((x, y), spot) < shortest - 1e-6 and (route := paths.route((x, y), spot)):
                length = sum(map(math.dist, route, route[1:]))
                best, shortest = (spot, length) if length < shortest else (best, shortest)
        distance *= 1.3
    return best
