"""Detects changes to a tree's files, for `Tree.reload`."""

from collections.abc import Mapping
from pathlib import Path

from bt_ai import files
from bt_ai.document.document import Document
from bt_ai.document.reader import decode_xml
from bt_ai.errors import Error, raise_errors
from bt_ai.plan.builder import build_plan
from bt_ai.plan.file_set import open_library, tree_files
from bt_ai.plan.plan import Plan


class Reloader:
    """Watches a tree's files by comparing their texts. A file's time can stay the same through two quick saves."""

    def __init__(self, plan: Plan) -> None:
        self._origin, self._nodes = plan.library.origin, plan.declared
        self._is_folder = self._origin is not None and self._origin.is_dir()
        root, name = plan.library.document.root, plan.definition.name
        is_main = name == root.get("main_tree_to_execute") or len(plan.library.own_trees()) == 1
        self._name = None if is_main and not self._is_folder else name
        self._texts: Mapping[Path, str | None] = {d.path: d.saved_text for d in plan.library.documents if d.path}
        self._listing: list[Path] = []
        self._complete = True

    def forget(self) -> None:
        """Have the next `new_plan` read the files, whether they have changed or not."""
        self._complete = False

    def new_plan(self) -> Plan | None:
        """The plan of the changed files, or None if they are as they were at the last call."""
        if self._origin is None:
            return None
        listing = list(tree_files(self._origin)) if self._is_folder else []  # a new file may supply a tree
        if self._complete and listing == self._listing and all(_text(path) == old for path, old in self._texts.items()):
            return None
        texts = {self._origin: _text(self._origin)}
        self._texts, self._listing, self._complete = texts, listing, True

        def opener(path: Path) -> Document:
            texts[path] = _text(path)
            return Document.open(path)

        library = open_library(self._origin, self._name, opener)
        self._complete = library.complete  # a missing file may appear at any time
        raise_errors(library.problems)
        return build_plan(library, library.main(self._name), self._nodes)


def _text(path: Path) -> str | None:
    try:
        return decode_xml(files.read_bytes(path), str(path))[0]
    except Error:
        return None
