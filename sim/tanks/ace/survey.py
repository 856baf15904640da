"""The map of danger and opportunity."""

from math import pi

import numpy as np

from ..tank import Tank
from .exposure import SHIELDED, behind_shields, interest, shields_of, shot_worth
from .fan import Points, Reals, facing

_HEADINGS = np.exp(1j * np.arange(6) * pi / 6)[:, None]
_BEST_HEADING_KEPT = 0.75
"""How much of the time the tank will stand at its best angle."""
_HEADING_KEPT = 0.6
"""How much an enemy's present heading counts, against the side-on one that it may have turned to by then."""
_LOOK_AHEAD = 50.0
"""The map shows the enemies where their velocities take them in this many ticks."""


class Survey:
    """What a tank can expect at each of some places."""

    def __init__(self, tank: Tank, places: Points) -> None:
        self._tank, rules, shields = tank, tank.arena.rules, shields_of(tank)
        self._views: list[tuple[Tank, Points, Reals]] = []
        for enemy in tank.enemies:
            x = min(max(enemy.x + enemy.vx * _LOOK_AHEAD, enemy.radius), rules.width - enemy.radius)
            y = min(max(enemy.y + enemy.vy * _LOOK_AHEAD, enemy.radius), rules.height - enemy.radius)
            self._views.append((enemy, complex(x, y) - places, behind_shields(enemy, places, shields)))
        self._count = len(places)

    def danger(self) -> Reals:
        """The harm from the shots that all enemies fire during one reload."""
        tank, harm = self._tank, np.zeros((len(_HEADINGS), self._count))
        for enemy, offset, hidden in self._views:
            attention = interest(enemy, tank, np.abs(offset)) * (1 - (1 - SHIELDED) * hidden)
            harm += shot_worth(enemy, tank, offset, _HEADINGS) * (attention * (tank.type.reload / enemy.reload_time))
        blended: Reals = _BEST_HEADING_KEPT * harm.min(axis=0) + (1 - _BEST_HEADING_KEPT) * harm.mean(axis=0)
        return blended

    def chance(self) -> Reals:
        """The worth of the tank's own best shot."""
        best = np.zeros(self._count)
        for enemy, offset, hidden in self._views:
            headings = np.array((np.full(self._count, facing(enemy)), offset * 1j))
            as_it_is, side_on = shot_worth(self._tank, enemy, -offset, headings)
            best = np.maximum(best, (1 - hidden) * (side_on + _HEADING_KEPT * (as_it_is - side_on)))
        return best
