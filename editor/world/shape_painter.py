"""Painting `bt_ai.shapes`."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPen, QPixmap, QPolygonF

from bt_ai import shapes

from ..widgets import theme

_ARROW_PIXELS = 9


@lru_cache(maxsize=1024)
def _pen(stroke: str, width: float = 1.2, dashed: bool = False) -> QPen:
    if not stroke:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(theme.color(stroke), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    pen.setCosmetic(True)
    return pen


@lru_cache(maxsize=1024)
def _brush(fill: str) -> QBrush:
    return QBrush(theme.color(fill)) if fill else QBrush()


@lru_cache(maxsize=64)
def _disc(fill: str, diameter: float, density: float) -> QPixmap:
    side = math.ceil((diameter + 2) * density)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_brush(fill))
        painter.drawEllipse(QPointF(side / 2, side / 2), diameter * density / 2, diameter * density / 2)
    pixmap.setDevicePixelRatio(density)
    return pixmap


def paint(painter: QPainter, items: Iterable[shapes.Shape], zoom: float) -> None:
    """Paint shapes. `painter` is set to world units, of which each is `zoom` pixels."""
    for shape in items:
        match shape:
            case shapes.Box():
                _box(painter, shape)
            case shapes.Circle():
                painter.setPen(_pen(shape.stroke, 1.2, shape.dashed))
                painter.setBrush(_brush(shape.fill))
                painter.drawEllipse(QPointF(shape.x, shape.y), shape.radius, shape.radius)
            case shapes.Line():
                _line(painter, shape, zoom)
            case shapes.Group():
                outer = painter.transform()
                painter.translate(shape.x, shape.y)
                painter.rotate(math.degrees(shape.angle))
                paint(painter, shape.parts, zoom)
                painter.setTransform(outer)
            case shapes.Text():
                _text(painter, shape)
            case shapes.Dots():
                _dots(painter, shape, zoom)
            case shapes.Segments():
                painter.setPen(_pen(shape.stroke, shape.width))
                painter.drawLines([QLineF(*row) for row in _rows(shape.points, 4).tolist()])


def _rows(points: bytes, width: int) -> np.ndarray:
    return np.frombuffer(points, "<f4", len(points) // (4 * width) * width).reshape(-1, width)


def _box(painter: QPainter, box: shapes.Box) -> None:
    painter.setPen(_pen(box.stroke, 1.2, box.dashed))
    painter.setBrush(_brush(box.fill))
    rectangle = QRectF(-box.length / 2, -box.width / 2, box.length, box.width)
    if not box.angle:
        painter.drawRoundedRect(rectangle.translated(box.x, box.y), box.corner, box.corner)
        return
    outer = painter.transform()
    painter.translate(box.x, box.y)
    painter.rotate(math.degrees(box.angle))
    painter.drawRoundedRect(rectangle, box.corner, box.corner)
    painter.setTransform(outer)


def _line(painter: QPainter, line: shapes.Line, zoom: float) -> None:
    points = [QPointF(x, y) for x, y in zip(line.points[::2], line.points[1::2], strict=False)]
    painter.setPen(_pen(line.stroke, line.width, line.dashed))
    if line.fill:
        painter.setBrush(_brush(line.fill))
        painter.drawPolygon(QPolygonF(points))
    else:
        painter.drawPolyline(QPolygonF(points))
    if line.arrow and len(points) > 1 and (length := QLineF(points[-2], points[-1]).length()):
        back = (points[-2] - points[-1]) / length * (_ARROW_PIXELS / zoom)
        side = QPointF(-back.y(), back.x()) * 0.45
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_brush(line.stroke))
        painter.drawPolygon(QPolygonF([points[-1], points[-1] + back + side, points[-1] + back - side]))


def _text(painter: QPainter, text: shapes.Text) -> None:
    outer = painter.transform()
    centre = outer.map(QPointF(text.x, text.y))
    painter.resetTransform()
    painter.setFont(theme.font(round(min(text.size, 200))))
    width, half = painter.device().width(), painter.fontMetrics().horizontalAdvance(text.text) / 2 + 2
    if 0 <= centre.x() <= width:  # the name of a unit at the edge stays whole
        centre.setX(min(max(centre.x(), half), width - half))
    painter.setPen(theme.color(text.color))
    painter.drawText(QRectF(centre, centre), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text.text)
    painter.setTransform(outer)


def _dots(painter: QPainter, dots: shapes.Dots, zoom: float) -> None:
    """Stamp one small picture, which is several times quicker than filling each disc."""
    outer, device = painter.transform(), painter.device()
    diameter = round(min(max(2 * dots.radius * zoom, 2.0), 1000) * 2) / 2
    disc = _disc(dots.fill, diameter, device.devicePixelRatioF())
    half = disc.deviceIndependentSize().width() / 2
    matrix = np.array([[outer.m11(), outer.m12()], [outer.m21(), outer.m22()]])
    corners = _rows(dots.points, 2) @ matrix + (outer.dx() - half + 0.5, outer.dy() - half + 0.5)
    shown = ((corners > -2 * half) & (corners < (device.width(), device.height()))).all(axis=1)
    painter.resetTransform()
    stamp = painter.drawPixmap
    for x, y in corners[shown].astype(int).tolist():
        stamp(x, y, disc)
    painter.setTransform(outer)
