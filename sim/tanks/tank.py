"""A tank: the agent that a tree's leaves are given."""

from math import ceil, cos, isfinite, radians, remainder, sin, tau
from typing import TYPE_CHECKING, Literal, get_args

from bt_ai.errors import Error, choices

from .geometry import Solid
from .rules import TICKS_PER_SECOND, TankKind, TankType
from .shell import Shell

if TYPE_CHECKING:
    from .arena import Arena
    from .forecast import Encounter

Ammunition = Literal["regular", "premium", "best"]
"""`best` is premium if the tank has one, and else regular."""

_AMMUNITION = get_args(Ammunition)


class Tank(Solid):
    """Any tree may read any tank's public attributes. It commands its own with `drive`, `turn_turret` and `fire`.

    A command lasts for one tick, and the last one of its kind in a tick wins.
    """

    __slots__ = (
        *("arena", "team", "kind", "type", "speed_factor", "spin_factor", "turret_arc"),
        *("vx", "vy", "spin", "opening_velocity", "tracks", "turret", "premium_shells", "reload_left"),
        *("crew", "hull", "alive", "efficiency", "thrust", "torque", "turret_speed", "reload_time"),
        *("enemies", "cover", "forecasts"),
        *("_left", "_right", "_turret_turn", "_ammunition"),
    )

    def __init__(self, arena: "Arena", name: str, team: str, kind: TankKind, x: float, y: float, angle: float) -> None:
        self.type: TankType = getattr(arena.rules, kind)
        super().__init__(name, x, y, self.type.length, self.type.width, angle)
        self.arena, self.team, self.kind = arena, team, kind
        self.vx = self.vy = self.spin = 0.0
        self.opening_velocity = (0.0, 0.0)
        """The velocity before the latest tick's recoil and driving. The original engine judges a ram by it."""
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
        """What a shot must not run into: obstacles, bonuses, wrecks and friends."""
        self.forecasts: dict[tuple[Shell, float, float], Encounter | None] = {}
        """What `forecast` has worked out in this tick."""
        self._left = self._right = self._turret_turn = 0.0
        self._ammunition: Ammunition | None = None
        self.set_health(self.type.crew, self.type.hull)

    @property
    def moment(self) -> float:
        return self.type.mass * (self.type.length**2 + self.type.width**2) / 12

    def drive(self, left: float, right: float) -> None:
        """Power the tracks, each from -1 (full astern) to 1 (full ahead)."""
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
        """What those track commands add in one tick to the speed along the hull, and to the spin."""
        if left < 0.0:
            left *= self.type.reverse_factor
        if right < 0.0:
            right *= self.type.reverse_factor
        return (left + right) * self.thrust, (left - right) * self.torque

    def set_health(self, crew: int, hull: int) -> None:
        """For the world alone: set crew and hull, within their limits, and all that depends on them."""
        model, rules = self.type, self.arena.rules
        self.crew, self.hull = max(0, min(crew, model.crew)), max(0, min(hull, model.hull))
        self.alive = self.crew > 0 and self.hull > 0
        self.efficiency = rules.least_efficiency + (1 - rules.least_efficiency) * self.crew / model.crew
        force = model.power * self.efficiency / TICKS_PER_SECOND**2
        self.thrust = force / (2 * model.mass)
        self.torque = force * rules.track_lever / self.moment
        self.turret_speed = radians(model.turret_speed) * self.efficiency
        # Without the slack, a quotient that should be whole can round up by a tick.
        reload_time = ceil(model.reload / self.efficiency - 1e-9)
        if self.reload_left:
            self.reload_left = max(0, self.reload_left + reload_time - self.reload_time)
        self.reload_time = reload_time

    def obey(self) -> None:
        """For the world alone: fire, drive and turn the turret as commanded, then forget the commands."""
        left, right, turn, ammunition = self._left, self._right, self._turret_turn, self._ammunition
        self._left = self._right = self._turret_turn = 0.0
        self._ammunition = None
        self.forecasts.clear()
        self.opening_velocity = self.vx, self.vy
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


def _finite(value: float, what: str) -> float:
    if not isfinite(value):
        raise Error(f"{what} is {value}", hint="a command must be a finite number")
    return float(value)
