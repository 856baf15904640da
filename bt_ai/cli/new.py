"""The `new` command."""

from pathlib import Path
from typing import Annotated

import typer

from bt_ai.cli.output import echo


def new(folder: Annotated[Path, typer.Argument(help="Where to write it.")]) -> None:
    """Write a small working project: nodes, a tree, a scenario and a test."""
    from bt_ai.starter import write_project

    for path in write_project(folder):
        echo(path)
    echo("\nIn that folder, start with: bt-ai studio scenarios/duel.toml")
