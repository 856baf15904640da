"""The card that shows one node: its size, and its cached picture."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QPixmap

from bt_ai.outline import OutlineNode, condition_words

from ..widgets import theme

_ICON_WIDTH, _PADDING, _MAX_TEXT_WIDTH = 26, 9, 200
_TITLE_HEIGHT, _LINE_HEIGHT = 28, 14
_MAX_DETAILS = 3
BLEED = 4
"""How far a card's border may reach beyond its box."""


class Card(NamedTuple):
    kind: str
    icon: str
    title: str
    lines: tuple[tuple[str, bool], ...]
    """Each line of text, with whether it is a pre- or post-condition."""
    reactive: bool
    missing: bool
    disabled: bool
    size: tuple[float, float]

    @property
    def corner(self) -> float:
        return {"condition": 14, "action": 7, "decorator": 7}.get(self.kind, 3)


def card_of(node: OutlineNode) -> Card:
    details = (node.tag, *node.details) if node.name and node.flow else tuple(node.details)
    conditions, note = tuple(node.conditions.items()), "" if node.tree else node.note  # a call has its tree's note
    disabled = bool(conditions) and node.disabled
    return _card(node.kind, node.icon, node.title, details, conditions, note, node.reactive, node.missing, disabled)


@lru_cache(maxsize=50_000)
def _card(
    kind: str,
    icon: str,
    title: str,
    details: tuple[str, ...],
    conditions: tuple[tuple[str, str], ...],
    note: str,
    reactive: bool,
    missing: bool,
    disabled: bool,
) -> Card:
    if len(details) > _MAX_DETAILS + 1:
        details = (*details[:_MAX_DETAILS], f"and {len(details) - _MAX_DETAILS} more")
    lines = [(text, False) for text in (*details, *[f"“{note}”"] * bool(note))]
    lines += [
        ("disabled" if disabled and when == "_skipIf" else f"{condition_words(when)} {code}", True)
        for when, code in conditions
    ]
    title, width = _elided(title, 12, True)
    fitted = [(*_elided(text, 10, False), is_condition) for text, is_condition in lines]
    width = max([width, *(line[1] for line in fitted)]) + _ICON_WIDTH + _PADDING
    size = math.ceil(width), _TITLE_HEIGHT + _LINE_HEIGHT * len(lines) - 2 * bool(lines)
    return Card(kind, icon, title, tuple((line[0], line[2]) for line in fitted), reactive, missing, disabled, size)


@lru_cache(maxsize=4)
def _metrics(pixels: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(theme.font(pixels, bold))


def _elided(text: str, pixels: int, bold: bool) -> tuple[str, float]:
    metrics, text = _metrics(pixels, bold), " ".join(text[:200].split())
    if (width := metrics.horizontalAdvance(text)) <= _MAX_TEXT_WIDTH:
        return text, width
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, _MAX_TEXT_WIDTH), _MAX_TEXT_WIDTH


@lru_cache(maxsize=1500)
def picture_of(card: Card, color: str, strength: float, scale: float, ground: str) -> QPixmap:
    """The card at `scale` device pixels to the unit, highlighted in `color`. `ground` keys the cache by theme."""
    colors, (width, height) = theme.colors, card.size
    pixmap = QPixmap(math.ceil((width + 2 * BLEED) * scale), math.ceil((height + 2 * BLEED) * scale))
    pixmap.fill(Qt.GlobalColor.transparent)
    own = colors.kinds[card.kind]
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        painter.translate(BLEED, BLEED)
        painter.setOpacity(0.4 if card.disabled else 1)
        edge = colors.tint(color, 0.35 + 0.65 * strength) if color else colors.tint(own, 0.45)
        pen = QPen(theme.color(edge), 1.1 + 0.6 * strength)
        pen.setStyle(Qt.PenStyle.DashLine if card.missing else Qt.PenStyle.SolidLine)
        painter.setPen(pen)
        box = QRectF(0, 0, width, height)
        painter.setBrush(theme.color(colors.tint(color, 0.17 * strength) if color else colors.card))
        if card.kind == "subtree":
            painter.drawRoundedRect(box.translated(2.5, 2.5), card.corner, card.corner)
        painter.drawRoundedRect(box, card.corner, card.corner)
        centre = QPointF(_ICON_WIDTH / 2 + 1, _TITLE_HEIGHT / 2)
        if card.reactive:
            painter.setPen(QPen(theme.color(own), 1.1, Qt.PenStyle.DashLine))
            painter.drawEllipse(centre, 9, 9)
        painter.setPen(theme.color(own))
        painter.setFont(theme.font(13, True))
        painter.drawText(QRectF(centre, centre), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, card.icon)
        painter.setPen(theme.color(colors.text))
        painter.setFont(theme.font(12, True))
        painter.drawText(QPointF(_ICON_WIDTH + 1, 18.3), card.title)
        painter.setFont(theme.font(10))
        for row, (text, is_condition) in enumerate(card.lines):
            painter.setPen(theme.color(colors.warning if is_condition else colors.faint))
            painter.drawText(QPointF(_ICON_WIDTH + 1, _TITLE_HEIGHT + 4.5 + row * _LINE_HEIGHT), text)
    return pixmap


@lru_cache(maxsize=1000)
def badge_picture(text: str, fill: str, color: str, scale: float) -> QPixmap:
    """A small pill with a sign or a number in it."""
    width = max(15.0, _metrics(9, True).horizontalAdvance(text) + 8) if len(text) > 1 else 15.0
    pixmap = QPixmap(math.ceil(width * scale), math.ceil(15 * scale))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.color(fill))
        painter.drawRoundedRect(QRectF(0.5, 0.5, width - 1, 14), 7, 7)
        painter.setPen(theme.color(color))
        painter.setFont(theme.font(9, True))
        painter.drawText(QRectF(0, 0, width, 15), Qt.AlignmentFlag.AlignCenter, text)
    return pixmap


def clear_caches() -> None:
    """Drop every measured and painted card, as at the start of a process."""
    _card.cache_clear()
    picture_of.cache_clear()
