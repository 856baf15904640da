"""The tanks, shells and bonuses, and the arena that holds them."""

from math import ceil, cos, isfinite, radians, remainder, sin, tau
from typing import Any, Literal, get_args

from bt_ai.errors import Error, choices

from .geometry import Solid
from .rules import TICKS_PER_SECOND, BonusKind, ShellKind, ShellType, TankKind, TankRules, TankType

Ammunition = Literal["regular", "premium", "best"]
"""`best` is premium if the tank has one, and else regular."""

_AMMUNITION = get_args(Ammunition)


class Bonus(Solid):
    """A medikit, repair kit or ammo crate on the field. It disappears at the tick `expires`."""

    __slots__ = ("expires", "kind")

    def __init__(self, kind: BonusKind, x: float, y: float, rules: TankRules, tick: int) -> None:
        super().__init__(kind.replace("_", " "), x, y, rules.bonus_size, rules.bonus_size)
        self.kind = kind
        self.expires = tick + rules.bonus_lifetime


class Shell(Solid):
    """A shell in flight. It moves along its length at `speed` pixels a tick."""

    __slots__ = ("flown", "flying", "ignored_tank", "kind", "last_move", "shooter", "speed", "type")

    def __init__(self, shooter: "Tank", kind: ShellKind, x: float, y: float, angle: float) -> None:
        self.type: ShellType = getattr(shooter.arena.rules, kind)
        super().__init__(f"{shooter.name}'s {kind} shell", x, y, self.type.length, self.type.width, angle)
        self.shooter, self.kind = shooter, kind
        self.speed = self.type.muzzle_speed
        self.flying = True
        self.flown = 0.0
        """The distance since the muzzle or the last ricochet."""
        self.last_move = self.half_length + shooter.type.gun_length
        """The length of the last move. At first it includes the barrel, so what that pokes through is hit."""
        self.ignored_tank: Tank | None = shooter
        """The tank that fired or deflected the shell. It cannot be hit until the shell has left it."""


class Tank(Solid):
    """The agent of a tank tree. A node may read any tank, and commands its own with `drive`, `turn_turret` and `fire`.

    A command lasts one tick. If it is given twice in a tick, the last one counts.
    """

    __slots__ = (
        *("arena", "team", "kind", "type", "speed_factor", "spin_factor", "turret_arc"),
        *("vx", "vy", "spin", "previous_velocity", "tracks", "turret", "premium_shells", "reload_left"),
        *("crew", "hull", "alive", "efficiency", "thrust", "torque", "turret_speed", "reload_time"),
        *("enemies", "cover", "forecasts"),
        *("_left", "_right", "_turret_turn", "_ammunition"),
    )

    def __init__(self, arena: "Arena", name: str, team: str, kind: TankKind, x: float, y: float, angle: float) -> None:
        self.type: TankType = getattr(arena.rules, kind)
        super().__init__(name, x, y, self.type.length, self.type.width, angle)
        self.arena, self.team, self.kind = arena, team, kind
        self.vx = self.vy = self.spin = 0.0
        self.previous_velocity = (0.0, 0.0)
        """The velocity before the last tick's recoil and driving. The original engine computes ram damage from it."""
        self.turret = 0.0
        """The gun's angle to the hull."""
        self.turret_arc = radians(self.type.turret_arc)
        self.tracks = (0.0, 0.0)
        """The power that the left and right track had in the last tick."""
        self.speed_factor = 1 - arena.rules.drag / self.type.mass
        self.spin_factor = 1 - arena.rules.spin_drag * self.type.mass / self.moment
        self.premium_shells = self.reload_left = self.reload_time = 0
        self.enemies: list[Tank] = []
        """The live tanks of other teams."""
        self.cover: list[Solid] = []
        """The solids that a shot should not hit: obstacles, bonuses, wrecks and friends."""
        self.forecasts: dict[tuple[Shell, float, float], Any] = {}
        """The cache of `forecast.forecast` for this tick."""
        self._left = self._right = self._turret_turn = 0.0
        self._ammunition: Ammunition | None = None
        self.set_health(self.type.crew, self.type.hull)

    @property
    def moment(self) -> float:
        """The hull's moment of inertia."""
        return self.type.mass * (self.type.length**2 + self.type.width**2) / 12

    def drive(self, left: float, right: float) -> None:
        """Set the power of each track, from -1 (full reverse) to 1 (full forward)."""
        if not (-1.0 <= left <= 1.0 and -1.0 <= right <= 1.0):
            left = max(-1.0, min(1.0, _finite(left, "the left track's power")))
            right = max(-1.0, min(1.0, _finite(right, "the right track's power")))
        self._left, self._right = float(left), float(right)

    def turn_turret(self, angle: float) -> None:
        """Turn the turret clockwise on the hull by `angle` radians, or by as much of it as one tick allows."""
        self._turret_turn = _finite(angle, "the turret's turn")

    def fire(self, shell: Ammunition = "regular") -> None:
        """Fire if the gun is loaded and the tank has such a shell."""
        if shell not in _AMMUNITION:
            raise Error(f"there is no {shell!r} shell", hint=choices(str(shell), _AMMUNITION))
        self._ammunition = shell

    def accelerations(self, left: float, right: float) -> tuple[float, float]:
        """The forward and the angular acceleration, per tick, that these track powers give."""
        if left < 0.0:
            left *= self.type.reverse_factor
        if right < 0.0:
            right *= self.type.reverse_factor
        return (left + right) * self.thrust, (left - right) * self.torque

    def set_health(self, crew: int, hull: int) -> None:
        """Set crew and hull, clamped to their limits, and update what depends on them. Nodes must not call this."""
        spec, rules = self.type, self.arena.rules
        self.crew, self.hull = max(0, min(crew, spec.crew)), max(0, min(hull, spec.hull))
        self.alive = self.crew > 0 and self.hull > 0
        self.efficiency = rules.least_efficiency + (1 - rules.least_efficiency) * self.crew / spec.crew
        force = spec.power * self.efficiency / TICKS_PER_SECOND**2
        self.thrust = force / (2 * spec.mass)
        self.torque = force * rules.track_lever / self.moment
        self.turret_speed = radians(spec.turret_speed) * self.efficiency
        # The epsilon keeps rounding error from adding a tick to a whole quotient.
        reload_time = ceil(spec.reload / self.efficiency - 1e-9)
        if self.reload_left:
            self.reload_left = max(0, self.reload_left + reload_time - self.reload_time)
        self.reload_time = reload_time

    def apply_commands(self) -> None:
        """Fire, drive and turn the turret as commanded, then clear the commands. Nodes must not call this."""
        left, right, turn, ammunition = self._left, self._right, self._turret_turn, self._ammunition
        self._left = self._right = self._turret_turn = 0.0
        self._ammunition = None
        self.forecasts.clear()
        self.previous_velocity = self.vx, self.vy
        if not self.alive:
            left = right = turn = 0.0
        elif ammunition and not self.reload_left:
            self._shoot(ammunition)
        if self.reload_left:
            self.reload_left -= 1

        self.tracks = left, right
        if left or right:
            thrust, torque = self.accelerations(left, right)
            self.vx += thrust * self.cos
            self.vy += thrust * self.sin
            self.spin += torque
        self.vx *= self.speed_factor
        self.vy *= self.speed_factor
        self.spin *= self.spin_factor

        if turn:
            most, arc = self.turret_speed, self.turret_arc
            turret = self.turret + (most if turn > most else -most if turn < -most else turn)
            if not -arc <= turret <= arc:
                turret = remainder(turret, tau) if arc >= tau / 2 else max(-arc, min(arc, turret))
            self.turret = turret

    def _shoot(self, ammunition: Ammunition) -> None:
        premium = ammunition != "regular" and self.premium_shells > 0
        if ammunition == "premium" and not premium:
            return
        self.premium_shells -= premium
        self.reload_left = self.reload_time
        angle, reach = self.angle + self.turret, self.type.gun_length
        x, y = self.x + reach * cos(angle), self.y + reach * sin(angle)
        shell = Shell(self, "premium" if premium else "regular", x, y, angle)
        recoil = shell.speed * shell.type.mass / self.type.mass
        self.vx -= recoil * shell.cos
        self.vy -= recoil * shell.sin
        self.arena.shells.append(shell)


class Arena:
    """The field and everything on it. A node reads it as `tank.arena`, and must not change it.

    It holds neither the random generators nor the bonus schedule, so a tree cannot read the future from it.
    """

    __slots__ = ("bonuses", "obstacles", "rules", "scores", "shells", "tanks", "tick")

    def __init__(self, rules: TankRules) -> None:
        self.rules = rules
        self.tick = 0
        self.tanks: list[Tank] = []
        """All tanks, including wrecks."""
        self.shells: list[Shell] = []
        self.bonuses: list[Bonus] = []
        self.obstacles: list[Solid] = []
        self.scores: dict[str, int] = {}

    def update_enemies_and_cover(self) -> None:
        """Refresh each tank's `enemies` and `cover`. The world calls this when tanks or bonuses come or go."""
        for tank in self.tanks:
            tank.enemies = [other for other in self.tanks if other.alive and other.team != tank.team]
            harmless = [other for other in self.tanks if other is not tank and other not in tank.enemies]
            tank.cover = [*self.obstacles, *self.bonuses, *harmless]


def _finite(value: float, what: str) -> float:
    if not isfinite(value):
        raise Error(f"{what} is {value}", hint="a command must be a finite number")
    return float(value)
