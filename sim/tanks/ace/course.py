"""The track plans that a tank chooses among, and the one that it follows."""

from itertools import product

import numpy as np

from ..shell import Shell
from ..tank import Tank
from .fan import AHEAD, ASTERN, STEP, STEPS, STRAIGHT, TURNS, Fan, Reals, least, plan

_VEERS = [(1.0, 0.5), (0.5, 1.0), (-1.0, -0.5), (-0.5, -1.0)]
_COMMANDS = STRAIGHT + TURNS
_REPERTOIRE = np.stack(
    [plan(then=tracks) for tracks in _COMMANDS + _VEERS]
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
    + [plan((way, 16), then=turn) for way, turn in product((AHEAD, ASTERN), ((1.0, -1.0), (-1.0, 1.0)))],
    axis=-1,
)
_OPENINGS = np.array(_COMMANDS).T


class Options:
    """The plans under consideration, and what each has been charged so far, in points of score."""

    def __init__(self, tank: Tank, previous: "Course | None") -> None:
        plans = _REPERTOIRE
        if previous:
            kept = np.repeat(previous.rest(tank.arena.tick), len(_COMMANDS) + 1, axis=-1)
            kept[:2, :, 1:] = _OPENINGS
            plans = np.concatenate((kept, plans), axis=-1)
        self.name = f"{plans.shape[-1]} track plans"
        self.fan = Fan(tank, plans)
        self.charges: dict[str, Reals] = {}
        self.hits: dict[Shell, Reals] = {}
        """The harm that each shell does under each plan."""

    def cheapest(self) -> "Course":
        total = sum(self.charges.values(), np.zeros(self.fan.plans.shape[-1]))
        return Course(self, least(total))


class Course:
    """One plan, and what was foreseen when it was chosen."""

    def __init__(self, options: Options, index: int) -> None:
        fan, arena = options.fan, options.fan.tank.arena
        self.began = arena.tick
        self.name = f"the course of tick {arena.tick}"
        self.steps: Reals = fan.plans[:, :, index]
        self.places, self.angles = fan.places[:, index], fan.angles[:, index]
        self.charges = {reason: float(costs[index]) for reason, costs in options.charges.items()}
        self.hits = {shell: float(harm[index]) for shell, harm in options.hits.items() if harm[index] > 0}
        self.under_fire = bool(options.hits)
        self.shells_seen = {shell: shell.angle for shell in arena.shells}

    def tracks(self, tick: int) -> list[float]:
        commands: list[float] = self.steps[min((tick - self.began) // STEP, STEPS - 1)].tolist()
        return commands

    def rest(self, tick: int) -> Reals:
        """What is left of it, as the only plan of a fan that starts at that tick."""
        done, part = divmod(tick - self.began, STEP)
        steps = self.steps[np.minimum(np.arange(done, done + STEPS + 1), STEPS - 1)]
        blended: Reals = steps[:-1] + (steps[1:] - steps[:-1]) * (part / STEP)
        return blended[:, :, None]
