"""Painting a scene with what is known of its nodes just now."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap, QTransform

from ..widgets import theme
from .node_card import BLEED, badge, picture_of
from .scene import Scene

LEGIBLE = 0.34
"""Below this zoom no text can be read, and nodes are plain blocks."""


class Light(NamedTuple):
    """How a node is lit: by its status, or by a finding."""

    ink: str
    sign: str = ""
    strength: float = 1.0
    flows: bool = False
    """The line from its parent is lit too."""


@dataclass
class Decorations:
    lights: Mapping[int, Light] = field(default_factory=dict)
    order: Mapping[int, int] = field(default_factory=dict)
    current: int | None = None
    """Where stepping stands."""
    flags: Mapping[int, tuple[str, str]] = field(default_factory=dict)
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
    """While the zoom is changing, `exact` is off: cards are then stretched from a few sizes and not drawn anew."""
    zoom, colors = transform.m11(), theme.colors
    shown = scene.within(area.adjusted(-20, -20, 20, 20))
    painter.setTransform(transform)
    _paint_lines(painter, scene, area, zoom, decorations)
    if zoom < LEGIBLE:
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
        light = decorations.lights.get(index)
        ink, strength = (light.ink, light.strength) if light else ("", 0.0)
        stamp(picture_of(scene.cards[index], ink, strength, scale, colors.ground), x + width / 2, y + height / 2)
        if light and light.sign:
            sign = badge(light.sign, colors.tint(ink, 0.3 + 0.7 * strength), colors.ground, scale)
            stamp(sign, x + width + BLEED - sign.width() / scale / 2, y + 1)
        if flag := decorations.flags.get(index):
            stamp(badge(*flag, colors.ground, scale), x + 1, y + 1)
        if number := decorations.order.get(index):
            stamp(badge(str(number), colors.panel, colors.faint, scale), x + 1, y + height - 1)
        if scene.nodes[index].children and (
            index in scene.folded or index in selected or scene.cards[index].kind == "subtree"
        ):
            at = fold_handle(scene, index)
            stamp(badge("+" if index in scene.folded else "\u2212", colors.line, colors.text, scale), at.x(), at.y())


def fold_handle(scene: Scene, index: int) -> QPointF:
    return scene.outlet(index) + (QPointF(11, 0) if scene.sideways else QPointF(0, 11))


def _paint_lines(painter: QPainter, scene: Scene, area: QRectF, zoom: float, decorations: Decorations) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    fans: dict[bool, list[QLineF]] = defaultdict(list)
    for parent in scene.parents_with_lines_in(area):
        fans[scene.nodes[parent].reactive and zoom >= LEGIBLE] += scene.fan(parent)
    for dashed, lines in fans.items():
        painter.setPen(
            QPen(theme.color(theme.colors.line), 0, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        )
        painter.drawLines(lines)
    lit = [
        i for i, light in decorations.lights.items() if light.flows and i in scene.boxes and scene.nodes[i].parent >= 0
    ]
    if lit:
        painter.setPen(QPen(theme.color(theme.colors.busy), max(2.2, 1.5 / zoom)))
        painter.drawLines([line for index in lit for line in scene.link(index)])


def _paint_blocks(
    painter: QPainter, scene: Scene, shown: list[int], decorations: Decorations, selected: Collection[int]
) -> None:
    colors, blocks, rectangles = theme.colors, defaultdict(list), scene.rectangles
    plain = {kind: colors.tint(color, 0.45) for kind, color in colors.kinds.items()}
    for index in shown:
        light, flag = decorations.lights.get(index), decorations.flags.get(index)
        ink = colors.text if index in selected else flag[1] if flag else light.ink if light else ""
        blocks[ink or plain[scene.nodes[index].kind]].append(rectangles[index])
    painter.setPen(Qt.PenStyle.NoPen)
    for ink, group in blocks.items():
        painter.setBrush(theme.color(ink))
        painter.drawRects(group)
