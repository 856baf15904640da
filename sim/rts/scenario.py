"""The keys of an RTS scenario."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, field

from bt_ai.match.world import Rules, Setup, Table, Unit

TICKS_PER_SECOND = 30
MAX_UNITS = 50_000
MAX_WALLS = 400
MAX_SIDE = 100_000

Amount = Annotated[float, Meta(ge=0, le=1e12)]
Side = Annotated[float, Meta(gt=0, le=MAX_SIDE)]
Point = tuple[float, float]
Area = tuple[float, float, float, float]


class RtsRules(Rules, kw_only=True):
    size: tuple[Side, Side] = (100.0, 100.0)


class RtsUnit(Unit, kw_only=True):
    position: Point | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_UNITS)] | None = None
    area: Area | None = None
    speed: Amount = 3.0
    radius: Annotated[float, Meta(ge=0.01, le=1000)] = 0.4
    health: Annotated[float, Meta(gt=0, le=1e12)] = 100.0
    damage: Amount = 10.0
    reload: Amount = 1.0
    weapon_range: Amount = 2.0
    reaction_radius: Amount = 6.0
    help_radius: Amount = 4.0
    help_range: Amount = 10.0
    leash: Amount = 12.0
    patience: Amount = 10.0


class Wall(Table, kw_only=True):
    box: Area


class OrderTable(Table, kw_only=True):
    unit: str
    do: Literal["move", "attack", "hold"]
    tick: Annotated[int, Meta(ge=0)] = 0
    to: Point | None = None
    target: str = ""


class RtsSetup(Setup, kw_only=True):
    rules: RtsRules = field(default_factory=RtsRules)
    unit: Sequence[RtsUnit] = ()
    wall: Annotated[Sequence[Wall], Meta(max_length=MAX_WALLS)] = ()
    order: Sequence[OrderTable] = ()
