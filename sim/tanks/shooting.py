"""Nodes that select a target, aim and fire."""

from math import atan2, cos, hypot, inf, radians, remainder, sin, tau

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Circle
from bt_ai.status import FAILURE, RUNNING, SUCCESS, Status

from .entities import Ammunition, Tank
from .forecast import flight_ticks
from .geometry import Solid, raycast
from .rendering import DANGER, PLAN, SAFE, dashed_line, outline
from .rules import ShellType

nodes = Nodes()

_LEAD_ITERATIONS = 4
_LEAD_TOLERANCE = 15.0
"""In pixels. Each iteration moves the lead point about a quarter as far as the last, so a smaller move is final."""


@nodes.condition(label="Nearest enemy")
def nearest_enemy(tank: Tank, enemy: Out[Tank]) -> bool:
    """Finds the nearest living enemy, ignoring cover. Fails if there is none."""
    if tank.enemies:
        enemy.set(min(tank.enemies, key=tank.distance))
    return bool(tank.enemies)


@nodes.condition(label="Nearest enemy in the open")
def nearest_open_enemy(tank: Tank, context: Context, enemy: Out[Tank], distance: Out[float]) -> bool:
    """Finds the nearest living enemy with no bonus, wreck, obstacle or friend in the line of fire.

    Args:
        distance: In pixels, between centres.
    """
    x, y, candidates = tank.x, tank.y, tank.enemies
    while candidates:
        nearest, argmin_rounded = candidates[0], inf
        for other in candidates:
            if (away := hypot(other.x - x, other.y - y)) < argmin_rounded:
                nearest, argmin_rounded = other, away
        cover = raycast(tank.cover, x, y, nearest.x, nearest.y, tank.arena.rules.regular.width / 2)
        if cover is None:
            enemy.set(nearest)
            distance.set(argmin_rounded)
            return True
        if context.watched:
            context.because("{enemy} is behind {cover}", enemy=nearest, cover=cover)
        candidates = candidates.copy()
        candidates.remove(nearest)
    return False


@nodes.action(label="Aim ahead of {target}", results=[SUCCESS, FAILURE])
def aim_at(tank: Tank, context: Context, target: Tank, shell: Ammunition = "regular") -> Status:
    """Turns the turret for one tick towards where a shell would meet the target. Fails if that is out of range.

    Args:
        shell: The kind of shell whose flight time is used.
    """
    x, y, ticks = lead_point(tank, target, shell_type(tank, shell))
    if ticks == inf:
        context.because("{target} is out of range", target=target)
        return FAILURE
    aim_turret(tank, x + target.vx, y + target.vy)
    if context.watched:
        context.because("the shell would reach {target} in {ticks} ticks", target=target, ticks=round(ticks))
        context.draw(dashed_line(PLAN, target.x, target.y, x, y), Circle(round(x, 1), round(y, 1), 9, stroke=DANGER))
    return SUCCESS


@nodes.condition(label="A shot would hit {target}")
def shot_would_hit(
    tank: Tank, context: Context, target: Tank, shell: Ammunition = "regular", margin: float = 0.0
) -> bool:
    """Whether a shell fired now would hit a target that keeps its velocity, and nothing else on the way.

    Args:
        margin: How many pixels inside the target's outline the shell must pass.
    """
    spec = shell_type(tank, shell)
    x, y, ticks = lead_point(tank, target, spec)
    dx, dy = cos(tank.angle + tank.turret), sin(tank.angle + tank.turret)
    ahead, aside = (x - tank.x) * dx + (y - tank.y) * dy, abs((y - tank.y) * dx - (x - tank.x) * dy)
    if ticks == inf or ahead < 0:
        context.because("{target} is out of range, or behind the gun", target=target)
        return False
    extent = target.extent(-dy, dx)
    # The middle of the target always counts, however large the margin.
    on_target = aside <= max(extent - margin, extent / 4)
    end_x, end_y = tank.x + dx * ahead, tank.y + dy * ahead
    cover = raycast(tank.cover, tank.x, tank.y, end_x, end_y, spec.width / 2) if on_target else None
    if context.watched:
        color = SAFE if on_target and not cover else DANGER
        there = Solid(target.name, x, y, target.type.length, target.type.width, target.angle)
        context.draw(outline(there, color), dashed_line(color, tank.x, tank.y, end_x, end_y))
        if cover:
            context.because("{cover} is in the way", cover=cover)
        else:
            context.because("the shell would pass {aside} px from the centre", aside=round(aside))
    return on_target and not cover


@nodes.action(label="Fire {shell}", results=[RUNNING])
def fire(tank: Tank, shell: Ammunition = "regular") -> Status:
    """Fires whenever the gun is loaded. Always returns RUNNING.

    Args:
        shell: If the tank has no premium shell, `premium` does not fire and `best` fires a regular one.
    """
    tank.fire(shell)
    return RUNNING


@nodes.action(label="Turn turret {degrees}°", results=[RUNNING])
def turn_turret(tank: Tank, degrees: float) -> Status:
    """Turns the turret relative to the hull. Always returns RUNNING.

    Args:
        degrees: The clockwise turn in each tick. It is limited to the turret's speed.
    """
    tank.turn_turret(radians(degrees))
    return RUNNING


def aim_turret(tank: Tank, x: float, y: float) -> None:
    """Turn the turret towards a point, as far as one tick allows."""
    # The next shot leaves after this tick's move, so allow for the hull's velocity and spin.
    bearing = atan2(y - tank.y - tank.vy, x - tank.x - tank.vx) - tank.angle - tank.spin
    if tank.type.turret_arc < 180:
        tank.turn_turret(remainder(bearing, tau) - tank.turret)
    else:
        tank.turn_turret(remainder(bearing - tank.turret, tau))


def lead_point(tank: Tank, target: Tank, shell: ShellType) -> tuple[float, float, float]:
    """The x, y and ticks at which a shell meets a target of constant velocity. The ticks are inf if out of range."""
    x, y, rules, edge = target.x, target.y, tank.arena.rules, target.half_width
    muzzle_speed, factor = shell.muzzle_speed, shell.speed_factor
    head_start, speed = tank.type.gun_length + edge, hypot(target.vx, target.vy)
    ticks, rounds = 0.0, _LEAD_ITERATIONS
    while rounds:
        distance, before = hypot(x - tank.x, y - tank.y) - head_start, ticks
        if distance * (1 - factor) > muzzle_speed * factor - rules.least_shell_speed:
            return x, y, inf
        ticks = flight_ticks(distance, muzzle_speed, factor) if distance > 0.0 else 0.0
        x, y = target.x + target.vx * ticks, target.y + target.vy * ticks
        x = edge if x < edge else rules.width - edge if x > rules.width - edge else x
        y = edge if y < edge else rules.height - edge if y > rules.height - edge else y
        rounds = rounds - 1 if speed * abs(ticks - before) > _LEAD_TOLERANCE else 0
    return x, y, ticks


def shell_type(tank: Tank, shell: Ammunition) -> ShellType:
    premium = shell == "premium" or (shell == "best" and tank.premium_shells)
    return tank.arena.rules.premium if premium else tank.arena.rules.regular
