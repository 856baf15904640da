"""Laying out a scenario in the world view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from bt_ai import files
from bt_ai.authoring import references
from bt_ai.authoring.drafts import Draft
from bt_ai.authoring.scenario_draft import Area, Piece, ScenarioDraft
from bt_ai.errors import Error
from bt_ai.match.scenario import Scenario
from bt_ai.match.toml_file import TomlFile
from bt_ai.match.world import team_colors

from ..widgets import basic, dialogs, theme
from ..widgets.picker import Choice
from ..world.scenario_view import REACH_PIXELS, Board

if TYPE_CHECKING:
    from ..window.main_window import Studio

_HELP = "Click a piece to set its values, and drag it to move it. With a + tool, click or drag to add one."


class Designer(QWidget):
    """The Scenario panel. While it is in front, the world view shows the start of the scenario, and edits it."""

    def __init__(self, studio: "Studio") -> None:
        super().__init__()
        self._studio = studio
        self.draft: ScenarioDraft | None = None
        self.piece: Piece | None = None
        self.tool = "move"
        self.entries: dict[str, QLineEdit] = {}
        self.tools: dict[str, QToolButton] = {}
        self.buttons: dict[str, QPushButton] = {}
        self.view = Board(self)
        self._area = QScrollArea(widgetResizable=True)
        basic.column(self._area, into=self)

    @property
    def draft_in_use(self) -> ScenarioDraft | None:
        return self.draft if self._studio.details.currentWidget() is self else None

    @property
    def scenario_in_use(self) -> Scenario | None:
        return self.draft_in_use.scenario if self.draft_in_use else None

    def _read(self, text: str, path: Path) -> Scenario:
        return Scenario(TomlFile(text, path), self._studio.desk.node_files, self._studio.consent)

    def enter(self) -> None:
        debugging = self._studio.debugging
        self._studio.player.pause()
        if not (self.draft and (self.draft.modified or self.draft.scenario is debugging.scenario)):
            self.draft, self.piece = ScenarioDraft(debugging.scenario or debugging.fitting_scenario(), self._read), None
        self._studio.filing.watcher.check([self.draft.path])
        self.changed()

    def leave(self) -> None:
        if self._studio.details.currentWidget() is self:
            self._studio.details.setCurrentWidget(self._studio.why)

    def restore(self, draft: Draft) -> bool:
        """False if there are other unsaved edits, since the panel holds one scenario."""
        if self.draft and self.draft.modified:
            return (str(self.draft.path), self.draft.text) == (draft.file, draft.text)
        self.draft = ScenarioDraft(self._read(draft.text, Path(draft.file)), self._read)
        self.draft.set_base(draft.base)
        self._studio.details.setCurrentWidget(self)
        return True

    def changed(self) -> None:
        assert self.draft is not None
        world, extents = self.draft.world, self.draft.extents()
        self.piece = self.piece if self.piece in extents else None
        self.view.team_colors = team_colors(world.members)
        self.view.outline(extents[self.piece] if self.piece else None)
        self.view.show_frame(world.frame())
        self._lay_out(self.draft)
        self._studio.rescue.keep()
        self._studio.filing.watcher.schedule()

    def _lay_out(self, draft: ScenarioDraft) -> None:
        focused = next((key for key, entry in self.entries.items() if entry.hasFocus()), None)
        holder, attempt, scrolled = QWidget(), self._studio.attempt, self._area.verticalScrollBar().value()
        form, group = QFormLayout(holder), QButtonGroup(holder)
        self.tools = {tool: basic.toggle("Move" if tool == "move" else f"+ {tool}") for tool in ("move", *draft.kinds)}
        for tool, choice in self.tools.items():
            choice.setChecked(tool == self.tool)
            choice.clicked.connect(partial(self._use, tool))
            group.addButton(choice)
        title = basic.label(f"{draft.scenario.path.name}{' •' * draft.modified}  ", "help")
        title.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        title.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        actions: dict[str, Callable[[], object]] = {"Remove": self.remove} if self.piece else {}
        actions |= {"Play": self.play, "Save…": self.save}
        self.buttons = {text: basic.button(text, partial(attempt, act)) for text, act in actions.items()}
        form.addRow(basic.row(*self.tools.values(), title, *self.buttons.values()))
        self.entries = {}
        if self.piece:
            for key, (written, in_force) in draft.values(self.piece).items():
                form.addRow(basic.label(key), self._input(draft, self.piece, key, written, in_force))
        else:
            form.addRow(basic.label(_HELP, "help", wrap=True))
        if old := self._area.takeWidget():
            old.deleteLater()
        self._area.setWidget(holder)
        self._area.verticalScrollBar().setValue(scrolled)
        if focused in self.entries:
            self.entries[focused].setFocus()

    def _input(self, draft: ScenarioDraft, piece: Piece, key: str, written: str, in_force: str) -> QWidget:
        entry = self.entries[key] = QLineEdit(written, placeholderText=in_force)
        write = partial(self._studio.attempt, partial(self._set, piece, key, entry))
        entry.editingFinished.connect(write)
        choices = self._trees(draft) if key == "tree" else draft.choices(piece, key)

        def choose(text: str) -> None:
            entry.selectAll()
            entry.insert(text)
            write()

        if choices:
            pick = entry.addAction(theme.icon("chevron-down"), QLineEdit.ActionPosition.TrailingPosition)
            pick.setShortcut("Down")
            pick.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            listed = [Choice(text, "", partial(choose, text)) for text in choices]
            pick.triggered.connect(lambda: self._studio.picker.pick(key, listed))
        return entry

    def _trees(self, draft: ScenarioDraft) -> list[str]:
        workspace, folder = self._studio.desk.workspace, draft.scenario.path.resolve().parent
        documents = {tree.document: None for tree in references.known_trees(workspace, draft.scenario.nodes)}
        return [references.include_name(Path(each.file), folder) for each in documents if each not in workspace.new]

    def _use(self, tool: str, _: bool = True) -> None:
        self.tool = tool

    def _set(self, piece: Piece, key: str, entry: QLineEdit) -> None:
        if self.draft and entry.isModified():
            entry.setModified(False)
            self.draft.set(piece, key, entry.text())
            self.changed()

    def commit(self) -> None:
        """A value that is still being typed is an edit too."""
        for entry in list(self.entries.values()):
            entry.editingFinished.emit()

    def piece_at(self, point: QPointF) -> Piece | None:
        def gap(area: Area) -> float:
            return max(area[0] - point.x(), point.x() - area[2], area[1] - point.y(), point.y() - area[3], 0)

        extents = self.draft.extents() if self.draft else {}
        near = [piece for piece in extents if gap(extents[piece]) * self.view.zoom <= REACH_PIXELS]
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
        shipped = self.draft.path.is_relative_to(files.shipped_folder())
        if ask or shipped:
            own = self._studio.filing.folder / f"my-{self.draft.scenario.path.name}"
            path = dialogs.file_to_save(
                "Save the scenario", own if shipped else self.draft.scenario.path, "Scenarios (*.toml)"
            )
        if path and path.resolve() == self.draft.path and not self._studio.filing.watcher.may_write(path):
            return False
        if path:
            self.draft.save(path)
            self._studio.debugging.scenario = self.draft.scenario
            self.changed()
            self._studio.desk.project_changed.emit()
            self._studio.tell(f"Saved {path}")
        return path is not None

    def save_if_modified(self) -> bool:
        return self.save(ask=False) if self.draft and self.draft.modified else True
