"""A picture of the tree as the canvas shows it: with its folds, its direction and, while paused, its statuses."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from bt_ai.export.picture import NodeHighlight, TreePicture

from ..widgets import dialogs, theme

if TYPE_CHECKING:
    from ..window.main_window import Studio


def _picture(studio: "Studio") -> TreePicture:
    canvas = studio.canvas
    lit = canvas.decorations.lights if canvas.findings or not studio.player.playing else {}
    outline, indices = canvas.scene.as_shown()
    marks = {indices[i]: NodeHighlight(light.ink, light.sign) for i, light in lit.items() if i in indices}
    return TreePicture([outline], theme.colors, "left-right" if canvas.sideways else "top-down", marks)


def export(studio: "Studio") -> None:
    picture = _picture(studio)
    suggestion = studio.filing.folder / f"{Path(picture.outlines[0].name).name}.png"
    if path := dialogs.file_to_save("Export a picture", suggestion, "Pictures (*.png *.svg *.pdf *.dot)"):
        picture.save(path)
        studio.tell(f"Saved {path}")


def copy(studio: "Studio") -> None:
    QApplication.clipboard().setImage(QImage.fromData(_picture(studio).render("png")))
    studio.tell("The picture is on the clipboard.")
