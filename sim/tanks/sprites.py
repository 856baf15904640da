"""The fixed shapes of the ground, tanks, shells and bonuses, each centred on its origin and facing right."""

from bt_ai.shapes import Box, Circle, Group, Line, Shape

from .entities import Tank
from .geometry import Solid
from .rules import BonusKind, ShellKind, ShellType

GROUND = "#1b212b"
WRECK = "#737b88"
CREW_COLOR = "#6fdc9a"
HULL_COLOR = "#7fb8f5"
SHELL_COLORS: dict[ShellKind, str] = {"regular": "#ffe2a1", "premium": "#ff7ad9"}
_OUTLINE_COLOR = "#0d1016"
_GRID = 80
_TREAD_PITCH = 11
_TURRET_HALVES = {
    "heavy": [(-0.8, 0.36), (-0.5, 0.6), (0.4, 0.6), (0.72, 0.3)],
    "destroyer": [(-0.9, 0.54), (0.2, 0.54), (0.95, 0.2)],
}


def blend(color: str, other: str, share: float) -> str:
    """Interpolate from `color` to `other` by `share`, from 0 to 1."""
    pairs = zip(bytes.fromhex(color[1:7]), bytes.fromhex(other[1:7]), strict=True)
    return "#" + bytes(round(start + (end - start) * share) for start, end in pairs).hex()


def ground(width: float, height: float, obstacles: list[Solid]) -> Group:
    parts: list[Shape] = [Box(width / 2, height / 2, width, height, fill=GROUND)]
    parts += [Line((x, 0, x, height), "#222a36", 1) for x in range(_GRID, int(width), _GRID)]
    parts += [Line((0, y, width, y), "#222a36", 1) for y in range(_GRID, int(height), _GRID)]
    parts.append(Line((0, 0, width, 0, width, height, 0, height, 0, 0), "#4a566a", 2))
    for block in obstacles:
        x, y, length, depth = block.x, block.y, 2 * block.half_length, 2 * block.half_width
        parts += [
            Box(x + 4, y + 5, length, depth, fill="#00000055", corner=4),
            Box(x, y, length, depth, fill="#3b4556", stroke="#66748b", corner=3),
            Box(x, y, length * 0.8, depth * 0.8, fill="#465165", stroke="#313a49", corner=3),
        ]
    return Group(0, 0, 0, tuple(parts))


def hull(tank: Tank, color: str) -> tuple[Shape, ...]:
    front, side = tank.half_length, tank.half_width
    track = side * 0.44
    parts: list[Shape] = []
    for y in (track / 2 - side, side - track / 2):
        parts.append(Box(0, round(y, 1), 2 * front, round(track, 1), fill="#3a414d", stroke=_OUTLINE_COLOR, corner=4))
    # One zigzag draws every tread of both tracks: the deck hides its middle.
    treads: list[float] = []
    for index, x in enumerate(range(7 - int(front), int(front) - 4, _TREAD_PITCH)):
        edge = side if index % 2 else -side
        treads += [x, 0, x, edge, x, -edge, x, 0]
    parts.append(Line(tuple(treads), "#171b22", 1))
    deck = _mirrored(front, side, (-0.96, 0.68), (0.74, 0.68), (0.98, 0.46))
    glacis = _mirrored(front, side, (0.62, 0.6), (0.72, 0.6), (0.92, 0.42))
    parts += [
        Line(deck, _OUTLINE_COLOR, 1, fill=blend(color, GROUND, 0.42)),
        Line(glacis, fill=blend(color, GROUND, 0.12)),
        Line(_mirrored(front, side, (-0.87, 0.42), (-0.62, 0.42)), fill=blend(color, _OUTLINE_COLOR, 0.72)),
    ]
    return tuple(parts)


def turret(tank: Tank, color: str) -> tuple[Shape, ...]:
    size, gun = tank.half_width, tank.type.gun_length - 6
    steel, shade = blend(color, "#ffffff", 0.35), blend(color, _OUTLINE_COLOR, 0.4)
    bore = {"medium": 7, "heavy": 11, "destroyer": 8}[tank.kind]
    parts: list[Shape] = [
        Box(gun / 2, 0, gun, bore, fill=steel, stroke=_OUTLINE_COLOR),
        Box(gun - 4, 0, 10, bore + 4, fill=shade, stroke=_OUTLINE_COLOR, corner=2),
    ]
    if tank.kind == "medium":
        parts.append(Circle(0, 0, round(size * 0.62, 1), color, _OUTLINE_COLOR))
    else:
        parts.append(Line(_mirrored(size, size, *_TURRET_HALVES[tank.kind]), _OUTLINE_COLOR, 1, fill=color))
    parts.append(Circle(round(-size * 0.18, 1), round(-size * 0.16, 1), round(size * 0.2, 1), shade))
    return tuple(parts)


def scorch(tank: Tank) -> tuple[Shape, ...]:
    size = round(tank.half_width)
    return Circle(-size / 2, 4, size * 0.75, "#0b0d1199"), Circle(8, -6, size / 2, "#0b0d11aa")


def shell(kind: ShellKind, spec: ShellType) -> tuple[Shape, ...]:
    return (Line(_mirrored(spec.length / 2, spec.width / 2, (-1, 1), (0.35, 1), (1, 0.1)), fill=SHELL_COLORS[kind]),)


def bonus(kind: BonusKind, size: float) -> tuple[Shape, ...]:
    color = {"medikit": CREW_COLOR, "repair_kit": HULL_COLOR, "ammo_crate": SHELL_COLORS["premium"]}[kind]
    back, unit = blend(color, GROUND, 0.78), size / 30
    parts: list[Shape] = [Box(0, 0, size, size, fill=back, stroke=color, corner=6 * unit)]
    if kind == "medikit":
        parts += [Box(0, 0, 18 * unit, 6 * unit, fill=color), Box(0, 0, 6 * unit, 18 * unit, fill=color)]
    elif kind == "repair_kit":
        spanner = (
            Box(-3 * unit, 0, 18 * unit, 5 * unit, fill=color, corner=2 * unit),
            Circle(6 * unit, 0, 6.5 * unit, color),
            Box(10 * unit, 0, 8 * unit, 5 * unit, fill=back),
        )
        parts.append(Group(0, 0, -0.785, spanner))
    else:
        cartridge = (Line(_mirrored(9 * unit, 2.5 * unit, (-1, 1), (0.4, 1), (1, 0.1)), fill=color),)
        parts += [Group(x * unit, 0, -1.571, cartridge) for x in (-7, 0, 7)]
    return tuple(parts)


def _mirrored(scale_x: float, scale_y: float, *half: tuple[float, float]) -> tuple[float, ...]:
    """A polygon from one of its halves, mirrored in the x axis."""
    corners = [*half, *((x, -y) for x, y in reversed(half))]
    return tuple(round(value, 1) for x, y in corners for value in (x * scale_x, y * scale_y))
