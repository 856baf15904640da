"""Predicts hits and their damage for many poses at once: the array form of `forecast.ShellPass`.

Every threshold is smoothed a little, so that a search prefers a clear miss or a sure ricochet to a narrow one.
"""

from math import cos, inf, radians, sin

import numpy as np

from ..entities import Shell, Tank
from ..forecast import flight_ticks
from ..geometry import raycast
from ..rules import ShellType
from .rollouts import HORIZON, STEP, STEPS, Floats, Points, Rollouts, extent, facing, position, step_distances

HULL_WEIGHT = 0.45
"""The value of a point of hull relative to a point of crew. Crew runs out sooner, and its loss slows the tank."""

_CORNER_BLUR = 5.0
"""Within this many pixels of a corner, a shell may strike either plate."""
_RICOCHET_BLUR = 0.05
"""In the cosine of the incidence: about three degrees."""


def clamp01(values: Floats) -> Floats:
    return np.minimum(np.maximum(values, 0.0), 1.0)


def plate_damage(
    tank: Tank, shell: ShellType, speed: float | Floats, cos_incidence: Floats, armor: float | Floats
) -> Floats:
    """The expected hull damage plus crew damage of a hit on a plate."""
    forgiven, spread = radians(shell.angle_forgiven), max(tank.arena.rules.penetration_spread, 1) / 100
    slant = cos_incidence * cos(forgiven) + np.sqrt(np.abs(1 - cos_incidence * cos_incidence)) * sin(forgiven)
    power = shell.penetration * (speed / shell.muzzle_speed if shell.penetration_fades else 1.0)
    pierces = clamp01((1 + spread - armor / (power * slant + 1e-9)) / (2 * spread))
    damages_hull = clamp01((cos_incidence - cos(radians(shell.ricochet_angle))) / _RICOCHET_BLUR + 0.5)
    return damages_hull * (1 + pierces) * shell.damage


def damage_probabilities(shell: ShellType, mean_damage: Floats) -> tuple[Floats, Floats]:
    """The probabilities that a hit damages the hull and that it damages the crew, given its expected damage."""
    hits = mean_damage / max(shell.damage, 1)
    return clamp01(hits), clamp01(hits - 1)


def weighted_damage(shell: ShellType, mean_damage: Floats) -> Floats:
    """Expected damage with crew weighted above hull, scaled so that a penetrating hit keeps its value."""
    damages_hull, pierces = damage_probabilities(shell, mean_damage)
    return (HULL_WEIGHT * damages_hull + pierces) * (2 * shell.damage / (1 + HULL_WEIGHT))


def hit_damage(tank: Tank, shell: ShellType, speed: float, through: Points, path: Points, direction: Points) -> Floats:
    """The expected damage if a shell hits. Vectors are in the hull's frame, where it moves along the unit `path`."""
    end_first = (tank.half_width + np.sign(path.imag) * through.imag) * np.abs(path.real)
    end_first -= (tank.half_length + np.sign(path.real) * through.real) * np.abs(path.imag)
    on_end = clamp01(end_first / (2 * _CORNER_BLUR) + 0.5)
    armor = np.empty((2, *direction.shape))
    armor[0], armor[1] = np.where(direction.real < 0, tank.type.front_armor, tank.type.rear_armor), tank.type.side_armor
    end, side = plate_damage(tank, shell, speed, np.abs(np.array((direction.real, direction.imag))), armor)
    blended: Floats = side + on_end * (end - side)
    return blended


def line_clearance(tank: Tank, shell: ShellType, through: Points, path: Points) -> Floats:
    """By how many pixels a shell's line, given in the hull's frame, misses the hull. Below zero it hits."""
    return np.abs((through * path.conj()).imag) - extent(tank, path * 1j) - shell.width / 2


def can_hit_tank(tank: Tank, shell: Shell) -> bool:
    """Whether any way of driving could bring the tank into the shell's path."""
    offset = (position(tank) - position(shell)) * facing(shell).conjugate()
    if offset.real < -tank.radius or shell.ignored_tank is tank:
        return False
    ticks = min(HORIZON, flight_ticks(max(0.0, offset.real + tank.radius), shell.speed, shell.type.speed_factor))
    top_speed = 2 * tank.thrust * tank.speed_factor / (1 - tank.speed_factor)
    return abs(offset.imag) < tank.radius + shell.radius + ticks * max(top_speed, abs(complex(tank.vx, tank.vy)))


def predict_hits(rollouts: Rollouts, shell: Shell) -> tuple[Floats, Floats] | None:
    """For each plan, the shell's miss distance and its damage if it hits. None if it comes near no plan."""
    tank, direction = rollouts.tank, facing(shell)
    flown = np.minimum(shell.speed * step_distances(shell.type.speed_factor)[0], _free_flight(tank, shell))
    offset = (position(shell) + direction * flown)[:, None] - rollouts.positions
    close = np.flatnonzero(np.abs(offset).min(axis=1) < tank.radius + shell.radius + shell.speed * STEP / 2)
    if not close.size:
        return None
    rows = slice(max(0, close[0] - 1), min(STEPS, close[-1] + 1) + 1)
    to_local = rollouts.headings[rows].conj()
    ends = offset[rows] * to_local
    middle, move = (ends[1:] + ends[:-1]) / 2, ends[1:] - ends[:-1] + 1e-9
    length = np.abs(move)
    path, half = move / length, length / 2 + shell.half_length
    gap = np.maximum(
        np.abs(middle.real) - np.abs(path.real) * half - (tank.half_length + shell.half_width),
        np.abs(middle.imag) - np.abs(path.imag) * half - (tank.half_width + shell.half_width),
    )
    gap = np.maximum(gap, line_clearance(tank, shell.type, middle, path))
    first = np.maximum(gap, 0.0).argmin(axis=0), np.arange(gap.shape[1])
    speed = shell.speed * shell.type.speed_factor ** (STEP * float(close.mean()))
    relative = direction * (to_local[1:][first] + to_local[:-1][first]) / 2
    return gap.min(axis=0), hit_damage(tank, shell.type, speed, middle[first], path[first], relative)


def _free_flight(tank: Tank, shell: Shell) -> float:
    """How far a shell flies before it meets an obstacle, a wreck or a bonus."""
    still = [solid for solid in tank.cover if solid is not shell.ignored_tank and not getattr(solid, "alive", False)]
    end = position(shell) + facing(shell) * tank.distance(shell)
    # A shell that only clips the edge of a wreck may glance off and fly on.
    blocker = raycast(still, shell.x, shell.y, end.real, end.imag, -shell.half_width)
    distance = blocker.ray_distance(shell.x, shell.y, shell.cos, shell.sin, 0.0) if blocker else inf
    return max(0.0, distance - shell.half_length)
