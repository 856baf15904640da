"""All that any player can see."""

from .geometry import Solid
from .rules import BonusKind, TankRules
from .shell import Shell
from .tank import Tank


class Bonus(Solid):
    __slots__ = ("expires", "kind")

    def __init__(self, kind: BonusKind, x: float, y: float, rules: TankRules, tick: int) -> None:
        super().__init__(kind.replace("_", " "), x, y, rules.bonus_size, rules.bonus_size)
        self.kind = kind
        self.expires = tick + rules.bonus_lifetime


class Arena:
    """The field and what is on it. A leaf reaches it as `tank.arena`, and only reads it.

    It holds no random stream and no schedule, so a tree cannot learn the future from it.
    """

    __slots__ = ("bonuses", "obstacles", "rules", "scores", "shells", "tanks", "tick")

    def __init__(self, rules: TankRules) -> None:
        self.rules = rules
        self.tick = 0
        self.tanks: list[Tank] = []
        """Wrecks too."""
        self.shells: list[Shell] = []
        self.bonuses: list[Bonus] = []
        self.obstacles: list[Solid] = []
        self.scores: dict[str, int] = {}

    def regroup(self) -> None:
        """For the world alone: renew each tank's `enemies` and `cover` after a death, a revival or a bonus."""
        for tank in self.tanks:
            tank.enemies = [other for other in self.tanks if other.alive and other.team != tank.team]
            harmless = [other for other in self.tanks if other is not tank and other not in tank.enemies]
            tank.cover = [*self.obstacles, *self.bonuses, *harmless]
