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


def bound_for(enemy: Tank) -> complex:
    """Where the map shows an enemy."""
    rules = enemy.arena.rules
    x = min(max(enemy.x + enemy.vx * _LOOK_AHEAD, enemy.radius), rules.width - enemy.radius)
    y = min(max(enemy.y + enemy.vy * _LOOK_AHEAD, enemy.radius), rules.height - enemy.radius)
    return complex(x, y)


class Survey:
    """What a tank can expect at each of some places."""

    def __init__(self, tank: Tank, places: Points) -> None:
        self._tank, self._places = tank, places
        self._views = [(enemy, bound_for(enemy) - places) for enemy in tank.enemies]

    def danger(self) -> Reals:
        """The harm from the shots that all enemies fire during one reload."""
        tank, harm = self._tank, np.zeros((len(_HEADINGS), len(self._places)))
        shields = shields_of(tank)
        for enemy, offset in self._views:
            hidden = behind_shields(enemy, self._places, shields)
            attention = interest(enemy, tank, np.abs(offset)) * (1 - (1 - SHIELDED) * hidden)
            harm += shot_worth(enemy, tank, offset, _HEADINGS) * (attention * (tank.type.reload / enemy.reload_time))
        blended: Reals = _BEST_HEADING_KEPT * harm.min(axis=0) + (1 - _BEST_HEADING_KEPT) * harm.mean(axis=0)
        return blended

    def chance(self) -> Reals:
        """The worth of the tank's own best shot."""
        best = np.zeros(len(self._places))
        for enemy, offset in self._views:
            hidden = behind_shields(enemy, self._places, self._tank.cover)
            headings = np.array((np.full(len(offset), facing(enemy)), offset * 1j))
            as_it_is, side_on = shot_worth(self._tank, enemy, -offset, headings)
            best = np.maximum(best, (1 - hidden) * (side_on + _HEADING_KEPT * (as_it_is - side_on)))
        return best
