"""Finding worlds and nodes: the installed ones, and those in a user's Python files."""

import hashlib
import importlib.util
import math
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from bt_ai.errors import Error, Place, choices
from bt_ai.files import name_on_disk
from bt_ai.match.world import World
from bt_ai.nodes.registry import Nodes


def installed_worlds() -> list[str]:
    return sorted({entry.name for entry in entry_points(group="bt_ai.worlds")})


def find_world(name: str, folder: Path = Path(), place: Place | None = None) -> Any:
    """The class of an installed world, or the one that `game.py:World` names."""
    file, colon, attribute = name.rpartition(":")
    if not colon:
        for entry in entry_points(group="bt_ai.worlds", name=name):
            return entry.load()
        hint = choices(name, installed_worlds(), 'for your own write "game.py:World"; the installed worlds')
        raise Error(f"unknown world '{name}'", place or Place(), hint)
    module = import_file(folder / name_on_disk(file), place)
    if not hasattr(module, attribute):
        classes = [key for key, value in vars(module).items() if isinstance(value, type)]
        raise Error(f"{file} has no '{attribute}'", place or Place(), choices(attribute, classes, "its classes"))
    if not (isinstance(world := getattr(module, attribute), type) and issubclass(world, World)):
        raise Error(f"{name} is not a subclass of bt_ai.World", place or Place())
    if missing := sorted(world.__abstractmethods__):
        raise Error(f"{name} lacks {', '.join(f'{method}()' for method in missing)}", place or Place())
    if not isinstance(getattr(world, "nodes", None), Nodes):
        raise Error(f"{name} has no nodes", place or Place(), "set nodes in the class to a bt_ai.Nodes()")
    if not (isinstance(world.rate, int | float) and 0 < world.rate < math.inf):
        raise Error(f"{name} has the rate {world.rate!r}", place or Place(), "give its ticks in a second, such as 60")
    return world


def nodes_in(paths: Iterable[Path], place: Place | None = None) -> Nodes:
    """Every `Nodes` that the files define at their top level, joined."""
    found = []
    for path in paths:
        own = [value for value in vars(import_file(path, place)).values() if isinstance(value, Nodes)]
        if not own:
            raise Error(f"{path} declares no nodes", place or Place(), "add nodes = bt_ai.Nodes() to it")
        found += own
    return Nodes(*found)


def import_file(path: Path, place: Place | None = None) -> ModuleType:
    """Run a Python file once. It can import its neighbours, and is the same module that they get by importing it."""
    if not path.is_file() or path.suffix != ".py":
        others = (other.name for other in path.parent.glob("*.py") if other.is_file())
        near = choices(path.name, others, "the Python files there")
        raise Error(f"there is no Python file '{path}'", place or Place(), near)
    real = path.resolve()
    if str(real.parent) not in sys.path:
        sys.path.append(str(real.parent))
    name = real.stem if _is_importable_as(real) else f"{real.stem}_{hashlib.sha256(bytes(real)).hexdigest()[:8]}"
    if name in sys.modules:
        return sys.modules[name]
    spec = importlib.util.spec_from_file_location(name, real)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except SystemExit:
        del sys.modules[name]
        hint = 'put what starts the program under if __name__ == "__main__":'
        raise Error("importing it called exit()", Place(str(path)), hint) from None
    except Exception as error:
        del sys.modules[name]
        if isinstance(error, Error):
            raise
        raise Error(f"importing it raised {type(error).__name__}: {error}", Place(str(path))) from error
    return module


def _is_importable_as(path: Path) -> bool:
    importlib.invalidate_caches()
    try:
        spec = importlib.util.find_spec(path.stem) if path.stem.isidentifier() else None
    except ValueError:
        return False
    return bool(spec and spec.origin and Path(spec.origin).resolve() == path)


def node_sets(own: Nodes) -> list[Nodes]:
    """What a tree file might be written for: `own` alone, or with the nodes of one of the installed worlds."""
    sets = [own]
    for name in installed_worlds():
        with suppress(Error):  # nodes that reuse a world's names are not meant for that world
            sets.append(Nodes(find_world(name).nodes, own))
    return sets
