"""Autosaved copies of unsaved edits, from which the studio recovers after a crash."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

import msgspec

from bt_ai import files
from bt_ai.authoring.workspace import UNTITLED, Workspace
from bt_ai.document.document import Document
from bt_ai.errors import Error


class Draft(msgspec.Struct):
    file: str
    text: str
    base: str = ""
    """The file's text when the edits began. Empty if that is not known."""


class DraftStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._on_disk: dict[str, Draft] = {}

    def sync(self, drafts: Iterable[Draft]) -> None:
        """Write these drafts to the folder, and delete the ones written earlier that are not among them."""
        unsaved = {draft.file: draft for draft in drafts}
        for file, draft in unsaved.items():
            if self._on_disk.get(file) != draft:
                # msgspec cannot encode a file name with surrogate escapes, which json can.
                files.write_bytes(self._path(file), json.dumps(msgspec.structs.asdict(draft)).encode())
                self._on_disk[file] = draft
        for file in self._on_disk.keys() - unsaved.keys():
            self._path(file).unlink(missing_ok=True)
        self._on_disk = unsaved

    def _path(self, file: str) -> Path:
        return self.folder / f"{hashlib.sha256(file.encode(errors='backslashreplace')).hexdigest()[:16]}.json"


def read_drafts(folder: Path) -> Iterator[tuple[Path, Draft]]:
    """Each readable draft in a folder, with the path of the file that holds it."""
    for path in sorted(folder.glob("*.json")):
        try:
            yield path, msgspec.convert(json.loads(path.read_bytes()), Draft)
        except (OSError, ValueError, msgspec.MsgspecError):
            continue


def restore(workspace: Workspace, draft: Draft) -> Document | None:
    """Apply a draft as an undoable edit, and return its document. None if that document has other unsaved edits.

    The document's `saved_text` is the draft's base, so a file that has changed since then counts as changed on disk.
    """
    path = Path(draft.file)
    if (other := workspace.documents.get(path)) and other.modified and other.text != draft.text:
        if other not in workspace.never_saved:
            return None
        names = (path.with_stem(f"{UNTITLED}-{number}") for number in count(2))
        return workspace.create(draft.text, next(n for n in names if not (n.exists() or n in workspace.documents)))
    try:
        document = workspace.open(path)
    except Error:
        return workspace.create(draft.text, path)
    with workspace.edit("Restore unsaved work", document):
        document.replace_text(draft.text)
    if document not in workspace.never_saved:
        document.saved_text = draft.base
    return document
