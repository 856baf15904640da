"""Finds the file that an `<include>` names: beside the including file, or in a ROS package."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from bt_ai import files
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.document.reader import decode_xml, read_elements
from bt_ai.errors import Error, SourceLocation

Finder = Callable[[str, Path, SourceLocation], Path]
_MANIFEST = "package.xml"
_PROJECT_MARKS = ("src", ".git", "bt-ai.toml")
_MOST_FOLDERS = 20_000


def included_file(document: Document, element: Element, finder: Finder, projects: Iterable[Path] = ()) -> Path:
    """The included file. A ROS package is looked for in `projects`, near the document and on `AMENT_PREFIX_PATH`."""
    place, folder = document.location(element), document.path.parent if document.path else Path()
    name = element.get("path") or element.get("src") or element.get("file")
    if not name:
        raise Error(f"<{element.tag}> names no file", place, 'add path="other.xml"')
    if not (package := element.get("ros_pkg").strip()) or Path(name).is_absolute():
        return _find(finder, name, folder, place)
    locations = []
    for home in _packages(package, folder.resolve(), projects):
        locations.append(home)
        with suppress(Error):  # a source folder may lack a file that the build installs
            return finder(name, home, place)
    if locations:
        return _find(finder, name, locations[0], place)
    try:
        return finder(f"{package}/{name}", folder, place)
    except Error:
        hint = f"no {_MANIFEST} in the project has that name, and it is not on AMENT_PREFIX_PATH: source its setup.bash"
        raise Error(f"there is no ROS package '{package}'", place, hint) from None


def _find(finder: Finder, name: str, folder: Path, place: SourceLocation) -> Path:
    try:
        return finder(name, folder, place)
    except Error as error:
        wanted = Path(files.with_slashes(name))
        below = (
            (parent / file).relative_to(folder).as_posix()
            for parent, names in islice(files.files_below(folder), 200)
            for file in names
            if file.lower() == wanted.name.lower()
        )
        if not (hint := error.hint if error.hint.startswith("did you mean") else ""):
            moved = next(below, None)
            hint = f"did you mean {moved}?" if moved else f"it was looked for at {os.path.normpath(folder / wanted)}"
        raise Error(error.message, place, hint) from None


def _packages(name: str, folder: Path, projects: Iterable[Path]) -> Iterator[Path]:
    """The folders of the package, nearest first."""
    above = [folder, *folder.parents]
    yield from (each for each in above if _package_name(each) == name)
    own = next((each for each in above if os.path.lexists(each / _MANIFEST)), None)
    marked = (each for each in above[:-1] if any(os.path.lexists(each / mark) for mark in _PROJECT_MARKS))
    roots = [own.parent if own else folder, *islice((each for each in marked if each != own), 1)]
    roots += [*islice((each for each in above if each.name == "src"), 1), *projects]
    for root in dict.fromkeys(roots):
        found = [parent for parent, names in islice(files.files_below(root), _MOST_FOLDERS) if _MANIFEST in names]
        yield from (each for each in sorted(found, key=lambda each: len(each.parts)) if _package_name(each) == name)
    for prefix in filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
        if os.path.isdir(share := Path(prefix, "share", name)):  # noqa: PTH112 - Path.is_dir raises on a long name
            yield share


def _package_name(folder: Path) -> str | None:
    path = folder / _MANIFEST
    try:
        top = read_elements(decode_xml(files.read_bytes(path), str(path))[0], str(path))
    except Error:
        return None
    return next((part.text for package in top.children for part in package.children if part.tag == "name"), None)
