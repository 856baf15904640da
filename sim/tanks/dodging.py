"""Nodes that detect an incoming shell and find a way to dodge or deflect it."""

from collections.abc import Iterator
from math import copysign, degrees, inf, radians

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Text

from .armor import Plate
from .entities import Shell, Tank
from .forecast import ShellPass, earliest_hit, forecast, thrust_distance
from .geometry import Solid
from .rendering import DANGER, SAFE, dashed_line, outline

nodes = Nodes()

_IGNORED_OVERLAP = 12
"""A predicted overlap of up to this many pixels does not block a dodge: the tank would slide past."""


@nodes.condition(label="A shell will hit")
def shell_incoming(tank: Tank, context: Context, shell: Out[Shell], margin: float = 0.0) -> bool:
    """Whether a shell will hit the tank, either if it coasts or if it keeps its current track powers.

    Args:
        shell: The shell that will hit first.
        margin: A miss by fewer pixels than this counts as a hit.
    """
    prediction = None
    if tank.arena.shells:
        prediction = earliest_hit(tank, 0.0, 0.0, margin)
        left, right = tank.tracks
        if prediction is None and (left or right):
            prediction = earliest_hit(tank, left, right, margin)
    if prediction is None:
        if context.watched:
            context.because("no shell is on course to hit")
        return False
    shell.set(prediction.shell)
    if context.watched:
        context.because("{shell} arrives in {ticks} ticks", shell=prediction.shell, ticks=_ticks_to_hit(prediction))
        context.draw(dashed_line(DANGER, *_flight_path(prediction), arrow=True))
    return True


@nodes.condition(label="{shell} is still coming")
def shell_approaching(tank: Tank, context: Context, shell: Shell) -> bool:
    """Whether a shell is still in flight and has not yet passed the tank."""
    to_go = (tank.x - shell.x) * shell.cos + (tank.y - shell.y) * shell.sin + tank.half_width
    if context.watched:
        where = "is spent" if not shell.flying else "has {distance} px to go" if to_go > 0 else "has gone past"
        context.because("{shell} " + where, shell=shell, distance=round(to_go))
    return shell.flying and to_go > 0


@nodes.condition(label="Ahead or astern escapes {shell}")
def way_out(tank: Tank, context: Context, shell: Shell, power: Out[float]) -> bool:
    """Whether the tank can dodge a shell by driving full forward or full reverse.

    If both work, it prefers the one that no other shell hits, then the current direction, then the wider miss.

    Args:
        power: 1 for forward, -1 for reverse.
    """
    current_power = tank.tracks[0] if tank.tracks[0] == tank.tracks[1] else 0.0
    best, best_rank = 0.0, (-inf, False, -inf)
    for direction in (-1.0, 1.0) if current_power < 0 else (1.0, -1.0):
        prediction = forecast(tank, shell, direction, direction)
        if prediction is None or (prediction.clearance > 0 and not _blocker(tank, prediction.pose)):
            other = earliest_hit(tank, direction, direction, 0.0)
            clearance = prediction.clearance if prediction else inf
            rank = (other.ticks if other else inf, direction == current_power, clearance)
            if rank > best_rank:
                best, best_rank = direction, rank
            if direction == current_power and not other:
                break
    if context.watched:
        ahead, astern = (_describe_escape(tank, context, shell, direction) for direction in (1.0, -1.0))
        context.because("full ahead {ahead}, full astern {astern}", ahead=ahead, astern=astern)
    if best:
        power.set(best)
    return bool(best)


@nodes.condition(label="A turn makes {shell} glance off")
def glancing_turn(
    tank: Tank, context: Context, shell: Shell, left: Out[float], right: Out[float], margin: float = 5.0
) -> bool:
    """Whether there is time to turn the hull so that the shell ricochets. A premium shell never does.

    Args:
        left: The left track's power for the turn. Both powers are 0 once the hull's spin is enough.
        right: The right track's power.
        margin: How many degrees past the ricochet angle to aim for.
    """
    limit = radians(shell.type.ricochet_angle)
    if shell.type.ricochet_angle >= 90:
        context.because("a {kind} shell never ricochets", kind=shell.kind)
        return False
    coasting = forecast(tank, shell, 0.0, 0.0)
    impact = coasting and coasting.impact()
    goal = limit + radians(margin)
    turns = _turns(tank, shell, impact[3], impact[0], goal) if impact else iter([(0.0, 0.0)])
    for tracks in turns:
        prediction = forecast(tank, shell, *tracks)
        turned = prediction and prediction.impact()
        if not turned or turned[3].incidence > limit:
            left.set(tracks[0])
            right.set(tracks[1])
            if context.watched:
                _describe_angle(context, prediction, "so turned, the shell", SAFE)
            return True
    if context.watched:
        _describe_angle(context, coasting, "no turn helps in time: the shell", DANGER)
    return False


def _turns(tank: Tank, shell: Shell, plate: Plate, ticks: float, goal: float) -> Iterator[tuple[float, float]]:
    """Track commands that could bring the incidence to `goal` in time, on this plate first and then on the next."""
    if plate.incidence >= goal:
        yield 0.0, 0.0
    raising = copysign(1.0, shell.sin * plate.normal_x - shell.cos * plate.normal_y)
    full_turn = tank.accelerations(1.0, -1.0)[1] * thrust_distance(tank.spin_factor, max(ticks, 1.0))
    if full_turn <= 0:
        return
    for direction, needed in ((raising, goal - plate.incidence), (-raising, goal - radians(90) + plate.incidence)):
        share = needed / full_turn
        if not 0 < share < 2:
            continue
        power = direction * min(1.0, share)
        yield power, -power
        # A shell that is aimed at the centre cannot glance off any plate, so also try turns that move the hull.
        if share < 0.75:
            for outer, inner in ((1.0, 1 - 2 * share), (2 * share - 1, -1.0)):
                yield (outer, inner) if direction > 0 else (inner, outer)


def _blocker(tank: Tank, pose: Solid) -> Solid | None:
    for solid in (*tank.arena.obstacles, *tank.arena.tanks):
        reach = solid.radius + pose.radius
        if solid is not tank and -reach < solid.x - pose.x < reach and -reach < solid.y - pose.y < reach:
            length, width = 2 * (pose.half_length - _IGNORED_OVERLAP), 2 * (pose.half_width - _IGNORED_OVERLAP)
            if Solid("", pose.x, pose.y, length, width, pose.angle).overlaps(solid):
                return solid
    return None


def _ticks_to_hit(prediction: ShellPass) -> int:
    impact = prediction.impact()
    return round(impact[0] if impact else prediction.ticks)


def _flight_path(prediction: ShellPass) -> tuple[float, float, float, float]:
    shell = prediction.shell
    ahead = (prediction.pose.x - shell.x) * shell.cos + (prediction.pose.y - shell.y) * shell.sin
    return shell.x, shell.y, shell.x + shell.cos * ahead, shell.y + shell.sin * ahead


def _describe_escape(tank: Tank, context: Context, shell: Shell, direction: float) -> str:
    prediction = forecast(tank, shell, direction, direction)
    if prediction is None:
        return "is out of reach"
    blocker = _blocker(tank, prediction.pose)
    context.draw(outline(prediction.pose, SAFE if prediction.clearance > 0 and not blocker else DANGER))
    if prediction.clearance <= 0:
        return f"is hit in {_ticks_to_hit(prediction)} ticks"
    return f"is blocked by {blocker.name}" if blocker else f"is missed by {prediction.clearance:.0f} px"


def _describe_angle(context: Context, prediction: ShellPass | None, subject: str, color: str) -> None:
    impact = prediction and prediction.impact()
    if not prediction or not impact:
        context.because(subject + " misses")
        return
    _, x, y, plate = impact
    shell, angle = prediction.shell, round(degrees(plate.incidence))
    context.because(subject + " meets the {plate} at {incidence}°", plate=plate.name, incidence=angle)
    context.draw(
        outline(prediction.pose, color),
        dashed_line(color, x + 60 * plate.normal_x, y + 60 * plate.normal_y, x, y, shell.x, shell.y),
        Text(round(x + 75 * plate.normal_x), round(y + 75 * plate.normal_y), f"{angle}°", color),
    )
