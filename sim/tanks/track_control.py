"""Steering: track powers that turn and move a tank, and detours around obstacles."""

from math import copysign, hypot

from .entities import Tank
from .geometry import Solid, Spot, raycast

_SPIN_LEAD = 13.0
"""A hull keeps turning long after its tracks stop, so steer by where it will point in this many ticks."""
_TURN_GAIN = 6.0
"""Track power for each radian of error."""
_THROTTLE_ARC = 0.9
"""With more error than this, in radians, the tank turns on the spot."""
_CLEARANCE = 8.0


def steer(tank: Tank, error: float, throttle: float) -> None:
    """Turn clockwise by `error` radians, and move at `throttle` (-1 to 1) as far as the hull points the right way."""
    turn = _TURN_GAIN * (error - _SPIN_LEAD * tank.spin)
    if -_THROTTLE_ARC < error < _THROTTLE_ARC and throttle:
        throttle *= 1 - error * error / _THROTTLE_ARC**2
    elif throttle := _throttle_away_from_walls(tank):
        turn = max(-1.0, min(1.0, turn))
    left, right = throttle + turn, throttle - turn
    tank.drive(1.0 if left > 1 else -1.0 if left < -1 else left, 1.0 if right > 1 else -1.0 if right < -1 else right)


def _throttle_away_from_walls(tank: Tank) -> float:
    """The throttle that makes room to turn. The tracks are too weak to turn a hull that is pressed against a wall."""
    rules, room = tank.arena.rules, tank.radius
    away_x = (tank.x < room) - (tank.x > rules.width - room)
    away_y = (tank.y < room) - (tank.y > rules.height - room)
    return away_x * tank.cos + away_y * tank.sin


def first_obstacle(tank: Tank, goal: Spot) -> Solid | None:
    """The first obstacle or tank between the tank and its goal, or None."""
    solids: list[Solid] = [*tank.arena.obstacles, *tank.arena.tanks]
    solids.remove(tank)
    block = raycast(solids, tank.x, tank.y, goal.x, goal.y, tank.half_width)
    if block is None or block is goal:
        return None
    ahead = (block.x - tank.x) * (goal.x - tank.x) + (block.y - tank.y) * (goal.y - tank.y)
    return block if ahead > 0 else None


def is_beside_occupied_goal(tank: Tank, goal: Spot, block: Solid) -> bool:
    """Whether the block stands on the goal and the tank is next to the block."""
    return block.distance(goal) < block.radius and block.distance(tank) < block.radius + tank.radius + 3 * _CLEARANCE


def detour_point(tank: Tank, goal: Spot, block: Solid) -> tuple[float, float]:
    """A point beside the block, on the goal's side of it unless a wall is there."""
    arena = tank.arena
    x, y = block.x - tank.x, block.y - tank.y
    side = copysign(1.0, x * (goal.y - tank.y) - y * (goal.x - tank.x))
    scale = side * (block.radius + tank.radius + _CLEARANCE) / (hypot(x, y) or 1.0)
    for way in (scale, -scale):
        beside_x, beside_y = block.x - y * way, block.y + x * way
        edge = tank.half_width
        if edge < beside_x < arena.rules.width - edge and edge < beside_y < arena.rules.height - edge:
            return beside_x, beside_y
    return goal.x, goal.y
