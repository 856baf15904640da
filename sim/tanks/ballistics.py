"""Moves the shells and resolves their collisions.

Shells are not pymunk bodies, as pymunk tests only where a body ends up. Testing the whole path prevents tunnelling.
"""

from collections import deque
from itertools import combinations
from math import atan2, cos, degrees, hypot, radians, sqrt
from random import Random
from typing import NamedTuple

from .armor import Plate, plate_at
from .entities import Arena, Bonus, Shell, Tank
from .geometry import Solid
from .referee import Referee

_MAX_EXPLOSIONS = 16


class Explosion(NamedTuple):
    """Where and when a shell hit something. It is only drawn."""

    tick: int
    x: float
    y: float
    harmful: bool


class Ballistics:
    def __init__(self, arena: Arena, referee: Referee, random: Random) -> None:
        self._arena, self._referee, self._random = arena, referee, random
        self.explosions: deque[Explosion] = deque(maxlen=_MAX_EXPLOSIONS)

    def step(self) -> None:
        """Resolve the collisions of each shell's last move, then move the shells that remain."""
        arena, rules = self._arena, self._arena.rules
        solids = [*arena.tanks, *arena.obstacles, *arena.bonuses]
        for shell in arena.shells:
            self._collide(shell, solids)
            shell.speed *= shell.type.speed_factor
            x, y = shell.x + shell.cos * shell.half_length, shell.y + shell.sin * shell.half_length
            if shell.speed < rules.least_shell_speed or not (0 <= x <= rules.width and 0 <= y <= rules.height):
                shell.flying = False
        for one, other in combinations(arena.shells, 2):
            reach = one.radius + other.radius + one.speed + other.speed
            if abs(one.x - other.x) < reach and abs(one.y - other.y) < reach and one.flying and other.flying:
                self._intercept(one, other)
        arena.shells = [shell for shell in arena.shells if shell.flying]
        for shell in arena.shells:
            shell.last_move = speed = shell.speed
            shell.x += shell.cos * speed
            shell.y += shell.sin * speed
            shell.flown += speed

    def _intercept(self, one: Shell, other: Shell) -> None:
        move_x, move_y = one.cos * one.speed - other.cos * other.speed, one.sin * one.speed - other.sin * other.speed
        if one.overlaps(other, move_x, move_y):
            one.flying = other.flying = False
            self.explosions.append(Explosion(self._arena.tick, (one.x + other.x) / 2, (one.y + other.y) / 2, False))

    def _collide(self, shell: Shell, solids: list[Solid]) -> None:
        dx, dy, padding = shell.cos, shell.sin, shell.half_width
        behind = max(shell.half_length, shell.last_move - shell.half_length)
        x, y = shell.x - dx * behind, shell.y - dy * behind
        nearest = length = behind + shell.half_length
        struck = None
        ignored_tank, shell.ignored_tank = shell.ignored_tank, None
        for solid in solids:
            reach = solid.radius + length + padding
            if -reach < solid.x - x < reach and -reach < solid.y - y < reach:
                distance = solid.ray_distance(x, y, dx, dy, padding)
                if solid is ignored_tank:
                    shell.ignored_tank = ignored_tank if distance <= length else None
                elif distance <= nearest:
                    struck, nearest = solid, distance
        if struck is None:
            return
        x, y = x + dx * nearest, y + dy * nearest
        harmful = False
        if isinstance(struck, Tank):
            plate = plate_at(struck, x, y, shell)
            if plate.incidence > radians(shell.type.ricochet_angle):
                self._ricochet(shell, struck, plate, x, y)
            else:
                harmful = struck.alive
                self._hit(shell, struck, plate)
        else:
            shell.flying = False
            if isinstance(struck, Bonus):
                solids.remove(struck)
                self._arena.bonuses.remove(struck)
                self._arena.update_enemies_and_cover()
        self.explosions.append(Explosion(self._arena.tick, x, y, harmful))

    def _hit(self, shell: Shell, tank: Tank, plate: Plate) -> None:
        shell.flying = False
        knockback = self._bounce_factor() * shell.type.mass / (shell.type.mass + tank.type.mass) * shell.speed
        tank.vx += knockback * shell.cos
        tank.vy += knockback * shell.sin
        if tank.alive:
            damage = shell.type.damage
            crew = damage if self._penetrates(shell, tank, plate) else 0
            how = f"{shell.shooter.name} hits {tank.name} in the {plate.name}"
            self._referee.deal_damage(tank, shell.shooter, crew, damage, "hit", how)

    def _penetrates(self, shell: Shell, tank: Tank, plate: Plate) -> bool:
        spec, spread = shell.type, self._arena.rules.penetration_spread
        penetration = spec.penetration * (100 + self._random.randint(-spread, spread)) / 100
        if spec.penetration_fades:
            penetration *= shell.speed / spec.muzzle_speed
        armor: float = getattr(tank.type, f"{plate.name}_armor")
        return penetration * cos(max(0.0, plate.incidence - radians(spec.angle_forgiven))) >= armor

    def _ricochet(self, shell: Shell, tank: Tank, plate: Plate, x: float, y: float) -> None:
        rules, normal_x, normal_y = self._arena.rules, plate.normal_x, plate.normal_y
        vx, vy = shell.cos * shell.speed, shell.sin * shell.speed
        closing = max(0.0, (tank.vx - vx) * normal_x + (tank.vy - vy) * normal_y)
        sliding = (vy - tank.vy) * normal_x - (vx - tank.vx) * normal_y
        bounce = self._bounce_factor() * closing
        max_friction = sqrt(rules.shell_friction * rules.tank_friction) * bounce
        friction = max(-max_friction, min(max_friction, sliding))
        change_x, change_y = bounce * normal_x + friction * normal_y, bounce * normal_y - friction * normal_x
        tank_share = shell.type.mass / (shell.type.mass + tank.type.mass)
        tank.vx -= change_x * tank_share
        tank.vy -= change_y * tank_share
        vx, vy = vx + change_x * (1 - tank_share), vy + change_y * (1 - tank_share)

        shell.x, shell.y, shell.flown, shell.ignored_tank = x, y, 0.0, tank
        shell.speed, shell.angle = hypot(vx, vy), atan2(vy, vx)
        if shell.speed:
            shell.cos, shell.sin = vx / shell.speed, vy / shell.speed
        if tank.alive:
            text = f"{shell.name} glances off {tank.name}'s {plate.name} at {degrees(plate.incidence):.0f}°"
            self._referee.emit("ricochet", text, tank, shell.shooter)

    def _bounce_factor(self) -> float:
        return 1 + self._arena.rules.restitution * self._arena.rules.tank_restitution
