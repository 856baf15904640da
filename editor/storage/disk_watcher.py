"""Reloading open files that change on disk, and asking before a save would overwrite such a change."""

import os
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from bt_ai import files
from bt_ai.errors import Error

from ..model import Focus, Messages
from ..widgets import dialogs

_DELAY_MILLISECONDS = 60
"""Another program may save a file in several steps."""


class Buffer(Protocol):
    """A file's text in the window."""

    saved_text: str
    """The version on disk that the text came from. Empty if that is not known."""

    @property
    def text(self) -> str: ...


class OpenFile(NamedTuple):
    buffer: Buffer
    decode: Callable[[bytes], str]
    reload: Callable[[], object]
    """Replace the buffer's text with the file's."""
    refresh: Callable[[], object]
    """Called when the buffer's `saved_text` has been set to the file's text."""


class DiskWatcher(QObject):
    """Watches the open files. It compares texts, since a file's time and size can stay the same through a change."""

    reloading = Signal()

    def __init__(
        self, open_files: Callable[[], Mapping[Path, OpenFile]], messages: Messages, focus: Focus, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._open_files, self._messages, self._focus = open_files, messages, focus
        self._conflicts: dict[Path, tuple[Buffer, str]] = {}
        """For each file that differs from its buffer's `saved_text`, the text that has been reported."""
        self._question = "", Path()
        self._buffers: dict[Path, Buffer] = {}
        self._touched: set[str] = set()
        self._stopped = False
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._note_change)
        self._watcher.directoryChanged.connect(self._note_change)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._update)

    def schedule(self) -> None:
        """Call it when files may have been opened or closed."""
        if not (self._stopped or self._timer.isActive()):
            self._timer.start()

    def stop(self) -> None:
        self._stopped = True
        self._timer.stop()

    def check(self, paths: Collection[Path] | None = None) -> None:
        """Reload the files that have changed, and ask about those with unsaved edits. By default, check all."""
        for path, file in () if self._stopped else self._open_files().items():
            if paths is None or path in paths:
                self._check(path, file)

    def may_write(self, path: Path) -> bool:
        """Call it just before a buffer is written to its own file. It asks if that would overwrite a change."""
        path, agreed = path.resolve(), None
        if file := self._open_files().get(path):
            while (text := _read(path, file)) not in (None, agreed, file.buffer.saved_text, file.buffer.text):
                question = f"{_describe(path, file)} Replace it with your version?"
                if dialogs.ask(question, ["Replace", "Cancel"], default="Cancel") != "Replace":
                    return False
                agreed = text  # the file may change again while the question is open
        return True

    def _note_change(self, name: str) -> None:
        self._touched.add(name)
        self.schedule()

    def _update(self) -> None:
        """Watch the open files and their folders, since the watch on a file ends when it is replaced or deleted."""
        open_files, touched, self._touched = self._open_files(), self._touched, set()
        folders = {folder: _nearest_existing(folder).as_posix() for folder in {path.parent for path in open_files}}
        names = {path: path.as_posix() for path in open_files}
        wanted, watched = {*names.values(), *folders.values()}, {*self._watcher.files(), *self._watcher.directories()}
        if closed := watched - wanted:
            self._watcher.removePaths(list(closed))
        if opened := wanted - watched:
            self._watcher.addPaths(list(opened))
        stale = {path for path, name in names.items() if name in opened or {name, folders[path.parent]} & touched}
        stale |= {path for path, file in open_files.items() if self._buffers.get(path) is not file.buffer}
        self._buffers = {path: file.buffer for path, file in open_files.items()}
        self.check(stale | self._conflicts.keys())
        for path in self._conflicts.keys() - open_files.keys():
            self._forget_conflict(path)

    def _check(self, path: Path, file: OpenFile) -> None:
        buffer, text = file.buffer, _read(path, file)
        if text is None:
            self._forget_conflict(path)
        elif text in (buffer.saved_text, buffer.text):
            if path in self._conflicts or text != buffer.saved_text:
                self._keep_buffer(path, file, text)
        elif self._conflicts.get(path) != (buffer, text):
            self._conflicts[path] = buffer, text
            self._focus.commit_requested.emit()
            if buffer.text == buffer.saved_text:
                self._reload(path, file)
            else:
                self._question = _describe(path, file), path
                choices = {
                    "Reload from disk": partial(self._reload, path, file),
                    "Keep my edits": partial(self._keep_buffer, path, file, text),
                }
                self._messages.ask(self._question[0], choices)

    def _reload(self, path: Path, file: OpenFile) -> None:
        self.reloading.emit()
        before = file.buffer.saved_text
        self._messages.attempt(file.reload)
        if file.buffer.saved_text != before:
            self._forget_conflict(path)

    def _keep_buffer(self, path: Path, file: OpenFile, text: str) -> None:
        file.buffer.saved_text = text
        self._forget_conflict(path)
        self._messages.attempt(file.refresh)

    def _forget_conflict(self, path: Path) -> None:
        if self._conflicts.pop(path, None) and path == self._question[1]:
            self._messages.withdraw(self._question[0])
            self._conflicts = {other: (buffer, "") for other, (buffer, _) in self._conflicts.items()}
            self.schedule()  # the banner holds one question, so the next file's comes now


def _read(path: Path, file: OpenFile) -> str | None:
    """The file's text, or None if it is missing. An unreadable one gives a text that equals no buffer's."""
    data = b""
    try:
        return file.decode(data := files.read_bytes(path))
    except Error:
        return f"\0{data.hex()}" if os.path.isfile(path) else None  # noqa: PTH113 - Path.is_file can raise


def _describe(path: Path, file: OpenFile) -> str:
    if file.buffer.saved_text:
        return f"{path.name} was changed on disk, and you have unsaved edits."
    return f"{path.name} on disk may be newer than your unsaved edits."


def _nearest_existing(folder: Path) -> Path:
    return next(filter(os.path.isdir, (folder, *folder.parents)), folder)
