"""The game's constants, each of which a scenario's `[rules]` can override.

Lengths are pixels and times are ticks. Angles are degrees here, and radians everywhere else.
"""

from typing import Annotated, Literal

from msgspec import Meta, field

from bt_ai.match.world import Rules, Table

TICKS_PER_SECOND = 60

TankKind = Literal["medium", "heavy", "destroyer"]
ShellKind = Literal["regular", "premium"]
BonusKind = Literal["medikit", "repair_kit", "ammo_crate"]

Amount = Annotated[float, Meta(ge=0, le=100_000)]
Count = Annotated[int, Meta(ge=0, le=100_000)]
PositiveCount = Annotated[int, Meta(ge=1, le=100_000)]
Share = Annotated[float, Meta(ge=0, le=1)]
Degrees = Annotated[float, Meta(ge=0, le=180)]
Size = Annotated[float, Meta(ge=1, le=1000)]
FieldSize = Annotated[float, Meta(ge=200, le=20_000)]
HullSize = Annotated[float, Meta(ge=20, le=500)]
TankMass = Annotated[float, Meta(ge=2, le=1000)]
ShellMass = Annotated[float, Meta(ge=0, le=10)]
ShellSpeed = Annotated[float, Meta(ge=0.1, le=200)]
SpeedFactor = Annotated[float, Meta(ge=0.5, le=0.9999)]
Frequency = Annotated[int, Meta(ge=0, le=50)]


class TankType(Table, kw_only=True):
    """The medium tank. The other types state how they differ from it."""

    length: HullSize = 90.0
    width: HullSize = 60.0
    mass: TankMass = 10.0
    power: Amount = 7500.0
    reverse_factor: Share = 0.75
    turret_speed: Degrees = 1.0
    turret_arc: Degrees = 180.0
    gun_length: Size = 67.5
    reload: PositiveCount = 150
    crew: PositiveCount = 100
    hull: PositiveCount = 200
    front_armor: Amount = 175.0
    side_armor: Amount = 150.0
    rear_armor: Amount = 100.0


class Heavy(TankType, kw_only=True):
    length: HullSize = 105.0
    width: HullSize = 75.0
    mass: TankMass = 20.0
    power: Amount = 8500.0
    reverse_factor: Share = 0.65
    turret_speed: Degrees = 0.5
    gun_length: Size = 82.5
    hull: PositiveCount = 250
    front_armor: Amount = 200.0
    side_armor: Amount = 175.0


class Destroyer(TankType, kw_only=True):
    length: HullSize = 112.5
    width: HullSize = 67.5
    mass: TankMass = 15.0
    power: Amount = 5000.0
    reverse_factor: Share = 0.5
    turret_speed: Degrees = 1.5
    turret_arc: Degrees = 15.0
    gun_length: Size = 97.5
    reload: PositiveCount = 135
    hull: PositiveCount = 250
    front_armor: Amount = 250.0
    side_armor: Amount = 125.0


class ShellType(Table, kw_only=True):
    """The regular shell."""

    length: Size = 22.5
    width: Size = 7.5
    mass: ShellMass = 1.0
    muzzle_speed: ShellSpeed = 50 / 3
    speed_factor: SpeedFactor = 0.995
    penetration: Amount = 215.0
    penetration_fades: bool = True
    """Whether penetration falls in proportion to speed."""
    ricochet_angle: Degrees = 60.0
    angle_forgiven: Degrees = 8.0
    damage: Count = 20


class Premium(ShellType, kw_only=True):
    mass: ShellMass = 0.5
    muzzle_speed: ShellSpeed = 40 / 3
    speed_factor: SpeedFactor = 0.99
    penetration: Amount = 250.0
    penetration_fades: bool = False
    ricochet_angle: Degrees = 180.0
    angle_forgiven: Degrees = 0.0
    damage: Count = 35


class TankRules(Rules, kw_only=True):
    width: FieldSize = 1280.0
    height: FieldSize = 800.0
    start_radius: Amount = 320.0
    start_spacing: Degrees = 34.07

    medium: TankType = field(default_factory=TankType)
    heavy: Heavy = field(default_factory=Heavy)
    destroyer: Destroyer = field(default_factory=Destroyer)
    least_efficiency: Annotated[float, Meta(ge=0.01, le=1)] = 0.5
    """The factor on a tank's track power, turret speed and reload rate as its crew nears zero."""
    drag: Annotated[float, Meta(ge=0.1, le=1.9)] = 0.5
    spin_drag: Annotated[float, Meta(ge=1, le=60)] = 20.0
    track_lever: Annotated[float, Meta(ge=0, le=20)] = 2.0

    tank_restitution: Share = 0.65
    restitution: Share = 0.5
    tank_friction: Share = 0.75
    shell_friction: Share = 0.1
    wall_friction: Share = 0.0

    regular: ShellType = field(default_factory=ShellType)
    premium: Premium = field(default_factory=Premium)
    least_shell_speed: ShellSpeed = 5 / 3
    penetration_spread: Annotated[int, Meta(ge=0, le=100)] = 20
    """In percent, either way."""

    ram_speed: Amount = 125.0
    """In pixels a second."""
    ram_damage: Share = 0.003

    bonuses: bool = True
    bonus_size: Size = 30.0
    bonus_lifetime: PositiveCount = 1000
    bonus_period: Annotated[int, Meta(ge=50, le=100_000)] = 1000
    medikits: Frequency = 3
    repair_kits: Frequency = 4
    ammo_crates: Frequency = 2
    medikit_crew: Count = 35
    repair_kit_hull: Count = 50
    ammo_crate_shells: Count = 3

    damage_score: Count = 1
    kill_score: Count = 25
    revive_score: Count = 50
    survival_score: Count = 100
