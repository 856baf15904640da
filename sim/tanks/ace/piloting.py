"""Leaves that draft track plans, choose the cheapest and follow it."""

from math import hypot

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import In, Out
from bt_ai.nodes.registry import Nodes
from bt_ai.status import RUNNING, SUCCESS, Status

from ..geometry import Solid
from ..picture import DANGER, PLAN, SAFE, outline, stroke
from ..tank import Tank
from .course import Course, Options
from .fan import STEP, Points
from .impacts import within_reach

nodes = Nodes()

_JOLT = 0.5
"""Tracks change the velocity by less than this in a tick. Recoil, a hit or a collision changes it by more."""
_DRAWN_PLANS = 24


@nodes.condition(label="The course holds, for up to {ticks} ticks")
def course_holds(tank: Tank, context: Context, course: In[Course], ticks: int = 16, under_fire: int = 8) -> bool:
    """Whether there is a course, and nothing has happened that it did not foresee: a new shell in reach, or a jolt.

    Args:
        ticks: The age at which a course is given up in any case.
        under_fire: That age for a course that was chosen with a shell in reach.
    """
    if not course.version:
        context.because("there is no course yet")
        return False
    held = course.get()
    if (age := tank.arena.tick - held.began) >= (under_fire if held.under_fire else ticks):
        context.because("it is {age} ticks old", age=age)
        return False
    if hypot(tank.vx - tank.opening_velocity[0], tank.vy - tank.opening_velocity[1]) > _JOLT:
        context.because("the tank was jolted")
        return False
    for shell in tank.arena.shells:
        if held.shells_seen.get(shell) != shell.angle:
            if within_reach(tank, shell):
                context.because("{shell} is new", shell=shell)
                return False
            held.shells_seen[shell] = shell.angle
    return True


@nodes.action(label="Draft track plans", results=[SUCCESS])
def draft_courses(tank: Tank, context: Context, course: In[Course], options: Out[Options]) -> Status:
    """Work out where each of some 130 track plans leads in the next 72 ticks, with walls and hulls in the way.

    Args:
        course: The course so far, if there is one. The rest of it is among the plans, and so are variations on it.
    """
    drafted = Options(tank, course.get() if course.version else None)
    options.set(drafted)
    if context.watched:
        paths = drafted.fan.places.T
        context.because("there are {options}", options=drafted)
        context.draw(*(stroke(PLAN + "30", *_points(path[::3])) for path in paths[:: len(paths) // _DRAWN_PLANS]))
    return SUCCESS


@nodes.action(label="Take the cheapest plan", results=[SUCCESS])
def choose_course(tank: Tank, context: Context, options: Options, course: Out[Course]) -> Status:
    """Make a course of the plan that has been charged least."""
    chosen = options.cheapest()
    course.set(chosen)
    if context.watched:
        charges = ", ".join(f"{cost:.1f} for {reason}" for reason, cost in chosen.charges.items())
        context.because("it costs {charges}", charges=charges or "nothing")
    return SUCCESS


@nodes.action(label="Follow the course", results=[RUNNING])
def follow_course(tank: Tank, context: Context, course: Course) -> Status:
    """Power the tracks as the course says. It runs for as long as it is ticked."""
    left, right = course.tracks(tank.arena.tick)
    tank.drive(left, right)
    if context.watched:
        color = DANGER if course.hits else SAFE
        end, done = course.places[-1], (tank.arena.tick - course.began) // STEP
        ghost = Solid(
            tank.name, float(end.real), float(end.imag), tank.type.length, tank.type.width, float(course.angles[-1])
        )
        context.because("the tracks are at {left:.2f} and {right:.2f}", left=left, right=right)
        context.draw(stroke(color, tank.x, tank.y, *_points(course.places[done + 1 :])), outline(ghost, color))
    return RUNNING


def _points(path: Points) -> list[float]:
    return [value for point in path.tolist() for value in (point.real, point.imag)]
