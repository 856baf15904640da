"""A shell in flight, and how it meets armor."""

from math import acos, inf, log
from typing import TYPE_CHECKING, Literal, NamedTuple

from .geometry import Solid
from .rules import ShellKind, ShellType

if TYPE_CHECKING:
    from .tank import Tank


class Shell(Solid):
    """It flies along its length, at `speed` pixels a tick."""

    __slots__ = ("flown", "flying", "kind", "last_move", "leaving", "shooter", "speed", "type")

    def __init__(self, shooter: "Tank", kind: ShellKind, x: float, y: float, angle: float) -> None:
        self.type: ShellType = getattr(shooter.arena.rules, kind)
        super().__init__(f"{shooter.name}'s {kind} shell", x, y, self.type.length, self.type.width, angle)
        self.shooter, self.kind = shooter, kind
        self.speed = self.type.muzzle_speed
        self.flying = True
        self.flown = 0.0
        """The distance since the muzzle or the last ricochet."""
        self.last_move = self.half_length + shooter.type.gun_length
        """A new shell has come down the barrel, so a muzzle that pokes through something does not shoot past it."""
        self.leaving: Tank | None = shooter
        """The tank that fired or deflected it, which it cannot hit before it has got clear."""


def flight_ticks(distance: float, speed: float, factor: float) -> float:
    """The ticks in which a shell that slows by `factor` before each move covers a distance; inf if it never does."""
    left = 1 - distance * (1 - factor) / (speed * factor)
    return log(left) / log(factor) if left > 0 else inf


class Plate(NamedTuple):
    """The armor that a shell meets. `incidence` is the angle from the plate's outward normal to where it came from."""

    name: Literal["front", "side", "rear"]
    normal_x: float
    normal_y: float
    incidence: float


def struck_plate(hull: Solid, x: float, y: float, shell: Shell) -> Plate:
    """The plate at (x, y), going by the hull's diagonals."""
    x, y, c, s = x - hull.x, y - hull.y, hull.cos, hull.sin
    along, across = x * c + y * s, y * c - x * s
    name: Literal["front", "side", "rear"]
    if abs(across) * hull.half_length > abs(along) * hull.half_width:
        name, normal_x, normal_y = ("side", -s, c) if across > 0 else ("side", s, -c)
    else:
        name, normal_x, normal_y = ("front", c, s) if along > 0 else ("rear", -c, -s)
    facing = -(shell.cos * normal_x + shell.sin * normal_y)
    return Plate(name, normal_x, normal_y, acos(max(-1.0, min(1.0, facing))))
