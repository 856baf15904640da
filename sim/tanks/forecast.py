"""Closed-form predictions of where a tank will be when a shell reaches it, and of whether the shell will hit."""

from math import cos, hypot, inf, log, sin

from .armor import Plate, plate_at
from .entities import Shell, Tank
from .geometry import Solid, raycast

_SEGMENT_TICKS = 20
"""A turning hull is assumed to keep one heading for this many ticks, which causes an error of a pixel or two."""


def coast_distance(factor: float, ticks: float) -> float:
    """The distance covered in `ticks` from a speed of 1 that is multiplied by `factor` before each move."""
    return float(factor * (1 - factor**ticks) / (1 - factor))


def thrust_distance(factor: float, ticks: float) -> float:
    """The distance covered in `ticks` from rest, with an acceleration of 1 and the damping `factor`."""
    return factor / (1 - factor) * (ticks - coast_distance(factor, ticks))


def flight_ticks(distance: float, speed: float, factor: float) -> float:
    """The ticks in which a shell that slows by `factor` before each move covers a distance; inf if it never does."""
    left = 1 - distance * (1 - factor) / (speed * factor)
    return log(left) / log(factor) if left > 0 else inf


class PredictedPose(Solid):
    """A tank's position, angle and velocity after holding two track powers for some ticks. Only walls stop it."""

    __slots__ = ("vx", "vy")

    def __init__(self, tank: Tank, left: float, right: float, ticks: float) -> None:
        thrust, torque = tank.accelerations(left, right)
        damping, spin_damping = tank.speed_factor, tank.spin_factor
        carry, spin_carry = damping / (1 - damping), spin_damping / (1 - spin_damping)
        top_speed, top_spin = thrust * carry, torque * spin_carry
        # Speed and spin approach their limits geometrically, so each segment has a closed form.
        extra_angle = (tank.spin - top_spin) * spin_carry
        legs = int(ticks / _SEGMENT_TICKS) + 1 if thrust and abs(top_spin) + abs(tank.spin) > 0.002 else 1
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


def _between_walls(position: float, speed: float, extent: float, size: float) -> tuple[float, float]:
    if position < extent:
        return extent, 0.0
    return (size - extent, 0.0) if position > size - extent else (position, speed)


class ShellPass:
    """A shell's pass by a predicted pose. Both are assumed to keep their velocity for the few ticks that it takes."""

    __slots__ = ("_dx", "_dy", "_speed", "_x", "_y", "clearance", "pose", "shell", "ticks")

    def __init__(self, shell: Shell, pose: PredictedPose, ticks: float, distance: float) -> None:
        self.shell, self.pose, self.ticks = shell, pose, ticks
        self._x, self._y = shell.x + shell.cos * distance, shell.y + shell.sin * distance
        speed = shell.speed * shell.type.speed_factor**ticks
        vx, vy = shell.cos * speed - pose.vx, shell.sin * speed - pose.vy
        self._speed = hypot(vx, vy) or 1.0
        self._dx, self._dy = dx, dy = vx / self._speed, vy / self._speed
        aside = abs((pose.y - self._y) * dx - (pose.x - self._x) * dy)
        self.clearance = aside - pose.extent(-dy, dx) - shell.half_width * (abs(dx) + abs(dy))
        """By how many pixels the shell misses. Below zero it hits."""

    def impact(self) -> tuple[float, float, float, Plate] | None:
        """The ticks until the shell hits, the x and y of the hit, and the plate. None if it misses."""
        pose, dx, dy = self.pose, self._dx, self._dy
        back_off = 4 * pose.radius
        start_x, start_y = self._x - dx * back_off, self._y - dy * back_off
        distance = pose.ray_distance(start_x, start_y, dx, dy, self.shell.half_width) - back_off
        if distance == inf:
            return None
        x, y = self._x + dx * distance, self._y + dy * distance
        ticks = max(0.0, self.ticks + (distance - self.shell.half_length) / self._speed)
        return ticks, x, y, plate_at(pose, x, y, self.shell)


def forecast(tank: Tank, shell: Shell, left: float, right: float) -> ShellPass | None:
    """Predict a shell's pass by a tank that holds these track powers. None if it has passed or falls short."""
    key = shell, left, right
    if key not in tank.forecasts:
        tank.forecasts[key] = _forecast(tank, shell, left, right)
    prediction: ShellPass | None = tank.forecasts[key]
    return prediction


def _forecast(tank: Tank, shell: Shell, left: float, right: float) -> ShellPass | None:
    ahead = (tank.x - shell.x) * shell.cos + (tank.y - shell.y) * shell.sin
    if ahead < -tank.radius or shell.ignored_tank is tank or not shell.flying:
        return None
    # A tank that moves along the shell's path meets it sooner or later than it would where it stands.
    for _ in range(2):
        distance = max(0.0, ahead - tank.half_width)
        ticks = flight_ticks(distance, shell.speed, shell.type.speed_factor)
        if ticks == inf:
            return None
        pose = PredictedPose(tank, left, right, ticks)
        before, ahead = ahead, (pose.x - shell.x) * shell.cos + (pose.y - shell.y) * shell.sin
        if abs(ahead - before) < tank.radius:
            break
    return ShellPass(shell, pose, ticks, distance)


def earliest_hit(tank: Tank, left: float, right: float, margin: float) -> ShellPass | None:
    """The first shell to come within `margin` of a tank that holds these track powers, or None."""
    earliest = None
    for shell in tank.arena.shells:
        x, y, dx, dy = tank.x - shell.x, tank.y - shell.y, shell.cos, shell.sin
        ahead = x * dx + y * dy
        if ahead < -tank.radius:
            continue
        # An upper bound on how far the tank can move rules out most shells without a forecast.
        carry = tank.speed_factor / (1 - tank.speed_factor)
        reach = tank.radius + shell.radius + margin + abs(tank.vy * dx - tank.vx * dy) * carry
        if left or right:
            ticks = flight_ticks(ahead, shell.speed, shell.type.speed_factor)
            reach += 2 * tank.thrust * carry * (ticks - carry / 2 if ticks > carry else carry / 2)
        if abs(y * dx - x * dy) > reach:
            continue
        prediction = forecast(tank, shell, left, right)
        if prediction and prediction.clearance < margin and (not earliest or prediction.ticks < earliest.ticks):
            end_x, end_y = shell.x + dx * (ahead - tank.radius), shell.y + dy * (ahead - tank.radius)
            blocker = raycast(tank.cover, shell.x, shell.y, end_x, end_y, 0.0)
            # A friend may drive away, so only things that stay still count as cover.
            if blocker is None or (isinstance(blocker, Tank) and blocker.alive):
                earliest = prediction
    return earliest
