"""Resolves trees and models across a set of files: a folder, a `.btproj`, or the files on a command line.

A file sees its own trees and models, and those that it includes. A tree or a model that it still lacks comes from the
nearest other file of the set. Nearest are the files that are included together with it, and then those whose folder
shares most of its path.
"""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bt_ai import files
from bt_ai.document.dialect import is_include
from bt_ai.document.document import Document, NotATreeFile
from bt_ai.errors import Error, Problem, SourceLocation, choices, raise_errors
from bt_ai.nodes.declaration import NodeType
from bt_ai.plan.includes import Finder
from bt_ai.plan.library import Library, Opener, TreeDefinition, calls_in, tree_name
from bt_ai.plan.node_models import models_in

_ENDINGS = (".xml", ".btproj")
_Distance = tuple[bool, int, int]


class _SharedModels(NamedTuple):
    """The models that a file can take from others, nearest first."""

    files: list[Document]
    nodes: dict[str, NodeType]
    subtrees: dict[str, list[tuple[Document, NodeType]]]


def open_library(source: files.PathLike | Document, tree: str | None = None, opener: Opener = Document.open) -> Library:
    """The library of a file, a shipped name, a `.btproj` or a folder. Its `main(tree)` is the tree that is meant."""
    if isinstance(source, Document):
        return Library(source, opener)
    if not os.path.isdir(source):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        return Library(opener(files.find_tree(source)), opener)
    sources = FileSet([source], opener)
    library = sources.library(sources.main_document(Path(source), tree))
    library.origin = Path(source)
    return library


def library_in_folder(document: Document, folder: Path, opener: Opener = Document.open) -> Library:
    """A file's library. The folder is searched only if the file calls a tree that it neither has nor includes."""
    library = Library(document, opener)
    calls = (call for tree in library.trees.values() for call in calls_in(tree.element))
    if not library.complete or all(call.get("ID") in library.trees for call in calls):
        return library
    known = {each.path.resolve(): each for each in library.documents if each.path}
    return FileSet([document, folder], lambda path: known.get(path.resolve()) or opener(path)).library(document)


def tree_files(folder: files.PathLike) -> Iterator[Path]:
    """The files below a folder that may hold trees. Hidden folders and installed packages are passed over."""
    for parent, names in files.files_below(folder):
        yield from (parent / name for name in names if name.lower().endswith(_ENDINGS) and not name.startswith("."))


class FileSet:
    """A set of tree files, each read once. `problems` has what is wrong with those that could not be read."""

    def __init__(
        self,
        sources: Iterable[files.PathLike | Document],
        opener: Opener = Document.open,
        finder: Finder = files.find_tree,
        folders: Iterable[Path] = (),
    ) -> None:
        self.problems: list[Problem] = []
        self.documents: dict[Document, None] = {}
        self.folders = list(folders)
        """Where ROS packages are looked for. Each folder among the sources is added."""
        self._opener, self._finder = opener, finder
        self._opened: dict[Path, Document] = {}
        self._alone: dict[Document, Library] = {}
        self._models_cache: dict[tuple[tuple[str, ...], int], _SharedModels] = {}
        self._folder_parts: dict[str, tuple[str, ...]] = {}
        for source in sources:
            if isinstance(source, Document):
                self.documents[source] = None
            else:
                self._add(source)

    def library(self, document: Document) -> Library:
        """A file with what it includes, and with the trees and models that it takes from the other files."""
        library = Library(document, self._open, self._finder, self.folders)
        library.neighbours = self._files_by_tree.keys()
        self._add_called_trees(library)
        pool = self._shared_models(document)
        library.models |= {tag: model for tag, model in pool.nodes.items() if tag not in library.models}
        for name, tree in library.trees.items():
            for other, model in pool.subtrees.get(name, ()):
                if name not in library.subtree_models and self._read_alone(other).trees.get(name, tree) == tree:
                    library.learn([model])  # and not the ports of another tree with that ID
                    library.add_documents([other])
        return library

    def libraries(self) -> list[Library]:
        """A library for each file that no other file includes."""
        tops: list[Document] = []
        included: set[Document] = set()
        for document in sorted(self.documents, key=lambda document: -len(self._read_alone(document).documents)):
            if document not in included:
                tops.append(document)
                included.update(self._read_alone(document).documents)
        return [self.library(document) for document in tops]

    def model_files(self, document: Document) -> list[Document]:
        """The other files that have models, nearest first. Of equals, one that holds nothing else comes first."""
        return [other for other in self._shared_models(document).files if other is not document]

    def included_with(self, document: Document) -> list[Document]:
        """The files that a project file or a main file loads along with this one."""
        return [*self._included_together.get(document, ())]

    def main_document(self, folder: Path, tree: str | None) -> Document:
        """The file that defines `tree` or, without that, the only file whose trees no other file uses."""
        place = SourceLocation(str(folder))
        if tree is None:
            libraries = [self.library(document) for document in self.documents if document.trees]
            used = {t.document for each in libraries for t in each.trees.values() if t.document is not each.document}
            raise_errors(self.problems)
            if len(tops := [each.document for each in libraries if each.document not in used]) == 1:
                return tops[0]
            hint = (
                f"name one by its ID: {', '.join([*self._files_by_tree][:20])}"
                if self._files_by_tree
                else "it holds no tree"
            )
            raise Error("the folder does not say which tree is the main one", place, hint)
        locations = sorted(self._files_by_tree.get(tree, ()), key=lambda home: len(self._parts(home.file)))
        depth = len(self._parts(locations[0].file)) if locations else None
        raise_errors(p for p in self.problems if depth is None or len(self._parts(p.place.file)) < depth)
        if not locations:
            raise Error(f"there is no tree '{tree}'", place, choices(tree, self._files_by_tree, "the trees"))
        if len(locations) > 1 and len(self._parts(locations[1].file)) == depth:
            raise Error(
                f"'{tree}' is a tree of both {locations[0].file} and {locations[1].file}", place, "name the file"
            )
        return locations[0]

    def _shared_models(self, document: Document) -> _SharedModels:
        """The models that a file can take from others, cached for files with the same folder and includers."""
        if (key := (self._parts(document.file), id(self._included_together.get(document)))) not in self._models_cache:
            others = (other for other in self._members if models_in(other))
            ranked = sorted(others, key=lambda other: (self._distance(document, other), bool(other.trees)))
            pool = self._models_cache[key] = _SharedModels(ranked, {}, {})
            for other in ranked:
                for model in models_in(other):
                    if model.kind == "subtree":
                        pool.subtrees.setdefault(model.tag, []).append((other, model))
                    else:
                        pool.nodes.setdefault(model.tag, model)
        return self._models_cache[key]

    def _add_called_trees(self, library: Library) -> None:
        own, waiting = set(library.documents), list(library.trees.values())
        while waiting:
            caller = waiting.pop()
            beside = {} if caller.document in own else self._read_alone(caller.document).trees
            for call in calls_in(caller.element):
                name, place = call.get("ID"), caller.document.location(call, "ID")
                known, meant = library.trees.get(name), beside.get(name)
                if known and meant and known.element is not meant.element:
                    library.note_duplicate(meant)
                elif not known and (meant := meant or self._nearest_tree(library, caller.document, name, place)):
                    library.borrow(meant, self._read_alone(meant.document))
                    waiting.append(meant)

    def _nearest_tree(
        self, library: Library, caller: Document, name: str, place: SourceLocation
    ) -> TreeDefinition | None:
        """The nearest tree with that ID. The errors of a nearer file that cannot be read are reported too."""
        if not library.complete:
            return None
        locations = sorted(self._files_by_tree.get(name, ()), key=lambda home: self._distance(caller, home))
        least = self._distance(caller, locations[0]) if locations else None
        unread = [
            p for p in self.problems if not least or (True, *self._folder_distance(caller.file, p.place.file)) < least
        ]
        library.problems += [problem for problem in unread if problem not in library.problems]
        if len(locations) > 1 and self._distance(caller, locations[1]) == least:
            message = f"'{name}' is a tree of both {locations[0].file} and {locations[1].file}"
            library.problems.append(Problem(message, place, "include the file that is meant"))
        return self._read_alone(locations[0]).trees.get(name) if locations else None

    @cached_property
    def _members(self) -> list[Document]:
        """The given files, and all that they include."""
        return list(dict.fromkeys([*self.documents, *self._included_together]))

    @cached_property
    def _included_together(self) -> dict[Document, dict[Document, None]]:
        found: dict[Document, dict[Document, None]] = {}
        for document in self.documents:
            if any(map(is_include, document.root.children)):
                group = dict.fromkeys(self._read_alone(document).documents)
                for member in group:
                    found[member] = found[member] | group if member in found else group
        return found

    @cached_property
    def _files_by_tree(self) -> dict[str, list[Document]]:
        """The files that define each tree ID. A shipped tree is seen only by the files that include it."""
        locations: dict[str, list[Document]] = {}
        for document in self._members:
            if document in self.documents or not is_shipped(document):
                for name in dict.fromkeys(tree_name(document, tree) for tree in document.trees):
                    locations.setdefault(name, []).append(document)
        return locations

    def _distance(self, here: Document, there: Document) -> _Distance:
        return there not in self._included_together.get(here, ()), *self._folder_distance(here.file, there.file)

    def _folder_distance(self, here: str, there: str) -> tuple[int, int]:
        """How many folders lead up from one file, and then down to the other."""
        ours, theirs = self._parts(here), self._parts(there)
        shared = sum(ours[:length] == theirs[:length] for length in range(1, len(ours) + 1))
        return len(ours) - shared, len(theirs) - shared

    def _parts(self, file: str) -> tuple[str, ...]:
        if file not in self._folder_parts:
            self._folder_parts[file] = Path(file).parent.resolve().parts
        return self._folder_parts[file]

    def _read_alone(self, document: Document) -> Library:
        if document not in self._alone:
            self._alone[document] = Library(document, self._open, self._finder, self.folders)
        return self._alone[document]

    def _open(self, path: Path) -> Document:
        if (real := path.resolve()) not in self._opened:
            self._opened[real] = self._opener(path)
        return self._opened[real]

    def _add(self, source: files.PathLike) -> None:
        folder = os.path.isdir(source)  # noqa: PTH112 - as above
        self.folders += [Path(source)] * folder
        found = False
        for path in tree_files(source) if folder else [source]:
            try:
                self.documents[self._open(files.find_tree(path))] = None
            except Error as error:
                if folder and isinstance(error, NotATreeFile):
                    continue
                self.problems += error.problems
            found = True
        if not found:
            hint = f"their names end in {' or '.join(_ENDINGS)}"
            self.problems.append(Problem("this folder holds no tree files", SourceLocation(os.fspath(source)), hint))


def is_shipped(document: Document) -> bool:
    return document.path is not None and document.path.is_relative_to(files.shipped_folder())
