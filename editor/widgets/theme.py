"""The light and dark themes, and the colours, fonts and icons that go with them."""

from functools import cache, lru_cache

import qtawesome
from PySide6.QtCore import Qt, QTemporaryDir
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from bt_ai.export.colors import DARK, ColorScheme

_STYLE = """
QMainWindow::separator {{ background: {panel}; width: 5px; height: 5px; }}
QToolBar {{ border: none; spacing: 2px; padding: 2px 4px; background: {panel}; }}
QToolButton {{ border: none; border-radius: 5px; padding: 4px; }}
QToolButton:hover, QToolButton:checked {{ background: {hover}; }}
QToolButton[role="primary"] {{ background: {hover}; border: 1px solid {accent}; padding: 3px 0 3px 7px; }}
QToolButton[role="close"] {{ padding: 1px; }}
QPushButton, QComboBox {{ background: {card}; border: 1px solid {edge}; border-radius: 4px; padding: 3px 8px; }}
QPushButton {{ padding: 4px 12px; }}
QPushButton:hover, QComboBox:hover, QPushButton:focus, QComboBox:focus {{ border-color: {accent}; }}
QPushButton:pressed {{ background: {hover}; }}
QComboBox:disabled {{ color: {faint}; }}
QComboBox::drop-down {{ border: none; width: 20px; }}
QComboBox::down-arrow {{ image: url("{arrow}"); width: 14px; height: 14px; }}
QCheckBox::indicator {{ width: 14px; height: 14px; border: 1px solid {line}; border-radius: 3px; }}
QCheckBox::indicator:checked {{ image: url("{tick}"); }}
QCheckBox::indicator:focus {{ border-color: {accent}; }}
QSplitter::handle {{ background: {panel}; }}
QSplitter::handle:hover {{ background: {hover}; }}
QMenu {{ background: {card}; border: 1px solid {edge}; padding: 4px; }}
QMenu::item {{ padding: 4px 18px 4px 8px; border-radius: 4px; }}
QMenu::item:selected {{ background: {hover}; }}
QMenu::separator {{ height: 1px; background: {edge}; margin: 4px 6px; }}
QMenuBar {{ border: none; background: {panel}; }}
QMenuBar::item:selected {{ background: {hover}; }}
QTabWidget::pane {{ border: none; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{ padding: 5px 8px; border: none; border-bottom: 2px solid transparent; color: {faint}; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTreeView, QTextBrowser, QPlainTextEdit, QScrollArea {{ border: none; }}
QListView {{ border: 1px solid {line}; background: {card}; }}
QTreeView::item, QListView::item {{ padding: 2px; }}
QHeaderView::section {{ background: {ground}; color: {faint}; border: none; padding: 3px 5px; }}
QLineEdit {{ border: 1px solid {edge}; border-radius: 4px; padding: 3px 5px; background: {ground}; }}
QLineEdit:focus {{ border-color: {accent}; }}
QLineEdit[wrong="true"] {{ border-color: {bad}; }}
QLabel[role="help"] {{ color: {faint}; }}
QLabel[role="error"] {{ color: {bad}; }}
QLabel[role="heading"] {{ font-weight: 600; }}
QFrame[role="banner"] {{ background: {hover}; }}
QFrame[role="picker"] {{ background: {card}; border: 1px solid {accent}; border-radius: 8px; }}
QStatusBar {{ color: {faint}; }}
QScrollBar {{ background: transparent; border: none; }}
QScrollBar:vertical {{ width: 9px; }}
QScrollBar:horizontal {{ height: 9px; }}
QScrollBar::handle {{ background: {edge}; border-radius: 4px; min-height: 24px; min-width: 24px; }}
QScrollBar::add-line, QScrollBar::sub-line, QScrollBar::add-page, QScrollBar::sub-page
    {{ height: 0; width: 0; background: none; }}
QToolTip {{ background: {card}; color: {text}; border: 1px solid {line}; padding: 4px; }}
"""
colors: ColorScheme = DARK
"""The current colour scheme."""


def apply(palette: ColorScheme) -> None:
    global colors
    colors = palette
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    role = QPalette.ColorRole
    hover = palette.tint(palette.accent, 0.22)
    roles = {
        palette.panel: [role.Window],
        palette.ground: [role.Base],
        palette.card: [role.Button, role.AlternateBase, role.ToolTipBase],
        palette.text: [role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText],
        palette.faint: [role.PlaceholderText],
        palette.accent: [role.Link, role.Accent],
        hover: [role.Highlight],
    }
    qt_palette = QPalette(QColor(palette.card), QColor(palette.panel))
    for value, targets in roles.items():
        for target in targets:
            qt_palette.setColor(target, QColor(value))
    for target in (role.WindowText, role.Text, role.ButtonText):
        qt_palette.setColor(QPalette.ColorGroup.Disabled, target, QColor(palette.line))
    images = {"arrow": _image("chevron-down", palette.faint), "tick": _image("check-bold", palette.accent)}
    style = _STYLE.format(**vars(palette), **images, hover=hover, edge=palette.tint(palette.line, 0.6))
    if application.styleSheet() != style:
        application.setStyleSheet("")
        application.setStyle("Fusion")
        application.setPalette(qt_palette)
        application.setStyleSheet(style)


@cache
def _temporary_folder() -> QTemporaryDir:
    return QTemporaryDir()


@cache
def _image(name: str, foreground: str) -> str:
    """An icon saved as a file, since a style sheet takes its pictures only from files."""
    file = _temporary_folder().filePath(f"{name}-{foreground[1:]}.png")
    icon(name, foreground).pixmap(56).save(file)
    return file


def sign(text: str, kind: str) -> QIcon:
    """A node's sign as an icon, for lists."""
    return _sign(text, colors.kinds[kind])


@lru_cache(maxsize=256)
def _sign(text: str, foreground: str) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setPen(color(foreground))
        painter.setFont(font(38, True))
        painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, text)
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)
    return made


def icon(name: str, foreground: str = "") -> QIcon:
    made: QIcon = qtawesome.icon(f"mdi6.{name}", color=foreground or colors.text, color_disabled=colors.line)
    return made


@lru_cache(maxsize=4096)
def color(text: str, opacity: float = 1.0) -> QColor:
    """The colour of `#rrggbb` or `#rrggbbaa`. Qt itself puts the alpha first."""
    made = QColor(f"#{text[7:]}{text[1:7]}" if len(text) == 9 and text[0] == "#" else text)
    made.setAlphaF(made.alphaF() * opacity)
    return made


@lru_cache(maxsize=64)
def font(pixels: int, bold: bool = False) -> QFont:
    made = QFont(QApplication.font())
    made.setPixelSize(max(pixels, 1))
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that text scales with the zoom
    return made
