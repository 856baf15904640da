"""Leaves that shoot down a shell."""

from cmath import phase, rect
from math import remainder, tau

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes

from ..forecast import glide
from ..geometry import Solid, Spot
from ..picture import DANGER, SAFE, stroke
from ..shell import Shell
from ..tank import Tank
from .course import Course
from .fan import HORIZON, facing, place

nodes = Nodes()


@nodes.condition(label="A shell cannot be dodged")
def shell_unavoidable(tank: Tank, context: Context, course: Course, shell: Out[Shell], least: float = 15.0) -> bool:
    """Whether a shell hits the tank even on its course.

    Args:
        shell: The most harmful such shell.
        least: Pass over a shell that is expected to take less hull and crew than this.
    """
    worst = None
    for candidate, harm in course.hits.items():
        if candidate.flying and harm >= least:
            worst, least = candidate, harm
    if worst is None:
        return False
    shell.set(worst)
    context.because("{shell} will take about {harm:.0f} points", shell=worst, harm=least)
    return True


@nodes.condition(label="The gun can meet {shell}")
def meeting_point(tank: Tank, context: Context, shell: Shell, mark: Out[Spot]) -> bool:
    """Whether the gun can be loaded and turned in time for a regular shell to meet that one.

    Args:
        mark: The earliest point at which they can meet.
    """
    velocity = complex(tank.vx, tank.vy)
    for delay in range(max(1, tank.reload_left), HORIZON, 2):
        gun = place(tank) + velocity * delay
        ticks = _meeting_ticks(tank, gun, shell, delay)
        if ticks is None:
            break
        line = _after(shell, delay + ticks) - gun
        bearing = remainder(phase(line) - tank.angle - tank.spin * delay, tau)
        if abs(bearing) <= tank.turret_arc and abs(remainder(bearing - tank.turret, tau)) <= tank.turret_speed * delay:
            point = place(tank) + velocity + line
            mark.set(Spot(f"the path of {shell.name}", point.real, point.imag))
            if context.watched:
                context.because("it can fire in {ticks} ticks", ticks=delay)
                context.draw(stroke(DANGER, shell.x, shell.y, point.real, point.imag, arrow=True))
            return True
    context.because("the gun would be too late")
    return False


@nodes.condition(label="A shot would stop {shell}")
def shot_would_stop(tank: Tank, context: Context, shell: Shell) -> bool:
    """Whether a regular shell that is fired now would meet that one."""
    ticks = _meeting_ticks(tank, place(tank), shell, 0)
    if tank.reload_left or ticks is None:
        return False
    model, angle = tank.arena.rules.regular, tank.angle + tank.turret
    for tick in range(max(0, int(ticks) - 1), int(ticks) + 2):
        mine, mine_next = (place(tank) + rect(_flown(tank, when), angle) for when in (tick, tick + 1))
        theirs = _after(shell, tick)
        move = mine_next - mine - (_after(shell, tick + 1) - theirs)
        other = Solid("", theirs.real, theirs.imag, shell.type.length, shell.type.width, shell.angle)
        if Solid("", mine.real, mine.imag, model.length, model.width, angle).overlaps(other, move.real, move.imag):
            if context.watched:
                context.because("they would meet in {ticks} ticks", ticks=tick + 1)
                context.draw(stroke(SAFE, tank.x, tank.y, mine.real, mine.imag, arrow=True))
            return True
    context.because("they would pass each other")
    return False


def _after(shell: Shell, ticks: float) -> complex:
    return place(shell) + rect(shell.speed * glide(shell.type.speed_factor, ticks), shell.angle)


def _flown(tank: Tank, ticks: float) -> float:
    model = tank.arena.rules.regular
    return tank.type.gun_length + model.muzzle_speed * glide(model.speed_factor, ticks)


def _meeting_ticks(tank: Tank, gun: complex, shell: Shell, delay: int) -> float | None:
    """The flight of a shell that leaves after `delay`, until the other is as far from the gun. None if too late."""
    offset = gun - _after(shell, delay)
    if abs(offset) < tank.type.gun_length or (offset * facing(shell).conjugate()).real < 0:
        return None
    ticks, closing = 0.0, shell.speed + tank.arena.rules.regular.muzzle_speed
    for _ in range(3):
        ticks = max(0.0, ticks + (abs(_after(shell, delay + ticks) - gun) - _flown(tank, ticks)) / closing)
    return ticks
