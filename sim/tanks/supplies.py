"""Bonuses: when and where they appear, and what they give."""

from random import Random

from .arena import Arena, Bonus
from .referee import Referee
from .rules import BonusKind
from .tank import Tank

_PLACES_TRIED = 100
"""On a field so full that none of these is free, the bonus is left out."""


class Supplies:
    def __init__(self, arena: Arena, referee: Referee, random: Random) -> None:
        self._arena, self._referee, self._random = arena, referee, random
        self._due: list[tuple[int, BonusKind]] = []

    def step(self) -> None:
        arena = self._arena
        for bonus in arena.bonuses.copy():
            if arena.tick >= bonus.expires or self._is_taken(bonus):
                arena.bonuses.remove(bonus)
                arena.regroup()
        if arena.rules.bonuses and arena.tick % arena.rules.bonus_period == 0:
            self._schedule()
        while self._due and self._due[-1][0] <= arena.tick:
            self._drop(self._due.pop()[1])

    def _schedule(self) -> None:
        rules, tick = self._arena.rules, self._arena.tick
        counts: dict[BonusKind, int] = {
            "medikit": rules.medikits,
            "repair_kit": rules.repair_kits,
            "ammo_crate": rules.ammo_crates,
        }
        for kind, count in counts.items():
            self._due += [(tick + self._random.randrange(rules.bonus_period), kind) for _ in range(count)]
        self._due.sort(reverse=True)

    def _drop(self, kind: BonusKind) -> None:
        arena, rules = self._arena, self._arena.rules
        taken = (*arena.tanks, *arena.obstacles, *arena.bonuses, *arena.shells)
        for _ in range(_PLACES_TRIED):
            x, y = self._random.uniform(0, rules.width), self._random.uniform(0, rules.height)
            bonus = Bonus(kind, x, y, rules, arena.tick)
            if bonus.within(rules.width, rules.height) and not any(map(bonus.overlaps, taken)):
                arena.bonuses.append(bonus)
                arena.regroup()
                return

    def _is_taken(self, bonus: Bonus) -> bool:
        x, y, radius = bonus.x, bonus.y, bonus.radius
        for tank in self._arena.tanks:
            reach = tank.radius + radius
            if -reach < tank.x - x < reach and -reach < tank.y - y < reach and self._give(bonus, tank):
                return True
        return False

    def _give(self, bonus: Bonus, tank: Tank) -> bool:
        rules, kind = self._arena.rules, bonus.kind
        usable = tank.alive or (kind == "medikit" and not tank.crew) or (kind == "repair_kit" and not tank.hull)
        if not (usable and tank.overlaps(bonus)):
            return False
        self._referee.report("bonus", f"{tank.name} takes the {bonus.name}", tank)
        if kind == "medikit":
            self._referee.heal(tank, rules.medikit_crew, 0)
        elif kind == "repair_kit":
            self._referee.heal(tank, 0, rules.repair_kit_hull)
        else:
            tank.premium_shells += rules.ammo_crate_shells
        return True
