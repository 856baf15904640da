"""Finds worlds and nodes: the installed ones, and those in a user's Python files."""

import math
import warnings
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from bt_ai.errors import FULL_INSTALL_HINT, NOWHERE, Error, SourceLocation, choices
from bt_ai.files import with_slashes
from bt_ai.match.project import project_folder, project_imports
from bt_ai.match.project_modules import ProjectModules
from bt_ai.match.world import World
from bt_ai.nodes.registry import Nodes

_by_project: dict[Path, ProjectModules] = {}
"""The modules that are imported for their declarations alone. A scenario has others, which its matches run."""


def installed_worlds() -> list[str]:
    """The names of the worlds that installed packages provide."""
    return sorted({entry.name for entry in entry_points(group="bt_ai.worlds")})


def find_world(
    name: str, folder: Path = Path(), location: SourceLocation = NOWHERE, modules: ProjectModules | None = None
) -> Any:
    """The class of an installed world, or the one that `game.py:World` names."""
    file, colon, attribute = name.rpartition(":")
    if not colon:
        for entry in entry_points(group="bt_ai.worlds", name=name):
            return entry.load()
        if name in ("tanks", "rts"):
            raise Error(f"the world '{name}' is not installed", location, FULL_INSTALL_HINT)
        hint = choices(name, installed_worlds(), 'for your own write "game.py:World"; the installed worlds')
        raise Error(f"unknown world '{name}'", location, hint)
    module = import_file(folder / with_slashes(file), location, modules, folder)
    if not hasattr(module, attribute):
        classes = [key for key, value in vars(module).items() if isinstance(value, type)]
        raise Error(f"{file} has no '{attribute}'", location, choices(attribute, classes, "its classes"))
    if not (isinstance(world := getattr(module, attribute), type) and issubclass(world, World)):
        raise Error(f"{name} is not a subclass of bt_ai.World", location)
    if missing := sorted(world.__abstractmethods__):
        raise Error(f"{name} lacks {', '.join(f'{method}()' for method in missing)}", location)
    if not isinstance(getattr(world, "nodes", None), Nodes):
        raise Error(f"{name} has no nodes", location, "set nodes in the class to a bt_ai.Nodes()")
    if not (isinstance(world.rate, int | float) and 0 < world.rate < math.inf):
        raise Error(f"{name} has the rate {world.rate!r}", location, "give its ticks in a second, such as 60")
    return world


def nodes_in(paths: Iterable[Path], location: SourceLocation = NOWHERE, modules: ProjectModules | None = None) -> Nodes:
    """Every `Nodes` that the files define at their top level, joined."""
    found, paths = [], list(paths)
    for path in paths:
        module = import_file(path, location, modules, paths[0].parent)
        own = [value for value in vars(module).values() if isinstance(value, Nodes)]
        if not own:
            raise Error(f"{path} declares no nodes", location, "add nodes = bt_ai.Nodes() to it")
        found += own
    return Nodes(*found)


def import_file(
    path: Path, location: SourceLocation = NOWHERE, modules: ProjectModules | None = None, folder: Path | None = None
) -> ModuleType:
    """Run a Python file once. It can import its neighbours, and is the same module that they get by importing it.

    It joins `modules`, which the caller has entered, or else those of the project that `folder` lies in.
    """
    if not path.is_file() or path.suffix != ".py":
        others = (other.name for other in path.parent.glob("*.py") if other.is_file())
        near = choices(path.name, others, "the Python files there")
        raise Error(f"there is no Python file '{path}'", location, near)
    own = modules or _by_project.setdefault(project_folder(folder or path.parent), ProjectModules())
    try:
        with nullcontext() if modules else own, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Ports class tag")  # py_trees sees the classes of an earlier import
            return own.load(path.resolve())
    except SystemExit:
        hint = 'put what starts the program under if __name__ == "__main__":'
        raise Error("importing it called exit()", SourceLocation(str(path)), hint) from None
    except Error:
        raise
    except Exception as error:
        raise Error(f"importing it raised {type(error).__name__}: {error}", SourceLocation(str(path))) from error


def node_sets(own: Nodes, sources: Iterable[str] = ()) -> list[Nodes]:
    """The sets of nodes that a tree file might use: `own` alone, or with the nodes of one installed world.

    If the `bt-ai.toml` of all the `sources` names the same installed world, only that set is returned.
    """
    named = {project_imports(Path(source).parent if Path(source).suffix else Path(source)).world for source in sources}
    if len(named) == 1 and named <= set(installed_worlds()):
        with suppress(Error):
            return [Nodes(find_world(named.pop()).nodes, own)]
    sets = [own]
    for name in installed_worlds():
        with suppress(Error):  # nodes that reuse a world's names are not meant for that world
            sets.append(Nodes(find_world(name).nodes, own))
    return sets
