"""Nodes that shoot down an incoming shell."""

from cmath import phase, rect
from math import remainder, tau

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes

from ..entities import Shell, Tank
from ..forecast import coast_distance
from ..geometry import Solid, Spot
from ..rendering import DANGER, SAFE, dashed_line
from .rollouts import HORIZON, facing, position
from .track_plans import SelectedPlan

nodes = Nodes()


@nodes.condition(label="A shell cannot be dodged")
def shell_unavoidable(
    tank: Tank, context: Context, course: SelectedPlan, shell: Out[Shell], least: float = 15.0
) -> bool:
    """Whether a shell will hit the tank even if it follows its course.

    Args:
        shell: The one of those shells that does the most damage.
        least: Shells with less expected hull and crew damage than this are ignored.
    """
    worst = None
    for candidate, damage in course.hits.items():
        if candidate.flying and damage >= least:
            worst, least = candidate, damage
    if worst is None:
        return False
    shell.set(worst)
    context.because("{shell} will take about {harm:.0f} points", shell=worst, harm=least)
    return True


@nodes.condition(label="The gun can meet {shell}")
def meeting_point(tank: Tank, context: Context, shell: Shell, mark: Out[Spot]) -> bool:
    """Whether the gun can be loaded and aimed in time to intercept a shell with a regular one.

    Args:
        mark: The earliest point of interception.
    """
    velocity = complex(tank.vx, tank.vy)
    for delay in range(max(1, tank.reload_left), HORIZON, 2):
        gun = position(tank) + velocity * delay
        ticks = _meeting_ticks(tank, gun, shell, delay)
        if ticks is None:
            break
        line = _position_after(shell, delay + ticks) - gun
        bearing = remainder(phase(line) - tank.angle - tank.spin * delay, tau)
        if abs(bearing) <= tank.turret_arc and abs(remainder(bearing - tank.turret, tau)) <= tank.turret_speed * delay:
            point = position(tank) + velocity + line
            mark.set(Spot(f"the path of {shell.name}", point.real, point.imag))
            if context.watched:
                context.because("it can fire in {ticks} ticks", ticks=delay)
                context.draw(dashed_line(DANGER, shell.x, shell.y, point.real, point.imag, arrow=True))
            return True
    context.because("the gun would be too late")
    return False


@nodes.condition(label="A shot would stop {shell}")
def shot_would_stop(tank: Tank, context: Context, shell: Shell) -> bool:
    """Whether a regular shell fired now would intercept the given shell."""
    ticks = _meeting_ticks(tank, position(tank), shell, 0)
    if tank.reload_left or ticks is None:
        return False
    spec, angle = tank.arena.rules.regular, tank.angle + tank.turret
    for tick in range(max(0, int(ticks) - 1), int(ticks) + 2):
        mine, mine_next = (position(tank) + rect(_muzzle_distance(tank, when), angle) for when in (tick, tick + 1))
        theirs = _position_after(shell, tick)
        move = mine_next - mine - (_position_after(shell, tick + 1) - theirs)
        other = Solid("", theirs.real, theirs.imag, shell.type.length, shell.type.width, shell.angle)
        if Solid("", mine.real, mine.imag, spec.length, spec.width, angle).overlaps(other, move.real, move.imag):
            if context.watched:
                context.because("they would meet in {ticks} ticks", ticks=tick + 1)
                context.draw(dashed_line(SAFE, tank.x, tank.y, mine.real, mine.imag, arrow=True))
            return True
    context.because("they would pass each other")
    return False


def _position_after(shell: Shell, ticks: float) -> complex:
    return position(shell) + rect(shell.speed * coast_distance(shell.type.speed_factor, ticks), shell.angle)


def _muzzle_distance(tank: Tank, ticks: float) -> float:
    spec = tank.arena.rules.regular
    return tank.type.gun_length + spec.muzzle_speed * coast_distance(spec.speed_factor, ticks)


def _meeting_ticks(tank: Tank, gun: complex, shell: Shell, delay: int) -> float | None:
    """The flight time until a shell fired after `delay` is as far from the gun as `shell`. None if it is too late."""
    offset = gun - _position_after(shell, delay)
    if abs(offset) < tank.type.gun_length or (offset * facing(shell).conjugate()).real < 0:
        return None
    ticks, closing = 0.0, shell.speed + tank.arena.rules.regular.muzzle_speed
    for _ in range(3):
        gap = abs(_position_after(shell, delay + ticks) - gun) - _muzzle_distance(tank, ticks)
        ticks = max(0.0, ticks + gap / closing)
    return ticks
