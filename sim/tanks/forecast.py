"""Where a tank will be when a shell gets to it, and what the shell will do there."""

from math import cos, hypot, inf, sin

from .geometry import Solid, first_in_line
from .shell import Plate, Shell, flight_ticks, struck_plate
from .tank import Tank

_LEG_TICKS = 20
"""A turning hull is taken to keep one heading for this long, which puts it out by a pixel or two."""


def glide(factor: float, ticks: float) -> float:
    """How far a speed of 1 carries in so many ticks, when it is multiplied by `factor` before each."""
    return float(factor * (1 - factor**ticks) / (1 - factor))


def push(factor: float, ticks: float) -> float:
    """How far a gain in speed of 1 a tick carries in so many ticks, from rest."""
    return factor / (1 - factor) * (ticks - glide(factor, ticks))


class Ghost(Solid):
    """A tank after it has held two track commands for some ticks. Walls stop it, and nothing else does."""

    __slots__ = ("vx", "vy")

    def __init__(self, tank: Tank, left: float, right: float, ticks: float) -> None:
        thrust, torque = tank.accelerations(left, right)
        damping, spin_damping = tank.speed_factor, tank.spin_factor
        carry, spin_carry = damping / (1 - damping), spin_damping / (1 - spin_damping)
        top_speed, top_spin = thrust * carry, torque * spin_carry
        # Speed and spin each near their top value geometrically, so a whole leg has a closed form.
        extra_angle = (tank.spin - top_spin) * spin_carry
        legs = int(ticks / _LEG_TICKS) + 1 if thrust and abs(top_spin) + abs(tank.spin) > 0.002 else 1
        leg = ticks / legs
        kept = damping**leg
        x, y, vx, vy = tank.x, tank.y, tank.vx, tank.vy
        for index in range(legs):
            when = (index + 0.45) * leg
            heading = tank.angle + top_spin * when + extra_angle * (1 - spin_damping**when)
            top_x, top_y = top_speed * cos(heading), top_speed * sin(heading)
            x += top_x * leg + (vx - top_x) * carry * (1 - kept)
            y += top_y * leg + (vy - top_y) * carry * (1 - kept)
            vx, vy = top_x + (vx - top_x) * kept, top_y + (vy - top_y) * kept

        self.name, self.radius = tank.name, tank.radius
        self.half_length, self.half_width = tank.half_length, tank.half_width
        self.angle = angle = tank.angle + top_spin * ticks + extra_angle * (1 - spin_damping**ticks)
        self.cos, self.sin = cos(angle), sin(angle)
        rules, radius = tank.arena.rules, tank.radius
        if not radius < x < rules.width - radius:
            x, vx = _between_walls(x, vx, self.extent(1, 0), rules.width)
        if not radius < y < rules.height - radius:
            y, vy = _between_walls(y, vy, self.extent(0, 1), rules.height)
        self.x, self.y, self.vx, self.vy = x, y, vx, vy


def _between_walls(place: float, speed: float, extent: float, size: float) -> tuple[float, float]:
    if place < extent:
        return extent, 0.0
    return (size - extent, 0.0) if place > size - extent else (place, speed)


class Encounter:
    """A shell passing a ghost. For the few ticks that this takes, both are taken to move steadily."""

    __slots__ = ("_dx", "_dy", "_speed", "_x", "_y", "clearance", "ghost", "shell", "ticks")

    def __init__(self, shell: Shell, ghost: Ghost, ticks: float, distance: float) -> None:
        self.shell, self.ghost, self.ticks = shell, ghost, ticks
        self._x, self._y = shell.x + shell.cos * distance, shell.y + shell.sin * distance
        speed = shell.speed * shell.type.speed_factor**ticks
        vx, vy = shell.cos * speed - ghost.vx, shell.sin * speed - ghost.vy
        self._speed = hypot(vx, vy) or 1.0
        self._dx, self._dy = dx, dy = vx / self._speed, vy / self._speed
        aside = abs((ghost.y - self._y) * dx - (ghost.x - self._x) * dy)
        self.clearance = aside - ghost.extent(-dy, dx) - shell.half_width * (abs(dx) + abs(dy))
        """By how many pixels the shell misses. Below zero it hits."""

    def impact(self) -> tuple[float, float, float, Plate] | None:
        """In how many ticks the shell strikes, at which x and y, and on which plate."""
        ghost, dx, dy = self.ghost, self._dx, self._dy
        run_up = 4 * ghost.radius
        distance = ghost.entry(self._x - dx * run_up, self._y - dy * run_up, dx, dy, self.shell.half_width) - run_up
        if distance == inf:
            return None
        x, y = self._x + dx * distance, self._y + dy * distance
        ticks = max(0.0, self.ticks + (distance - self.shell.half_length) / self._speed)
        return ticks, x, y, struck_plate(ghost, x, y, self.shell)


def forecast(tank: Tank, shell: Shell, left: float, right: float) -> Encounter | None:
    """How a shell passes a tank that holds those track commands, or None if it is past or falls short."""
    key = shell, left, right
    if key not in tank.forecasts:
        tank.forecasts[key] = _forecast(tank, shell, left, right)
    return tank.forecasts[key]


def _forecast(tank: Tank, shell: Shell, left: float, right: float) -> Encounter | None:
    ahead = (tank.x - shell.x) * shell.cos + (tank.y - shell.y) * shell.sin
    if ahead < -tank.radius or shell.leaving is tank or not shell.flying:
        return None
    # A tank that moves along the shell's path meets it sooner or later than it would where it stands.
    for _ in range(2):
        distance = max(0.0, ahead - tank.half_width)
        ticks = flight_ticks(distance, shell.speed, shell.type.speed_factor)
        if ticks == inf:
            return None
        ghost = Ghost(tank, left, right, ticks)
        before, ahead = ahead, (ghost.x - shell.x) * shell.cos + (ghost.y - shell.y) * shell.sin
        if abs(ahead - before) < tank.radius:
            break
    return Encounter(shell, ghost, ticks, distance)


def soonest_hit(tank: Tank, left: float, right: float, margin: float) -> Encounter | None:
    """The first shell to come within `margin` of a tank that holds those track commands."""
    soonest = None
    for shell in tank.arena.shells:
        x, y, dx, dy = tank.x - shell.x, tank.y - shell.y, shell.cos, shell.sin
        ahead = x * dx + y * dy
        if ahead < -tank.radius:
            continue
        # A generous guess at how far the tank can get spares most shells the forecast.
        carry = tank.speed_factor / (1 - tank.speed_factor)
        reach = tank.radius + shell.radius + margin + abs(tank.vy * dx - tank.vx * dy) * carry
        if left or right:
            ticks = flight_ticks(ahead, shell.speed, shell.type.speed_factor)
            reach += 2 * tank.thrust * carry * (ticks - carry / 2 if ticks > carry else carry / 2)
        if abs(y * dx - x * dy) > reach:
            continue
        met = forecast(tank, shell, left, right)
        if met and met.clearance < margin and (not soonest or met.ticks < soonest.ticks):
            end_x, end_y = shell.x + dx * (ahead - tank.radius), shell.y + dy * (ahead - tank.radius)
            shield = first_in_line(tank.cover, shell.x, shell.y, end_x, end_y, 0.0)
            # A friend may drive off, so only what lies still is trusted as a shield.
            if shield is None or (isinstance(shield, Tank) and shield.alive):
                soonest = met
    return soonest
