"""Leaves that choose where to go, and go there."""

from math import atan2, hypot, inf, pi, radians, remainder, tau
from typing import Literal

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes
from bt_ai.status import RUNNING, SUCCESS, Status

from .arena import Bonus
from .geometry import Spot
from .picture import PLAN, outline, stroke
from .steering import as_near_as_it_gets, roadblock, steer, way_round
from .tank import Tank

nodes = Nodes()

_SETTLED_SPIN = 0.002
"""In radians a tick: a hull that is let go at this spin turns by a few more degrees."""
_REVERSE_BEYOND = radians(105)
"""Reverse is the slower gear, so it has to save more than half of the turn."""


@nodes.action(label="Drive {left}, {right}", results=[RUNNING])
def drive(tank: Tank, left: float = 0.0, right: float = 0.0) -> Status:
    """Power the tracks. It runs for as long as it is ticked.

    Args:
        left: From -1, full astern, to 1, full ahead.
        right: Likewise.
    """
    tank.drive(left, right)
    return RUNNING


@nodes.action(results=[RUNNING])
def wait(tank: Tank) -> Status:
    """Give no command. It runs for as long as it is ticked."""
    return RUNNING


@nodes.action(label="Drive to {goal}, {gear}", results=[SUCCESS, RUNNING])
def drive_to(
    tank: Tank,
    context: Context,
    goal: Spot,
    gear: Literal["forward", "reverse", "either"] = "either",
    within: float = 30.0,
) -> Status:
    """Drive to a place, a bonus or a tank, steering round what is in the way. It succeeds on arrival.

    Where something stands on the goal, the tank has arrived when it is next to that.

    Args:
        gear: `either` takes whichever needs less turning.
        within: How near, in pixels between centres, counts as there. With 0 it drives on through the goal.
    """
    distance = hypot(goal.x - tank.x, goal.y - tank.y)
    if distance < within:
        return SUCCESS
    block = roadblock(tank, goal)
    if block and within > 0 and as_near_as_it_gets(tank, goal, block):
        context.because("{block} stands on the goal", block=block)
        return SUCCESS
    x, y = way_round(tank, goal, block) if block else (goal.x, goal.y)
    error = remainder(atan2(y - tank.y, x - tank.x) - tank.angle, tau)
    throttle = 1.0
    if gear == "reverse" or (gear == "either" and abs(error) > _REVERSE_BEYOND):
        error, throttle = remainder(error + pi, tau), -1.0
    if within > 0 and hypot(tank.vx, tank.vy) * tank.speed_factor / (1 - tank.speed_factor) > distance - within / 2:
        throttle = 0.0
    steer(tank, error, throttle)
    if context.watched:
        context.because("{goal} is {distance} px away", goal=goal, distance=round(distance))
        context.draw(stroke(PLAN, tank.x, tank.y, x, y, arrow=True))
    return RUNNING


@nodes.action(label="Turn to {goal}", results=[SUCCESS, RUNNING])
def turn_to(tank: Tank, goal: Spot, within: float = 8.0) -> Status:
    """Turn the hull on the spot. It succeeds once the hull has settled facing the goal.

    Args:
        within: How many degrees off still counts as facing it.
    """
    error = remainder(atan2(goal.y - tank.y, goal.x - tank.x) - tank.angle, tau)
    if abs(error) < radians(within) and abs(tank.spin) < _SETTLED_SPIN:
        return SUCCESS
    steer(tank, error, 0.0)
    return RUNNING


@nodes.condition(label="Point {x}, {y}")
def point(tank: Tank, x: float, y: float, spot: Out[Spot]) -> bool:
    """Make a goal out of two coordinates. It fails if they are off the field."""
    if not (0 <= x <= tank.arena.rules.width and 0 <= y <= tank.arena.rules.height):
        return False
    spot.set(Spot(f"({x:.0f}, {y:.0f})", x, y))
    return True


@nodes.action(label="Note this spot", results=[SUCCESS])
def here(tank: Tank, spot: Out[Spot]) -> Status:
    """Make a goal out of where the tank is now."""
    spot.set(Spot(f"({tank.x:.0f}, {tank.y:.0f})", tank.x, tank.y))
    return SUCCESS


@nodes.action(label="Find the nearest corner", results=[SUCCESS])
def nearest_corner(
    tank: Tank, context: Context, corner: Out[Spot], gap: float = 10.0, spacing: float = 150.0
) -> Status:
    """Find the place to stand in the nearest corner. If a tank is ahead of this one there, it is a place by the wall.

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
    """Choose the bonus with the most need for each pixel of the way. A kit's need is the share of health that is lost.

    Args:
        reach: How many pixels to go for a need of 1. A smaller need goes less far.
        least_need: The need of a kit at full health, which is still worth keeping from an enemy.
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
