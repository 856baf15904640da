"""Draws the map, the units and their calls, and the overlay of a selected unit."""

import math
import textwrap
from collections import deque
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bt_ai.shapes import Box, Circle, Dots, Frame, Line, Segments, Shape, Text

from .match_state import Battlefield, Call, Soldier
from .move_modes import STAND
from .scenario import Point

_GROUND, _EDGE, _WALL, _DEAD = "#1b2129", "#465062", "#566176", "#39414e"
_ANSWERED, _REFUSED, _SHOT, _HEALTH = "#6fdc9a", "#ff9d6b", "#ffe9a8b0", "#6fdc9a"
_REACTION, _HELP, _RANGE, _LEASH, _PATH = "#f2c14e", "#6fdc9a", "#46cfd6", "#b287f0", "#e8ecf2a0"
_LABEL_ANGLES = {_REACTION: -1.7, _HELP: 1.7, _RANGE: 0.7, _LEASH: -0.7}
_MAX_LABELLED_UNITS = 40
"""Up to this many units, names are drawn, and calls have arrowheads and reasons."""


def _packed(values: ArrayLike) -> bytes:
    """The values as float32 bytes, rounded to 1/64. The rounding is invisible, and makes recordings far smaller."""
    return np.asarray(np.round(np.asarray(values, float) * 64) / 64, "<f4").tobytes()


def _out_of_range(call: Call) -> bool:
    return bool(call.refusal) and math.dist(call.line[2:], call.alarm.origin) > call.alarm.caller.stats.help_range


class RtsRenderer:
    def __init__(self, field: Battlefield, members: Sequence[Soldier], colors: Mapping[str, str]) -> None:
        self._field, self._colors = field, colors
        self._member_order = np.array([unit.index for unit in members])
        width, height = field.walls.size
        self._line_height = max(width / 55, height / 32)
        """Roughly the height of a line of text, in map units, when the whole map fills a small view."""
        self._background: list[Shape] = [Box(width / 2, height / 2, width, height, fill=_GROUND, stroke=_EDGE)]
        self._background += [
            Box((a + c) / 2, (b + d) / 2, c - a, d - b, fill=_WALL) for a, b, c, d in field.walls.boxes
        ]
        self._full_health = np.array([unit.stats.health for unit in field.units])
        kinds: dict[tuple[str, float], list[int]] = {}
        for unit in field.units:
            kinds.setdefault((colors[unit.team], unit.stats.radius), []).append(unit.index)
        self._kinds = {kind: np.array(indices) for kind, indices in kinds.items()}

    def frame(self, shots: deque[list[tuple[int, int]]], calls: Sequence[Call]) -> Frame:
        field = self._field
        positions, radii, alive = field.movement.positions, field.movement.radii, field.health > 0
        few = len(field.units) <= _MAX_LABELLED_UNITS
        shapes = [*self._background, *(self._call_arrows(calls) if few else self._call_lines(calls))]
        for living in (False, True):
            for (color, radius), units in self._kinds.items():
                if len(shown := units[alive[units] == living]):
                    size, fill = (radius, color) if living else (radius * 0.7, _DEAD)
                    shapes.append(Dots(_packed(positions[shown]), size, fill))
        if fired := [pair for volley in shots for pair in volley]:
            shapes.append(Segments(_packed(positions[np.array(fired)]), _SHOT))
        hurt = np.flatnonzero(alive & (few | (field.health < self._full_health)))
        starts = positions[hurt] + radii[hurt, None] * (-1, -1.45)
        widths = np.column_stack([2 * radii[hurt], np.zeros(len(hurt))])
        shares = (field.health / self._full_health)[hurt, None]
        if few:
            shapes.append(Segments(_packed(np.hstack([starts, starts + widths])), _DEAD, 3))
        shapes.append(Segments(_packed(np.hstack([starts, starts + widths * shares])), _HEALTH, 3 if few else 1))
        shapes += self._names() if few else ()
        order = self._member_order
        return Frame(field.walls.size, shapes, _packed(np.column_stack([positions[order], radii[order]])))

    def _below(self, unit: Soldier) -> float:
        return unit.stats.radius + self._line_height

    def _names(self) -> Iterator[Shape]:
        """The units' name labels. One that would overlap another moves a line down."""
        placed: list[Text] = []
        for unit in sorted(self._field.units, key=lambda unit: unit.position[1]):
            x, y = unit.position[0], unit.position[1] + self._below(unit)
            for other in sorted(placed, key=lambda text: text.y):
                if abs(other.x - x) < 0.3 * self._line_height * (len(other.text) + len(unit.name)):
                    y = other.y + self._line_height if abs(other.y - y) < 0.9 * self._line_height else y
            placed.append(Text(round(x, 2), round(y, 2), unit.name, self._colors[unit.team]))
        yield from placed

    def _call_lines(self, calls: Sequence[Call]) -> Iterator[Shape]:
        fresh = [call for call in calls if call.tick > self._field.tick - 20]
        for answered, color in ((True, _ANSWERED), (False, _REFUSED)):
            yield Segments(_packed([call.line for call in fresh if call.answered == answered]), color + "80")

    def _call_arrows(self, calls: Sequence[Call]) -> Iterator[Shape]:
        """Arrows and outlines at the positions where calls were made, so that a chain stays visible as units move."""
        latest = {call.listener: call for call in calls}.values()
        stood = {
            unit: at for call in latest for unit, at in ((call.caller, call.line[:2]), (call.listener, call.line[2:]))
        }
        for unit, (x, y) in stood.items():
            faint = self._colors[unit.team] + "80"
            yield Circle(round(x, 2), round(y, 2), unit.stats.radius, stroke=faint)
            if unit.distance_to((x, y)) > 2 * self._below(unit):
                yield Text(round(x, 2), round(y + self._below(unit), 2), unit.name, faint)
        for alarm in dict.fromkeys(call.alarm for call in latest if _out_of_range(call)):
            caller = alarm.caller
            yield from self._ring(alarm.origin, caller.stats.help_range, _RANGE, f"{caller.name}'s help range")
        for call in latest:
            yield from self._arrow(call)

    def _arrow(self, call: Call) -> Iterator[Shape]:
        x0, y0, x1, y1 = call.line
        length = math.hypot(x1 - x0, y1 - y0) or 1
        start, end = min(call.caller.stats.radius / length, 0.4), 1 - min(call.listener.stats.radius / length, 0.4)
        points = [round(a + (b - a) * share, 2) for share in (start, end) for a, b in ((x0, x1), (y0, y1))]
        yield Line(points, _REFUSED if call.refusal else _ANSWERED, 2, dashed=bool(call.refusal), arrow=True)
        for row, words in enumerate(reversed(textwrap.wrap(call.refusal, 20))):
            y = y1 - self._below(call.listener) - self._line_height * (0.5 + 1.2 * row)
            yield Text(round(x1, 2), round(y, 2), words, _REFUSED)

    def _ring(self, centre: Point, radius: float, color: str, label: str) -> Iterator[Shape]:
        """A circle, with a label on a part of it that is on the map. A small circle has no label."""
        (x, y), walls = centre, self._field.walls
        yield Circle(round(x, 2), round(y, 2), radius, stroke=color + "70", dashed=color in (_RANGE, _LEASH))
        first = _LABEL_ANGLES[color]
        for bearing in np.arange(first, first + 6, 0.4) if radius > 2 * self._line_height else ():
            at = round(x + radius * math.cos(bearing), 2), round(y + radius * math.sin(bearing), 2)
            if walls.on_map(*at, self._line_height):
                yield Text(*at, label, color + "d0", 10)
                return

    def overlay(self, unit: Soldier) -> list[Shape]:
        """A unit's radii, post and path. During an alarm, the help range and leash are the first caller's."""
        if unit.health <= 0:
            return []
        alarm, here = unit.alarm, unit.position
        lead = alarm.caller if alarm else unit
        shapes = [
            *self._ring(here, unit.stats.reaction_radius, _REACTION, "reaction"),
            *self._ring(here, unit.stats.help_radius, _HELP, "help radius"),
            *self._ring(alarm.origin if alarm else here, lead.stats.help_range, _RANGE, f"{lead.name}'s help range"),
            *self._ring(alarm.post if alarm else unit.post, lead.stats.leash, _LEASH, f"{lead.name}'s leash"),
        ]
        side = unit.stats.radius * 1.9
        shapes.append(Box(*unit.post, side, side, math.pi / 4, stroke=_LEASH))
        if (movement := self._field.movement).last_modes[unit.index] != STAND:
            route = movement.pathfinder(unit.index).route(here, movement.goal(unit.index))
            shapes.append(Line([round(value, 2) for point in route for value in point], _PATH, 1, dashed=True))
        return shapes
