"""Updates each unit's memory of enemies that it gave up chasing or that shoot from afar, and finds cover from them."""

import math

from .match_state import Alarm, Battlefield, Cause, Soldier, ThreatMemory
from .scenario import Point

SAFE_MARGIN = 0.5
"""The distance to keep beyond a shooter's range, and how far an enemy moves before its reachability is recomputed."""
_DIRECTIONS = [(math.cos(step * math.pi / 8), math.sin(step * math.pi / 8)) for step in range(16)]


def remember_threat(unit: Soldier, enemy: Soldier) -> ThreatMemory:
    unit.field.units_with_threats[unit] = None
    return unit.threats.setdefault(enemy, ThreatMemory())


def ignore_target(unit: Soldier, alarm: Alarm, cause: Cause) -> None:
    """Make the unit ignore the alarm's target. Only the first caller has learned that the target is unreachable."""
    threat, there = remember_threat(unit, alarm.target), alarm.target.position
    threat.ignored, threat.given_up_at = True, there
    threat.retry_within = max(math.dist(there, unit.post) - 2 * SAFE_MARGIN, 0) if cause == "leash" else -1
    if unit is alarm.caller:
        threat.last_position, threat.reachable = there, False


def update_threats(field: Battlefield) -> None:
    for unit in list(field.units_with_threats):
        if unit.alarm is None:
            for enemy, threat in list(unit.threats.items()):
                if unit.health <= 0 or enemy.health <= 0 or not _update_threat(unit, enemy, threat):
                    del unit.threats[enemy]
        if not unit.threats:
            unit.cover = None
            del field.units_with_threats[unit]


def _update_threat(unit: Soldier, enemy: Soldier, threat: ThreatMemory) -> bool:
    there = enemy.position
    if threat.last_position is None or math.dist(there, threat.last_position) > SAFE_MARGIN:
        threat.last_position, threat.reachable = there, None
    if threat.ignored:
        from_post = math.dist(there, unit.post)
        gone = threat.retry_within >= 0 and from_post > unit.stats.reaction_radius
        gone = gone and math.dist(there, threat.given_up_at) > SAFE_MARGIN
        threat.ignored = not (gone or from_post <= threat.retry_within or unit.can_reach(threat))
    threat.shoots = threat.shoots and (covers(enemy, unit.post) or covers(enemy, unit.position))
    return threat.ignored or threat.shoots


def covers(shooter: Soldier, point: Point) -> bool:
    in_range = shooter.distance_to(point) <= shooter.stats.weapon_range + SAFE_MARGIN
    return in_range and shooter.field.walls.line_of_sight(*shooter.position, *point)


def unreachable_shooters(unit: Soldier) -> list[Soldier]:
    return [shooter for shooter, threat in unit.threats.items() if threat.shoots and not unit.can_reach(threat)]


def find_cover(unit: Soldier, shooters: list[Soldier]) -> Point | None:
    """The point with the shortest path that no shooter can hit, searched for in growing rings around the unit."""
    (x, y), radius, walls = unit.position, unit.stats.radius, unit.field.walls
    pathfinder, best, shortest = unit.field.movement.pathfinder(unit.index), None, math.inf
    distance, furthest = radius, 2 * max(shooter.stats.weapon_range for shooter in shooters) + 2 * SAFE_MARGIN + radius
    while distance < min(min(furthest, sum(walls.size)) * 1.3, shortest):
        points = [walls.nearest_free_point(x + dx * distance, y + dy * distance, radius) for dx, dy in _DIRECTIONS]
        safe = [point for point in points if point and not any(covers(shooter, point) for shooter in shooters)]
        for point in sorted(safe, key=lambda point: -min(shooter.distance_to(point) for shooter in shooters)):
            if math.dist((x, y), point) < shortest - 1e-6 and (route := pathfinder.route((x, y), point)):
                length = sum(map(math.dist, route, route[1:]))
                best, shortest = (point, length) if length < shortest else (best, shortest)
        distance *= 1.3
    return best
