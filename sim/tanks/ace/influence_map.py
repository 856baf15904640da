"""The influence map: the danger, and the value of the tank's own shot, at each position."""

from math import pi

import numpy as np

from ..entities import Tank
from .rollouts import Floats, Points, facing
from .shot_value import COVERED_DANGER, occlusion, shot_value, static_cover, targeting_probability

_HEADINGS = np.exp(1j * np.arange(6) * pi / 6)[:, None]
_BEST_HEADING_WEIGHT = 0.75
"""The share of the time that the tank is assumed to stand at its safest angle."""
_CURRENT_HEADING_WEIGHT = 0.6
"""The weight of an enemy's current heading, against the side-on heading that it may turn to."""
_LOOK_AHEAD = 50.0
"""Enemy positions are extrapolated by this many ticks."""


def predicted_position(enemy: Tank) -> complex:
    """An enemy's extrapolated position, kept inside the walls."""
    rules = enemy.arena.rules
    x = min(max(enemy.x + enemy.vx * _LOOK_AHEAD, enemy.radius), rules.width - enemy.radius)
    y = min(max(enemy.y + enemy.vy * _LOOK_AHEAD, enemy.radius), rules.height - enemy.radius)
    return complex(x, y)


class InfluenceMap:
    """The damage that a tank can expect to take and to deal at each of some positions."""

    def __init__(self, tank: Tank, positions: Points) -> None:
        self._tank, self._places = tank, positions
        self._views = [(enemy, predicted_position(enemy) - positions) for enemy in tank.enemies]

    def danger(self) -> Floats:
        """The expected damage from all enemies' shots during one reload."""
        tank, damage = self._tank, np.zeros((len(_HEADINGS), len(self._places)))
        cover = static_cover(tank)
        for enemy, offset in self._views:
            hidden = occlusion(enemy, self._places, cover)
            attention = targeting_probability(enemy, tank, np.abs(offset)) * (1 - (1 - COVERED_DANGER) * hidden)
            damage += shot_value(enemy, tank, offset, _HEADINGS) * (attention * (tank.type.reload / enemy.reload_time))
        blended: Floats = _BEST_HEADING_WEIGHT * damage.min(axis=0) + (1 - _BEST_HEADING_WEIGHT) * damage.mean(axis=0)
        return blended

    def opportunity(self) -> Floats:
        """The expected damage of the tank's own best shot."""
        best = np.zeros(len(self._places))
        for enemy, offset in self._views:
            hidden = occlusion(enemy, self._places, self._tank.cover)
            headings = np.array((np.full(len(offset), facing(enemy)), offset * 1j))
            as_it_is, side_on = shot_value(self._tank, enemy, -offset, headings)
            best = np.maximum(best, (1 - hidden) * (side_on + _CURRENT_HEADING_WEIGHT * (as_it_is - side_on)))
        return best
