"""Estimates of the damage from shots that are not yet fired, by range, hull angle and cover."""

from math import exp, pi

import numpy as np
from msgspec.structs import astuple

from ..entities import Tank
from ..forecast import flight_ticks, thrust_distance
from ..geometry import Solid
from ..rules import ShellKind, ShellType
from .hit_prediction import clamp01, plate_damage, weighted_damage
from .rollouts import Floats, Points, position

COVERED_DANGER = 0.3
"""The share of a danger that remains behind cover, since the enemy can drive around it."""

_RANGE_STEP = 10.0
_RANGES = np.arange(150) * _RANGE_STEP
_ASPECTS = np.linspace(0, pi, 61)
"""The angle from the target's nose to the shooter."""
_LONGEST_FLIGHT = 150.0
_SHARPNESS = 4
"""How steeply the hit probability falls once the target can move further than its own width."""
_TURN_SHARE = 0.3
"""The share of the hull's possible turn during a shell's flight that helps it to dodge."""
_TARGET_CHOICE_SCALE = 150.0
"""An enemy may pick either of two targets whose distances differ by less than about this many pixels."""
_MIN_TARGETING_PROBABILITY = 0.12
_COVER_BLUR = 25.0
_MAX_TABLES = 128
_tables: dict[tuple[object, ...], Floats] = {}


def shot_value(shooter: Tank, target: Tank, offset: Points, heading: Points | complex) -> Floats:
    """The expected damage of one shot fired from `offset` relative to the target, whose hull points along `heading`."""
    ranges = np.minimum(np.abs(offset) / _RANGE_STEP, len(_RANGES) - 1).astype(np.intp)
    relative = offset * np.conj(heading)
    aspects = (np.abs(np.arctan2(relative.imag, relative.real)) * (1 / _ASPECTS[1]) + 0.5).astype(np.intp)
    value: Floats = _table(shooter, target, "regular")[ranges, aspects]
    if shooter.premium_shells:
        value = np.maximum(value, _table(shooter, target, "premium")[ranges, aspects])
    return value


def _table(shooter: Tank, target: Tank, kind: ShellKind) -> Floats:
    shell = getattr(target.arena.rules, kind)
    handling = target.thrust, target.torque, target.speed_factor, target.spin_factor
    key = shooter.type.gun_length, astuple(shell), astuple(target.type), handling, target.arena.rules.penetration_spread
    if key not in _tables:
        if len(_tables) >= _MAX_TABLES:
            _tables.clear()
        _tables[key] = _tabulate(shooter, target, shell)
    return _tables[key]


def _tabulate(shooter: Tank, target: Tank, shell: ShellType) -> Floats:
    head_start = shooter.type.gun_length + target.half_width + shell.length / 2
    flights = [
        flight_ticks(max(0.0, away - head_start), shell.muzzle_speed, shell.speed_factor) for away in _RANGES.tolist()
    ]
    flights = [min(ticks, _LONGEST_FLIGHT) for ticks in flights]
    ahead, astern = target.accelerations(1, 1)[0], target.accelerations(-1, -1)[0]
    span = np.array([[(ahead - astern) * thrust_distance(target.speed_factor, ticks)] for ticks in flights])
    torque = target.accelerations(1, -1)[1]
    turn = np.array([[torque * thrust_distance(target.spin_factor, ticks)] for ticks in flights])
    speed = shell.muzzle_speed * shell.speed_factor ** np.array(flights)[:, None]
    along, across = np.abs(np.cos(_ASPECTS)), np.sin(_ASPECTS)
    end, side = along * target.type.width, across * target.type.length
    aside = span * np.minimum(1.0, across + _TURN_SHARE * turn)
    hit_probability = 1 / (1 + (aside / (end + side + shell.width)) ** _SHARPNESS)
    end_armor = np.where(pi / 2 > _ASPECTS, target.type.front_armor, target.type.rear_armor)
    on_end = weighted_damage(shell, plate_damage(target, shell, speed, along, end_armor))
    on_side = weighted_damage(shell, plate_damage(target, shell, speed, across, target.type.side_armor))
    # The shooter picks the plate, so a narrow or slanted one counts for less than its share of the outline.
    end, side = end**2 * (on_end + 1), side**2 * (on_side + 1)
    table: Floats = hit_probability * (end * on_end + side * on_side) / (end + side)
    return table


def targeting_probability(enemy: Tank, tank: Tank, ranges: Floats) -> Floats:
    """The probability that an enemy targets the tank at each of these ranges, given its other possible targets."""
    rivals = sum(exp(-enemy.distance(other) / _TARGET_CHOICE_SCALE) for other in enemy.enemies if other is not tank)
    mine = np.exp(ranges * (-1 / _TARGET_CHOICE_SCALE))
    share: Floats = _MIN_TARGETING_PROBABILITY + (1 - _MIN_TARGETING_PROBABILITY) * mine / (mine + rivals)
    return share


def occlusion(enemy: Tank, positions: Points, cover: list[Solid]) -> Floats:
    """For each position: from 0 if the line from the enemy is clear, to 1 if cover fully blocks it."""
    if not cover:
        return np.zeros(positions.shape)
    offset = positions.ravel() - position(enemy)
    ranges = np.abs(offset) + 1e-9
    relative = np.array([[position(blocker) - position(enemy)] for blocker in cover]) * (offset.conj() / ranges)
    sizes = np.array([[(blocker.half_length + blocker.half_width) / 2] for blocker in cover])
    shade = ((sizes - np.abs(relative.imag)) / _COVER_BLUR + 0.5) * ((relative.real > 0) & (relative.real < ranges))
    return clamp01(shade.max(axis=0)).reshape(positions.shape)


def static_cover(tank: Tank) -> list[Solid]:
    """The obstacles and wrecks, which stop shells and stay where they are."""
    return [*tank.arena.obstacles, *(other for other in tank.arena.tanks if not other.alive)]


def wall_proximity(tank: Tank, positions: Points, room: float) -> Floats:
    """For each position: 0 if it is at least `room` pixels from the walls, up to 1 at a wall and 2 in a corner."""
    rules = tank.arena.rules
    wide, high = rules.width / 2, rules.height / 2
    outside_x, outside_y = np.abs(positions.real - wide) - wide, np.abs(positions.imag - high) - high
    return clamp01(outside_x / room + 1) + clamp01(outside_y / room + 1)
