"""What shells do to hulls, for many poses at once: the array form of `forecast.Encounter`.

Every edge is blurred a little, so that a search prefers a clear miss or a sure ricochet to a narrow one.
"""

from math import cos, inf, radians, sin

import numpy as np

from ..geometry import first_in_line
from ..rules import ShellType
from ..shell import Shell, flight_ticks
from ..tank import Tank
from .fan import HORIZON, STEP, STEPS, Fan, Points, Reals, carries, extent, facing, place

HULL_SHARE = 0.45
"""What a point of hull is worth to a point of crew, which runs out sooner and drives the tank."""

_CORNER_BLUR = 5.0
"""Within this many pixels of a corner, a shell may strike either plate."""
_RICOCHET_BLUR = 0.05
"""In the cosine of the incidence: about three degrees."""


def unit_range(values: Reals) -> Reals:
    return np.minimum(np.maximum(values, 0.0), 1.0)


def plate_harm(tank: Tank, shell: ShellType, speed: float | Reals, square: Reals, armor: float | Reals) -> Reals:
    """The hull and crew that a hit on a plate takes on average. `square` is the cosine of the incidence."""
    forgiven, spread = radians(shell.angle_forgiven), max(tank.arena.rules.penetration_spread, 1) / 100
    slant = square * cos(forgiven) + np.sqrt(np.abs(1 - square * square)) * sin(forgiven)
    power = shell.penetration * (speed / shell.muzzle_speed if shell.penetration_fades else 1.0)
    pierces = unit_range((1 + spread - armor / (power * slant + 1e-9)) / (2 * spread))
    bites = unit_range((square - cos(radians(shell.ricochet_angle))) / _RICOCHET_BLUR + 0.5)
    return bites * (1 + pierces) * shell.damage


def chances(shell: ShellType, taken: Reals) -> tuple[Reals, Reals]:
    """The chances that a hit costs hull and that it costs crew, from the harm that it does on average."""
    hits = taken / max(shell.damage, 1)
    return unit_range(hits), unit_range(hits - 1)


def gravity(shell: ShellType, taken: Reals) -> Reals:
    """That harm with crew counted above hull. A hit that pierces keeps its figure."""
    bites, pierces = chances(shell, taken)
    return (HULL_SHARE * bites + pierces) * (2 * shell.damage / (1 + HULL_SHARE))


def harm(tank: Tank, shell: ShellType, speed: float, through: Points, path: Points, direction: Points) -> Reals:
    """What a shell takes if it hits. All is in the hull's frame, where it moves along the unit vector `path`."""
    end_first = (tank.half_width + np.sign(path.imag) * through.imag) * np.abs(path.real)
    end_first -= (tank.half_length + np.sign(path.real) * through.real) * np.abs(path.imag)
    on_end = unit_range(end_first / (2 * _CORNER_BLUR) + 0.5)
    armor = np.empty((2, *direction.shape))
    armor[0], armor[1] = np.where(direction.real < 0, tank.type.front_armor, tank.type.rear_armor), tank.type.side_armor
    end, side = plate_harm(tank, shell, speed, np.abs(np.array((direction.real, direction.imag))), armor)
    blended: Reals = side + on_end * (end - side)
    return blended


def line_clearance(tank: Tank, shell: ShellType, through: Points, path: Points) -> Reals:
    """By how many pixels a shell's line misses the hull, in whose frame it is given. Below zero it hits."""
    return np.abs((through * path.conj()).imag) - extent(tank, path * 1j) - shell.width / 2


def within_reach(tank: Tank, shell: Shell) -> bool:
    """Whether any way of driving could bring the tank into the shell's path."""
    offset = (place(tank) - place(shell)) * facing(shell).conjugate()
    if offset.real < -tank.radius or shell.leaving is tank:
        return False
    ticks = min(HORIZON, flight_ticks(max(0.0, offset.real + tank.radius), shell.speed, shell.type.speed_factor))
    top_speed = 2 * tank.thrust * tank.speed_factor / (1 - tank.speed_factor)
    return abs(offset.imag) < tank.radius + shell.radius + ticks * max(top_speed, abs(complex(tank.vx, tank.vy)))


def strikes(fan: Fan, shell: Shell) -> tuple[Reals, Reals] | None:
    """For each plan, by how many pixels the shell misses and what it takes if it hits. None if it comes near none."""
    tank, direction = fan.tank, facing(shell)
    flown = np.minimum(shell.speed * carries(shell.type.speed_factor)[0], _free_flight(tank, shell))
    offset = (place(shell) + direction * flown)[:, None] - fan.places
    close = np.flatnonzero(np.abs(offset).min(axis=1) < tank.radius + shell.radius + shell.speed * STEP / 2)
    if not close.size:
        return None
    rows = slice(max(0, close[0] - 1), min(STEPS, close[-1] + 1) + 1)
    back = fan.headings[rows].conj()
    ends = offset[rows] * back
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
    seen = direction * (back[1:][first] + back[:-1][first]) / 2
    return gap.min(axis=0), harm(tank, shell.type, speed, middle[first], path[first], seen)


def _free_flight(tank: Tank, shell: Shell) -> float:
    """How far a shell flies before it meets an obstacle, a wreck or a bonus."""
    still = [solid for solid in tank.cover if solid is not shell.leaving and not getattr(solid, "alive", False)]
    end = place(shell) + facing(shell) * tank.distance(shell)
    # A shell that only clips the edge of a wreck may glance off and fly on.
    shield = first_in_line(still, shell.x, shell.y, end.real, end.imag, -shell.half_width)
    return max(0.0, shield.entry(shell.x, shell.y, shell.cos, shell.sin, 0.0) - shell.half_length) if shield else inf
