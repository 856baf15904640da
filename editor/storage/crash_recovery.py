"""Keeping unsaved work on disk, and bringing it back after a crash."""

import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile

from bt_ai.authoring import drafts
from bt_ai.errors import Error
from bt_ai.home import home_folder

if TYPE_CHECKING:
    from ..window.main_window import Studio


class Rescue:
    """Each window has a folder of drafts, locked for as long as its process lives."""

    def __init__(self, studio: "Studio") -> None:
        self._studio, self._desk = studio, studio.desk
        self._drafts = drafts.Drafts(Path(tempfile.mkdtemp(dir=home_folder("drafts"))))
        self._lock = _lock(self._drafts.folder)
        self._closed = False
        self._desk.edited.connect(self.keep)

    def unsaved(self) -> list[drafts.Draft]:
        unsaved = [drafts.Draft(each.file, each.text, each.saved_text) for each in self._desk.workspace.unsaved]
        if (scenario := self._studio.designer.draft) and scenario.modified:
            unsaved.append(drafts.Draft(str(scenario.path), scenario.text, scenario.saved_text))
        return unsaved

    def keep(self) -> bool:
        try:
            if not self._closed:
                self._drafts.keep(self.unsaved())
        except Error as error:
            self._studio.tell(f"Unsaved edits would not survive a crash: {error}", error=True)
            return False
        return True

    def recover(self) -> None:
        """Bring back what studios that are no longer running left unsaved. A draft that is not back stays on disk."""
        back: list[str] = []
        waiting: list[str] = []
        for folder in sorted(self._drafts.folder.parent.iterdir()):
            if folder.is_dir() and folder != self._drafts.folder and (lock := _lock(folder)).isLocked():
                for path, draft in drafts.left_in(folder):
                    try:
                        restored = self._restore(draft)
                    except Error as error:
                        self._studio.tell(f"Unsaved work stays in {path}: {error}", error=True)
                        continue
                    (back if restored else waiting).append(Path(draft.file).name)
                    if restored and self.keep():
                        path.unlink(missing_ok=True)
                _release(folder, lock)
        if back:
            self._desk.close(tab for tab in self._desk.tabs if self._desk.is_blank(tab))
            self._desk.after_edit()
            text = f"Unsaved work on {', '.join(back)} is back."
            if waiting:
                text += f" Another window's work on {', '.join(waiting)} is kept."
                text += " Save or discard this, and that comes back at the next start."
            self._studio.filing.poll()
            if self._studio.banner.isVisible():  # it asks about a file that has changed since
                self._studio.tell(text)
            else:
                self._studio.banner.offer(text, {"OK": lambda: None})

    def _restore(self, draft: drafts.Draft) -> bool:
        """False if other unsaved work is in its place."""
        if not draft.text.lstrip("\ufeff \t\r\n").startswith("<"):
            return self._studio.designer.restore(draft)
        if document := drafts.restore(self._desk.workspace, draft):
            self._desk.show_tree(document)
        return document is not None

    def quit(self, keep_drafts: bool) -> None:
        if keep_drafts:
            self.keep()
        self._closed = True
        _release(self._drafts.folder, self._lock, keep_drafts)


def _release(folder: Path, lock: QLockFile, keep_drafts: bool = True) -> None:
    """Unlock a folder, and remove it unless it holds a draft to keep."""
    lock.unlock()
    if not (keep_drafts and any(folder.glob("*.json"))):
        shutil.rmtree(folder, ignore_errors=True)


def _lock(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # only a dead process's lock is stale
    lock.tryLock(0)
    return lock
