"""The files that the studio has open, and how each kind is read again."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bt_ai import files
from bt_ai.authoring.scenario_draft import ScenarioDraft
from bt_ai.document.document import Document
from bt_ai.document.reader import decode_xml
from bt_ai.errors import Error
from bt_ai.match.scenario import Scenario

from ..model import Messages, OpenTrees, ScenarioEditor, Session
from .disk_watcher import OpenFile


class _PlayedScenario:
    """The scenario that Restart plays, where the Scenario tab does not have it."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.text = self.saved_text = scenario.file.text


@dataclass(eq=False)
class OpenFiles:
    trees: OpenTrees
    session: Session
    scenario_editor: ScenarioEditor
    messages: Messages
    _played: _PlayedScenario | None = None

    def by_path(self) -> dict[Path, OpenFile]:
        """The open files, except shipped ones and new trees, which have no file yet."""
        found, workspace = {}, self.trees.workspace
        if scenario := self.session.scenario:
            if not (self._played and self._played.scenario is scenario):
                self._played = _PlayedScenario(scenario)
            reload = partial(self._reload_played, scenario.path)
            found[scenario.path.resolve()] = OpenFile(self._played, _decode_toml, reload, lambda: None)
        if draft := self.scenario_editor.draft:
            reload = partial(self._reload_draft, draft)
            found[draft.path] = OpenFile(draft, _decode_toml, reload, self.scenario_editor.after_edit)
        for path, document in workspace.documents.items():
            if document not in workspace.never_saved:
                reload, refresh = partial(self._reload_tree, document), partial(self._refresh_tree, document)
                found[path] = OpenFile(document, _decode_tree, reload, refresh)
        return {path: file for path, file in found.items() if not path.is_relative_to(files.shipped_folder())}

    def _reload_tree(self, document: Document) -> None:
        try:
            self.trees.workspace.reload(document)
        except Error as error:
            self.trees.file_problems[document] = error.problems
            self.trees.after_edit()
            raise
        self._refresh_tree(document)

    def _refresh_tree(self, document: Document) -> None:
        self.trees.file_problems.pop(document, None)
        self.trees.after_edit()

    def _reload_draft(self, draft: ScenarioDraft) -> None:
        draft.reload()
        if self.session.scenario and self.session.scenario.path.resolve() == draft.path:
            self.session.scenario = draft.scenario
        self.scenario_editor.piece = None  # its position in the file may now be another piece's
        self.scenario_editor.after_edit()

    def _reload_played(self, path: Path) -> None:
        self.session.scenario = self.session.read_scenario(path)
        self.messages.show(f"{path.name} was changed on disk. Restart plays the new version.")


def _decode_tree(data: bytes) -> str:
    return decode_xml(data, "")[0]


def _decode_toml(data: bytes) -> str:
    return files.decode(data, "utf-8-sig", "")
