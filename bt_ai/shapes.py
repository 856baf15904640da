"""Shapes that a world or a leaf draws: plain data in world units, with x right, y down and clockwise radians.

A colour is `#rrggbb` or `#rrggbbaa`, and an empty one is not painted. Stroke widths and text sizes are in screen
pixels, so they stay legible at any zoom. Shapes are stored in recordings: round figures that need no precision.
"""

import struct
from collections.abc import Sequence

from msgspec import Struct

UNIT = struct.Struct("<3f")
"""One entry of `Frame.units`: x, y and radius."""
NOWHERE = (1e9, 1e9, 0.0)


class _Shape(Struct, frozen=True, array_like=True, tag=True, gc=False):
    pass


class Circle(_Shape, frozen=True):
    """A circle around (x, y)."""

    x: float
    y: float
    radius: float
    fill: str = ""
    stroke: str = ""
    dashed: bool = False


class Box(_Shape, frozen=True):
    """A rectangle around (x, y) whose length lies along `angle`."""

    x: float
    y: float
    length: float
    width: float
    angle: float = 0.0
    fill: str = ""
    stroke: str = ""
    corner: float = 0.0
    dashed: bool = False


class Line(_Shape, frozen=True):
    """A line through `points`: x0, y0, x1, y1 and so on. With a `fill` it is closed into a polygon."""

    points: Sequence[float]
    stroke: str = ""
    width: float = 1.5
    dashed: bool = False
    arrow: bool = False
    fill: str = ""


class Text(_Shape, frozen=True):
    """Plain text, centred on (x, y)."""

    x: float
    y: float
    text: str
    color: str = "#e8ecf2"
    size: float = 11.0


class Dots(_Shape, frozen=True):
    """Many equal discs, drawn at once. `points` is x, y, x, y ... as little-endian float32."""

    points: bytes
    radius: float
    fill: str


class Segments(_Shape, frozen=True):
    """Many straight lines, drawn at once. `points` is x0, y0, x1, y1 ... as little-endian float32."""

    points: bytes
    stroke: str
    width: float = 1.0


class Group(_Shape, frozen=True):
    """Shapes that are turned by `angle` and then moved to (x, y). Build the parts once and place them every frame."""

    x: float
    y: float
    angle: float
    parts: "Sequence[Shape]"


Shape = Circle | Box | Line | Text | Dots | Segments | Group


class Frame(Struct, frozen=True, array_like=True):
    """A picture of a world at one tick: its width and height, and the shapes in it."""

    size: tuple[float, float]
    shapes: Sequence[Shape]
    units: bytes = b""
    """Where to click for each member of the world, in order: x, y, radius as little-endian float32."""
