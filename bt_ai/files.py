"""Reading and writing users' files, and finding the shipped ones."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import resources
from pathlib import Path

from bt_ai.errors import Error, SourceLocation, suggest

MAX_FILE_BYTES = 16 * 2**20
PathLike = str | os.PathLike[str]


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read((min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES) or MAX_FILE_BYTES) + 1)
    except (OSError, ValueError) as error:
        raise Error(f"cannot read this file: {_reason(error)}", SourceLocation(str(path))) from None
    if len(data) > MAX_FILE_BYTES:
        raise Error(f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB", SourceLocation(str(path)))
    return data


def decode(data: bytes, encoding: str, file: str, hint: str = "save it as UTF-8") -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Error(
            f"the text is not valid {encoding.removesuffix('-sig').upper()}", SourceLocation(file, line), hint
        ) from None


def with_slashes(path: str) -> str:
    """A path with forward slashes, so that one that was typed on Windows works on other systems too."""
    return path.replace("\\", "/")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a temporary file that atomically replaces `path` if the block succeeds."""
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".bt-ai-{secrets.token_hex(6)}.tmp")
    try:
        if target.exists() and not target.is_file():
            raise OSError("it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError("it is read-only")
        try:
            scratch.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, scratch)
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise Error(f"cannot write this file: {_reason(error)}", SourceLocation(str(path))) from None


def write_bytes(path: PathLike, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Error(f"cannot make this folder: {error.strerror}", SourceLocation(str(path))) from None


def require_writable(path: PathLike) -> None:
    """Raise the error that writing to `path` would raise, without changing the file."""

    class Cancelled(Exception): ...

    with suppress(Cancelled), replacing(path):
        raise Cancelled


def require_ending(path: Path, ending: str) -> None:
    if path.suffix.lower() != ending:
        raise Error(f"this file's name must end in {ending}", SourceLocation(str(path)))


def common_folder(paths: Iterable[Path]) -> Path:
    try:
        return Path(os.path.commonpath([path.parent for path in paths]))
    except ValueError:
        raise Error("these files are on different drives", hint="keep them on one") from None


def explain(error: OSError) -> Error:
    return Error(_reason(error), SourceLocation(str(error.filename or "")))


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


@cache
def shipped_folder() -> Path:
    return Path(str(resources.files("bt_ai.trees"))).resolve()


def shipped_trees() -> dict[str, Path]:
    """The shipped trees by name, such as `tank/classic`."""
    return {f"{path.parent.name}/{path.stem}": path for path in sorted(shipped_folder().glob("*/*.xml"))}


def shipped_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_folder().glob("scenarios/*.toml"))}


def find_tree(name: PathLike, folder: Path = Path(), place: SourceLocation | None = None) -> Path:
    """The tree file at `name`, seen from `folder`, or else the shipped tree of that name."""
    return _find(name, folder, place, "tree", ".xml")


def find_scenario(name: PathLike) -> Path:
    return _find(name, Path(), None, "scenario", ".toml")


def _find(name: PathLike, folder: Path, place: SourceLocation | None, what: str, ending: str) -> Path:
    written = os.fspath(name)
    portable = with_slashes(written)
    for path in (folder / written, folder / portable):
        if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long
            return path
    shipped = shipped_trees() if what == "tree" else shipped_scenarios()
    if found := shipped.get(portable.removesuffix(ending)):
        return found
    beside = Path(portable).parent
    searchable = os.path.isdir(folder / beside)  # noqa: PTH112 - as above
    found_there = (folder / beside).glob(f"*{ending}") if searchable else ()
    nearby = [(beside / path.name).as_posix() for path in found_there if path.is_file()]
    hint = suggest(portable, [*shipped, *nearby], f"give a file, or a shipped name: {', '.join(shipped)}")
    raise Error(f"there is no {what} '{written}'", place or SourceLocation(), hint)


def files_below(folder: PathLike) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with the names of its files, without hidden folders, `node_modules` and virtual environments."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not (name.startswith(".") or name == "node_modules" or os.path.lexists(Path(parent, name, "pyvenv.cfg")))
        )
        yield Path(parent), sorted(names)
