"""Applies damage and healing, keeps the score, and reports the events of each tick."""

from math import floor, hypot

from bt_ai.match.world import Event

from .entities import Arena, Tank
from .rules import TICKS_PER_SECOND


class Referee:
    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._events: list[Event] = []
        self._survival_unawarded = len(arena.scores) > 1
        self._rams: list[tuple[Tank, Tank, int]] = []
        self.alive = [tank.alive for tank in arena.tanks]

    def emit(self, kind: str, text: str, *tanks: Tank) -> None:
        self._events.append(Event(kind, tuple(dict.fromkeys(tank.name for tank in tanks)), text))

    def deal_damage(self, victim: Tank, attacker: Tank, crew: int, hull: int, kind: str, how: str) -> None:
        """Reduce a living tank's crew and hull. The attacker's team scores, unless it is the victim's team."""
        rules = self._arena.rules
        crew, hull = min(crew, victim.crew), min(hull, victim.hull)
        victim.set_health(victim.crew - crew, victim.hull - hull)
        self.emit(kind, f"{how}: hull -{hull}" + (f", crew -{crew}" if crew else ""), victim, attacker)
        points = (crew + hull) * rules.damage_score
        if not victim.alive:
            points += rules.kill_score
            self.emit("kill", f"{attacker.name} destroys {victim.name}", victim, attacker)
            self._update_alive()
        if attacker.team != victim.team:
            self._arena.scores[attacker.team] += points

    def heal(self, tank: Tank, crew: int, hull: int) -> None:
        was_alive = tank.alive
        tank.set_health(tank.crew + crew, tank.hull + hull)
        if tank.alive and not was_alive:
            self._arena.scores[tank.team] += self._arena.rules.revive_score
            self.emit("revive", f"{tank.name} is back in the fight", tank)
            self._update_alive()

    def on_collision(self, one: Tank, other: Tank) -> None:
        """Queue the ram damage for two tanks that have just come into contact."""
        rules = self._arena.rules
        x, y = other.x - one.x, other.y - one.y
        scale = TICKS_PER_SECOND / (hypot(x, y) or 1.0)
        (vx, vy), (other_vx, other_vy) = one.previous_velocity, other.previous_velocity
        approach, other_approach = (vx * x + vy * y) * scale, -(other_vx * x + other_vy * y) * scale
        closing = approach + other_approach
        if closing > rules.ram_speed:
            for victim, rammer, speed in ((one, other, other_approach), (other, one, approach)):
                self._rams.append((victim, rammer, floor(rules.ram_damage * rammer.type.mass * (closing + speed))))

    def apply_ram_damage(self) -> None:
        """Apply the ram damage that was queued during the physics step."""
        if self._rams:
            for victim, rammer, damage in self._rams:
                if victim.alive and damage > 0:
                    self.deal_damage(victim, rammer, 0, damage, "ram", f"{victim.name} collides with {rammer.name}")
            self._rams.clear()

    def end_tick(self) -> list[Event]:
        """Award the survival score to the last team alive, once, and return the tick's events."""
        events, self._events = self._events, []
        if self._survival_unawarded and (events or not self._arena.tick):
            teams = {tank.team for tank in self._arena.tanks if tank.alive}
            if len(teams) == 1:
                self._arena.scores[teams.pop()] += self._arena.rules.survival_score
                self._survival_unawarded = False
        return events

    def _update_alive(self) -> None:
        self.alive = [tank.alive for tank in self._arena.tanks]
        self._arena.update_enemies_and_cover()
