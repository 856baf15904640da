"""The `studio` command, and the demo that `bt-ai` shows when it is given no command."""

import os
import sys
from typing import Annotated, Any

import typer

from bt_ai.cli.options import NodeFiles
from bt_ai.cli.output import echo
from bt_ai.cli.run import run
from bt_ai.errors import Error

DEMO = "tanks-ace"


def has_display() -> bool:
    named = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    return named or sys.platform in ("win32", "darwin")


def require_display() -> None:
    if not has_display():
        raise Error("there is no display to open a window on", hint="bt-ai run, check and export work without one")


def open_studio(**options: Any) -> None:
    from importlib.metadata import entry_points

    require_display()
    (entry,) = set(entry_points(group="bt_ai.studio", name="qt"))
    raise typer.Exit(entry.load()(**options))


def demo(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Game AI as behavior trees. With no command, open the studio on a tank battle."""
    if version:
        from importlib import metadata

        echo(metadata.version("bt-ai"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        if has_display():
            open_studio(source=DEMO)
        echo(f"There is no display, so {DEMO} plays here in the terminal.", flush=True)
        run(DEMO)


def studio(
    file: Annotated[str | None, typer.Argument(help="A tree, scenario, recording, folder or shipped name.")] = None,
    nodes: NodeFiles = None,
) -> None:
    """Open the editor and debugger."""
    open_studio(source=file, nodes=nodes or [])
