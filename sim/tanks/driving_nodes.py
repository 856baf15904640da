"""Nodes that select a goal and drive to it."""

from math import atan2, hypot, inf, pi, radians, remainder, tau
from typing import Literal

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes
from bt_ai.status import RUNNING, SUCCESS, Status

from .entities import Bonus, Tank
from .geometry import Spot
from .rendering import PLAN, dashed_line, outline
from .track_control import detour_point, first_obstacle, is_beside_occupied_goal, steer

nodes = Nodes()

_SETTLED_SPIN = 0.002
"""In radians a tick. At this spin, a hull with idle tracks turns only a few more degrees."""
_REVERSE_BEYOND = radians(105)
"""Reversing is slower, so it is used only for goals well behind the tank."""


@nodes.action(label="Drive {left}, {right}", results=[RUNNING])
def drive(tank: Tank, left: float = 0.0, right: float = 0.0) -> Status:
    """Sets the power of both tracks. Always returns RUNNING.

    Args:
        left: The left track's power, from -1 (full reverse) to 1 (full forward).
        right: The right track's power.
    """
    tank.drive(left, right)
    return RUNNING


@nodes.action(results=[RUNNING])
def wait(tank: Tank) -> Status:
    """Does nothing. Always returns RUNNING."""
    return RUNNING


@nodes.action(label="Drive to {goal}, {gear}", results=[SUCCESS, RUNNING])
def drive_to(
    tank: Tank,
    context: Context,
    goal: Spot,
    gear: Literal["forward", "reverse", "either"] = "either",
    within: float = 30.0,
) -> Status:
    """Drives to a point, a bonus or a tank, steering around obstacles. Succeeds on arrival.

    If something stands on the goal, it succeeds when the tank is next to that.

    Args:
        gear: `either` uses the direction that needs less turning.
        within: The arrival distance, in pixels between centres. With 0 the tank drives on through the goal.
    """
    distance = hypot(goal.x - tank.x, goal.y - tank.y)
    if distance < within:
        return SUCCESS
    block = first_obstacle(tank, goal)
    if block and within > 0 and is_beside_occupied_goal(tank, goal, block):
        context.because("{block} stands on the goal", block=block)
        return SUCCESS
    x, y = detour_point(tank, goal, block) if block else (goal.x, goal.y)
    error = remainder(atan2(y - tank.y, x - tank.x) - tank.angle, tau)
    throttle = 1.0
    if gear == "reverse" or (gear == "either" and abs(error) > _REVERSE_BEYOND):
        error, throttle = remainder(error + pi, tau), -1.0
    if within > 0 and hypot(tank.vx, tank.vy) * tank.speed_factor / (1 - tank.speed_factor) > distance - within / 2:
        throttle = 0.0
    steer(tank, error, throttle)
    if context.watched:
        context.because("{goal} is {distance} px away", goal=goal, distance=round(distance))
        context.draw(dashed_line(PLAN, tank.x, tank.y, x, y, arrow=True))
    return RUNNING


@nodes.action(label="Turn to {goal}", results=[SUCCESS, RUNNING])
def turn_to(tank: Tank, goal: Spot, within: float = 8.0) -> Status:
    """Turns the hull on the spot. Succeeds when the hull faces the goal and has stopped turning.

    Args:
        within: The tolerance, in degrees.
    """
    error = remainder(atan2(goal.y - tank.y, goal.x - tank.x) - tank.angle, tau)
    if abs(error) < radians(within) and abs(tank.spin) < _SETTLED_SPIN:
        return SUCCESS
    steer(tank, error, 0.0)
    return RUNNING


@nodes.condition(label="Point {x}, {y}")
def point(tank: Tank, x: float, y: float, spot: Out[Spot]) -> bool:
    """Makes a goal from x and y coordinates. Fails if they are off the field."""
    if not (0 <= x <= tank.arena.rules.width and 0 <= y <= tank.arena.rules.height):
        return False
    spot.set(Spot(f"({x:.0f}, {y:.0f})", x, y))
    return True


@nodes.action(label="Note this spot", results=[SUCCESS])
def here(tank: Tank, spot: Out[Spot]) -> Status:
    """Makes a goal from the tank's current position."""
    spot.set(Spot(f"({tank.x:.0f}, {tank.y:.0f})", tank.x, tank.y))
    return SUCCESS


@nodes.action(label="Find the nearest corner", results=[SUCCESS])
def nearest_corner(
    tank: Tank, context: Context, corner: Out[Spot], gap: float = 10.0, spacing: float = 150.0
) -> Status:
    """Finds a position in the nearest corner, or along the wall if another tank is nearer to that corner.

    Args:
        gap: Pixels to keep between the walls and the turning hull.
        spacing: Pixels to keep between this tank's centre and that of the tank in the corner.
    """
    rules, inset = tank.arena.rules, tank.radius + gap
    left, top = tank.x < rules.width / 2, tank.y < rules.height / 2
    x, y = inset if left else rules.width - inset, inset if top else rules.height - inset
    mine, rivals = hypot(x - tank.x, y - tank.y), 0
    for other in tank.arena.tanks:
        theirs = hypot(x - other.x, y - other.y)
        if theirs < mine and (other.alive or theirs < tank.radius + other.half_width):
            rivals += 1
    if rivals and abs(x - tank.x) > abs(y - tank.y):
        x += min(rivals * spacing, rules.width / 2 - 2 * inset) * (1 if left else -1)
    elif rivals:
        y += min(rivals * spacing, rules.height / 2 - 2 * inset) * (1 if top else -1)
    corner.set(Spot(f"the {'top' if top else 'bottom'} {'left' if left else 'right'} corner", x, y))
    if rivals:
        context.because("{rivals} other tanks are nearer to it, so the place is along the wall", rivals=rivals)
    return SUCCESS


@nodes.condition(label="A bonus is worth the trip")
def best_bonus(
    tank: Tank,
    context: Context,
    bonus: Out[Bonus],
    reach: float = 1500.0,
    least_need: float = 0.1,
    ammo_need: float = 0.4,
) -> bool:
    """Selects the bonus with the highest need per pixel of distance. A kit's need is the share of health lost.

    Args:
        reach: The longest trip, in pixels, for a need of 1. It shrinks in proportion to the need.
        least_need: The need of a kit at full health, when it is still worth keeping from an enemy.
        ammo_need: The need of an ammo crate.
    """
    best, least_cost = None, inf
    for candidate in tank.arena.bonuses:
        if candidate.kind == "ammo_crate":
            need = ammo_need
        else:
            health = tank.crew / tank.type.crew if candidate.kind == "medikit" else tank.hull / tank.type.hull
            need = 1 - health if 1 - health > least_need else least_need
        distance = hypot(candidate.x - tank.x, candidate.y - tank.y)
        if need > 0 and distance < need * reach and distance / need < least_cost:
            best, least_cost = candidate, distance / need
    if best is None:
        if context.watched:
            context.because("none of {count} bonuses is needed enough for its distance", count=len(tank.arena.bonuses))
        return False
    bonus.set(best)
    if context.watched:
        context.because("the {bonus} is {distance} px away", bonus=best, distance=round(tank.distance(best)))
        context.draw(outline(best, PLAN))
    return True
