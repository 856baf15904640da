"""Generates the sequences of track speeds that the ace compares, and holds the selected one (its course)."""

from itertools import product

import numpy as np

from ..entities import Shell, Tank
from .rollouts import COAST, FORWARD, REVERSE, STEP, STEPS, STRAIGHT, TURNS, Floats, Rollouts, argmin_rounded, plan

_CURVES = [(1.0, 0.5), (0.5, 1.0), (-1.0, -0.5), (-0.5, -1.0)]
_COMMANDS = STRAIGHT + TURNS
_BASE_PLANS = np.stack(
    [plan(then=tracks) for tracks in _COMMANDS + _CURVES]
    + [
        plan((first, ticks), then=then)
        for first, ticks, then in product(_COMMANDS, (8, 16, 32), STRAIGHT)
        if first != then
    ]
    # A hull keeps turning long after its tracks stop, so a turn to a heading needs a counter-turn.
    + [
        plan((turn, ticks), (turn[::-1], ticks - STEP), then=then)
        for turn, ticks, then in product(TURNS, (12, 28), STRAIGHT)
    ]
    + [plan((way, 16), then=turn) for way, turn in product((FORWARD, REVERSE), ((1.0, -1.0), (-1.0, 1.0)))],
    axis=-1,
)
_FIRST_COMMANDS = np.array(_COMMANDS).T
DODGE_PLANS = np.stack(
    [plan(then=tracks) for tracks in [COAST, *_COMMANDS]]
    + [plan((turn, 16), then=way) for turn, way in product(((1.0, -1.0), (-1.0, 1.0)), (FORWARD, REVERSE))],
    axis=-1,
)
"""The moves that a target may try. The first is a placeholder for its current track powers."""


class CandidatePlans:
    """The plans to select from, their rollouts, and their costs so far in points of score."""

    def __init__(self, tank: Tank, previous: "SelectedPlan | None") -> None:
        plans = _BASE_PLANS
        if previous:
            kept = np.repeat(previous.remaining_plan(tank.arena.tick), len(_COMMANDS) + 1, axis=-1)
            kept[:2, :, 1:] = _FIRST_COMMANDS
            plans = np.concatenate((kept, plans), axis=-1)
        self.name = f"{plans.shape[-1]} track plans"
        self.rollouts = Rollouts(tank, plans)
        self.costs: dict[str, Floats] = {}
        self.hits: dict[Shell, Floats] = {}
        """The damage that each shell does under each plan."""

    def cheapest(self) -> "SelectedPlan":
        total = sum(self.costs.values(), np.zeros(self.rollouts.plans.shape[-1]))
        return SelectedPlan(self, argmin_rounded(total))


class SelectedPlan:
    """The plan that a tank follows, with the predictions that were made when it was selected."""

    def __init__(self, options: CandidatePlans, index: int) -> None:
        rollouts, arena = options.rollouts, options.rollouts.tank.arena
        self.start_tick = arena.tick
        self.name = f"the course of tick {arena.tick}"
        self.steps: Floats = rollouts.plans[:, :, index]
        self.positions, self.angles = rollouts.positions[:, index], rollouts.angles[:, index]
        self.costs = {reason: float(costs[index]) for reason, costs in options.costs.items()}
        self.hits = {shell: float(damage[index]) for shell, damage in options.hits.items() if damage[index] > 0}
        self.under_fire = bool(options.hits)
        self.shells_seen = {shell: shell.angle for shell in arena.shells}

    def tracks(self, tick: int) -> list[float]:
        commands: list[float] = self.steps[min((tick - self.start_tick) // STEP, STEPS - 1)].tolist()
        return commands

    def remaining_plan(self, tick: int) -> Floats:
        """The part of the plan from `tick` on, shaped as the `plans` of a `Rollouts`."""
        done, part = divmod(tick - self.start_tick, STEP)
        steps = self.steps[np.minimum(np.arange(done, done + STEPS + 1), STEPS - 1)]
        blended: Floats = steps[:-1] + (steps[1:] - steps[:-1]) * (part / STEP)
        return blended[:, :, None]
