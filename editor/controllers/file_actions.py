"""Opening, saving and closing files, in such a way that no work is lost."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bt_ai import files
from bt_ai.authoring import save_as
from bt_ai.authoring.workspace import ReadOnlyError, is_shipped
from bt_ai.debug.recording import is_recording
from bt_ai.document.document import Document
from bt_ai.errors import Error
from bt_ai.match import plugins
from bt_ai.match.project import project_imports
from bt_ai.nodes.registry import Nodes

from ..model import Focus, Messages, OpenCoverage, OpenTrees, ScenarioEditor, Session, Tab
from ..storage.disk_watcher import DiskWatcher
from ..storage.settings import Settings
from ..widgets import dialogs
from ..widgets.picker import Choice, Picker

_TREE_FILES = "Tree files (*.xml)"


@dataclass(eq=False)
class FileActions:
    trees: OpenTrees
    session: Session
    scenario_editor: ScenarioEditor
    coverage: OpenCoverage
    messages: Messages
    focus: Focus
    settings: Settings
    watcher: DiskWatcher
    picker: Picker

    def __post_init__(self) -> None:
        self._workspace = self.trees.workspace
        self._projects_seen: set[tuple[Path, ...]] = set()
        self.messages.edit_refused.connect(self._offer_copy)

    def open(self, source: files.PathLike) -> None:
        """Open a tree, a project, a folder, a scenario, a recording, a coverage file or a shipped name."""
        path, name = Path(source), str(source)
        if path.is_dir() or (path.is_file() and path.suffix == ".btproj"):
            self._open_project(path.resolve())
        elif path.suffix == ".btcov":
            self.coverage.open(path)
        elif is_recording(path) or path.suffix == ".btrec":
            self.session.open_recording(path)
        elif path.suffix == ".toml" or (not path.exists() and "/" not in name and not path.suffix and "-" in name):
            self.session.play_scenario(self.session.read_scenario(source))
        else:
            document = self._workspace.open(source)
            self._load_project_nodes(Path(document.file).parent)
            self.trees.show_tree(document)
        if path.exists():
            self.settings.add_recent(path)
        self.focus.canvas_requested.emit()
        self.trees.project_changed.emit()

    def _open_project(self, path: Path) -> None:
        previous, self._workspace.project = self._workspace.project, path
        try:
            documents = [document for document in self._workspace.project_documents() if document.trees]
        except Error:
            self._workspace.project = previous
            raise
        self._load_project_nodes(path if path.is_dir() else path.parent)
        if first := next((d for d in documents if Path(d.file).is_relative_to(self._workspace.folder or path)), None):
            self.trees.show_tree(first)

    def _load_project_nodes(self, folder: Path) -> None:
        """Use the world and the nodes of the nearest bt-ai.toml, if the user allows its Python to run."""
        imports = project_imports(folder)
        wanted = tuple(imports.python_files)
        if (imports.world or wanted) and wanted not in self._projects_seen:
            self._projects_seen.update([wanted] if wanted else [])
            if self.session.consent(list(wanted)):
                world = [plugins.find_world(imports.world, imports.world_folder).nodes] if imports.world else []
                nodes = Nodes(*world, plugins.nodes_in(imports.nodes), self.trees.own_nodes)
                self.trees.prefer_nodes(imports.world or "this project", nodes)

    def browse(self, folder: bool = False) -> None:
        if path := (dialogs.folder_to_open if folder else dialogs.file_to_open)(self.trees.folder):
            self.open(path)

    def pick_recent(self) -> None:
        paths = map(Path, self.settings.get("recent", []))
        self.picker.pick("Open recent", [Choice(p.name, "", partial(self.open, p), str(p)) for p in paths])

    def new(self) -> None:
        self.trees.show_tree(self._workspace.create())
        self.focus.canvas_requested.emit()

    def _require_document(self) -> Document:
        if not (document := self.trees.document):
            raise Error("no tree file is on the canvas")
        return document

    def save_all(self) -> bool:
        """Save every changed file, since an edit may reach into several, and return whether all were saved."""
        current, scenario = self.trees.document, self.scenario_editor.draft
        fresh = (
            [current] if current and (current in self._workspace.never_saved or not Path(current.file).exists()) else []
        )
        saved = all(self._save(document) for document in dict.fromkeys([*self._workspace.unsaved, *fresh]))
        return saved and (self.save_scenario(ask=False) if scenario and scenario.modified else True)

    def _save(self, document: Document, elsewhere: bool = False) -> bool:
        path: Path | None = Path(document.file)
        if elsewhere or document in self._workspace.never_saved:
            path = dialogs.file_to_save("Save the tree", Path(document.file), _TREE_FILES)
        if path is None or (path.resolve() == Path(document.file) and not self.watcher.may_write(path)):
            return False
        save_as.save_as(self._workspace, document, path)
        self.trees.file_problems.pop(document, None)
        self._after_saving_tree(path)
        self.messages.show(f"Saved {path}")
        return True

    def _after_saving_tree(self, path: Path) -> None:
        self.settings.add_recent(path)
        self.trees.after_edit()
        self.trees.project_changed.emit()

    def save_as(self) -> None:
        if is_shipped(document := self._require_document()):
            self.make_own_copy()
        else:
            self._save(document, elsewhere=True)

    def save_scenario(self, ask: bool = True) -> bool:
        draft = self.scenario_editor.draft
        assert draft is not None
        shipped = draft.path.is_relative_to(files.shipped_folder())
        suggestion = self.trees.folder / f"my-{draft.scenario.path.name}" if shipped else draft.scenario.path
        path = (
            dialogs.file_to_save("Save the scenario", suggestion, "Scenarios (*.toml)")
            if ask or shipped
            else suggestion
        )
        if path is None or (path.resolve() == draft.path and not self.watcher.may_write(path)):
            return False
        draft.save(path)
        self.session.scenario = draft.scenario
        self.scenario_editor.after_edit()
        self.trees.project_changed.emit()
        self.messages.show(f"Saved {path}")
        return True

    def _offer_copy(self, document: Document) -> None:
        if is_shipped(document):
            copy = partial(self.make_own_copy, document)
            self.messages.ask(
                f"{ReadOnlyError(document).message}.", {"Make my own copy": copy, "Not now": lambda: None}
            )

    def make_own_copy(self, document: Document | None = None) -> None:
        """Save a copy of a tree file. If the user's tree on the canvas calls the original, it now calls the copy."""
        shown = self._require_document()
        document = document or shown
        caller = None if is_shipped(shown) or shown is document else shown
        suggestion = self.trees.folder / f"my-{Path(document.file).name}"
        if path := dialogs.file_to_save("Make my own copy", suggestion, _TREE_FILES):
            copy = save_as.save_copy(self._workspace, document, path, caller)
            self.messages.withdraw()
            if not caller:
                self.trees.show_tree(copy)
            self._after_saving_tree(path)

    def close_tab(self, tab: Tab | None = None) -> None:
        if (tab := tab or self.trees.tab) is None:
            return
        document, answer = tab.document, ""
        if document and document.modified and sum(other.document is document for other in self.trees.tabs) == 1:
            answer = _ask_to_save([document.file])
            if answer == "Cancel" or (answer == "Save" and not self._save(document)):
                return
        self.trees.close_tab(tab, discard=answer == "Discard" or self.trees.is_blank(tab))

    def may_quit(self, unsaved_files: list[str]) -> bool:
        answer = _ask_to_save(unsaved_files) if unsaved_files else ""
        return answer != "Cancel" and (answer != "Save" or bool(self.messages.attempt(self.save_all)))


def _ask_to_save(paths: list[str]) -> str:
    names = ", ".join(Path(path).name for path in paths)
    return dialogs.ask(f"Save the changes to {names}?", ["Save", "Discard", "Cancel"])
