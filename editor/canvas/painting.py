"""Painting a scene with its highlights and badges."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap, QTransform

from ..widgets import theme
from .node_card import BLEED, badge_picture, picture_of
from .scene import Scene

LEGIBLE_ZOOM = 0.34
"""Below this zoom no text can be read, and nodes are plain blocks."""


class Highlight(NamedTuple):
    """The colour and sign that a status or a coverage finding gives to a node."""

    color: str
    sign: str = ""
    strength: float = 1.0
    active: bool = False
    """The line from its parent is highlighted too."""


@dataclass
class Decorations:
    highlights: Mapping[int, Highlight] = field(default_factory=dict)
    order: Mapping[int, int] = field(default_factory=dict)
    current: int | None = None
    """The node at the current step."""
    badges: Mapping[int, tuple[str, str]] = field(default_factory=dict)
    """A sign and its colour: a problem, a breakpoint or a forced result."""


def paint_scene(
    painter: QPainter,
    scene: Scene,
    area: QRectF,
    transform: QTransform,
    decorations: Decorations,
    selected: Collection[int],
    exact: bool = True,
) -> None:
    """Paint an area of a scene. With `exact` off, as while zooming, cards are stretched from a few cached sizes."""
    zoom, colors = transform.m11(), theme.colors
    shown = scene.within(area.adjusted(-20, -20, 20, 20))
    painter.setTransform(transform)
    _paint_lines(painter, scene, area, zoom, decorations)
    if zoom < LEGIBLE_ZOOM:
        _paint_blocks(painter, scene, shown, decorations, selected)
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for index in shown:
        if index in selected or index == decorations.current:
            painter.setPen(QPen(theme.color(colors.warning if index == decorations.current else colors.text), 1.6))
            corner = scene.cards[index].corner + 3
            painter.drawRoundedRect(scene.rectangle(index).adjusted(-4, -4, 4, 4), corner, corner)
    density = painter.device().devicePixelRatioF()
    scale = density * (zoom if exact else 2 ** math.ceil(math.log2(zoom)))
    stretch = zoom / scale
    painter.setTransform(QTransform(stretch, 0, 0, stretch, round(transform.dx()), round(transform.dy())))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def stamp(picture: QPixmap, x: float, y: float) -> None:
        painter.drawPixmap(round(x * scale - picture.width() / 2), round(y * scale - picture.height() / 2), picture)

    for index in shown:
        x, y, width, height = scene.boxes[index]
        highlight = decorations.highlights.get(index)
        color, strength = (highlight.color, highlight.strength) if highlight else ("", 0.0)
        stamp(picture_of(scene.cards[index], color, strength, scale, colors.ground), x + width / 2, y + height / 2)
        if highlight and highlight.sign:
            sign = badge_picture(highlight.sign, colors.tint(color, 0.3 + 0.7 * strength), colors.ground, scale)
            stamp(sign, x + width + BLEED - sign.width() / scale / 2, y + 1)
        if badge := decorations.badges.get(index):
            stamp(badge_picture(*badge, colors.ground, scale), x + 1, y + 1)
        if number := decorations.order.get(index):
            stamp(badge_picture(str(number), colors.panel, colors.faint, scale), x + 1, y + height - 1)
        if scene.nodes[index].children and (
            index in scene.folded or index in selected or scene.cards[index].kind == "subtree"
        ):
            at = fold_handle(scene, index)
            stamp(
                badge_picture("+" if index in scene.folded else "\u2212", colors.line, colors.text, scale),
                at.x(),
                at.y(),
            )


def fold_handle(scene: Scene, index: int) -> QPointF:
    return scene.outlet(index) + (QPointF(11, 0) if scene.sideways else QPointF(0, 11))


def _paint_lines(painter: QPainter, scene: Scene, area: QRectF, zoom: float, decorations: Decorations) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    lines_by_style: dict[bool, list[QLineF]] = defaultdict(list)
    for parent in scene.parents_with_lines_in(area):
        lines_by_style[scene.nodes[parent].reactive and zoom >= LEGIBLE_ZOOM] += scene.lines_to_children(parent)
    for dashed, lines in lines_by_style.items():
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(theme.color(theme.colors.line), 0, style))
        painter.drawLines(lines)
    active = [index for index, highlight in decorations.highlights.items() if highlight.active and index in scene.boxes]
    if children := [index for index in active if scene.nodes[index].parent >= 0]:
        painter.setPen(QPen(theme.color(theme.colors.busy), max(2.2, 1.5 / zoom)))
        painter.drawLines([line for index in children for line in scene.lines_from_parent(index)])


def _paint_blocks(
    painter: QPainter, scene: Scene, shown: list[int], decorations: Decorations, selected: Collection[int]
) -> None:
    colors, blocks, rectangles = theme.colors, defaultdict(list), scene.rectangles
    plain = {kind: colors.tint(color, 0.45) for kind, color in colors.kinds.items()}
    for index in shown:
        highlight, badge = decorations.highlights.get(index), decorations.badges.get(index)
        color = colors.text if index in selected else badge[1] if badge else highlight.color if highlight else ""
        blocks[color or plain[scene.nodes[index].kind]].append(rectangles[index])
    painter.setPen(Qt.PenStyle.NoPen)
    for color, group in blocks.items():
        painter.setBrush(theme.color(color))
        painter.drawRects(group)
