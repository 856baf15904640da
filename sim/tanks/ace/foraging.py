"""Leaves that weigh up the bonuses: which to fetch, and which to destroy before an enemy has it."""

from cmath import phase
from math import cos, inf, remainder, sin, tau

import numpy as np

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes

from ..arena import Bonus
from ..geometry import Solid, first_in_line
from ..picture import DANGER, PLAN, SAFE, outline, stroke
from ..shell import flight_ticks
from ..tank import Tank
from .fan import Reals, least, place
from .impacts import HULL_SHARE
from .survey import Survey
from .travel import ticks_to

nodes = Nodes()

_RACE_TICKS = 100.0
"""A race for a bonus is as good as lost against an enemy with this much of a start."""
_LEAST_HOPE = 0.2
_OUTING_TICKS = 100.0
"""The time that any trip costs beyond the way there."""
_AMPLE_SHELLS = 6
"""With this many premium shells, more are worth half as much."""
_SHELL_SHARE = 0.7
"""How much of a premium shell's extra damage is likely to be dealt, counted in crew."""


@nodes.condition(label="A bonus is worth the risk")
def worthwhile_bonus(
    tank: Tank,
    context: Context,
    bonus: Out[Bonus],
    greed: float = 1.5,
    spite: float = 0.5,
    stock: float = 10.0,
    caution: float = 1.0,
    toil: float = 0.1,
) -> bool:
    """Choose the bonus whose worth most exceeds the time and danger of fetching it, if any does.

    It passes over one that an enemy will get first or that will be gone, and leaves one to a friend who gains more.

    Args:
        greed: Points for each point of the tank's own need. A medikit's is the crew it restores, or up to twice that.
        spite: Points for each point of the need of the enemy who is nearest to it.
        stock: Points for any bonus, needed or not.
        caution: What a point of harm costs that the trip is expected to add.
        toil: The cost of each tick of the way.
    """
    bonuses = tank.arena.bonuses
    if not bonuses:
        context.because("there is no bonus")
        return False
    places = np.array([place(candidate) for candidate in bonuses])
    ticks, need = ticks_to(tank, places), _needs(tank)
    worth = stock + greed * need
    if tank.enemies:
        rivals = np.array([ticks_to(enemy, places) for enemy in tank.enemies])
        denied = [_need(tank.enemies[index], one) for index, one in zip(rivals.argmin(axis=0), bonuses, strict=True)]
        hope = np.clip(1 + (rivals.min(axis=0) - ticks) / _RACE_TICKS, _LEAST_HOPE, 1.0)
        worth = (worth + spite * np.array(denied)) * hope
    for friend in tank.arena.tanks:
        if friend.alive and friend.team == tank.team and friend is not tank:
            ceded = greed * (_needs(friend) - need) > toil * (ticks_to(friend, places) - ticks)
            worth[ceded] = 0.0
            if context.watched and ceded.any():
                context.because("{friend} gains more from the {bonus}", friend=friend, bonus=bonuses[ceded.argmax()])
    gain = worth * (ticks < [candidate.expires - tank.arena.tick for candidate in bonuses]) - toil * ticks
    if gain.max() > 0:
        danger = Survey(tank, np.concatenate((places, (places + place(tank)) / 2, [place(tank)]))).danger()
        added = np.maximum(0.0, danger[:-1].reshape(2, -1).mean(axis=0) - danger[-1])
        gain -= caution * added * (ticks + _OUTING_TICKS) / tank.type.reload
    best = least(-gain / (ticks + _OUTING_TICKS))
    if gain[best] <= 0:
        context.because("none of {count} bonuses is worth the time and danger", count=len(bonuses))
        return False
    bonus.set(bonuses[best])
    if context.watched:
        context.because("the {bonus} gains {gain:.0f} points", bonus=bonuses[best], gain=gain[best])
        context.draw(outline(bonuses[best], PLAN))
    return True


@nodes.condition(label="An enemy is about to get a bonus")
def bonus_at_stake(tank: Tank, context: Context, bonus: Out[Bonus], need: float = 30.0, within: float = 200.0) -> bool:
    """Find a bonus that an enemy needs and will get first, and that a shell can destroy before then.

    Args:
        need: The least need, as `WorthwhileBonus` counts it.
        within: The most ticks that the enemy may be away from it.
    """
    best = None
    for candidate in tank.arena.bonuses:
        wanting = [enemy for enemy in tank.enemies if _need(enemy, candidate) >= need]
        if not wanting or _first_struck(tank, place(candidate) - place(tank)) is not candidate:
            continue
        spot = np.array(place(candidate))
        enemy = min(wanting, key=candidate.distance)
        ours = (other for other in tank.arena.tanks if other.alive and other.team == tank.team)
        theirs = float(ticks_to(enemy, spot))
        if _shot_ticks(tank, candidate) < theirs < within and all(theirs < ticks_to(other, spot) for other in ours):
            best, need = candidate, _need(enemy, candidate)
            context.because("{enemy} can have the {bonus} in {ticks:.0f} ticks", enemy=enemy, bonus=best, ticks=theirs)
    if best is None:
        return False
    bonus.set(best)
    if context.watched:
        context.draw(outline(best, DANGER))
    return True


@nodes.condition(label="The gun is on {bonus}")
def gun_is_on(tank: Tank, context: Context, bonus: Bonus) -> bool:
    """Whether a bonus is the first thing in the gun's line."""
    angle = tank.angle + tank.turret
    line = complex(cos(angle), sin(angle)) * tank.distance(bonus)
    struck = _first_struck(tank, line)
    if context.watched:
        context.because("the shell would strike {struck}", struck=struck or "nothing")
        context.draw(
            stroke(SAFE if struck is bonus else DANGER, tank.x, tank.y, tank.x + line.real, tank.y + line.imag)
        )
    return struck is bonus


@nodes.condition(label="{bonus} is still to be shot")
def bonus_unclaimed(tank: Tank, context: Context, bonus: Bonus) -> bool:
    """Whether a bonus is still on the field, with no shell on its way to it."""
    if bonus not in tank.arena.bonuses:
        context.because("it is gone")
        return False
    for shell in tank.arena.shells:
        if bonus.entry(shell.x, shell.y, shell.cos, shell.sin, shell.half_width) < inf:
            context.because("{shell} will destroy it", shell=shell)
            return False
    return True


def _first_struck(tank: Tank, line: complex) -> Solid | None:
    end, padding = place(tank) + line, tank.arena.rules.regular.width / 2
    return first_in_line([*tank.cover, *tank.enemies], tank.x, tank.y, end.real, end.imag, padding)


def _shot_ticks(tank: Tank, bonus: Bonus) -> float:
    """How soon a shell can be there."""
    shell, bearing = tank.arena.rules.regular, remainder(phase(place(bonus) - place(tank)) - tank.angle, tau)
    if abs(bearing) > tank.turret_arc:
        return inf
    turning = abs(remainder(bearing - tank.turret, tau)) / max(tank.turret_speed, 1e-9)
    return max(turning, tank.reload_left) + flight_ticks(tank.distance(bonus), shell.muzzle_speed, shell.speed_factor)


def _needs(tank: Tank) -> Reals:
    return np.array([_need(tank, bonus) for bonus in tank.arena.bonuses])


def _need(tank: Tank, bonus: Bonus) -> float:
    """What a bonus is worth to a tank, in points of crew. A kit counts up to double as what it restores runs out."""
    rules, model = tank.arena.rules, tank.type
    if bonus.kind == "medikit":
        return min(rules.medikit_crew, model.crew - tank.crew) * (2 - tank.crew / model.crew)
    if bonus.kind == "repair_kit":
        return HULL_SHARE * min(rules.repair_kit_hull, model.hull - tank.hull) * (2 - tank.hull / model.hull)
    extra = rules.ammo_crate_shells * (rules.premium.damage - rules.regular.damage)
    return _SHELL_SHARE * extra / (1 + tank.premium_shells / _AMPLE_SHELLS)
