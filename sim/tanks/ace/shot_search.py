"""Searches for the line of fire with the most expected points against a target that may dodge."""

from cmath import phase, rect
from typing import NamedTuple

import numpy as np

from ..entities import Tank
from ..forecast import flight_ticks
from ..rules import ShellKind, ShellType
from .hit_prediction import can_hit_tank, clamp01, damage_probabilities, hit_damage, line_clearance, predict_hits
from .rollouts import STEP, STEPS, Floats, Points, Rollouts, argmin_rounded, extent, position
from .track_plans import DODGE_PLANS

_LIKELIHOOD = np.array([4.0, 1.0, 2.0, 2.0] + [0.4] * (DODGE_PLANS.shape[-1] - 4))
_SPREAD = np.linspace(0, 1, 24)
_EDGE_BLUR = 6.0
_ALREADY_HIT = 0.25
"""The factor on the likelihood of a dodge that leads into another shell."""
_BEARING_DIGITS = 5


class Shot(NamedTuple):
    """The best line of fire at a target for one kind of shell."""

    shell: ShellKind
    bearing: float
    distance: float
    best: float
    """The points to expect along that line."""
    current: float
    """The points to expect along the line that the gun has now."""


class Target:
    """An enemy tank, with the rollouts of the dodges that it may try and the likelihood of each."""

    def __init__(self, target: Tank) -> None:
        plans = DODGE_PLANS.copy()
        plans[:, :, 0] = target.tracks
        self.rollouts = Rollouts(target, plans)
        self.likelihood = _LIKELIHOOD
        for shell in target.arena.shells:
            if can_hit_tank(target, shell) and (struck := predict_hits(self.rollouts, shell)):
                self.likelihood = self.likelihood * np.where(struck[0] < 0, _ALREADY_HIT, 1.0)

    def shot(self, tank: Tank, kind: ShellKind, alertness: float) -> Shot:
        """The best shot. The target is `alertness` times as likely to pick a move that dodges as one that is hit."""
        rollouts, target, gun = self.rollouts, self.rollouts.tank, tank.angle + tank.turret
        shell: ShellType = getattr(tank.arena.rules, kind)
        head_start = tank.type.gun_length + target.half_width + shell.length / 2
        ticks = flight_ticks(max(0.0, tank.distance(target) - head_start), shell.muzzle_speed, shell.speed_factor)
        speed = shell.muzzle_speed * shell.speed_factor**ticks
        if speed < tank.arena.rules.least_shell_speed:
            return Shot(kind, phase(position(target) - position(tank)), tank.distance(target), 0.0, 0.0)
        row = min(int(ticks / STEP), STEPS - 1)
        velocity = (rollouts.positions[row + 1] - rollouts.positions[row]) / STEP
        offset = rollouts.positions[row] + velocity * (ticks - row * STEP) - position(tank)
        to_local = rollouts.headings[min(round(ticks / STEP), STEPS)].conj()

        ahead = phase(offset[0])
        relative, distance = np.angle(offset * rect(1, -ahead)), abs(complex(offset[0]))
        edge = target.half_length / max(distance, target.radius)
        bearings = np.append(ahead + relative.min() - edge + (np.ptp(relative) + 2 * edge) * _SPREAD, gun)
        lines = np.exp(1j * bearings)[:, None]
        flight = (shell.muzzle_speed - speed) * shell.speed_factor / (1 - shell.speed_factor)
        flown = head_start - target.half_width + flight
        through = (lines * min(flown, distance) - offset) * to_local
        path = (lines * speed - velocity) * to_local
        path /= np.abs(path) + 1e-9
        hit = clamp01(0.5 - line_clearance(target, shell, through, path) / _EDGE_BLUR)
        mean_damage = hit * hit_damage(target, shell, speed, through, path, lines * to_local)
        weights = self.likelihood * (1 + (alertness - 1) * (1 - clamp01(mean_damage / max(shell.damage, 1))))
        value: Floats = (_points(target, shell, mean_damage) * weights).sum(axis=1) / weights.sum(axis=1)
        value *= _clear(tank, shell, lines[:, 0], distance - target.half_width)
        value[-1] *= (lines[-1, 0] * rect(1, -ahead)).real > 0
        # Of equally good lines, the middle one tolerates the most aiming error.
        best = argmin_rounded(-np.convolve(value[:-1], (0.2, 1, 0.2), "same"))
        return Shot(kind, round(float(bearings[best]), _BEARING_DIGITS), distance, float(value[best]), float(value[-1]))


def _points(target: Tank, shell: ShellType, mean_damage: Floats) -> Floats:
    """The expected score for this expected damage, including the score for a kill."""
    rules, damage = target.arena.rules, shell.damage
    damages_hull, pierces = damage_probabilities(shell, mean_damage)
    kills = damages_hull if target.hull <= damage else pierces * (target.crew <= damage)
    return damages_hull * min(damage, target.hull) + pierces * min(damage, target.crew) + kills * rules.kill_score


def _clear(tank: Tank, shell: ShellType, lines: Points, distance: float) -> Floats:
    """1 for each line of fire that no cover blocks, and 0 for the others."""
    clear = np.ones(len(lines))
    for solid in tank.cover:
        away = tank.distance(solid)
        if away - solid.radius > distance:
            continue
        spot, padding = position(solid), shell.width / 2 + 1
        if isinstance(solid, Tank) and solid.alive:
            ticks = away / shell.muzzle_speed
            spot, padding = spot + complex(solid.vx, solid.vy) * ticks, padding + 4 + ticks / 2
        relative = (spot - position(tank)) * lines.conj()
        if np.abs(relative.imag).min() < solid.radius + padding:
            aside = np.abs(relative.imag) > extent(solid, lines * complex(solid.sin, solid.cos)) + padding
            clear *= aside | (relative.real < 0) | (relative.real > distance + solid.half_width)
    return clear
