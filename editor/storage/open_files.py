"""The files that the studio has open, and how each kind is read again."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bt_ai import files
from bt_ai.authoring.scenario_draft import ScenarioDraft
from bt_ai.document.document import Document
from bt_ai.document.reader import decode_xml
from bt_ai.errors import Error
from bt_ai.match.scenario import Scenario

from .disk_watcher import OpenFile

if TYPE_CHECKING:
    from ..window.main_window import Studio


class _PlayedScenario:
    """The scenario that Restart plays, where the Scenario tab does not have it."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.text = self.saved_text = scenario.file.text


class OpenFiles:
    def __init__(self, studio: "Studio") -> None:
        self._studio, self._desk = studio, studio.desk
        self._played: _PlayedScenario | None = None

    def by_path(self) -> dict[Path, OpenFile]:
        """All but the shipped files, and the new trees, which have no file yet."""
        found, workspace = {}, self._desk.workspace
        if scenario := self._studio.debugging.scenario:
            if not (self._played and self._played.scenario is scenario):
                self._played = _PlayedScenario(scenario)
            reload = partial(self._reload_played, scenario.path)
            found[scenario.path.resolve()] = OpenFile(self._played, _decode_toml, reload, lambda: None)
        if draft := self._studio.designer.draft:
            reload = partial(self._reload_draft, draft)
            found[draft.path] = OpenFile(draft, _decode_toml, reload, self._studio.designer.changed)
        for path, document in workspace.documents.items():
            if document not in workspace.new:
                reload, settle = partial(self._reload_tree, document), partial(self._settle_tree, document)
                found[path] = OpenFile(document, _decode_tree, reload, settle)
        return {path: file for path, file in found.items() if not path.is_relative_to(files.shipped_folder())}

    def _reload_tree(self, document: Document) -> None:
        try:
            self._desk.workspace.reload(document)
        except Error as error:
            self._desk.file_problems[document] = error.problems
            self._desk.after_edit()
            raise
        self._settle_tree(document)

    def _settle_tree(self, document: Document) -> None:
        self._desk.file_problems.pop(document, None)
        self._desk.after_edit()

    def _reload_draft(self, draft: ScenarioDraft) -> None:
        debugging = self._studio.debugging
        draft.reload()
        if debugging.scenario and debugging.scenario.path.resolve() == draft.path:
            debugging.scenario = draft.scenario
        self._studio.designer.piece = None  # its position in the file may now be another piece's
        self._studio.designer.changed()

    def _reload_played(self, path: Path) -> None:
        self._studio.debugging.scenario = self._studio.debugging.read_scenario(path)
        self._studio.tell(f"{path.name} was changed on disk. Restart plays the new version.")


def _decode_tree(data: bytes) -> str:
    return decode_xml(data, "")[0]


def _decode_toml(data: bytes) -> str:
    return files.decode(data, "utf-8-sig", "")
