"""Draws the frames of a tank match. Coordinates are rounded, because a recording stores every frame."""

from collections.abc import Iterable, Mapping
from math import cos, sin
from struct import pack
from typing import get_args

from bt_ai.shapes import Box, Circle, Frame, Group, Line, Shape, Text

from . import sprites
from .ballistics import Explosion
from .entities import Arena, Shell, Tank
from .geometry import Solid
from .rules import BonusKind

SAFE = "#6fdc9a"
DANGER = "#ff6b6b"
PLAN = "#c9d4e5"
_BAR_LENGTH = 56
_EXPLOSION_TICKS = 14
_TRAIL = ((170, "22", 2.0), (100, "38", 2.5), (45, "70", 3.0))
"""Length, opacity and width of the strokes that make up a fading trail."""


class TankRenderer:
    def __init__(self, arena: Arena, colors: Mapping[str, str]) -> None:
        rules = arena.rules
        self._arena, self._colors = arena, colors
        self._ground = sprites.ground(rules.width, rules.height, arena.obstacles)
        self._bonuses = {kind: sprites.bonus(kind, rules.bonus_size) for kind in get_args(BonusKind)}
        self._shells = {kind: sprites.shell(kind, getattr(rules, kind)) for kind in sprites.SHELL_COLORS}
        self._hulls: dict[tuple[Tank, bool], tuple[Shape, ...]] = {}
        self._turrets: dict[tuple[Tank, bool], tuple[Shape, ...]] = {}
        for tank in arena.tanks:
            color = colors[tank.team]
            burnt = sprites.blend(sprites.blend(sprites.WRECK, color, 0.15), sprites.GROUND, 0.3)
            self._hulls[tank, True], self._hulls[tank, False] = sprites.hull(tank, color), sprites.hull(tank, burnt)
            self._turrets[tank, True] = sprites.turret(tank, color)
            self._turrets[tank, False] = sprites.turret(tank, burnt) + sprites.scorch(tank)

    def frame(self, explosions: Iterable[Explosion]) -> Frame:
        arena = self._arena
        shapes: list[Shape] = [self._ground]
        shapes += [_transformed(bonus, 0.0, self._bonuses[bonus.kind]) for bonus in arena.bonuses]
        shapes += [_transformed(tank, tank.angle, self._hulls[tank, tank.alive]) for tank in arena.tanks]
        shapes += [
            _transformed(tank, tank.angle + tank.turret, self._turrets[tank, tank.alive]) for tank in arena.tanks
        ]
        shapes += [
            _transformed(shell, shell.angle, (*_trail(shell), *self._shells[shell.kind])) for shell in arena.shells
        ]
        shapes += [
            _flash(explosion, arena.tick - explosion.tick)
            for explosion in explosions
            if arena.tick - explosion.tick < _EXPLOSION_TICKS
        ]
        shapes += [self._label(tank) for tank in arena.tanks]
        units = b"".join(pack("<3f", round(tank.x), round(tank.y), round(tank.radius)) for tank in arena.tanks)
        return Frame((arena.rules.width, arena.rules.height), shapes, units)

    def _label(self, tank: Tank) -> Group:
        """A tank's name and health bars: above the tank, or below it near the top wall."""
        up = -1 if tank.y > tank.radius + 45 else 1
        parts: list[Shape] = [Text(0, up * 20, tank.name, self._colors[tank.team] if tank.alive else "#7b8494")]
        if tank.alive:
            parts += [
                Box(0, 0, _BAR_LENGTH + 4, 14, fill="#0d1016cc", corner=3),
                _bar(-3, tank.crew / tank.type.crew, sprites.CREW_COLOR),
                _bar(3, tank.hull / tank.type.hull, sprites.HULL_COLOR),
            ]
            premium = sprites.SHELL_COLORS["premium"]
            parts += [Circle(_BAR_LENGTH / 2 + 8 + 7 * n, 0, 2.5, premium) for n in range(min(tank.premium_shells, 6))]
        return Group(round(tank.x, 1), round(tank.y + up * (tank.radius + 10), 1), 0.0, parts)

    def aim_line(self, tank: Tank) -> list[Shape]:
        """A line that shows where a living tank's gun points."""
        if not tank.alive:
            return []
        rules, dx, dy = self._arena.rules, cos(tank.angle + tank.turret), sin(tank.angle + tank.turret)
        to_side = ((rules.width if dx > 0 else 0) - tank.x) / dx if dx else rules.height
        to_end = ((rules.height if dy > 0 else 0) - tank.y) / dy if dy else rules.width
        muzzle = tank.type.gun_length
        line = Line((muzzle, 0, round(max(muzzle, min(to_side, to_end))), 0), self._colors[tank.team] + "40", 1)
        return [_transformed(tank, tank.angle + tank.turret, (line,))]


def outline(solid: Solid, color: str) -> Box:
    """A dashed box around a solid, for a node's debug drawing."""
    x, y, angle = round(solid.x, 1), round(solid.y, 1), round(solid.angle, 3)
    return Box(x, y, 2 * solid.half_length, 2 * solid.half_width, angle, color + "22", color, corner=4, dashed=True)


def dashed_line(color: str, *points: float, arrow: bool = False) -> Line:
    """A dashed line through the points x0, y0, x1, y1 and so on, for a node's debug drawing."""
    return Line(tuple(round(value, 1) for value in points), color, dashed=True, arrow=arrow)


def _transformed(solid: Solid, angle: float, parts: tuple[Shape, ...]) -> Group:
    return Group(round(solid.x, 1), round(solid.y, 1), round(angle, 3), parts)


def _trail(shell: Shell) -> list[Line]:
    color, flown = sprites.SHELL_COLORS[shell.kind], round(shell.flown)
    return [Line((-min(length, flown), 0, 0, 0), color + opacity, width) for length, opacity, width in _TRAIL]


def _flash(explosion: Explosion, age: int) -> Circle:
    color, growth = ("#ffa94d", 2.2) if explosion.harmful else ("#dfe7f2", 1.0)
    opacity = 220 * (_EXPLOSION_TICKS - age) // _EXPLOSION_TICKS
    return Circle(round(explosion.x, 1), round(explosion.y, 1), round(5 + growth * age, 1), f"{color}{opacity:02x}")


def _bar(y: float, share: float, color: str) -> Box:
    length = round(_BAR_LENGTH * share, 1)
    return Box(round((length - _BAR_LENGTH) / 2, 1), y, length, 4, fill=color)
