"""The view of a tree, with selecting, folding and keyboard navigation."""

import html
from collections.abc import Iterable
from pathlib import PurePath

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from bt_ai.debug.records import NodeKey
from bt_ai.outline import Outline, OutlineNode, condition_words

from ..model import OpenTrees
from ..widgets import theme
from ..widgets.viewport import Viewport
from .minimap import Minimap
from .painting import Decorations, fold_handle, paint_scene
from .scene import Scene

_READABLE_ZOOM, _CLOSE_ZOOM = 0.7, 0.85
_REVEAL_MARGIN = 60
"""Pixels between the edge and a node that is brought into view."""
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class TreeView(Viewport):
    activated = Signal()
    menu_requested = Signal(QPoint)
    margin = 26.0
    largest_fit = 1.15

    def __init__(self, trees: OpenTrees) -> None:
        super().__init__()
        self.trees, self.sideways = trees, True
        self.toggled_folds: set[NodeKey] = set()
        """Subtree calls start folded and all else open. These nodes are the exceptions."""
        self.decorations = Decorations()
        self.problem_texts: dict[int, str] = {}
        self.notice = ""
        self.scene = Scene(Outline("", []), self.is_folded, self.sideways)
        self._zoom_timer = QTimer(self, singleShot=True, interval=150)
        self._zoom_timer.timeout.connect(self.update)
        self.minimap = Minimap(self, lambda: self.scene)
        trees.selection_changed.connect(self._show_selection)
        trees.jumped.connect(self._zoom_to)

    def content(self) -> QRectF:
        return self.scene.bounds.adjusted(0, 0, 16, 0)

    def is_folded(self, node: OutlineNode) -> bool:
        return (node.kind == "subtree") != (node.key in self.toggled_folds)

    def show_outline(self, outline: Outline, anchor: NodeKey | None = None) -> None:
        """Lay out an outline. The anchor, or else the selection, stays where it is on the screen."""
        old, self.scene = self.scene, Scene(outline, self.is_folded, self.sideways)
        if self.fitted:
            self.fit()
        for key in () if self.fitted else (anchor, *self.trees.selection, *(node.key for node in outline.nodes[:1])):
            was, now = old.by_key.get(key or ()), self.scene.by_key.get(key or ())
            if was in old.boxes and now in self.scene.boxes:
                self.look_at(self.visible().center() + self.scene.inlet(now) - old.inlet(was))
                break
        self.moved.emit()
        self.update()

    def switch_direction(self) -> None:
        self.sideways, self.fitted = not self.sideways, True
        self.show_outline(self.scene.outline)

    def _show_selection(self, reveal: bool) -> None:
        if reveal and self.trees.selection:
            self.reveal(self.scene.by_key[self.trees.selection[-1]])
        self.update()

    def _zoom_to(self, key: NodeKey) -> None:
        """Zoom in on a node, if unfolding its subtrees has made the whole tree too small to read."""
        if self.fitted and self.zoom < _READABLE_ZOOM:
            centre = self.scene.rectangle(self.scene.by_key[key]).center()
            rightmost = self.scene.bounds.right() - (self.width() / 2 - self.margin) / _CLOSE_ZOOM
            self.look_at(QPointF(min(centre.x(), rightmost), centre.y()), _CLOSE_ZOOM)

    def reveal(self, index: int) -> None:
        """Unfold what hides a node, and bring it into view."""
        above = [self.scene.nodes[each] for each in self.scene.outline.ancestors(index)]
        if hiding := {node.key for node in above if self.is_folded(node)}:
            self.toggled_folds ^= hiding
            self.show_outline(self.scene.outline)
        shown, box, room = self.visible(), self.scene.rectangle(index), _REVEAL_MARGIN / self.zoom
        if not shown.contains(box):
            box.adjust(-room, -room, room, room)
            across = min(box.left() - shown.left(), 0) or max(box.right() - shown.right(), 0)
            down = min(box.top() - shown.top(), 0) or max(box.bottom() - shown.bottom(), 0)
            far = abs(across) > shown.width() / 2 or abs(down) > shown.height() / 2
            self.look_at(box.center() if far else shown.center() + QPointF(across, down))

    def fold(self, nodes: Iterable[OutlineNode], folded: bool | None = None) -> None:
        """Fold or unfold nodes. Without `folded`, toggle each."""
        keys = [node.key for node in nodes if node.children and self.is_folded(node) != folded]
        self.toggled_folds ^= set(keys)
        self.show_outline(self.scene.outline, keys[0] if keys else None)

    def fold_subtrees(self, folded: bool) -> None:
        self.fitted = True
        self.fold((node for node in self.scene.nodes if node.kind == "subtree"), folded)

    def node_at(self, point: QPointF) -> OutlineNode | None:
        index, gap = self.scene.nearest(point)
        return self.scene.nodes[index] if gap <= 2 else None

    def clicked(self, point: QPointF, event: QMouseEvent) -> None:
        index, _ = self.scene.nearest(point)
        on_handle = index >= 0 and QLineF(point, fold_handle(self.scene, index)).length() < 9
        if on_handle and self.scene.nodes[index].children:
            self.fold([self.scene.nodes[index]])
            return
        node = self.node_at(point)
        adding = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
        if event.button() == Qt.MouseButton.RightButton:
            if node and node.key not in self.trees.selection:
                self.trees.select([node.key])
            self.menu_requested.emit(event.globalPosition().toPoint())
        elif node and adding:
            others = [key for key in self.trees.selection if key != node.key]
            self.trees.select(others if node.key in self.trees.selection else [*others, node.key], reveal=False)
        else:
            self.trees.select([node.key] if node else [], reveal=False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.node_at(self.to_plane(event.position())):
            self.activated.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_timer.start()
        super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrow = _ARROWS.get(Qt.Key(event.key()))
        if arrow is None or not self.scene.nodes:
            super().keyPressEvent(event)
            return
        inward, onward = arrow if self.sideways else arrow[::-1]
        target = self._neighbour(self.trees.selected[-1], inward, onward) if self.trees.selection else 0
        key = self.scene.nodes[target].key
        keep = self.trees.selection if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else []
        self.trees.select([*(other for other in keep if other != key), key])

    def _neighbour(self, node: OutlineNode, inward: int, onward: int) -> int:
        if inward:
            return (node.children or [node.index])[0] if inward > 0 else max(node.parent, 0)
        axis = 0 if self.sideways else 1
        level = self.scene.boxes[self.scene.shown_for(node.index)][axis]
        row = sorted(index for index, box in self.scene.boxes.items() if box[axis] == level)
        return row[min(max(row.index(self.scene.shown_for(node.index)) + onward, 0), len(row) - 1)]

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        node = self.node_at(self.to_plane(QPointF(event.pos())))
        QToolTip.showText(event.globalPos(), self.tooltip(node) if node else "", self)
        return True

    def tooltip(self, node: OutlineNode) -> str:
        conditions = [f"{condition_words(when)} {code}" for when, code in node.conditions.items()]
        lines = [node.tag if node.tag != node.title else "", *node.details, *conditions, node.note]
        lines += [
            self.problem_texts.get(node.index, ""),
            f"{PurePath(node.file).name}:{node.line}" if node.line else "",
        ]
        return f"<b>{html.escape(node.title)}</b>" + "".join(f"<br>{html.escape(line)}" for line in lines if line)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.color(theme.colors.ground))
            selected = {self.scene.by_key[key] for key in self.trees.selection}
            exact = not self._zoom_timer.isActive()
            paint_scene(painter, self.scene, self.visible(), self.transform(), self.decorations, selected, exact)
            painter.setTransform(self.transform())
            self.paint_over(painter)
            if not self.scene.nodes:
                painter.resetTransform()
                painter.setFont(theme.font(14))
                painter.setPen(theme.color(theme.colors.faint))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.notice)

    def paint_over(self, painter: QPainter) -> None:
        """A subclass paints on top here, in the scene's coordinates."""
