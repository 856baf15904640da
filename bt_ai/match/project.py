"""`bt-ai.toml`: the world and the nodes that the files of a folder use by default."""

from dataclasses import dataclass
from pathlib import Path

from bt_ai.errors import NOWHERE, SourceLocation
from bt_ai.files import with_slashes
from bt_ai.match.toml_file import TomlFile
from bt_ai.match.world import Table

PROJECT_FILE = "bt-ai.toml"


class _Keys(Table, kw_only=True):
    world: str = ""
    nodes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Imports:
    """The world and the node files that a scenario or a project names. Nothing has been imported yet."""

    world: str = ""
    world_folder: Path = Path()
    world_location: SourceLocation = NOWHERE
    nodes: tuple[Path, ...] = ()
    nodes_location: SourceLocation = NOWHERE

    @property
    def python_files(self) -> list[Path]:
        """The user's files that would run."""
        file = self.world.rpartition(":")[0]
        return [*([self.world_folder / with_slashes(file)] if file else []), *self.nodes]


def imports_of(file: TomlFile, defaults: Imports | None = None) -> Imports:
    """The `world` and `nodes` of a file, and where it has none, those of `defaults`."""
    keys = file.convert({key: file.data[key] for key in ("world", "nodes") if key in file.data}, _Keys)
    folder, other = file.path.parent, defaults or Imports()
    world = keys.world, folder, file.location(("world",))
    nodes = tuple(folder / with_slashes(name) for name in keys.nodes), file.location(("nodes",))
    return Imports(
        *(world if keys.world else (other.world, other.world_folder, other.world_location)),
        *(nodes if "nodes" in file.data else (other.nodes, other.nodes_location)),
    )


def project_folder(folder: Path) -> Path:
    """The nearest folder, from this one upwards, that has a `bt-ai.toml`, or else this one."""
    real = folder.resolve()
    return next((parent for parent in (real, *real.parents) if (parent / PROJECT_FILE).is_file()), real)


def project_imports(folder: Path) -> Imports:
    """The imports that the nearest `bt-ai.toml` in or above `folder` names."""
    for parent in (folder, *folder.resolve().parents):
        if (parent / PROJECT_FILE).is_file():
            file = TomlFile.open(parent / PROJECT_FILE)
            file.convert(file.data, _Keys)
            return imports_of(file)
    return Imports()
