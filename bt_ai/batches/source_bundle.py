"""The user's Python files, packed for a machine that does not have them."""

import ast
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct, structs

from bt_ai import files
from bt_ai.batches.job import Job
from bt_ai.errors import Error, SourceLocation

MAX_BUNDLE_BYTES = 16 * 2**20


class SourceBundle(Struct):
    """A job with its Python files. Their paths are relative to the folder that holds them all."""

    job: Job
    sources: dict[str, bytes]

    @classmethod
    def pack(cls, job: Job) -> "SourceBundle":
        sources = _with_neighbours(job.python_files)
        top = files.common_folder(sources) if sources else Path()
        names = {path: path.relative_to(top).as_posix() for path in sources}
        moved = _moved(job, lambda name: names[Path(name)])
        return cls(moved, {names[path]: source for path, source in sources.items()})

    def unpack(self, folder: Path) -> Job:
        for name, source in self.sources.items():
            files.make_folder((path := folder / name).parent)
            path.write_bytes(source)
        job = _moved(self.job, lambda name: str(folder / name))
        return structs.replace(job, path=str(folder / Path(job.path).name))


def _moved(job: Job, move: Callable[[str], str]) -> Job:
    nodes, extra_nodes = list(map(move, job.nodes)), list(map(move, job.extra_nodes))
    return structs.replace(
        job, world_file=job.world_file and move(job.world_file), nodes=nodes, extra_nodes=extra_nodes
    )


def _with_neighbours(named: list[Path]) -> dict[Path, bytes]:
    """The files, and the modules and packages beside them that they import, also inside a function."""
    folders, waiting, size = {path.parent for path in named}, list(named), 0
    sources: dict[Path, bytes] = {}
    while waiting:
        if (path := waiting.pop()) in sources:
            continue
        sources[path] = files.read_bytes(path)
        if (size := size + len(sources[path])) > MAX_BUNDLE_BYTES:
            message = f"the Python files to send are over the limit of {MAX_BUNDLE_BYTES // 2**20} MiB"
            raise Error(message, SourceLocation(str(path)), "install large packages on the workers")
        for name in _imported(sources[path]):
            near = (file for top in folders for file in (top / f"{name}.py", *(top / name).rglob("*.py")))
            waiting += filter(Path.is_file, near)
    return sources


def _imported(source: bytes) -> Iterator[str]:
    try:
        statements = ast.walk(ast.parse(source))
    except (SyntaxError, ValueError):  # it may never be imported, and if it is, Python will say what is wrong
        return
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            yield statement.module.partition(".")[0]
