"""The small project that `bt-ai new` writes."""

from importlib import resources
from pathlib import Path

from bt_ai import files
from bt_ai.errors import Error, SourceLocation

_FILES = ("README.md", "bt-ai.toml", "nodes.py", "trees/hero.xml", "scenarios/duel.toml", "tests/test_hero.toml")


def write_project(folder: Path) -> list[Path]:
    """Write the project, and return its files. If one of them exists already, nothing is written."""
    if taken := [name for name in _FILES if (folder / name).exists()]:
        raise Error(f"this folder has a {taken[0]} already", SourceLocation(str(folder)), "name a new folder")
    for name in _FILES:
        files.make_folder((folder / name).parent)
    for name in _FILES:
        files.write_bytes(folder / name, resources.files(__name__).joinpath("project", *name.split("/")).read_bytes())
    return [folder / name for name in _FILES]
