"""Unsaved work, kept on disk so that it survives a crash."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import msgspec

from bt_ai import files
from bt_ai.authoring.workspace import Workspace
from bt_ai.document.document import Document
from bt_ai.errors import Error


class Draft(msgspec.Struct):
    file: str
    text: str


class Drafts:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._kept: dict[str, str] = {}

    def keep(self, unsaved: dict[str, str]) -> None:
        """Make the folder hold just these texts, by the names of their files."""
        for file, text in unsaved.items():
            if self._kept.get(file) != text:
                # msgspec refuses the name of a file that the locale cannot decode.
                files.write_bytes(self._path(file), json.dumps({"file": file, "text": text}).encode())
        for file in self._kept.keys() - unsaved.keys():
            self._path(file).unlink(missing_ok=True)
        self._kept = dict(unsaved)

    def _path(self, file: str) -> Path:
        return self.folder / f"{hashlib.sha256(file.encode(errors='backslashreplace')).hexdigest()[:16]}.json"


def left_in(folder: Path) -> Iterator[Draft]:
    for path in sorted(folder.glob("*.json")):
        try:
            yield msgspec.convert(json.loads(path.read_bytes()), Draft)
        except (OSError, ValueError, msgspec.MsgspecError):
            continue


def restore(workspace: Workspace, draft: Draft) -> Document:
    """The draft comes back as an edit, so that undoing shows what is on disk."""
    try:
        document = workspace.open(draft.file)
    except Error:
        return workspace.create(draft.text, Path(draft.file))
    with workspace.edit("Restore unsaved work", document):
        document.replace_text(draft.text)
    return document
