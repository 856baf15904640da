"""The modal dialogs."""

import re
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox


def ask(question: str, choices: Sequence[str], default: str = "") -> str:
    """Return the user's choice. Enter selects `default` or else the first, and Escape the last."""
    box = QMessageBox(QMessageBox.Icon.Question, "bt-ai", question, parent=QApplication.activeWindow())
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(choice, QMessageBox.ButtonRole.ActionRole) for choice in choices]
    box.setDefaultButton(buttons[choices.index(default) if default else 0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    return next((c for c, button in zip(choices, buttons, strict=True) if button is box.clickedButton()), choices[-1])


def file_to_open(start: Path) -> Path | None:
    file_types = "Trees, scenarios and recordings (*.xml *.btproj *.toml *.btrec *.btcov);;All files (*)"
    name, _ = QFileDialog.getOpenFileName(QApplication.activeWindow(), "Open", str(start), file_types)
    return Path(name) if name else None


def folder_to_open(start: Path) -> Path | None:
    name = QFileDialog.getExistingDirectory(QApplication.activeWindow(), "Open folder", str(start))
    return Path(name) if name else None


def file_to_save(title: str, suggestion: Path, file_types: str) -> Path | None:
    dialog = QFileDialog(QApplication.activeWindow(), title, _portable(suggestion), file_types)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None


def _portable(suggestion: Path) -> str:
    """The path without characters that Windows refuses, since its name may come from a tree's ID or a unit's name."""
    name = re.sub(r'[<>:"\\|?*\x00-\x1f]', "-", suggestion.name)
    return str(suggestion.parent / name)
