"""The guards' conditions and actions. Their decisions are in guard.xml."""

from collections.abc import Generator
from dataclasses import dataclass

from pygame import Vector2

import bt_ai
from bt_ai import Context, In, Out, Status

SIZE = (800, 560)
HALF_VIEW = 40
"""Degrees to either side of where a guard faces."""
Spot = tuple[float, float]

nodes = bt_ai.Nodes()


@dataclass
class Guard:
    position: Vector2
    thief: Vector2
    facing: float = 0.0
    sight: float = 0.0

    def step_towards(self, spot: Spot, distance: float) -> bool:
        """Move towards a spot, and return whether the guard has arrived."""
        if (offset := Vector2(spot) - self.position).length() > distance:
            self.facing = offset.as_polar()[1]
        self.position.move_towards_ip(spot, distance)
        return self.position == spot


@nodes.condition
def sees_thief(guard: Guard, context: Context, spot: Out[Spot], reach: float = 200) -> bool:
    """Whether the thief is in the guard's cone of view."""
    guard.sight = reach
    distance, bearing = (guard.thief - guard.position).as_polar()
    off = abs((bearing - guard.facing + 180) % 360 - 180)
    context.because("the thief is {distance:.0f} away and {off:.0f} degrees aside", distance=distance, off=off)
    if seen := distance <= reach and off <= HALF_VIEW:
        spot.set((guard.thief.x, guard.thief.y))
    return seen


@nodes.action
def walk_to(guard: Guard, context: Context, spot: In[Spot], speed: float = 100) -> Status:
    """Walk to a spot, which may move."""
    return Status.SUCCESS if guard.step_towards(spot.get(), speed * context.dt) else Status.RUNNING


@nodes.action
def stroll(guard: Guard, context: Context, speed: float = 60) -> Generator[None, None, Status]:
    """Walk to a random spot."""
    spot = context.random.uniform(40, SIZE[0] - 40), context.random.uniform(40, SIZE[1] - 40)
    while not guard.step_towards(spot, speed * context.dt):
        yield
    return Status.SUCCESS


@nodes.action
def look_around(guard: Guard, context: Context, seconds: float = 1) -> Generator[None, None, Status]:
    """Turn on the spot, half a circle a second."""
    end = context.time + seconds
    while context.time < end:
        guard.facing += 180 * context.dt
        yield
    return Status.SUCCESS
