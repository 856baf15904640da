"""The tables of a tank scenario."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, field

from bt_ai.match.world import Setup, Table, Unit

from .rules import BonusKind, Count, ShellKind, TankKind, TankRules

Heading = Annotated[float, Meta(ge=-3600, le=3600)]
Side = Annotated[float, Meta(ge=1, le=20_000)]
Speed = Annotated[float, Meta(ge=-20, le=20)]


class TankUnit(Unit, kw_only=True):
    type: TankKind = "medium"
    position: tuple[float, float] | None = None
    """Without one the tank starts on the circle."""
    heading: Heading | None = None
    """In degrees. Without one the tank faces the centre."""
    velocity: tuple[Speed, Speed] = (0.0, 0.0)
    """In pixels a tick."""
    crew: Count | None = None
    hull: Count | None = None
    premium_shells: Count = 0


class PlacedBonus(Table, kw_only=True):
    type: BonusKind
    position: tuple[float, float]


class PlacedObstacle(Table, kw_only=True):
    position: tuple[float, float]
    size: tuple[Side, Side] = (150.0, 150.0)


class PlacedShell(Table, kw_only=True):
    """A shell that is in flight from the start, at muzzle speed."""

    position: tuple[float, float]
    heading: Heading = 0.0
    type: ShellKind = "regular"
    shooter: str = ""
    """By default the last unit."""


class TankSetup(Setup, kw_only=True):
    rules: TankRules = field(default_factory=TankRules)
    unit: Sequence[TankUnit] = ()
    bonus: Sequence[PlacedBonus] = ()
    obstacle: Sequence[PlacedObstacle] = ()
    shell: Sequence[PlacedShell] = ()
