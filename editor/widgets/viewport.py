"""The base class of the views that zoom and pan."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget


class Viewport(QWidget):
    """The wheel zooms about the pointer, and a drag that a subclass does not claim pans.

    Subclasses paint all their content in one pass. An item for each node or unit would cost a call into Python for
    each of them in every frame.
    """

    moved = Signal()
    margin = 12.0
    largest_fit = 1e9

    def __init__(self) -> None:
        super().__init__()
        self.zoom = 1.0
        self.offset = QPointF()
        self.fitted = True
        """It shows everything, and goes on doing so as the widget or the content changes size."""
        self._pressed_at: QPointF | None = None
        self._last = self._middle = QPointF()
        self._gesture = ""
        self.setMinimumSize(200, 140)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def content(self) -> QRectF:
        raise NotImplementedError

    def clicked(self, point: QPointF, event: QMouseEvent) -> None:
        """Handle a press and release in one place, given in the plane's coordinates."""

    def drag_began(self, point: QPointF, event: QMouseEvent) -> bool:
        """Return True to claim a drag with the left button."""
        return False

    def dragged(self, point: QPointF) -> None:
        pass

    def drag_ended(self, point: QPointF) -> None:
        pass

    def transform(self) -> QTransform:
        return QTransform(self.zoom, 0, 0, self.zoom, self.offset.x(), self.offset.y())

    def to_plane(self, position: QPointF) -> QPointF:
        return (position - self.offset) / self.zoom

    def visible(self) -> QRectF:
        return QRectF(self.to_plane(QPointF()), self.to_plane(QPointF(self.width(), self.height())))

    def look_at(self, centre: QPointF, zoom: float | None = None, fitted: bool = False) -> None:
        self.zoom, self.fitted = zoom or self.zoom, fitted
        self._middle = QPointF(self.width(), self.height()) / 2
        self.offset = self._middle - centre * self.zoom
        self.moved.emit()
        self.update()

    def fitting_zoom(self) -> float:
        content = self.content()
        room = self.width() - 2 * self.margin, self.height() - 2 * self.margin
        return max(min(room[0] / (content.width() or 1), room[1] / (content.height() or 1), self.largest_fit), 1e-4)

    def fit(self) -> None:
        self.look_at(self.content().center(), self.fitting_zoom(), fitted=True)

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        about = QPointF(self.width(), self.height()) / 2 if about is None else about
        fixed, fitting = self.to_plane(about), self.fitting_zoom()
        zoom = min(max(self.zoom * factor, fitting / 3), max(min(fitting * 40, self.largest_fit * 3), 3))
        self.look_at(fixed + (QPointF(self.width(), self.height()) / 2 - about) / zoom, zoom)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.fitted:
            self.fit()
        else:
            self.look_at(self.to_plane(self._middle))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.0015 ** event.angleDelta().y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._last = event.position()
        self._gesture = ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            return
        if not self._gesture:
            if (event.position() - self._pressed_at).manhattanLength() < QApplication.startDragDistance():
                return
            left = bool(event.buttons() & Qt.MouseButton.LeftButton)
            self._gesture = "drag" if left and self.drag_began(self.to_plane(self._pressed_at), event) else "pan"
        if self._gesture == "pan":
            self.look_at(self.visible().center() - (event.position() - self._last) / self.zoom)
        else:
            self.dragged(self.to_plane(event.position()))
        self._last = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed_at = self._pressed_at, None
        if pressed is not None and self._gesture == "drag":
            self.drag_ended(self.to_plane(event.position()))
        elif pressed is not None and not self._gesture:
            self.clicked(self.to_plane(event.position()), event)
