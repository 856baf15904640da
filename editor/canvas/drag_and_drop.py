"""The canvas: a tree view on which nodes are dragged and dropped."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeyEvent, QMouseEvent, QPainter, QPen

from bt_ai.errors import Error

from ..model import OpenTrees
from ..widgets import theme
from .tree_view import TreeView

_EDGE = 24
_REACH = 90
"""Further than this from any node, a drop does nothing."""


class DropTarget(NamedTuple):
    """`node` is an index of the outline, or -1 for an empty tree."""

    node: int
    side: int
    """-1 before it, 1 after it, 0 inside it."""


class Canvas(TreeView):
    dropped = Signal(object, object)
    """A DropTarget, and XML text or None for the selection."""
    add_requested = Signal()

    def __init__(self, trees: OpenTrees) -> None:
        super().__init__(trees)
        self.check_drop: Callable[[DropTarget, str | None], str] = lambda target, text: ""
        """Returns why a drop is impossible, or an empty text."""
        self.preview: tuple[DropTarget, str, QPointF] | None = None
        self._rubber_band: QRectF | None = None
        self._moving = False
        self._last_drag: tuple[QPointF, str | None] = QPointF(), None
        """Where on the widget a drag last was, and its text."""
        self._scroll_timer = QTimer(self, singleShot=True, interval=25)
        self._scroll_timer.timeout.connect(self._pan_at_edge)
        self.setAcceptDrops(True)

    def target_at(self, point: QPointF) -> DropTarget | None:
        index, gap = self.scene.nearest(point)
        if index < 0 or gap * self.zoom > _REACH:
            return DropTarget(-1, 0) if index < 0 else None
        box, node = self.scene.rectangle(index), self.scene.nodes[index]
        offset = point - box.center()
        across = offset.y() / box.height() if self.sideways else offset.x() / box.width()
        takes_children = node.kind in ("control", "decorator", "unknown")
        inside = takes_children and (abs(across) < 0.3 or node.parent < 0)
        return DropTarget(index, 0 if inside else 1 if across > 0 else -1)

    def _hover(self, point: QPointF, text: str | None) -> None:
        target = self.target_at(point)
        try:
            self.preview = target and (target, self.check_drop(target, text), point)
        except Error as error:
            self.preview = target and (target, error.message, point)
        self._last_drag = self.transform().map(point), text
        self._scroll_timer.start()
        self.update()

    def _pan_at_edge(self) -> None:
        """Scroll while a node is dragged near an edge."""
        (at, text), shown, whole = self._last_drag, self.visible(), self.content()
        right = at.x() > self.width() - _EDGE and shown.right() < whole.right()
        below = at.y() > self.height() - _EDGE and shown.bottom() < whole.bottom()
        across = right - (at.x() < _EDGE and shown.left() > whole.left())
        down = below - (at.y() < _EDGE and shown.top() > whole.top())
        if across or down:
            self.look_at(shown.center() + QPointF(across, down) * _EDGE / 2 / self.zoom)
            self._hover(self.to_plane(at), text)

    def _end_preview(self) -> None:
        self._scroll_timer.stop()
        self.preview = None
        self.update()

    def _drop(self, text: str | None) -> None:
        preview = self.preview
        self._end_preview()
        if preview:
            self.dropped.emit(preview[0], text)

    def drag_began(self, point: QPointF, event: QMouseEvent) -> bool:
        if node := self.node_at(point):
            if node.key not in self.trees.selection:
                self.trees.select([node.key], reveal=False)
            self._moving = True
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._rubber_band = QRectF(point, point)
        return self._moving or self._rubber_band is not None

    def dragged(self, point: QPointF) -> None:
        if self._rubber_band is not None:
            self._rubber_band.setBottomRight(point)
            self.update()
        elif self._moving and (node := self.node_at(point)) and node.key in self.trees.selection:
            self._end_preview()
        elif self._moving:
            self._hover(point, None)

    def drag_ended(self, point: QPointF) -> None:
        band, self._rubber_band, self._moving = self._rubber_band, None, False
        if band is not None:
            self.trees.select(
                [self.scene.nodes[index].key for index in self.scene.within(band.normalized())], reveal=False
            )
        self._drop(None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().text().lstrip().startswith("<"))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._hover(self.to_plane(event.position()), event.mimeData().text())
        event.accept()

    def dragLeaveEvent(self, event: QEvent) -> None:
        self._end_preview()

    def dropEvent(self, event: QDropEvent) -> None:
        self._hover(self.to_plane(event.position()), event.mimeData().text())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.setFocus()
        self._drop(event.mimeData().text())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() == Qt.Key.Key_Tab:  # Qt would move the focus
                self.add_requested.emit()
                return True
            if event.key() == Qt.Key.Key_Escape:
                if not self._moving:
                    self.trees.select([])
                self._moving = False
                self._end_preview()
        return super().event(event)

    def paint_over(self, painter: QPainter) -> None:
        colors = theme.colors
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._rubber_band is not None:
            painter.setPen(QPen(theme.color(colors.accent), 0))
            painter.setBrush(theme.color(colors.accent, 0.12))
            painter.drawRect(self._rubber_band.normalized())
        if self.preview is None:
            return
        (index, side), refusal, point = self.preview
        color = theme.color(colors.bad if refusal else colors.accent)
        painter.setPen(QPen(color, 3, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        words = "as the top node"
        if index >= 0:
            box = self.scene.rectangle(index).adjusted(-4, -4, 4, 4)
            words = f"{('last inside', 'after', 'before')[side]} {self.scene.cards[index].title}"
            if not side:
                painter.drawRoundedRect(box, 8, 8)
            elif side > 0:
                painter.drawLine(QLineF(box.bottomLeft() if self.sideways else box.topRight(), box.bottomRight()))
            else:
                painter.drawLine(QLineF(box.topLeft(), box.topRight() if self.sideways else box.bottomLeft()))
        at = self.transform().map(point) + QPointF(18, 22)
        painter.resetTransform()
        painter.setFont(theme.font(12))
        note = painter.boundingRect(QRectF(at, at), Qt.AlignmentFlag.AlignLeft, refusal or words)
        note.moveLeft(max(min(note.left(), self.width() - note.width() - 10), 8))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        painter.drawRoundedRect(note.adjusted(-7, -3, 7, 3), 5, 5)
        painter.setPen(theme.color(colors.ground))
        painter.drawText(note, refusal or words)
