"""Paths in recordings and coverage files. None is stored in full, since that would show the user's name.

The scenario's path is relative to the file that is written, and all others are relative to the scenario's folder.
"""

import os
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from bt_ai import files

_SHIPPED, _HOME = "shipped:", "~/"


class StoredPaths:
    """Converts between full paths and those that one file stores."""

    def __init__(self, file: Path, scenario: str) -> None:
        """`scenario` is the scenario's full path, or empty if there is none."""
        self.scenario, self._folder = scenario, file.resolve().parent
        own = scenario and not _real(scenario).is_relative_to(files.shipped_folder())
        self._project = _real(scenario).parent if own else self._folder

    @classmethod
    def read(cls, file: Path, stored_scenario: str) -> "StoredPaths":
        """The paths of a saved file. If it has moved, the scenario is sought beside it and in the current folder."""
        if not stored_scenario:
            return cls(file, "")
        folder, parts = file.resolve().parent, PurePosixPath(stored_scenario).parts
        candidates = [_expand(stored_scenario, folder)]
        candidates += [start.joinpath(*parts[skip:]) for skip in range(len(parts)) for start in (Path.cwd(), folder)]
        found = next(filter(os.path.isfile, candidates), candidates[0])
        return cls(file, os.path.normpath(found))

    @property
    def stored_scenario(self) -> str:
        return self.scenario and _shorten(_real(self.scenario), self._folder)

    def shorten(self, name: str) -> str:
        return _shorten(_real(name), self._project) if _is_file_name(name) else name

    def expand(self, name: str) -> str:
        return _expand(name, self._project).as_posix() if _is_file_name(name) else name


def without_folders(message: str, paths: Iterable[str]) -> str:
    """The message, with the folders of those files and the user's home left out of the paths in it."""
    folders = {str(parent) for path in paths for parent in (Path(path).parent, Path(path).resolve().parent)}
    for folder in sorted(folders, key=len, reverse=True):
        if len(Path(folder).parts) > 1:
            message = message.replace(folder + os.sep, "")
    return message.replace(f"{_home()}{os.sep}", _HOME)


def _home() -> Path:
    return Path(os.path.expanduser("~")).resolve()  # noqa: PTH111 - Path.home raises where the user has none


def _is_file_name(name: str) -> bool:
    return bool(name) and not name.startswith("<")


def _real(name: str) -> Path:
    return Path(os.path.realpath(name))


def _shorten(path: Path, start: Path) -> str:
    if path.is_relative_to(files.shipped_folder()):
        name = _SHIPPED + path.relative_to(files.shipped_folder()).as_posix()
    elif path.is_relative_to(_home()) and not start.is_relative_to(_home()):
        name = _HOME + path.relative_to(_home()).as_posix()
    elif path.anchor != start.anchor:
        name = path.name
    else:
        name = Path(os.path.relpath(path, start)).as_posix()
        name = f"./{name}" if name.startswith((_SHIPPED, _HOME, "<")) else name
    return name


def _expand(name: str, start: Path) -> Path:
    for prefix, folder in ((_SHIPPED, files.shipped_folder()), (_HOME, _home())):
        if name.startswith(prefix):
            name, start = name.removeprefix(prefix), folder
            break
    return Path(os.path.normpath(start / name))
