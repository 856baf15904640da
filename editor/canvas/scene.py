"""The geometry of an outline on the canvas: the boxes of its nodes and the lines between them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from msgspec import structs
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize
from PySide6.QtGui import QTransform

from bt_ai.export.layout import lay_out
from bt_ai.outline import Outline, OutlineNode

from .node_card import card_of

_FORK_DISTANCE = 22.0
"""How far before its children a parent's line forks."""


class Scene:
    def __init__(self, outline: Outline, is_folded: Callable[[OutlineNode], bool], sideways: bool) -> None:
        self.outline, self.nodes, self.sideways = outline, outline.nodes, sideways
        self.by_key = {node.key: node.index for node in outline.nodes}
        self.children: dict[int, list[int]] = {-1: [node.index for node in outline.nodes if node.parent < 0]}
        self.folded: set[int] = set()
        for node in outline.nodes:
            if node.parent in self.children and node.parent not in self.folded:
                if node.children and is_folded(node):
                    self.folded.add(node.index)
                self.children[node.index] = [] if node.index in self.folded else node.children
        self.cards = {index: card_of(outline.nodes[index]) for index in self.children if index >= 0}
        self.boxes = lay_out(self.children, {index: card.size for index, card in self.cards.items()}, sideways)
        self._indices = np.fromiter(self.boxes, int, len(self.boxes))
        self._corners = np.array(list(self.boxes.values()), float).reshape(-1, 4)
        self._corners[:, 2:] += self._corners[:, :2]
        self.bounds = QRectF(0, 0, 1, 1)
        if self.boxes:
            self.bounds = QRectF(QPointF(*self._corners[:, :2].min(0)), QPointF(*self._corners[:, 2:].max(0)))
        self._parent_lines: dict[int, list[QLineF]] = {}
        self._child_lines: dict[int, list[QLineF]] = {}

    def rectangle(self, index: int) -> QRectF:
        return QRectF(*self.boxes[index])

    @cached_property
    def rectangles(self) -> dict[int, QRectF]:
        return {index: QRectF(*box) for index, box in self.boxes.items()}

    def box_mask(self, transform: QTransform, size: QSize) -> np.ndarray:
        """Which pixels of a small picture the boxes cover. The transform must bring them all inside it."""
        scale, offset = [transform.m11(), transform.m22()] * 2, [transform.dx(), transform.dy()] * 2
        left, top, right, bottom = (self._corners * scale + offset).round().astype(int).T
        right, bottom = np.maximum(right, left + 1), np.maximum(bottom, top + 1)
        steps = np.zeros((size.height(), size.width()), int)
        for rows, columns, step in ((top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1)):
            np.add.at(steps, (rows, columns), step)
        return steps.cumsum(0).cumsum(1) > 0

    def within(self, area: QRectF) -> list[int]:
        found: list[int] = self._indices[_overlapping(self._corners, area)].tolist()
        return found

    def nearest(self, point: QPointF) -> tuple[int, float]:
        """The node nearest to a point, and how far outside it the point is."""
        left, top, right, bottom = self._corners.T
        x, y = point.x(), point.y()
        gaps = np.hypot(np.maximum(0, np.maximum(left - x, x - right)), np.maximum(0, np.maximum(top - y, y - bottom)))
        return (int(self._indices[gaps.argmin()]), float(gaps.min())) if self.boxes else (-1, np.inf)

    def shown_for(self, index: int) -> int:
        """The node itself, or the folded one that hides it."""
        while index not in self.boxes:
            index = self.nodes[index].parent
        return index

    def as_shown(self) -> tuple[Outline, dict[int, int]]:
        """The outline without what is folded away, and each node's index in it."""
        new = {old: index for index, old in enumerate(sorted(self.boxes))}
        nodes = [
            structs.replace(
                self.nodes[old],
                index=index,
                parent=new.get(self.nodes[old].parent, -1),
                children=[new[child] for child in self.children[old]],
            )
            for old, index in new.items()
        ]
        return structs.replace(self.outline, nodes=nodes), new

    def outlet(self, index: int) -> QPointF:
        x, y, width, height = self.boxes[index]
        return QPointF(x + width, y + height / 2) if self.sideways else QPointF(x + width / 2, y + height)

    def inlet(self, index: int) -> QPointF:
        x, y, width, height = self.boxes[index]
        return QPointF(x, y + height / 2) if self.sideways else QPointF(x + width / 2, y)

    def lines_from_parent(self, child: int) -> list[QLineF]:
        """The three lines from a node's parent to it."""
        if child not in self._parent_lines:
            start, end = self.outlet(self.nodes[child].parent), self.inlet(child)
            fork = end - (QPointF(_FORK_DISTANCE, 0) if self.sideways else QPointF(0, _FORK_DISTANCE - 4))
            bend = QPointF(fork.x(), start.y()) if self.sideways else QPointF(start.x(), fork.y())
            self._parent_lines[child] = [QLineF(start, bend), QLineF(bend, fork), QLineF(fork, end)]
        return self._parent_lines[child]

    @cached_property
    def parents(self) -> list[int]:
        return [index for index, below in self.children.items() if below and index >= 0]

    @cached_property
    def _line_areas(self) -> np.ndarray:
        """The area that each parent's lines cover."""
        ends = [
            (self.boxes[i], self.boxes[self.children[i][0]], self.boxes[self.children[i][-1]]) for i in self.parents
        ]
        boxes = np.array(ends, float).reshape(-1, 3, 4)
        return np.hstack([boxes[..., :2].min(1), (boxes[..., :2] + boxes[..., 2:]).max(1)])

    def parents_with_lines_in(self, area: QRectF) -> list[int]:
        return [self.parents[row] for row in _overlapping(self._line_areas, area).tolist()]

    def lines_to_children(self, parent: int) -> list[QLineF]:
        """The lines from a parent to all its children, none drawn twice."""
        if parent not in self._child_lines:
            links = [self.lines_from_parent(child) for child in self.children[parent]]
            ends = [link[2] for link in links]
            self._child_lines[parent] = [links[0][0], QLineF(ends[0].p1(), ends[-1].p1()), *ends]
        return self._child_lines[parent]


def _overlapping(corners: np.ndarray, area: QRectF) -> np.ndarray:
    left, top, right, bottom = corners.T
    across = (right >= area.left()) & (left <= area.right())
    return np.flatnonzero(across & (bottom >= area.top()) & (top <= area.bottom()))
