"""Laying out a scenario in the world view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QButtonGroup, QFormLayout, QLineEdit, QScrollArea, QWidget

from bt_ai import files
from bt_ai.authoring.scenario_draft import Area, Piece, ScenarioDraft
from bt_ai.errors import Error
from bt_ai.match.scenario import Scenario
from bt_ai.match.tables import TomlFile
from bt_ai.match.world import team_colors
from bt_ai.shapes import Box

from . import dialogs, theme, widgets
from .world_view import WorldView

if TYPE_CHECKING:
    from .window import Studio

_REACH_PIXELS = 22


class Designer(QWidget):
    """The Scenario panel. While it is in front, the world view shows the start of the scenario, and edits it."""

    def __init__(self, studio: "Studio") -> None:
        super().__init__()
        self._studio = studio
        self.draft: ScenarioDraft | None = None
        self.piece: Piece | None = None
        self.tool = "move"
        self.entries: dict[str, QLineEdit] = {}
        self.view = _Board(self)
        self._area = QScrollArea(widgetResizable=True)
        widgets.column(self._area, into=self)

    @property
    def draft_in_use(self) -> ScenarioDraft | None:
        return self.draft if self._studio.details.currentWidget() is self else None

    def _read(self, text: str, path: Path) -> Scenario:
        return Scenario(TomlFile(text, path), self._studio.desk.node_files, self._studio.consent)

    def enter(self) -> None:
        debugging = self._studio.debugging
        self._studio.player.pause()
        if not (self.draft and self.draft.modified):
            self.draft, self.piece = (
                ScenarioDraft(debugging.scenario or debugging.read_scenario("tanks-duel"), self._read),
                None,
            )
        self.changed()

    def leave(self) -> None:
        if self._studio.details.currentWidget() is self:
            self._studio.details.setCurrentWidget(self._studio.why)

    def restore(self, path: Path, text: str) -> None:
        self.draft = ScenarioDraft(
            self._studio.debugging.read_scenario(path) if path.is_file() else self._read(text, path), self._read
        )
        self.draft.replace_text(text)
        self._studio.details.setCurrentWidget(self)

    def changed(self) -> None:
        assert self.draft is not None
        world, extents = self.draft.world, self.draft.extents()
        self.piece = self.piece if self.piece in extents else None
        self.view.team_colors = team_colors(world.members)
        self.view.outline(extents[self.piece] if self.piece else None)
        self.view.show_frame(world.frame())
        self._lay_out(self.draft)
        self._studio.rescue.keep()

    def _lay_out(self, draft: ScenarioDraft) -> None:
        focused = next((key for key, entry in self.entries.items() if entry.hasFocus()), None)
        holder, attempt, scrolled = QWidget(), self._studio.attempt, self._area.verticalScrollBar().value()
        form, tools = QFormLayout(holder), QButtonGroup(holder)
        for tool in ("move", *draft.kinds):
            choice = widgets.toggle("Move" if tool == "move" else f"+ {tool}")
            choice.setChecked(tool == self.tool)
            choice.clicked.connect(partial(self._use, tool))
            tools.addButton(choice)
        actions: dict[str, Callable[[], object]] = {"Play": self.play, "Save…": self.save}
        form.addRow(
            widgets.row(
                *tools.buttons(), *(widgets.button(text, partial(attempt, act)) for text, act in actions.items())
            )
        )
        self.entries = {}
        if self.piece is None:
            form.addRow(
                widgets.label(
                    "Click a piece to set its values, and drag it to move it. With a + tool, click or drag to add one.",
                    "help",
                    wrap=True,
                )
            )
        for key, (written, in_force) in draft.values(self.piece).items() if self.piece else ():
            entry = self.entries[key] = QLineEdit(written, placeholderText=in_force)
            entry.editingFinished.connect(partial(attempt, partial(self._set, self.piece, key, entry, written)))
            form.addRow(widgets.label(key), entry)
        if self.piece:
            form.addRow(widgets.button("Remove", partial(attempt, self.remove)))
        if old := self._area.takeWidget():
            old.deleteLater()
        self._area.setWidget(holder)
        self._area.verticalScrollBar().setValue(scrolled)
        if focused in self.entries:
            self.entries[focused].setFocus()

    def _use(self, tool: str, _: bool = True) -> None:
        self.tool = tool

    def _set(self, piece: Piece | None, key: str, entry: QLineEdit, written: str) -> None:
        if self.draft and piece and entry.isModified() and entry.text() != written:
            entry.setModified(False)
            self.draft.set(piece, key, entry.text())
            self.changed()

    def piece_at(self, point: QPointF) -> Piece | None:
        def gap(area: Area) -> float:
            return max(area[0] - point.x(), point.x() - area[2], area[1] - point.y(), point.y() - area[3], 0)

        extents = self.draft.extents() if self.draft else {}
        near = [piece for piece in extents if gap(extents[piece]) * self.view.zoom <= _REACH_PIXELS]
        return min(near, key=lambda piece: gap(extents[piece]), default=None)

    def gesture(self, start: QPointF, end: QPointF) -> None:
        """A click or a drag, with the present tool."""
        assert self.draft is not None
        try:
            if self.tool != "move":
                self.piece = self.draft.add(self.tool, (start.x(), start.y(), end.x(), end.y()), self.piece)
                self.tool = "move"
            else:
                self.piece = self.piece_at(start)
                if self.piece and start != end:
                    self.draft.move(self.piece, end.x() - start.x(), end.y() - start.y())
        except Error as error:
            self._studio.tell(error.message, error=True)
        self.changed()

    def remove(self) -> None:
        if self.draft and self.piece:
            self.draft.remove(self.piece)
            self.piece = None
            self.changed()

    def play(self) -> None:
        if self.draft:
            self._studio.debugging.play_scenario(self.draft.scenario)

    def save(self, ask: bool = True) -> bool:
        assert self.draft is not None
        path: Path | None = self.draft.scenario.path
        shipped = self.draft.scenario.path.resolve().is_relative_to(files.shipped_folder())
        if ask or shipped:
            own = self._studio.filing.folder / f"my-{self.draft.scenario.path.name}"
            path = dialogs.file_to_save(
                "Save the scenario", own if shipped else self.draft.scenario.path, "Scenarios (*.toml)"
            )
        if path:
            self.draft.save(path)
            self._studio.debugging.scenario = self.draft.scenario
            self.changed()
            self._studio.desk.project_changed.emit()
            self._studio.tell(f"Saved {path}")
        return path is not None

    def save_if_modified(self) -> bool:
        return self.save(ask=False) if self.draft and self.draft.modified else True


class _Board(WorldView):
    def __init__(self, designer: Designer) -> None:
        super().__init__()
        self._designer = designer
        self._start = QPointF()
        self._dragged: Area | None = None

    def outline(self, area: Area | None) -> None:
        self.overlay = []
        if area:
            (left, top, right, bottom), room = (
                area,
                2 * _REACH_PIXELS / self.zoom if area[:2] == area[2:] else 6 / self.zoom,
            )
            size = abs(right - left) + room, abs(bottom - top) + room
            self.overlay = [Box((left + right) / 2, (top + bottom) / 2, *size, stroke=theme.colors.accent, dashed=True)]
        self.update()

    def clicked(self, point: QPointF, event: object) -> None:
        self._designer.gesture(point, point)

    def drag_began(self, point: QPointF, event: object) -> bool:
        designer, self._start = self._designer, point
        piece = designer.piece_at(point) if designer.tool == "move" else None
        self._dragged = designer.draft.extents()[piece] if designer.draft and piece else None
        return designer.tool != "move" or piece is not None

    def dragged(self, point: QPointF) -> None:
        dx, dy, area = point.x() - self._start.x(), point.y() - self._start.y(), self._dragged
        drawn = (self._start.x(), self._start.y(), point.x(), point.y())
        self.outline((area[0] + dx, area[1] + dy, area[2] + dx, area[3] + dy) if area else drawn)

    def drag_ended(self, point: QPointF) -> None:
        self._designer.gesture(self._start, point)
