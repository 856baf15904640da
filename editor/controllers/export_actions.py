"""Saving a picture, a recording, a test or coverage."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from bt_ai.batches.coverage_file import ENDING
from bt_ai.errors import Error
from bt_ai.export.picture import NodeHighlight, TreePicture
from bt_ai.testing.save_as_test import save_as_test

from ..canvas.tree_view import TreeView
from ..model import Messages, OpenCoverage, OpenTrees, Playback, RunningTree
from ..widgets import dialogs, theme


@dataclass(eq=False)
class ExportActions:
    trees: OpenTrees
    playback: Playback
    running: RunningTree
    coverage: OpenCoverage
    messages: Messages
    canvas: TreeView

    def _picture(self) -> TreePicture:
        """The tree as the canvas shows it: with its folds, its direction and, while paused, its statuses."""
        shown = self.canvas.decorations.highlights if self.coverage.on_canvas or not self.playback.playing else {}
        outline, indexes = self.canvas.scene.as_shown()
        highlights = {indexes[i]: NodeHighlight(each.color, each.sign) for i, each in shown.items() if i in indexes}
        return TreePicture([outline], theme.colors, "left-right" if self.canvas.sideways else "top-down", highlights)

    def _save(self, title: str, name: str, file_types: str, write: Callable[[Path], object]) -> None:
        if path := dialogs.file_to_save(title, self.trees.folder / Path(name).name, file_types):
            write(path)
            self.messages.show(f"Saved {path}")

    def save_picture(self) -> None:
        picture = self._picture()
        self._save(
            "Export a picture", f"{self.trees.outline.name}.png", "Pictures (*.png *.svg *.pdf *.dot)", picture.save
        )

    def copy_picture(self) -> None:
        QApplication.clipboard().setImage(QImage.fromData(self._picture().render("png")))
        self.messages.show("The picture is on the clipboard.")

    def save_recording(self) -> None:
        debugger = self.playback.require()
        self._save(
            "Save the recording", f"{debugger.recording.header.title}.btrec", "Recordings (*.btrec)", debugger.save
        )

    def save_coverage(self) -> None:
        if (coverage := self.coverage.data) is None:
            raise Error("there is no coverage yet", hint="choose Measure coverage in the Run menu")
        self._save("Save the coverage", f"{coverage.job.name}{ENDING}", f"Coverage (*{ENDING})", coverage.save)

    def save_test(self) -> None:
        debugger = self.playback.require()
        self.playback.pause()
        view = self.playback.agent_view
        indexes = [self.running.from_canvas(node, view) for node in self.trees.selected] if view else []
        selected = [view.outline.nodes[index].key for index in indexes if view and index is not None]
        name = f"test_{Path(debugger.recording.header.title).name}_{debugger.tick}.toml"
        if path := dialogs.file_to_save("Save as test", self.trees.folder / name, "Scenario tests (*.toml)"):
            warning = save_as_test(debugger, path, selected)
            self.messages.show(f"Saved {path.name}. {warning or 'Run it with bt-ai test.'}", error=bool(warning))
