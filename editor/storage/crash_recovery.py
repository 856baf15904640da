"""Keeping unsaved work on disk, and bringing it back after a crash."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile

from bt_ai.authoring import autosave
from bt_ai.errors import Error
from bt_ai.home import home_folder

from ..model import Messages, OpenTrees, ScenarioEditor
from .disk_watcher import DiskWatcher


@dataclass(eq=False)
class CrashRecovery:
    """Each window has a folder of drafts, locked for as long as its process lives."""

    trees: OpenTrees
    scenario_editor: ScenarioEditor
    messages: Messages
    watcher: DiskWatcher

    def __post_init__(self) -> None:
        self._drafts = autosave.DraftStore(Path(tempfile.mkdtemp(dir=home_folder("drafts"))))
        self._lock = _lock(self._drafts.folder)
        self._closed = False
        self.trees.edited.connect(self.save_drafts)
        self.scenario_editor.changed.connect(self.save_drafts)

    def unsaved(self) -> list[autosave.Draft]:
        unsaved = [autosave.Draft(each.file, each.text, each.saved_text) for each in self.trees.workspace.unsaved]
        if (scenario := self.scenario_editor.draft) and scenario.modified:
            unsaved.append(autosave.Draft(str(scenario.path), scenario.text, scenario.saved_text))
        return unsaved

    def save_drafts(self) -> bool:
        try:
            if not self._closed:
                self._drafts.sync(self.unsaved())
        except Error as error:
            self.messages.show(f"Unsaved edits would not survive a crash: {error}", error=True)
            return False
        return True

    def recover(self) -> None:
        """Restore the drafts of studios that are no longer running. A draft that is not restored stays on disk."""
        recovered: list[str] = []
        waiting: list[str] = []
        for folder in sorted(self._drafts.folder.parent.iterdir()):
            if folder.is_dir() and folder != self._drafts.folder and (lock := _lock(folder)).isLocked():
                for path, draft in autosave.read_drafts(folder):
                    try:
                        restored = self._restore(draft)
                    except Error as error:
                        self.messages.show(f"Unsaved work stays in {path}: {error}", error=True)
                        continue
                    (recovered if restored else waiting).append(Path(draft.file).name)
                    if restored and self.save_drafts():
                        path.unlink(missing_ok=True)
                _release(folder, lock)
        if recovered:
            self.trees.close(tab for tab in self.trees.tabs if self.trees.is_blank(tab))
            self.trees.after_edit()
            text = f"Unsaved work on {', '.join(recovered)} was recovered."
            if waiting:
                text += f" Another window's work on {', '.join(waiting)} is kept."
                text += " Save or discard these edits, and it is recovered at the next start."
            self.watcher.check()
            if self.messages.question:  # it asks about a file that has changed since
                self.messages.show(text)
            else:
                self.messages.ask(text)

    def _restore(self, draft: autosave.Draft) -> bool:
        """Open a draft. False if other unsaved work is in its place."""
        if not draft.text.lstrip("\ufeff \t\r\n").startswith("<"):
            return self.scenario_editor.restore(draft)
        if document := autosave.restore(self.trees.workspace, draft):
            self.trees.show_tree(document)
        return document is not None

    def quit(self, keep_drafts: bool) -> None:
        if keep_drafts:
            self.save_drafts()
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
