"""The open documents of a project, with one undo history for all of them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from bt_ai import files
from bt_ai.checker.cpp_names import tree_id
from bt_ai.document.dialect import is_include
from bt_ai.document.document import Document
from bt_ai.errors import Error, SourceLocation
from bt_ai.plan.file_set import FileSet, tree_files
from bt_ai.plan.file_set import is_shipped as is_shipped
from bt_ai.plan.library import Library

MAX_PROJECT_FILES = 2000
UNTITLED = "untitled"


@dataclass(eq=False)
class Edit:
    label: str
    documents: list[Document]


class ReadOnlyError(Error):
    def __init__(self, document: Document) -> None:
        super().__init__(f"{Path(document.file).name} is a shipped tree, and is read-only", hint="make your own copy")
        self.document = document


class Workspace:
    def __init__(self) -> None:
        self.documents: dict[Path, Document] = {}
        self.never_saved: set[Document] = set()
        """The documents that have a path but have never been saved."""
        self.project: Path | None = None
        """The open project: a folder or a `.btproj` file."""
        self.undo_stack: list[Edit] = []
        self.redo_stack: list[Edit] = []
        self._used_ids: set[int] = set()
        """Shared by the documents, so that two files with equal trees have different node IDs."""
        self._moved: dict[Path, Document] = {}
        """New documents by the paths that they had before they were saved, which a running match may still use."""
        self._unreadable: dict[Path, tuple[int, int] | None] = {}
        """The time and size of each XML file that failed to open. It is not tried again until they change."""
        self._listed: tuple[Path | None, set[Path]] = None, set()
        """The project that was last searched, and the real paths of its files."""

    def open(self, path: files.PathLike) -> Document:
        """The document for a path or a shipped tree's name. Each file is opened only once."""
        if known := self.documents.get(Path(path)):
            return known
        real = Path(path).resolve()
        if real in self._moved and not real.exists():
            return self._moved[real]
        if real not in self.documents and (real := files.find_tree(path).resolve()) not in self.documents:
            self.documents[real] = Document.open(real)
            self.documents[real].make_ids_unique(self._used_ids)
        return self.documents[real]

    def create(self, text: str | None = None, path: Path | None = None) -> Document:
        """Create a document that has no file until it is saved."""
        folder = self.folder or Path.cwd()
        names = (folder / f"{UNTITLED}{f'-{number}' if number > 1 else ''}.xml" for number in count(1))
        path = path or next(
            name for name in names if not (name.exists() or name in self.documents or name in self._moved)
        )
        document = self.documents[path] = Document(text or Document.new(tree_id(path.stem)).text, path)
        document.make_ids_unique(self._used_ids)
        document.saved_text = document.text if text is None else ""
        self.never_saved.add(document)
        return document

    def close(self, document: Document) -> None:
        """Close a document, and discard its unsaved edits and undo steps."""
        self.documents = {path: other for path, other in self.documents.items() if other is not document}
        self.never_saved.discard(document)
        for history in (self.undo_stack, self.redo_stack):
            for edit in history:
                edit.documents = [other for other in edit.documents if other is not document]
            history[:] = [edit for edit in history if edit.documents]

    @property
    def unsaved(self) -> list[Document]:
        return [document for document in self.documents.values() if document.modified]

    @property
    def folder(self) -> Path | None:
        return self.project and (self.project if self.project.is_dir() else self.project.parent)

    def project_documents(self) -> list[Document]:
        """Open every readable tree file of the project, and return all open documents."""
        if self.project and self.project.is_dir():
            paths = list(islice(tree_files(self.project), MAX_PROJECT_FILES + 1))
            if len(paths) > MAX_PROJECT_FILES:
                message = f"the folder is over the limit of {MAX_PROJECT_FILES:,} XML files"
                raise Error(message, SourceLocation(str(self.project)), "open the folder that has the trees")
            for path in paths:
                if path not in self.documents and self._unreadable.get(path, ()) != (version := _mtime_and_size(path)):
                    try:
                        self.open(path)
                    except Error:
                        self._unreadable[path] = version
            self._listed = self.project, {path if path in self.documents else path.resolve() for path in paths}
        elif self.project:
            Library(self.open(self.project), self.open)
        return list(self.documents.values())

    def sources(self) -> FileSet:
        """The project's files with their unsaved edits, and any other open file that holds only models."""
        folder = self.project if self.project and self.project.is_dir() else None
        if folder and self._listed[0] != folder:
            self.project_documents()
        members = [self.open(self.project)] if self.project and not folder else []
        members += [
            document
            for path, document in self.documents.items()
            if (folder and (path in self._listed[1] or path.is_relative_to(folder)))
            or not (document.trees or any(map(is_include, document.root.children)))
        ]
        return FileSet(members, self.open, folders=[self.folder] if self.folder else [])

    def library(self, document: Document) -> Library:
        """A document with the trees and models that it takes from the project, resolved as `check` does."""
        return Library(document, self.open) if is_shipped(document) else self.sources().library(document)

    @contextmanager
    def edit(self, label: str, *documents: Document) -> Iterator[None]:
        """Make the block's edits of these documents one undo step. If the block raises, they are rolled back."""
        documents = tuple(dict.fromkeys(documents))
        for document in documents:
            if is_shipped(document):
                raise ReadOnlyError(document)
        with self._recording_step(label, *documents), ExitStack() as stack:
            for document in documents:
                stack.enter_context(document.edit(label))
            yield

    @contextmanager
    def _recording_step(self, label: str, *documents: Document) -> Iterator[None]:
        before = [len(document.undo_labels) for document in documents]
        yield
        if changed := [d for d, steps in zip(documents, before, strict=True) if len(d.undo_labels) > steps]:
            self.undo_stack.append(Edit(label, changed))
            self.redo_stack.clear()

    def undo(self) -> Edit | None:
        if not self.undo_stack:
            return None
        self.redo_stack.append(edit := self.undo_stack.pop())
        for document in edit.documents:
            document.undo()
        return edit

    def redo(self) -> Edit | None:
        if not self.redo_stack:
            return None
        self.undo_stack.append(edit := self.redo_stack.pop())
        for document in edit.documents:
            document.redo()
        return edit

    def save(self, document: Document, path: Path | None = None) -> None:
        """Save a document, moving it to `path` if one is given. If writing fails, nothing changes."""
        target = (path or Path(document.file)).resolve()
        if target.is_relative_to(files.shipped_folder()):
            raise ReadOnlyError(document)
        other = self.documents.get(target, document)
        if other is not document and other.modified:
            raise Error(f"{target.name} is open, and has edits that are not saved")
        document.save(target)
        document.make_ids_unique(self._used_ids)
        if other is not document:
            self.close(other)
        self.documents = {known: each for known, each in self.documents.items() if each is not document}
        if document in self.never_saved:
            self._moved[Path(document.file)] = document
        document.path, document.saved_text, self.documents[target] = target, document.text, document
        self.never_saved.discard(document)

    def reload(self, document: Document) -> None:
        """Load the file's text as an undoable edit."""
        with self._recording_step("Reload", document):
            if not document.reload() and document.modified:
                document.replace_text(document.saved_text, "Reload")


def _mtime_and_size(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
