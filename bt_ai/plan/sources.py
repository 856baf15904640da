"""From the files and folders that a user names to the libraries that hold them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from bt_ai import files
from bt_ai.document.document import Document, NotATreeFile
from bt_ai.errors import Error, Place, Problem
from bt_ai.nodes.declaration import NodeType
from bt_ai.plan.library import Library

_ENDINGS = (".xml", ".btproj")


class Sources:
    """Each file is read once. One that another given file includes belongs to that one's library alone."""

    def __init__(self, sources: Iterable[files.PathLike]) -> None:
        self.problems: list[Problem] = []
        self.documents: dict[Document, None] = {}
        self._opened: dict[Path, Document] = {}
        for source in sources:
            self._add(source)
        every = [Library(document, self._open) for document in self.documents]
        self.libraries: list[Library] = []
        included: set[Document] = set()
        for library in sorted(every, key=lambda library: -len(library.documents)):
            if library.document not in included:
                self.libraries.append(library)
                included.update(library.documents)
        self._pool_models()

    def _open(self, path: Path) -> Document:
        if (real := path.resolve()) not in self._opened:
            self._opened[real] = Document.open(path)
        return self._opened[real]

    def _add(self, source: files.PathLike) -> None:
        folder = os.path.isdir(source)  # noqa: PTH112 - Path.is_dir raises on a name that is too long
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
            self.problems.append(Problem("this folder holds no tree files", Place(os.fspath(source)), hint))

    def _pool_models(self) -> None:
        """Models often stand in a file of their own. Where several describe one node, the nearest file wins."""
        offers = [(_folder(library), list(_shareable(library))) for library in self.libraries]
        pools: dict[tuple[str, ...], list[NodeType]] = {}
        for library in self.libraries:
            if (here := _folder(library)) not in pools:
                ranked = sorted(offers, key=lambda offer: _nearness(here, offer[0]))
                pools[here] = list({(m.tag, m.kind): m for _, models in ranked for m in models}.values())
            library.learn(pools[here])


def tree_files(folder: files.PathLike) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in _ENDINGS)


def _folder(library: Library) -> tuple[str, ...]:
    return Path(library.document.file).resolve().parent.parts


def _nearness(here: tuple[str, ...], there: tuple[str, ...]) -> tuple[int, int]:
    shared = sum(here[:length] == there[:length] for length in range(1, len(here) + 1))
    return shared, -len(there)


def _shareable(library: Library) -> Iterator[NodeType]:
    """The model of a tree that the library defines says nothing of another file's tree with the same ID."""
    yield from library.models.values()
    yield from (model for name, model in library.subtree_models.items() if name not in library.trees)
