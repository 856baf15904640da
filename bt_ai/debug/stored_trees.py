"""Conversion of trees to their stored form, and back without the original files."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from bt_ai.debug.records import SourceFile, StoredTree
from bt_ai.document.document import Document
from bt_ai.engine.hooks import WatchableTree
from bt_ai.engine.tree import Tree, compile_tree
from bt_ai.errors import Error, SourceLocation, raise_errors
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.file_set import FileSet
from bt_ai.plan.library import Library, Opener


def sources_of(library: Library) -> list[SourceFile]:
    """The library's files, the main one first."""
    return [
        SourceFile(_normalized(each.path.resolve()) if each.path else "", each.text, [e.id for e in each.root.walk()])
        for each in library.documents
    ]


def store(tree: WatchableTree) -> StoredTree:
    """The stored form of a tree."""
    declared = tree.plan.declared
    return StoredTree(tree.outline, sources_of(tree.plan.library), sorted({*declared.senses, *declared.constants}))


def restore(stored: StoredTree, nodes: Nodes, engine: str) -> Tree:
    """Compile a stored tree. Its nodes keep their stored IDs, so breakpoints and forced results still find them."""
    if not stored.sources:
        raise Error(f"the files of the tree '{stored.outline.name}' were not kept")
    documents = {source.file: Document.parse(source.text, source.file or None) for source in stored.sources}
    for source in stored.sources:
        for element, identity in zip(documents[source.file].root.walk(), source.ids, strict=False):
            element.id = identity

    def find(name: str, folder: Path, location: SourceLocation) -> Path:
        written = PurePosixPath(name.replace("\\", "/"))
        guesses = [file for file in documents if file == _normalized(folder / written)]
        # A shipped name, or a link that was followed.
        for tail in (f"/{written}", f"/{written}.xml", f"/{written.name}"):
            guesses += [file for file in documents if file.endswith(tail)]
        if not guesses:
            raise Error(f"'{name}' was not kept", location)
        return Path(guesses[0])

    sources = FileSet(documents.values(), lambda path: documents[path.as_posix()], find)
    library = sources.library(documents[stored.sources[0].file])
    return compile_tree(library, stored.outline.name, nodes, engine)


def reopen(files: Sequence[str], opener: Opener) -> Library:
    """The library of the first file as it is now. It can still call the trees of the others, if those are there."""
    documents = [opener(Path(files[0]))]
    for file in files[1:]:
        with suppress(Error):
            documents.append(opener(Path(file)))
    library = FileSet(documents, opener).library(documents[0])
    raise_errors(library.problems)
    return library


def _normalized(path: Path) -> str:
    return Path(os.path.normpath(path)).as_posix()
