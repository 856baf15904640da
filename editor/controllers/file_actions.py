"""Opening, saving and closing, in such a way that no work is lost."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bt_ai import files
from bt_ai.authoring import save_as
from bt_ai.authoring.workspace import is_shipped
from bt_ai.debug.recording import is_recording
from bt_ai.document.document import Document
from bt_ai.errors import Error, SourceLocation
from bt_ai.match import plugins
from bt_ai.match.project import project_imports
from bt_ai.nodes.registry import Nodes

from ..model.open_trees import Tab
from ..storage.disk_watcher import DiskWatcher
from ..storage.open_files import OpenFiles
from ..widgets import dialogs
from ..widgets.picker import Choice

if TYPE_CHECKING:
    from ..window.main_window import Studio

_TREE_FILES = "Tree files (*.xml)"


class Filing:
    def __init__(self, studio: "Studio") -> None:
        self._studio, self._desk, self._workspace = studio, studio.desk, studio.desk.workspace
        self._projects_seen: set[tuple[Path, ...]] = set()
        self.watcher = DiskWatcher(studio, OpenFiles(studio).by_path)
        for may_have_opened_files in (self._desk.rebuilt, self._desk.checked, studio.player.started):
            may_have_opened_files.connect(self.watcher.schedule)

    @property
    def folder(self) -> Path:
        document = self._desk.tab and self._desk.tab.document
        own = Path(document.file).parent if document and not is_shipped(document) else None
        return own or self._workspace.folder or Path.cwd()

    def open(self, source: files.PathLike) -> None:
        """A tree, a project, a folder, a scenario, a recording or a shipped name."""
        path, name = Path(source), str(source)
        if path.is_dir() or (path.is_file() and path.suffix == ".btproj"):
            self._open_project(path.resolve())
        elif path.suffix == ".btcov":
            self._studio.proving.open(path)
        elif is_recording(path) or path.suffix == ".btrec":
            self._studio.debugging.open_recording(path)
        elif path.suffix == ".toml" or (not path.exists() and "/" not in name and not path.suffix and "-" in name):
            self._studio.debugging.play_scenario(self._studio.debugging.read_scenario(source))
        else:
            document = self._workspace.open(source)
            self._adopt_nodes(Path(document.file).parent)
            self._desk.show_tree(document)
        if path.exists():
            self._studio.memory.note_recent(path.resolve())
        self._studio.canvas.setFocus()
        self._desk.project_changed.emit()

    def _open_project(self, path: Path) -> None:
        previous, self._workspace.project = self._workspace.project, path
        try:
            documents = [document for document in self._workspace.project_documents() if document.trees]
        except Error:
            self._workspace.project = previous
            raise
        self._adopt_nodes(path if path.is_dir() else path.parent)
        if first := next((d for d in documents if Path(d.file).is_relative_to(self._workspace.folder or path)), None):
            self._desk.show_tree(first)

    def _adopt_nodes(self, folder: Path) -> None:
        """Use the world and the nodes of the nearest bt-ai.toml, if the user allows its Python to run."""
        imports = project_imports(folder)
        wanted = tuple(imports.python_files)
        if (imports.world or wanted) and wanted not in self._projects_seen:
            self._projects_seen.update([wanted] if wanted else [])
            if self._studio.consent(list(wanted)):
                world = [plugins.find_world(imports.world, imports.world_folder).nodes] if imports.world else []
                self._desk.prefer(
                    imports.world or "this project",
                    Nodes(*world, plugins.nodes_in(imports.nodes), self._desk.own_nodes),
                )

    def browse(self, folder: bool = False) -> None:
        if path := (dialogs.folder_to_open if folder else dialogs.file_to_open)(self.folder):
            self.open(path)

    def pick_recent(self) -> None:
        paths = map(Path, self._studio.memory.get("recent", []))
        self._studio.picker.pick("Open again", [Choice(p.name, "", partial(self.open, p), str(p)) for p in paths])

    def new(self) -> None:
        self._desk.show_tree(self._workspace.create())
        self._studio.canvas.setFocus()

    def show_place(self, place: SourceLocation) -> None:
        """Select the node at a line: on the canvas if it is there, and else in a tab of its own."""
        document = self._workspace.open(place.file)
        self._studio.canvas.setFocus()
        at = (place.line, place.column or 10**9)
        element = [each for each in document.root.walk() if (each.line, each.column) <= at or each is document.root][-1]
        if not (self._desk.plan and self._desk.keys_of([element])):
            tree = next((above for above in (element, *element.ancestors()) if above.tag == "BehaviorTree"), None)
            self._desk.show_tree(document, tree.get("ID") if tree else None)
        if keys := self._desk.keys_of([element]):
            self._studio.live.bring_up(keys[0])
        else:
            self._studio.canvas.select([])

    def _document(self) -> Document:
        if not (self._desk.tab and self._desk.tab.document):
            raise Error("no tree file is on the canvas")
        return self._desk.tab.document

    def save_all(self) -> bool:
        """An edit may reach into several files, so all are saved. Tell whether they were."""
        current = self._desk.tab and self._desk.tab.document
        fresh = [current] if current and (current in self._workspace.new or not Path(current.file).exists()) else []
        saved = all(self._save(document) for document in dict.fromkeys([*self._workspace.unsaved, *fresh]))
        return saved and self._studio.designer.save_if_modified()

    def _save(self, document: Document, elsewhere: bool = False) -> bool:
        path: Path | None = Path(document.file)
        if elsewhere or document in self._workspace.new:
            path = dialogs.file_to_save("Save the tree", Path(document.file), _TREE_FILES)
        if path is None or (path.resolve() == Path(document.file) and not self.watcher.may_write(path)):
            return False
        save_as.save_as(self._workspace, document, path)
        self._desk.file_problems.pop(document, None)
        self._studio.memory.note_recent(path.resolve())
        self._desk.after_edit()
        self._desk.project_changed.emit()
        self._studio.tell(f"Saved {path}")
        return True

    def save_as(self) -> None:
        if is_shipped(self._document()):
            self.make_own_copy()
        else:
            self._save(self._document(), elsewhere=True)

    def make_own_copy(self, document: Document | None = None) -> None:
        """Where the user's own tree on the canvas calls the original, it goes on to call the copy."""
        shown = self._document()
        document = document or shown
        caller = None if is_shipped(shown) or shown is document else shown
        if path := dialogs.file_to_save(
            "Make my own copy", self.folder / f"my-{Path(document.file).name}", _TREE_FILES
        ):
            copy = save_as.own_copy(self._workspace, document, path, caller)
            self._studio.banner.hide()
            if not caller:
                self._desk.show_tree(copy)
            self._desk.after_edit()
            self._studio.memory.note_recent(path.resolve())
            self._desk.project_changed.emit()

    def close_tab(self, tab: Tab | None = None) -> None:
        if (tab := tab or self._desk.tab) is None:
            return
        document = tab.document
        if document and document.modified and sum(other.document is document for other in self._desk.tabs) == 1:
            answer = dialogs.ask(f"Save the changes to {Path(document.file).name}?", ["Save", "Discard", "Cancel"])
            if answer == "Cancel" or (answer == "Save" and not self._save(document)):
                return
            if answer == "Discard":
                self._workspace.forget(document)
                self._desk.file_problems.pop(document, None)
        elif document and self._desk.is_blank(tab):
            self._workspace.forget(document)
        self._desk.close([tab])
        self._desk.edited.emit()

    def may_quit(self) -> bool:
        unsaved = [Path(draft.file).name for draft in self._studio.rescue.unsaved()]
        answer = (
            dialogs.ask(f"Save the changes to {', '.join(unsaved)}?", ["Save", "Discard", "Cancel"]) if unsaved else ""
        )
        return answer != "Cancel" and (answer != "Save" or bool(self._studio.attempt(self.save_all)))

    def poll(self) -> None:
        """Compare every open file with the disk now."""
        self.watcher.check()
