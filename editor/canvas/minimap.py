"""A small picture of the whole tree, in a corner of the canvas, while the canvas shows only a part."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from ..widgets import theme
from ..widgets.viewport import Viewport
from .scene import Scene


class Minimap(QWidget):
    def __init__(self, view: Viewport, scene: Callable[[], Scene]) -> None:
        super().__init__(view)
        self._view, self._scene = view, scene
        self._picture = QImage()
        self._drawn: tuple[object, str] = None, ""
        self.setFixedSize(140, 110)
        self.hide()
        view.moved.connect(self._place)

    def _place(self) -> None:
        view, scene = self._view, self._scene()
        self.move(view.width() - self.width() - 8, view.height() - self.height() - 8)
        self.setVisible(bool(scene.nodes) and not view.visible().contains(scene.bounds))

    def _transform(self) -> QTransform:
        bounds = self._scene().bounds
        across = min((self.width() - 12) / bounds.width(), 0.3)
        down = min((self.height() - 12) / bounds.height(), 0.3)
        x, y = self.width() / 2 - bounds.center().x() * across, self.height() / 2 - bounds.center().y() * down
        return QTransform(across, 0, 0, down, x, y)

    def paintEvent(self, event: QPaintEvent) -> None:
        scene, colors = self._scene(), theme.colors
        if self._drawn != (scene, colors.ground):
            density = self.devicePixelRatioF()
            size = self.size() * density
            covered = scene.box_mask(self._transform() * QTransform.fromScale(density, density), size)
            rgb = (np.uint32(theme.color(color).rgb()) for color in (colors.tint(colors.faint, 0.55), colors.panel))
            pixels = np.where(covered, *rgb)
            self._picture = QImage(pixels.data, size.width(), size.height(), QImage.Format.Format_RGB32).copy()
            self._drawn = scene, colors.ground
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), self._picture)
            painter.setPen(QPen(theme.color(colors.accent), 1))
            painter.setBrush(theme.color(colors.accent, 0.15))
            painter.drawRect(self._transform().mapRect(self._view.visible()))
            painter.setPen(theme.color(colors.line))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._view.look_at(self._transform().inverted()[0].map(QPointF(event.position())))
