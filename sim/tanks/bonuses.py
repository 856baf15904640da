"""Spawns bonuses at random times and positions, and applies them to the tanks that pick them up."""

from random import Random

from .entities import Arena, Bonus, Tank
from .referee import Referee
from .rules import BonusKind

_SPAWN_ATTEMPTS = 100
"""A bonus is skipped if this many random positions are all occupied."""


class BonusSystem:
    def __init__(self, arena: Arena, referee: Referee, random: Random) -> None:
        self._arena, self._referee, self._random = arena, referee, random
        self._due: list[tuple[int, BonusKind]] = []

    def step(self) -> None:
        arena = self._arena
        for bonus in arena.bonuses.copy():
            if arena.tick >= bonus.expires or self._try_pickup(bonus):
                arena.bonuses.remove(bonus)
                arena.update_enemies_and_cover()
        if arena.rules.bonuses and arena.tick % arena.rules.bonus_period == 0:
            self._schedule()
        while self._due and self._due[-1][0] <= arena.tick:
            self._spawn(self._due.pop()[1])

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

    def _spawn(self, kind: BonusKind) -> None:
        arena, rules = self._arena, self._arena.rules
        taken = (*arena.tanks, *arena.obstacles, *arena.bonuses, *arena.shells)
        for _ in range(_SPAWN_ATTEMPTS):
            x, y = self._random.uniform(0, rules.width), self._random.uniform(0, rules.height)
            bonus = Bonus(kind, x, y, rules, arena.tick)
            if bonus.within(rules.width, rules.height) and not any(map(bonus.overlaps, taken)):
                arena.bonuses.append(bonus)
                arena.update_enemies_and_cover()
                return

    def _try_pickup(self, bonus: Bonus) -> bool:
        x, y, radius = bonus.x, bonus.y, bonus.radius
        for tank in self._arena.tanks:
            reach = tank.radius + radius
            if -reach < tank.x - x < reach and -reach < tank.y - y < reach and self._apply(bonus, tank):
                return True
        return False

    def _apply(self, bonus: Bonus, tank: Tank) -> bool:
        rules, kind = self._arena.rules, bonus.kind
        usable = tank.alive or (kind == "medikit" and not tank.crew) or (kind == "repair_kit" and not tank.hull)
        if not (usable and tank.overlaps(bonus)):
            return False
        self._referee.emit("bonus", f"{tank.name} takes the {bonus.name}", tank)
        if kind == "medikit":
            self._referee.heal(tank, rules.medikit_crew, 0)
        elif kind == "repair_kit":
            self._referee.heal(tank, 0, rules.repair_kit_hull)
        else:
            tank.premium_shells += rules.ammo_crate_shells
        return True
