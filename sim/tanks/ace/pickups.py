"""Nodes that decide which bonus to collect, and which to destroy before an enemy gets it."""

from cmath import phase
from math import cos, inf, remainder, sin, tau

import numpy as np

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes

from ..entities import Bonus, Tank
from ..forecast import flight_ticks
from ..geometry import Solid, raycast
from ..rendering import DANGER, PLAN, SAFE, dashed_line, outline
from .hit_prediction import HULL_WEIGHT
from .influence_map import InfluenceMap
from .rollouts import Floats, argmin_rounded, position
from .travel_time import ticks_to

nodes = Nodes()

_RACE_TICKS = 100.0
"""An enemy that can reach a bonus this many ticks earlier almost certainly gets it."""
_MIN_WIN_PROBABILITY = 0.2
_TRIP_OVERHEAD_TICKS = 100.0
"""The time that a trip costs in addition to the drive to the bonus."""
_AMPLE_SHELLS = 6
"""With this many premium shells, more are worth half as much."""
_PREMIUM_DAMAGE_WEIGHT = 0.7
"""The value, in points of crew, of each point of a premium shell's extra damage."""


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
    """Selects the bonus whose value most exceeds the time and danger of collecting it. Fails if none does.

    It avoids a bonus that an enemy will reach first, that will expire first, or that a friend needs more.

    Args:
        greed: The weight of the tank's own need. A medikit's need is one to two times the crew that it restores.
        spite: The weight of the need of the enemy that is nearest to the bonus.
        stock: The base value of any bonus, needed or not.
        caution: The cost of each point of damage that the trip is expected to add.
        toil: The cost of each tick of travel.
    """
    bonuses = tank.arena.bonuses
    if not bonuses:
        context.because("there is no bonus")
        return False
    positions = np.array([position(candidate) for candidate in bonuses])
    ticks, need = ticks_to(tank, positions), _needs(tank)
    value = stock + greed * need
    if tank.enemies:
        rivals = np.array([ticks_to(enemy, positions) for enemy in tank.enemies])
        denied = [_need(tank.enemies[index], one) for index, one in zip(rivals.argmin(axis=0), bonuses, strict=True)]
        win_probability = np.clip(1 + (rivals.min(axis=0) - ticks) / _RACE_TICKS, _MIN_WIN_PROBABILITY, 1.0)
        value = (value + spite * np.array(denied)) * win_probability
    for friend in tank.arena.tanks:
        if friend.alive and friend.team == tank.team and friend is not tank:
            left_to_friend = greed * (_needs(friend) - need) > toil * (ticks_to(friend, positions) - ticks)
            value[left_to_friend] = 0.0
            if context.watched and left_to_friend.any():
                ceded = bonuses[left_to_friend.argmax()]
                context.because("{friend} gains more from the {bonus}", friend=friend, bonus=ceded)
    gain = value * (ticks < [candidate.expires - tank.arena.tick for candidate in bonuses]) - toil * ticks
    if gain.max() > 0:
        samples = np.concatenate((positions, (positions + position(tank)) / 2, [position(tank)]))
        danger = InfluenceMap(tank, samples).danger()
        added = np.maximum(0.0, danger[:-1].reshape(2, -1).mean(axis=0) - danger[-1])
        gain -= caution * added * (ticks + _TRIP_OVERHEAD_TICKS) / tank.type.reload
    best = argmin_rounded(-gain / (ticks + _TRIP_OVERHEAD_TICKS))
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
    """Finds a bonus that an enemy needs and will reach first, and that a shell can destroy before then.

    Args:
        need: The enemy's minimum need, as `WorthwhileBonus` computes it.
        within: The enemy's maximum travel time to the bonus, in ticks.
    """
    best = None
    for candidate in tank.arena.bonuses:
        wanting = [enemy for enemy in tank.enemies if _need(enemy, candidate) >= need]
        if not wanting or _first_struck(tank, position(candidate) - position(tank)) is not candidate:
            continue
        spot = np.array(position(candidate))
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
    """Whether a bonus is the first thing in the line of fire."""
    angle = tank.angle + tank.turret
    line = complex(cos(angle), sin(angle)) * tank.distance(bonus)
    struck = _first_struck(tank, line)
    if context.watched:
        context.because("the shell would strike {struck}", struck=struck or "nothing")
        end = position(tank) + line
        context.draw(dashed_line(SAFE if struck is bonus else DANGER, tank.x, tank.y, end.real, end.imag))
    return struck is bonus


@nodes.condition(label="{bonus} is still to be shot")
def bonus_unclaimed(tank: Tank, context: Context, bonus: Bonus) -> bool:
    """Whether a bonus is still on the field, with no shell on its way to it."""
    if bonus not in tank.arena.bonuses:
        context.because("it is gone")
        return False
    for shell in tank.arena.shells:
        if bonus.ray_distance(shell.x, shell.y, shell.cos, shell.sin, shell.half_width) < inf:
            context.because("{shell} will destroy it", shell=shell)
            return False
    return True


def _first_struck(tank: Tank, line: complex) -> Solid | None:
    end, padding = position(tank) + line, tank.arena.rules.regular.width / 2
    return raycast([*tank.cover, *tank.enemies], tank.x, tank.y, end.real, end.imag, padding)


def _shot_ticks(tank: Tank, bonus: Bonus) -> float:
    """The ticks needed to aim, reload and hit the bonus; inf if it is outside the turret's arc."""
    shell, bearing = tank.arena.rules.regular, remainder(phase(position(bonus) - position(tank)) - tank.angle, tau)
    if abs(bearing) > tank.turret_arc:
        return inf
    turning = abs(remainder(bearing - tank.turret, tau)) / max(tank.turret_speed, 1e-9)
    return max(turning, tank.reload_left) + flight_ticks(tank.distance(bonus), shell.muzzle_speed, shell.speed_factor)


def _needs(tank: Tank) -> Floats:
    return np.array([_need(tank, bonus) for bonus in tank.arena.bonuses])


def _need(tank: Tank, bonus: Bonus) -> float:
    """The value of a bonus to a tank, in points of crew. A kit counts up to double as the tank's health runs out."""
    rules, spec = tank.arena.rules, tank.type
    if bonus.kind == "medikit":
        return min(rules.medikit_crew, spec.crew - tank.crew) * (2 - tank.crew / spec.crew)
    if bonus.kind == "repair_kit":
        return HULL_WEIGHT * min(rules.repair_kit_hull, spec.hull - tank.hull) * (2 - tank.hull / spec.hull)
    extra = rules.ammo_crate_shells * (rules.premium.damage - rules.regular.damage)
    return _PREMIUM_DAMAGE_WEIGHT * extra / (1 + tank.premium_shells / _AMPLE_SHELLS)
