"""Noticing that a tree's files have changed."""

from collections.abc import Mapping
from pathlib import Path

from bt_ai import files
from bt_ai.document.document import Document
from bt_ai.document.reader import decode_xml
from bt_ai.errors import Error, raise_errors
from bt_ai.plan.builder import build_plan
from bt_ai.plan.library import Library
from bt_ai.plan.plan import Plan


class Reloader:
    """It compares texts. A file's time can stay the same through two quick saves, and change when nothing did."""

    def __init__(self, plan: Plan) -> None:
        self._path, self._nodes = plan.library.document.path, plan.declared
        root, name = plan.library.document.root, plan.definition.name
        is_main = name == root.get("main_tree_to_execute") or len(plan.library.own_trees()) == 1
        self._name = None if is_main else name
        self._texts: Mapping[Path, str | None] = {d.path: d.saved_text for d in plan.library.documents if d.path}
        self._complete = True

    def new_plan(self) -> Plan | None:
        """None if the files are as they were at the last call, even where they had mistakes then."""
        if self._path is None or (self._complete and all(_text(path) == old for path, old in self._texts.items())):
            return None
        texts: dict[Path, str | None] = {}
        self._texts, self._complete = texts, True

        def opener(path: Path) -> Document:
            texts[path] = _text(path)
            return Document.open(path)

        library = Library(opener(self._path), opener)
        self._complete = library.complete  # a missing file may appear at any time
        raise_errors(library.problems)
        return build_plan(library, library.main(self._name), self._nodes)


def _text(path: Path) -> str | None:
    try:
        return decode_xml(files.read_bytes(path), str(path))[0]
    except Error:
        return None
