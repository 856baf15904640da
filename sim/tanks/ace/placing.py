"""Leaves that choose where to go, from a map of danger and opportunity."""

from functools import lru_cache
from math import pi

import numpy as np

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Box
from bt_ai.status import SUCCESS, Status

from ..arena import Bonus
from ..geometry import Spot
from ..picture import PLAN, SAFE, outline
from ..tank import Tank
from .exposure import cramped, in_the_open, interest, shields_of, shot_worth
from .fan import Points, Reals, drift, facing, place
from .travel import travel_ticks

nodes = Nodes()

_COLUMNS, _ROWS = 16, 10
_HEADINGS = np.exp(1j * np.arange(6) * pi / 6)[:, None]
_LOOK_AHEAD = np.array(40.0)
_WALL_ROOM = 160.0
_SHIELDED = 0.3
"""What is left of a danger behind a shield, which the enemy can drive round."""
_HEADING_KEPT = 0.6
"""How much an enemy's present heading counts, against the side-on one that it may have turned to by then."""


@lru_cache(maxsize=8)
def _grid(width: float, height: float) -> Points:
    xs, ys = (np.arange(_COLUMNS) + 0.5) * width / _COLUMNS, (np.arange(_ROWS) + 0.5) * height / _ROWS
    return (xs[:, None] + 1j * ys).ravel()


def _survey(tank: Tank, places: Points) -> tuple[Reals, Reals]:
    """At each place, the harm to expect from a round of enemy shots, and the worth of the tank's own best shot."""
    danger, chance, shields = np.zeros((len(_HEADINGS), len(places))), np.zeros(len(places)), shields_of(tank)
    for enemy in tank.enemies:
        offset = drift(enemy, _LOOK_AHEAD) - places
        clear = in_the_open(enemy, places, shields)
        rate = tank.type.reload / enemy.reload_time
        attention = interest(enemy, tank, np.abs(offset)) * (_SHIELDED + (1 - _SHIELDED) * clear) * rate
        danger += shot_worth(enemy, tank, offset, _HEADINGS) * attention
        now, side_on = shot_worth(tank, enemy, -offset, np.array((np.full(len(places), facing(enemy)), offset * 1j)))
        chance = np.maximum(chance, clear * (_HEADING_KEPT * now + (1 - _HEADING_KEPT) * side_on))
    return (danger.min(axis=0) * 3 + danger.mean(axis=0)) / 4, chance


def _ticks_to(tank: Tank, places: Points) -> Reals:
    coasted = complex(tank.vx, tank.vy) * tank.speed_factor / (1 - tank.speed_factor)
    return travel_ticks(tank, places - place(tank) - coasted, facing(tank))


@nodes.action(label="Find the best post")
def best_post(
    tank: Tank, context: Context, post: Out[Spot], caution: float = 1.0, walls: float = 5.0, toil: float = 0.03
) -> Status:
    """Choose the place from which the tank's own shot is worth most, less the danger there and on the way.

    Args:
        caution: What a point of harm taken costs, where a point of harm done is worth 1.
        walls: The cost of standing at a wall, with no room to dodge.
        toil: The cost of each tick of the way.
    """
    rules = tank.arena.rules
    cells = _grid(rules.width, rules.height)
    danger, chance = _survey(tank, cells)
    ticks = _ticks_to(tank, cells)
    way = place(tank) + (cells - place(tank)) * np.array([[0.25], [0.5], [0.75]])
    column = np.clip((way.real * (_COLUMNS / rules.width)).astype(np.intp), 0, _COLUMNS - 1)
    row = np.clip((way.imag * (_ROWS / rules.height)).astype(np.intp), 0, _ROWS - 1)
    on_the_way = np.maximum(0.0, danger[column * _ROWS + row].mean(axis=0) - danger) * (ticks / tank.type.reload)
    worth = chance - caution * (danger + on_the_way / 2) - walls * cramped(tank, cells, _WALL_ROOM) - toil * ticks
    for solid in (*tank.arena.obstacles, *tank.arena.tanks):
        if solid is not tank:
            friend = isinstance(solid, Tank) and solid.alive and solid.team == tank.team
            room = solid.radius + tank.radius * (3.5 if friend else 1.5)
            worth -= np.maximum(0.0, 1 - np.abs(cells - place(solid)) / room) * 40
    best = int(worth.round(6).argmax())
    x, y = float(cells[best].real), float(cells[best].imag)
    post.set(Spot(f"the post at ({x:.0f}, {y:.0f})", x, y))
    if context.watched:
        context.because(
            "a shot from there is worth {chance:.0f}, at a danger of {danger:.0f}",
            chance=chance[best],
            danger=danger[best],
        )
        width, height = rules.width / _COLUMNS, rules.height / _ROWS
        context.draw(Box(x, y, width, height, stroke=SAFE, dashed=True))
    return SUCCESS


@nodes.condition(label="A bonus is worth the risk")
def worthwhile_bonus(
    tank: Tank,
    context: Context,
    bonus: Out[Bonus],
    crew_worth: float = 1.5,
    hull_worth: float = 0.7,
    ammo_worth: float = 50.0,
    denial: float = 10.0,
    caution: float = 1.0,
    toil: float = 0.1,
) -> bool:
    """Choose the bonus whose worth most exceeds the time and danger of fetching it, if any does.

    It passes over one that an enemy will get first or that will be gone, and leaves one to a friend who gains more.

    Args:
        crew_worth: Points for each point of crew that a medikit restores. It doubles as the crew nears zero.
        hull_worth: Likewise for hull and a repair kit.
        ammo_worth: Points for an ammo crate.
        denial: Points for any bonus, since no enemy will have it.
        caution: What a point of harm costs that the trip is expected to add.
        toil: The cost of each tick of the way.
    """
    bonuses = tank.arena.bonuses
    if not bonuses:
        context.because("there is no bonus")
        return False
    places = np.array([place(candidate) for candidate in bonuses])
    rates = crew_worth, hull_worth, ammo_worth
    ticks = _ticks_to(tank, places)
    danger = _survey(tank, np.concatenate((places, (places + place(tank)) / 2, [place(tank)])))[0]
    added = np.maximum(0.0, danger[:-1].reshape(2, -1).mean(axis=0) - danger[-1]) * (0.5 + ticks / tank.type.reload)
    worth = np.array([denial + _need(tank, candidate, *rates) for candidate in bonuses])
    mine = worth - toil * ticks
    for other in tank.arena.tanks:
        if other.alive and other is not tank:
            theirs = _ticks_to(other, places)
            if other.team == tank.team:
                gain = np.array([denial + _need(other, candidate, *rates) for candidate in bonuses]) - toil * theirs
                worth = worth * (gain <= mine)
            else:
                worth = worth * np.clip(1 + (theirs - ticks) / 100, 0.2, 1.0)
    lasts = ticks < [candidate.expires - tank.arena.tick for candidate in bonuses]
    gain = worth * lasts - toil * ticks - caution * added
    best = int((gain / (ticks + 100)).round(6).argmax())
    if gain[best] <= 0:
        context.because("none of {count} bonuses is worth the time and danger", count=len(bonuses))
        return False
    bonus.set(bonuses[best])
    if context.watched:
        context.because("the {bonus} gains {gain:.0f} points", bonus=bonuses[best], gain=gain[best])
        context.draw(outline(bonuses[best], PLAN))
    return True


def _need(tank: Tank, bonus: Bonus, crew_worth: float, hull_worth: float, ammo_worth: float) -> float:
    rules = tank.arena.rules
    if bonus.kind == "ammo_crate":
        return ammo_worth / (1 + tank.premium_shells / 6)
    if bonus.kind == "medikit":
        return crew_worth * min(rules.medikit_crew, tank.type.crew - tank.crew) * (2 - tank.crew / tank.type.crew)
    return hull_worth * min(rules.repair_kit_hull, tank.type.hull - tank.hull) * (2 - tank.hull / tank.type.hull)
