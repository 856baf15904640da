"""Points and rotated rectangles. They use plain floats, which for a few objects are far faster than arrays."""

from math import cos, hypot, inf, sin

_PARALLEL = 1e-12


class Spot:
    """A named point: anything that a tank can drive to."""

    __slots__ = ("name", "x", "y")

    def __init__(self, name: str, x: float, y: float) -> None:
        self.name, self.x, self.y = name, x, y

    def __repr__(self) -> str:
        return f"<{self.name} at {self.x:.0f}, {self.y:.0f}>"

    def distance(self, other: "Spot") -> float:
        """The distance between the two centres, in pixels."""
        return hypot(other.x - self.x, other.y - self.y)


class Solid(Spot):
    """A rectangle centred on (x, y), whose length lies along the unit vector (`cos`, `sin`)."""

    __slots__ = ("angle", "cos", "half_length", "half_width", "radius", "sin")

    def __init__(self, name: str, x: float, y: float, length: float, width: float, angle: float = 0.0) -> None:
        self.name, self.x, self.y = name, x, y
        self.half_length, self.half_width = length / 2, width / 2
        self.radius = hypot(length, width) / 2
        self.angle, self.cos, self.sin = angle, cos(angle), sin(angle)

    def extent(self, dx: float, dy: float) -> float:
        """How far the rectangle reaches from its centre along a unit vector."""
        along, across = dx * self.cos + dy * self.sin, dy * self.cos - dx * self.sin
        return abs(along) * self.half_length + abs(across) * self.half_width

    def within(self, width: float, height: float) -> bool:
        """Whether the whole rectangle lies on a field of that size."""
        wide, high = self.extent(1, 0) - 1e-6, self.extent(0, 1) - 1e-6
        return wide <= self.x <= width - wide and high <= self.y <= height - high

    def overlaps(self, other: "Solid", move_x: float = 0.0, move_y: float = 0.0) -> bool:
        """Whether the two overlap, now or at any time while this one makes the given move."""
        x, y = other.x - self.x, other.y - self.y
        if hypot(x, y) >= self.radius + other.radius + hypot(move_x, move_y):
            return False
        first, last = 0.0, 1.0
        for dx, dy in ((self.cos, self.sin), (-self.sin, self.cos), (other.cos, other.sin), (-other.sin, other.cos)):
            reach = self.extent(dx, dy) + other.extent(dx, dy) - 1e-6
            enters, leaves = _span(-(x * dx + y * dy), move_x * dx + move_y * dy, reach)
            first, last = max(first, enters), min(last, leaves)
            if first > last:
                return False
        return True

    def ray_distance(self, x: float, y: float, dx: float, dy: float, padding: float) -> float:
        """The distance along a ray from (x, y), with unit direction (dx, dy), to the padded rectangle; inf if none."""
        x, y, c, s = x - self.x, y - self.y, self.cos, self.sin
        enters, leaves = _span(x * c + y * s, dx * c + dy * s, self.half_length + padding)
        enters_across, leaves_across = _span(y * c - x * s, dy * c - dx * s, self.half_width + padding)
        if enters < enters_across:
            enters = enters_across
        if enters < 0.0:
            enters = 0.0
        return enters if enters <= leaves and enters <= leaves_across else inf


def _span(start: float, rate: float, reach: float) -> tuple[float, float]:
    """The range of t in which `start + rate * t` is within `reach` of zero."""
    if rate > _PARALLEL:
        return (-reach - start) / rate, (reach - start) / rate
    if rate < -_PARALLEL:
        return (reach - start) / rate, (-reach - start) / rate
    return (-inf, inf) if abs(start) <= reach else (inf, -inf)


def raycast(solids: list[Solid], x: float, y: float, to_x: float, to_y: float, padding: float) -> Solid | None:
    """The first of `solids` that the line from (x, y) to (to_x, to_y) comes within `padding` of."""
    nearest = hypot(to_x - x, to_y - y)
    if not nearest:
        return None
    dx, dy = (to_x - x) / nearest, (to_y - y) / nearest
    found = None
    for solid in solids:
        off_x, off_y, reach = solid.x - x, solid.y - y, solid.radius + padding
        if -reach < off_y * dx - off_x * dy < reach and -reach < off_x * dx + off_y * dy < nearest + reach:
            distance = solid.ray_distance(x, y, dx, dy, padding)
            if distance < nearest:
                found, nearest = solid, distance
    return found
