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
    from .window import Studio


class Rescue:
    """Each window has a folder of drafts, locked for as long as its process lives."""

    def __init__(self, studio: "Studio") -> None:
        self._studio, self._desk = studio, studio.desk
        self._drafts = drafts.Drafts(Path(tempfile.mkdtemp(dir=home_folder("drafts"))))
        self._lock = _lock(self._drafts.folder)
        self._desk.edited.connect(self.keep)

    def unsaved_texts(self) -> dict[str, str]:
        texts = {document.file: document.text for document in self._desk.workspace.unsaved}
        draft = self._studio.designer.draft
        return texts | ({str(draft.scenario.path.resolve()): draft.text} if draft and draft.modified else {})

    def keep(self) -> bool:
        try:
            self._drafts.keep(self.unsaved_texts())
        except Error as error:
            self._studio.tell(f"Unsaved edits would not survive a crash: {error}", error=True)
            return False
        return True

    def recover(self) -> None:
        """Bring back what a studio that is no longer running left unsaved. A draft that fails stays on disk."""
        names = []
        for folder in sorted(self._drafts.folder.parent.iterdir()):
            if folder.is_dir() and folder != self._drafts.folder and (lock := _lock(folder)).isLocked():
                found = list(drafts.left_in(folder))
                back = [Path(draft.file).name for draft in found if self._restore(draft, folder)]
                names += back
                lock.unlock()
                if self.keep() and len(back) == len(found):
                    shutil.rmtree(folder, ignore_errors=True)
        if names:
            self._desk.close(tab for tab in self._desk.tabs if self._desk.is_blank(tab))
            self._desk.after_edit()
            text = f"Unsaved work on {', '.join(names)} is back."
            self._studio.banner.offer(text, {"OK": lambda: None})

    def _restore(self, draft: drafts.Draft, folder: Path) -> bool:
        try:
            if draft.file.endswith(".toml"):
                self._studio.designer.restore(Path(draft.file), draft.text)
            else:
                self._desk.show_tree(drafts.restore(self._desk.workspace, draft))
        except Error as error:
            self._studio.tell(f"Unsaved work stays in {folder}: {error}", error=True)
            return False
        return True

    def quit(self) -> None:
        self._lock.unlock()
        shutil.rmtree(self._drafts.folder, ignore_errors=True)


def _lock(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # only a dead process's lock is stale
    lock.tryLock(0)
    return lock
