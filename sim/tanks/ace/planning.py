"""Nodes that generate track plans, select the cheapest one as the tank's course, and follow it."""

from math import hypot

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import In, Out
from bt_ai.nodes.registry import Nodes
from bt_ai.status import RUNNING, SUCCESS, Status

from ..entities import Tank
from ..geometry import Solid
from ..rendering import DANGER, PLAN, SAFE, dashed_line, outline
from .hit_prediction import can_hit_tank
from .rollouts import STEP, Points
from .track_plans import CandidatePlans, SelectedPlan

nodes = Nodes()

_IMPULSE_THRESHOLD = 0.5
"""Tracks change the velocity by less than this in a tick. Recoil, a hit or a collision changes it by more."""
_DRAWN_PLANS = 24


@nodes.condition(label="The course holds, for up to {ticks} ticks")
def course_holds(tank: Tank, context: Context, course: In[SelectedPlan], ticks: int = 16, under_fire: int = 8) -> bool:
    """Whether the course is still valid: it exists, is recent, and no new shell, recoil or collision affects it.

    Args:
        ticks: The maximum age of a course.
        under_fire: The maximum age of a course that was selected while a shell could hit the tank.
    """
    if not course.version:
        context.because("there is no course yet")
        return False
    selected = course.get()
    if (age := tank.arena.tick - selected.start_tick) >= (under_fire if selected.under_fire else ticks):
        context.because("it is {age} ticks old", age=age)
        return False
    if hypot(tank.vx - tank.previous_velocity[0], tank.vy - tank.previous_velocity[1]) > _IMPULSE_THRESHOLD:
        context.because("the tank was jolted")
        return False
    for shell in tank.arena.shells:
        if selected.shells_seen.get(shell) != shell.angle:
            if can_hit_tank(tank, shell):
                context.because("{shell} is new", shell=shell)
                return False
            selected.shells_seen[shell] = shell.angle
    return True


@nodes.action(label="Draft track plans", results=[SUCCESS])
def draft_courses(tank: Tank, context: Context, course: In[SelectedPlan], options: Out[CandidatePlans]) -> Status:
    """Predicts where each of about 130 track plans leads in the next 72 ticks, allowing for walls and other tanks.

    Args:
        course: The current course, if any. The rest of it, and variations on it, are added to the plans.
    """
    candidates = CandidatePlans(tank, course.get() if course.version else None)
    options.set(candidates)
    if context.watched:
        paths = candidates.rollouts.positions.T
        context.because("there are {options}", options=candidates)
        context.draw(*(dashed_line(PLAN + "30", *_points(path[::3])) for path in paths[:: len(paths) // _DRAWN_PLANS]))
    return SUCCESS


@nodes.action(label="Take the cheapest plan", results=[SUCCESS])
def choose_course(tank: Tank, context: Context, options: CandidatePlans, course: Out[SelectedPlan]) -> Status:
    """Selects the plan with the lowest total cost as the tank's course."""
    selected = options.cheapest()
    course.set(selected)
    if context.watched:
        charges = ", ".join(f"{cost:.1f} for {reason}" for reason, cost in selected.costs.items())
        context.because("it costs {charges}", charges=charges or "nothing")
    return SUCCESS


@nodes.action(label="Follow the course", results=[RUNNING])
def follow_course(tank: Tank, context: Context, course: SelectedPlan) -> Status:
    """Sets the track powers from the course. Always returns RUNNING."""
    left, right = course.tracks(tank.arena.tick)
    tank.drive(left, right)
    if context.watched:
        color = DANGER if course.hits else SAFE
        end, done = complex(course.positions[-1]), (tank.arena.tick - course.start_tick) // STEP
        pose = Solid(tank.name, end.real, end.imag, tank.type.length, tank.type.width, float(course.angles[-1]))
        context.because("the tracks are at {left:.2f} and {right:.2f}", left=left, right=right)
        context.draw(dashed_line(color, tank.x, tank.y, *_points(course.positions[done + 1 :])), outline(pose, color))
    return RUNNING


def _points(path: Points) -> list[float]:
    return [value for point in path.tolist() for value in (point.real, point.imag)]
