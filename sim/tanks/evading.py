"""Leaves that see a shell coming and work out how to meet it."""

from collections.abc import Iterator
from math import copysign, degrees, inf, radians

from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import Out
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Text

from .forecast import Encounter, forecast, push, soonest_hit
from .geometry import Solid
from .picture import DANGER, SAFE, outline, stroke
from .shell import Plate, Shell
from .tank import Tank

nodes = Nodes()

_GRAZE = 12
"""A ghost this deep in something has only brushed it, and would slide past."""


@nodes.condition(label="A shell will hit")
def shell_incoming(tank: Tank, context: Context, shell: Out[Shell], margin: float = 0.0) -> bool:
    """Whether a shell will hit if the tank coasts, or if it keeps its tracks as they are.

    Args:
        shell: The first such shell.
        margin: A miss by fewer pixels than this counts as a hit.
    """
    met = None
    if tank.arena.shells:
        met = soonest_hit(tank, 0.0, 0.0, margin)
        left, right = tank.tracks
        if met is None and (left or right):
            met = soonest_hit(tank, left, right, margin)
    if met is None:
        if context.watched:
            context.because("no shell is on course to hit")
        return False
    shell.set(met.shell)
    if context.watched:
        context.because("{shell} arrives in {ticks} ticks", shell=met.shell, ticks=_ticks_to_hit(met))
        context.draw(stroke(DANGER, met.shell.x, met.shell.y, *_end_of_flight(met), arrow=True))
    return True


@nodes.condition(label="{shell} is still coming")
def shell_approaching(tank: Tank, context: Context, shell: Shell) -> bool:
    """Whether a shell is still in the air, and has yet to get past the tank."""
    to_go = (tank.x - shell.x) * shell.cos + (tank.y - shell.y) * shell.sin + tank.half_width
    if context.watched:
        where = "is spent" if not shell.flying else "has {distance} px to go" if to_go > 0 else "has gone past"
        context.because("{shell} " + where, shell=shell, distance=round(to_go))
    return shell.flying and to_go > 0


@nodes.condition(label="Ahead or astern escapes {shell}")
def way_out(tank: Tank, context: Context, shell: Shell, power: Out[float]) -> bool:
    """Whether the shell misses a tank that drives full ahead, or one that drives full astern.

    Of two ways that will do, it takes the one that no other shell hits, then the one under way, then the wider miss.

    Args:
        power: 1 for ahead, -1 for astern.
    """
    under_way = tank.tracks[0] if tank.tracks[0] == tank.tracks[1] else 0.0
    best, best_rank = 0.0, (-inf, False, -inf)
    for way in (-1.0, 1.0) if under_way < 0 else (1.0, -1.0):
        met = forecast(tank, shell, way, way)
        if met is None or (met.clearance > 0 and not _blocker(tank, met.ghost)):
            other = soonest_hit(tank, way, way, 0.0)
            rank = (other.ticks if other else inf, way == under_way, met.clearance if met else inf)
            if rank > best_rank:
                best, best_rank = way, rank
            if way == under_way and not other:
                break
    if context.watched:
        ahead, astern = (_describe_way(tank, context, shell, way) for way in (1.0, -1.0))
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
        left: The left track's power for that turn. Both are 0 once the hull will get there by itself.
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
        met = forecast(tank, shell, *tracks)
        turned = met and met.impact()
        if not turned or turned[3].incidence > limit:
            left.set(tracks[0])
            right.set(tracks[1])
            if context.watched:
                _describe_angle(context, met, "so turned, the shell", SAFE)
            return True
    if context.watched:
        _describe_angle(context, coasting, "no turn helps in time: the shell", DANGER)
    return False


def _turns(tank: Tank, shell: Shell, plate: Plate, ticks: float, goal: float) -> Iterator[tuple[float, float]]:
    """Track commands that could bring the incidence to `goal` in time, on this plate first and then on the next."""
    if plate.incidence >= goal:
        yield 0.0, 0.0
    raising = copysign(1.0, shell.sin * plate.normal_x - shell.cos * plate.normal_y)
    full_turn = tank.accelerations(1.0, -1.0)[1] * push(tank.spin_factor, max(ticks, 1.0))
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


def _blocker(tank: Tank, ghost: Solid) -> Solid | None:
    for solid in (*tank.arena.obstacles, *tank.arena.tanks):
        reach = solid.radius + ghost.radius
        if solid is not tank and -reach < solid.x - ghost.x < reach and -reach < solid.y - ghost.y < reach:
            length, width = 2 * (ghost.half_length - _GRAZE), 2 * (ghost.half_width - _GRAZE)
            if Solid("", ghost.x, ghost.y, length, width, ghost.angle).overlaps(solid):
                return solid
    return None


def _ticks_to_hit(met: Encounter) -> int:
    impact = met.impact()
    return round(impact[0] if impact else met.ticks)


def _end_of_flight(met: Encounter) -> tuple[float, float]:
    shell = met.shell
    ahead = (met.ghost.x - shell.x) * shell.cos + (met.ghost.y - shell.y) * shell.sin
    return shell.x + shell.cos * ahead, shell.y + shell.sin * ahead


def _describe_way(tank: Tank, context: Context, shell: Shell, way: float) -> str:
    met = forecast(tank, shell, way, way)
    if met is None:
        return "is out of reach"
    blocker = _blocker(tank, met.ghost)
    context.draw(outline(met.ghost, SAFE if met.clearance > 0 and not blocker else DANGER))
    if met.clearance <= 0:
        return f"is hit in {_ticks_to_hit(met)} ticks"
    return f"is blocked by {blocker.name}" if blocker else f"is missed by {met.clearance:.0f} px"


def _describe_angle(context: Context, met: Encounter | None, subject: str, color: str) -> None:
    impact = met and met.impact()
    if not met or not impact:
        context.because(subject + " misses")
        return
    _, x, y, plate = impact
    angle = round(degrees(plate.incidence))
    context.because(subject + " meets the {plate} at {incidence}°", plate=plate.name, incidence=angle)
    context.draw(
        outline(met.ghost, color),
        stroke(color, x + 60 * plate.normal_x, y + 60 * plate.normal_y, x, y, met.shell.x, met.shell.y),
        Text(round(x + 75 * plate.normal_x), round(y + 75 * plate.normal_y), f"{angle}°", color),
    )
