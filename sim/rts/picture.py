"""Drawing the map."""

import math
from collections import deque
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bt_ai.shapes import Box, Circle, Dots, Frame, Line, Segments, Shape, Text

from .field import Field
from .scenario import Point
from .unit import Call, Soldier

_GROUND, _EDGE, _WALL, _FALLEN = "#1b2129", "#465062", "#566176", "#39414e"
_ANSWERED, _REFUSED, _SHOT, _HEALTH = "#6fdc9a", "#ff9d6b", "#ffe9a8b0", "#6fdc9a"
_REACTION, _HELP, _RANGE, _LEASH, _PATH = "#f2c14e", "#6fdc9a", "#46cfd6", "#b287f0", "#e8ecf2a0"
_FEW = 40
"""Up to this many units have names, and up to this many calls have arrowheads and reasons."""


def _packed(values: ArrayLike) -> bytes:
    """Rounded to 1/64, which no screen shows and which makes recordings far smaller."""
    return np.asarray(np.round(np.asarray(values, float) * 64) / 64, "<f4").tobytes()


class Picture:
    def __init__(self, field: Field, members: Sequence[Soldier], colors: Mapping[str, str]) -> None:
        self._field, self._colors = field, colors
        self._member_order = np.array([unit.index for unit in members])
        width, height = field.walls.size
        self._scenery: list[Shape] = [Box(width / 2, height / 2, width, height, fill=_GROUND, stroke=_EDGE)]
        self._scenery += [Box((a + c) / 2, (b + d) / 2, c - a, d - b, fill=_WALL) for a, b, c, d in field.walls.boxes]
        self._full_health = np.array([unit.stats.health for unit in field.units])
        kinds: dict[tuple[str, float], list[int]] = {}
        for unit in field.units:
            kinds.setdefault((colors[unit.team], unit.stats.radius), []).append(unit.index)
        self._kinds = {kind: np.array(indices) for kind, indices in kinds.items()}

    def frame(self, shots: deque[list[tuple[int, int]]], calls: Sequence[Call]) -> Frame:
        field = self._field
        positions, radii, alive = field.marching.positions, field.marching.radii, field.health > 0
        shapes = list(self._scenery)
        for living in (False, True):
            for (color, radius), units in self._kinds.items():
                if len(shown := units[alive[units] == living]):
                    shapes.append(
                        Dots(
                            _packed(positions[shown]), radius if living else radius * 0.7, color if living else _FALLEN
                        )
                    )
        if fired := [pair for volley in shots for pair in volley]:
            shapes.append(Segments(_packed(positions[np.array(fired)]), _SHOT))
        few = len(field.units) <= _FEW
        hurt = np.flatnonzero(alive & (few | (field.health < self._full_health)))
        starts = positions[hurt] + radii[hurt, None] * (-1, -1.45)
        widths = np.column_stack([2 * radii[hurt], np.zeros(len(hurt))])
        shares = (field.health / self._full_health)[hurt, None]
        if few:
            shapes.append(Segments(_packed(np.hstack([starts, starts + widths])), _FALLEN, 3))
        shapes.append(Segments(_packed(np.hstack([starts, starts + widths * shares])), _HEALTH, 3 if few else 1))
        shapes += self._calls(calls)
        for unit in field.units if few else ():
            x, y = unit.position
            shapes.append(Text(round(x, 2), round(y + self._below(unit), 2), unit.name, self._colors[unit.team]))
        order = self._member_order
        return Frame(field.walls.size, shapes, _packed(np.column_stack([positions[order], radii[order]])))

    def _below(self, unit: Soldier) -> float:
        return unit.stats.radius + max(self._field.walls.size) / 55

    def _calls(self, calls: Sequence[Call]) -> Iterator[Shape]:
        """Arrows stay where the call was made, so that a whole chain can be seen at once."""
        if len(calls) > _FEW:
            fresh = [call for call in calls if call.tick > self._field.tick - 20]
            for answered, color in ((True, _ANSWERED), (False, _REFUSED)):
                yield Segments(_packed([call.line for call in fresh if call.answered == answered]), color + "80")
            return
        for call in calls:
            x0, y0, x1, y1 = call.line
            length = math.hypot(x1 - x0, y1 - y0) or 1
            start, end = min(call.caller.stats.radius / length, 0.4), 1 - min(call.listener.stats.radius / length, 0.4)
            points = [round(a + (b - a) * share, 2) for share in (start, end) for a, b in ((x0, x1), (y0, y1))]
            yield Line(points, _REFUSED if call.refusal else _ANSWERED, 2, dashed=not call.answered, arrow=True)
            if call.refusal:
                yield Text(x1, y1 - self._below(call.listener) * 1.3, call.refusal, _REFUSED)

    def overlay(self, unit: Soldier) -> list[Shape]:
        """The help range and the leash are those in force: the first caller's, while the unit is in an alarm."""
        if unit.health <= 0:
            return []
        alarm, here = unit.alarm, unit.position
        lead = alarm.caller.stats if alarm else unit.stats
        rings = [
            (here, unit.stats.reaction_radius, _REACTION, "reaction", -2.2),
            (here, unit.stats.help_radius, _HELP, "help radius", 1.9),
            (alarm.origin if alarm else here, lead.help_range, _RANGE, "help range", 0.7),
            (alarm.post if alarm else unit.post, lead.leash, _LEASH, "leash", -0.6),
        ]
        shapes: list[Shape] = []
        for (x, y), radius, color, label, bearing in rings:
            shapes.append(
                Circle(round(x, 2), round(y, 2), radius, stroke=color + "70", dashed=color in (_RANGE, _LEASH))
            )
            at = round(x + radius * math.cos(bearing), 2), round(y + radius * math.sin(bearing), 2)
            shapes.append(Text(*at, label, color + "d0", 10))
        side = unit.stats.radius * 1.9
        shapes.append(Box(*unit.post, side, side, math.pi / 4, stroke=_LEASH))
        goal: Point = tuple(self._field.marching.goals[unit.index].tolist())
        if not math.isnan(goal[0]):
            route = self._field.marching.paths(unit.stats.radius).route(here, goal)
            shapes.append(Line([round(value, 2) for point in route for value in point], _PATH, 1, dashed=True))
        return shapes
