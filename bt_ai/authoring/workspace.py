"""The documents that are open, with one undo history for all of them."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from bt_ai import files
from bt_ai.document.document import Document
from bt_ai.document.reader import decode_xml
from bt_ai.errors import Error, Place
from bt_ai.nodes.declaration import NodeType
from bt_ai.plan.library import Library
from bt_ai.plan.models import read_models

MAX_PROJECT_FILES = 2000
UNTITLED = "untitled"


@dataclass(eq=False)
class Edit:
    label: str
    documents: list[Document]


class ReadOnly(Error):
    def __init__(self, document: Document) -> None:
        super().__init__(f"{Path(document.file).name} is a shipped tree, and is read-only", hint="make your own copy")
        self.document = document


def is_shipped(document: Document) -> bool:
    return document.path is not None and document.path.is_relative_to(files.shipped_folder())


class Workspace:
    def __init__(self) -> None:
        self.documents: dict[Path, Document] = {}
        self.new: set[Document] = set()
        """Those that have a name in mind, but no file yet."""
        self.project: Path | None = None
        """A folder, or a `.btproj` file."""
        self.done: list[Edit] = []
        self.undone: list[Edit] = []
        self._moved: dict[Path, Document] = {}
        """New documents by the names that they had before they were saved, under which a match may be running them."""
        self._stamps: dict[Document, tuple[int, int] | None] = {}
        self._unreadable: dict[Path, tuple[int, int] | None] = {}
        """The folder's other XML files, which are not tried again until they change."""
        self._models: dict[Document, tuple[str, list[NodeType]]] = {}

    def open(self, path: files.PathLike) -> Document:
        """The one document for that file or shipped name."""
        if known := self.documents.get(Path(path)):
            return known
        real = Path(path).resolve()
        if real in self._moved and not real.exists():
            return self._moved[real]
        if real not in self.documents and (real := files.find_tree(path).resolve()) not in self.documents:
            stamp = _stamp(real)
            self.documents[real] = Document.open(real)
            self._stamps[self.documents[real]] = stamp
        return self.documents[real]

    def create(self, text: str | None = None, path: Path | None = None) -> Document:
        """A document that has no file until it is saved."""
        folder = self.folder or Path.cwd()
        names = (folder / f"{UNTITLED}{f'-{number}' if number > 1 else ''}.xml" for number in count(1))
        path = path or next(
            name for name in names if not (name.exists() or name in self.documents or name in self._moved)
        )
        document = self.documents[path] = Document(text or Document.new(path.stem).text, path)
        document.saved_text = document.text if text is None else ""
        self.new.add(document)
        return document

    def forget(self, document: Document) -> None:
        """Drop a document with its unsaved edits."""
        self.documents = {path: other for path, other in self.documents.items() if other is not document}
        self.new.discard(document)
        self._stamps.pop(document, None)
        self._models.pop(document, None)
        for history in (self.done, self.undone):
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
        """Every tree file of the project that can be read, and whatever else is open."""
        if self.project and self.project.is_dir():
            for number, path in enumerate(_tree_files(self.project)):
                if number >= MAX_PROJECT_FILES:
                    message = f"the folder is over the limit of {MAX_PROJECT_FILES:,} XML files"
                    raise Error(message, Place(str(self.project)), "open the folder that has the trees")
                if path not in self.documents and self._unreadable.get(path, ()) != (stamp := _stamp(path)):
                    try:
                        self.open(path)
                    except Error:
                        self._unreadable[path] = stamp
        elif self.project:
            Library(self.open(self.project), self.open)
        return list(self.documents.values())

    def library(self, document: Document) -> Library:
        """In a Groot2 project a file sees all the project's trees and models, and not only its own includes."""
        library = Library(document, self.open)
        if self.project and not self.project.is_dir():
            project = Library(self.open(self.project), self.open)
            if document in project.documents:
                library.trees = project.trees | library.trees
                library.learn([*project.models.values(), *project.subtree_models.values()])
        for other in self.model_files(document):
            library.learn(self._models_in(other))
        return library

    def model_files(self, document: Document) -> list[Document]:
        """The other files that describe nodes for a document, nearest first: a folder's own, and any without trees."""
        here, folder = Path(document.file).parts, self.folder
        others = [
            other
            for path, other in self.documents.items()
            if other is not document
            and self._models_in(other)
            and (not other.trees or (folder and path.is_relative_to(folder)))
        ]
        shared = {d: sum(Path(d.file).parts[:n] == here[:n] for n in range(len(here))) for d in others}
        return [] if is_shipped(document) else sorted(others, key=shared.__getitem__, reverse=True)

    def _models_in(self, document: Document) -> list[NodeType]:
        if document not in self._models or self._models[document][0] is not document.text:
            self._models[document] = document.text, [m for m in read_models(document) if m.kind != "subtree"]
        return self._models[document][1]

    @contextmanager
    def edit(self, label: str, *documents: Document) -> Iterator[None]:
        """Make the block's edits of these documents one undo step. If it raises, none has happened."""
        documents = tuple(dict.fromkeys(documents))
        for document in documents:
            if is_shipped(document):
                raise ReadOnly(document)
        with self._noting(label, *documents), ExitStack() as stack:
            for document in documents:
                stack.enter_context(document.edit(label))
            yield

    @contextmanager
    def _noting(self, label: str, *documents: Document) -> Iterator[None]:
        before = [len(document.undo_labels) for document in documents]
        yield
        if changed := [d for d, steps in zip(documents, before, strict=True) if len(d.undo_labels) > steps]:
            self.done.append(Edit(label, changed))
            self.undone.clear()

    def undo(self) -> Edit | None:
        if not self.done:
            return None
        self.undone.append(edit := self.done.pop())
        for document in edit.documents:
            document.undo()
        return edit

    def redo(self) -> Edit | None:
        if not self.undone:
            return None
        self.done.append(edit := self.undone.pop())
        for document in edit.documents:
            document.redo()
        return edit

    def save(self, document: Document, path: Path | None = None) -> None:
        """With a `path`, the document moves there. If writing fails, the file and the document stay as they were."""
        target = (path or Path(document.file)).resolve()
        if target.is_relative_to(files.shipped_folder()):
            raise ReadOnly(document)
        other = self.documents.get(target, document)
        if other is not document and other.modified:
            raise Error(f"{target.name} is open, and has edits that are not saved")
        document.save(target)
        if other is not document:
            self.forget(other)
        self.documents = {known: each for known, each in self.documents.items() if each is not document}
        if document in self.new:
            self._moved[Path(document.file)] = document
        document.path, document.saved_text, self.documents[target] = target, document.text, document
        self.new.discard(document)
        self._stamps[document] = _stamp(target)

    def changed_on_disk(self) -> list[Document]:
        """The documents whose files another program has written since this was last asked.

        Where there are unsaved edits, a file that was only touched does not count.
        """
        changed = []
        for document, stamp in self._stamps.items():
            if (now := _stamp(Path(document.file))) not in (stamp, None):
                self._stamps[document] = now
                if not (document.modified and _holds_saved_text(document)):
                    changed.append(document)
        return changed

    def reload(self, document: Document) -> None:
        """Take the file's text as an edit, so that undoing brings back what was in the window."""
        with self._noting("Reload", document):
            if not document.reload() and document.modified:
                document.replace_text(document.saved_text, "Reload")


def _holds_saved_text(document: Document) -> bool:
    try:
        return decode_xml(files.read_bytes(Path(document.file)), document.file)[0] == document.saved_text
    except Error:
        return False


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _tree_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        yield from (Path(parent, name) for name in sorted(names) if name.lower().endswith((".xml", ".btproj")))
