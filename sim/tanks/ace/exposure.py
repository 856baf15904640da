"""What a shot that is yet to be fired is worth, by range and by how the target's hull stands to it."""

from math import exp, pi

import numpy as np
from msgspec.structs import astuple

from ..forecast import push
from ..geometry import Solid
from ..rules import ShellKind, ShellType
from ..shell import flight_ticks
from ..tank import Tank
from .fan import Points, Reals, place
from .impacts import gravity, plate_harm, unit_range

SHIELDED = 0.3
"""What is left of a danger behind a shield, which the enemy can drive round."""

_RANGE_STEP = 10.0
_RANGES = np.arange(150) * _RANGE_STEP
_ASPECTS = np.linspace(0, pi, 61)
"""The angle from the target's nose to the shooter."""
_LONGEST_FLIGHT = 150.0
_SHARPNESS = 4
"""How abruptly the chance of a hit falls once the target can move by more than its own breadth."""
_TURN_SHARE = 0.3
"""How much of the turn that a hull can make during a shell's flight helps it to get aside."""
_RIVAL_BLUR = 150.0
"""A gunner is in two minds between targets whose ranges differ by less than about this."""
_LEAST_INTEREST = 0.12
_SHADOW_BLUR = 25.0
_TABLES_KEPT = 128
_tables: dict[tuple[object, ...], Reals] = {}


def shot_worth(shooter: Tank, target: Tank, offset: Points, heading: Points | complex) -> Reals:
    """The harm to expect from one shot, fired from `offset` off the target, whose hull points along `heading`."""
    ranges = np.minimum(np.abs(offset) / _RANGE_STEP, len(_RANGES) - 1).astype(np.intp)
    seen = offset * np.conj(heading)
    aspects = (np.abs(np.arctan2(seen.imag, seen.real)) * (1 / _ASPECTS[1]) + 0.5).astype(np.intp)
    worth: Reals = _table(shooter, target, "regular")[ranges, aspects]
    if shooter.premium_shells:
        worth = np.maximum(worth, _table(shooter, target, "premium")[ranges, aspects])
    return worth


def _table(shooter: Tank, target: Tank, kind: ShellKind) -> Reals:
    shell = getattr(target.arena.rules, kind)
    handling = target.thrust, target.torque, target.speed_factor, target.spin_factor
    key = shooter.type.gun_length, astuple(shell), astuple(target.type), handling, target.arena.rules.penetration_spread
    if key not in _tables:
        if len(_tables) >= _TABLES_KEPT:
            _tables.clear()
        _tables[key] = _tabulate(shooter, target, shell)
    return _tables[key]


def _tabulate(shooter: Tank, target: Tank, shell: ShellType) -> Reals:
    unflown = shooter.type.gun_length + target.half_width + shell.length / 2
    flights = [
        flight_ticks(max(0.0, away - unflown), shell.muzzle_speed, shell.speed_factor) for away in _RANGES.tolist()
    ]
    flights = [min(ticks, _LONGEST_FLIGHT) for ticks in flights]
    ahead, astern = target.accelerations(1, 1)[0], target.accelerations(-1, -1)[0]
    span = np.array([[(ahead - astern) * push(target.speed_factor, ticks)] for ticks in flights])
    turn = np.array([[target.accelerations(1, -1)[1] * push(target.spin_factor, ticks)] for ticks in flights])
    speed = shell.muzzle_speed * shell.speed_factor ** np.array(flights)[:, None]
    along, across = np.abs(np.cos(_ASPECTS)), np.sin(_ASPECTS)
    end, side = along * target.type.width, across * target.type.length
    aside = span * np.minimum(1.0, across + _TURN_SHARE * turn)
    chance = 1 / (1 + (aside / (end + side + shell.width)) ** _SHARPNESS)
    end_armor = np.where(pi / 2 > _ASPECTS, target.type.front_armor, target.type.rear_armor)
    on_end = gravity(shell, plate_harm(target, shell, speed, along, end_armor))
    on_side = gravity(shell, plate_harm(target, shell, speed, across, target.type.side_armor))
    # A gunner picks the plate, so one that is narrow or slanted counts for less than its share of the outline.
    end, side = end**2 * (on_end + 1), side**2 * (on_side + 1)
    table: Reals = chance * (end * on_end + side * on_side) / (end + side)
    return table


def interest(enemy: Tank, tank: Tank, ranges: Reals) -> Reals:
    """How likely an enemy is to pick on a tank at those ranges, given whom else it could shoot at."""
    rivals = sum(exp(-enemy.distance(other) / _RIVAL_BLUR) for other in enemy.enemies if other is not tank)
    mine = np.exp(ranges * (-1 / _RIVAL_BLUR))
    share: Reals = _LEAST_INTEREST + (1 - _LEAST_INTEREST) * mine / (mine + rivals)
    return share


def behind_shields(enemy: Tank, places: Points, shields: list[Solid]) -> Reals:
    """From 0 where the line from the enemy to a place is clear, to 1 where a shield stands squarely in it."""
    if not shields:
        return np.zeros(places.shape)
    offset = places.ravel() - place(enemy)
    ranges = np.abs(offset) + 1e-9
    seen = np.array([[place(shield) - place(enemy)] for shield in shields]) * (offset.conj() / ranges)
    sizes = np.array([[(shield.half_length + shield.half_width) / 2] for shield in shields])
    shade = ((sizes - np.abs(seen.imag)) / _SHADOW_BLUR + 0.5) * ((seen.real > 0) & (seen.real < ranges))
    return unit_range(shade.max(axis=0)).reshape(places.shape)


def shields_of(tank: Tank) -> list[Solid]:
    """What stops shells and will stay where it is."""
    return [*tank.arena.obstacles, *(other for other in tank.arena.tanks if not other.alive)]


def cramped(tank: Tank, places: Points, room: float) -> Reals:
    """From 0 with `room` pixels between a place and the walls, to 1 at a wall and 2 in a corner."""
    rules = tank.arena.rules
    wide, high = rules.width / 2, rules.height / 2
    return unit_range((np.abs(places.real - wide) - wide) / room + 1) + unit_range(
        (np.abs(places.imag - high) - high) / room + 1
    )
