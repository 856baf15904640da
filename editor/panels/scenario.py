"""The Scenario panel: the tools of the scenario editor, and the values of the selected piece."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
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

from bt_ai.authoring import references
from bt_ai.authoring.scenario_draft import ScenarioDraft, TableRef

from ..model import Focus, Messages, ScenarioEditor
from ..widgets import basic, theme
from ..widgets.picker import Choice, Picker

_HELP = "Click a piece to set its values, and drag it to move it. With a + tool, click or drag to add one."


class ScenarioPanel(QWidget):
    def __init__(
        self, editor: ScenarioEditor, messages: Messages, focus: Focus, picker: Picker, save: Callable[[], object]
    ) -> None:
        super().__init__()
        self._editor, self._messages, self._picker, self._save = editor, messages, picker, save
        self.entries: dict[str, QLineEdit] = {}
        self.tools: dict[str, QToolButton] = {}
        self.buttons: dict[str, QPushButton] = {}
        self._area = QScrollArea(widgetResizable=True)
        basic.column(self._area, into=self)
        editor.changed.connect(lambda: messages.attempt(self._refresh))
        focus.commit_requested.connect(self._commit)

    def _refresh(self) -> None:
        draft = self._editor.draft
        assert draft is not None
        focused = next((key for key, entry in self.entries.items() if entry.hasFocus()), None)
        holder, attempt, scrolled = QWidget(), self._messages.attempt, self._area.verticalScrollBar().value()
        form, group = QFormLayout(holder), QButtonGroup(holder)
        self.tools = {
            tool: basic.toggle("Move" if tool == "move" else f"+ {tool}") for tool in ("move", *draft.placeable_tables)
        }
        for tool, choice in self.tools.items():
            choice.setChecked(tool == self._editor.tool)
            choice.clicked.connect(partial(self._use, tool))
            group.addButton(choice)
        title = basic.label(f"{draft.scenario.path.name}{' •' * draft.modified}  ", "help")
        title.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        title.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        actions: dict[str, Callable[[], object]] = {"Remove": self._editor.remove} if self._editor.piece else {}
        actions |= {"Play": self._editor.play, "Save…": self._save}
        self.buttons = {text: basic.button(text, partial(attempt, act)) for text, act in actions.items()}
        form.addRow(basic.row(*self.tools.values(), title, *self.buttons.values()))
        self.entries = {}
        if self._editor.piece:
            for key, (written, effective) in draft.values(self._editor.piece).items():
                form.addRow(basic.label(key), self._input(draft, self._editor.piece, key, written, effective))
        else:
            form.addRow(basic.label(_HELP, "help", wrap=True))
        if old := self._area.takeWidget():
            old.deleteLater()
        self._area.setWidget(holder)
        self._area.verticalScrollBar().setValue(scrolled)
        if focused in self.entries:
            self.entries[focused].setFocus()

    def _input(self, draft: ScenarioDraft, piece: TableRef, key: str, written: str, effective: str) -> QWidget:
        entry = self.entries[key] = QLineEdit(written, placeholderText=effective)
        write = partial(self._messages.attempt, partial(self._set, piece, key, entry))
        entry.editingFinished.connect(write)
        choices = self._tree_files(draft) if key == "tree" else draft.choices(piece, key)

        def choose(text: str) -> None:
            entry.selectAll()
            entry.insert(text)
            write()

        if choices:
            pick = entry.addAction(theme.icon("chevron-down"), QLineEdit.ActionPosition.TrailingPosition)
            pick.setShortcut("Down")
            pick.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            listed = [Choice(text, "", partial(choose, text)) for text in choices]
            pick.triggered.connect(lambda: self._picker.pick(key, listed))
        return entry

    def _tree_files(self, draft: ScenarioDraft) -> list[str]:
        workspace, folder = self._editor.trees.workspace, draft.scenario.path.resolve().parent
        documents = {tree.document: None for tree in references.known_trees(workspace, draft.scenario.nodes)}
        return [
            references.include_name(Path(each.file), folder) for each in documents if each not in workspace.never_saved
        ]

    def _use(self, tool: str, _: bool = True) -> None:
        self._editor.tool = tool

    def _set(self, piece: TableRef, key: str, entry: QLineEdit) -> None:
        if self._editor.draft and entry.isModified():
            entry.setModified(False)
            self._editor.draft.set(piece, key, entry.text())
            self._editor.after_edit()

    def _commit(self) -> None:
        for entry in list(self.entries.values()):
            entry.editingFinished.emit()
