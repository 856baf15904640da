"""What a shot is worth against a target that may try any way out."""

from cmath import phase, rect
from typing import NamedTuple

import numpy as np

from ..rules import ShellKind, ShellType
from ..shell import flight_ticks
from ..tank import Tank
from .fan import AHEAD, ASTERN, COAST, STEP, STEPS, STRAIGHT, TURNS, Fan, Points, Reals, least, place, plan
from .impacts import chances, harm, line_clearance, strikes, unit_range, within_reach

_WAYS_OUT = np.stack(
    [plan(then=tracks) for tracks in [COAST, *STRAIGHT, *TURNS]]
    + [plan((turn, 16), then=way) for turn in ((1.0, -1.0), (-1.0, 1.0)) for way in (AHEAD, ASTERN)],
    axis=-1,
)
"""The first is a stand-in for carrying on as before."""
_LIKELIHOOD = np.array([4.0, 1.0, 2.0, 2.0] + [0.4] * (_WAYS_OUT.shape[-1] - 4))
_SPREAD = np.linspace(0, 1, 24)
_EDGE_BLUR = 6.0
_ALREADY_HIT = 0.25
"""How much less likely a way out is that leads into another shell."""
_BEARING_DIGITS = 5


class Shot(NamedTuple):
    """The best line of fire at a target for one kind of shell."""

    shell: ShellKind
    bearing: float
    distance: float
    best: float
    """The points to expect along that line."""
    worth: float
    """The points to expect along the line that the gun has now."""


class Quarry:
    """A target, and the ways in which it may drive from now on."""

    def __init__(self, target: Tank) -> None:
        plans = _WAYS_OUT.copy()
        plans[:, :, 0] = target.tracks
        self.fan = Fan(target, plans)
        self.likelihood = _LIKELIHOOD
        for shell in target.arena.shells:
            if within_reach(target, shell) and (struck := strikes(self.fan, shell)):
                self.likelihood = self.likelihood * np.where(struck[0] < 0, _ALREADY_HIT, 1.0)

    def shot(self, tank: Tank, kind: ShellKind, alertness: float) -> Shot:
        """The target takes a way that is missed `alertness` times as readily as one that is hit."""
        fan, target, gun = self.fan, self.fan.tank, tank.angle + tank.turret
        shell: ShellType = getattr(tank.arena.rules, kind)
        unflown = tank.type.gun_length + target.half_width + shell.length / 2
        ticks = flight_ticks(max(0.0, tank.distance(target) - unflown), shell.muzzle_speed, shell.speed_factor)
        speed = shell.muzzle_speed * shell.speed_factor**ticks
        if speed < tank.arena.rules.least_shell_speed:
            return Shot(kind, phase(place(target) - place(tank)), tank.distance(target), 0.0, 0.0)
        row = min(int(ticks / STEP), STEPS - 1)
        velocity = (fan.places[row + 1] - fan.places[row]) / STEP
        offset = fan.places[row] + velocity * (ticks - row * STEP) - place(tank)
        back = fan.headings[min(round(ticks / STEP), STEPS)].conj()

        ahead = phase(offset[0])
        seen, distance = np.angle(offset * rect(1, -ahead)), abs(complex(offset[0]))
        edge = target.half_length / max(distance, target.radius)
        bearings = np.append(ahead + seen.min() - edge + (np.ptp(seen) + 2 * edge) * _SPREAD, gun)
        lines = np.exp(1j * bearings)[:, None]
        flown = (
            unflown - target.half_width + (shell.muzzle_speed - speed) * shell.speed_factor / (1 - shell.speed_factor)
        )
        through = (lines * min(flown, distance) - offset) * back
        path = (lines * speed - velocity) * back
        path /= np.abs(path) + 1e-9
        hit = unit_range(0.5 - line_clearance(target, shell, through, path) / _EDGE_BLUR)
        taken = hit * harm(target, shell, speed, through, path, lines * back)
        weights = self.likelihood * (1 + (alertness - 1) * (1 - unit_range(taken / max(shell.damage, 1))))
        worth: Reals = (_points(target, shell, taken) * weights).sum(axis=1) / weights.sum(axis=1)
        worth *= _clear(tank, shell, lines[:, 0], distance - target.half_width)
        worth[-1] *= (lines[-1, 0] * rect(1, -ahead)).real > 0
        # Of lines that are equally good, the middle one forgives most.
        best = least(-np.convolve(worth[:-1], (0.2, 1, 0.2), "same"))
        return Shot(kind, round(float(bearings[best]), _BEARING_DIGITS), distance, float(worth[best]), float(worth[-1]))


def _points(target: Tank, shell: ShellType, taken: Reals) -> Reals:
    """The score for that much harm, a kill included."""
    rules, damage = target.arena.rules, shell.damage
    bites, pierces = chances(shell, taken)
    kills = bites if target.hull <= damage else pierces * (target.crew <= damage)
    return bites * min(damage, target.hull) + pierces * min(damage, target.crew) + kills * rules.kill_score


def _clear(tank: Tank, shell: ShellType, lines: Points, distance: float) -> Reals:
    """1 for each line that no cover stands in, and 0 for the others."""
    clear = np.ones(len(lines))
    for solid in tank.cover:
        away = tank.distance(solid)
        if away - solid.radius > distance:
            continue
        spot, padding = place(solid), shell.width / 2 + 1
        if isinstance(solid, Tank) and solid.alive:
            ticks = away / shell.muzzle_speed
            spot, padding = spot + complex(solid.vx, solid.vy) * ticks, padding + 4 + ticks / 2
        seen = (spot - place(tank)) * lines.conj()
        if np.abs(seen.imag).min() < solid.radius + padding:
            across = lines * complex(solid.sin, solid.cos)
            reach = np.abs(across.real) * solid.half_length + np.abs(across.imag) * solid.half_width + padding
            clear *= (np.abs(seen.imag) > reach) | (seen.real < 0) | (seen.real > distance + solid.half_width)
    return clear
