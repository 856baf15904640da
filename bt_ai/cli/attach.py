"""The `attach` command."""

from typing import Annotated

import typer

from bt_ai.cli.studio import open_studio, require_display


def attach(
    name: Annotated[str, typer.Argument(help="Which game, where several listen. By default the newest.")] = "",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The end of an SSH tunnel. BT_AI_SECRET has the game's secret.")
    ] = None,
) -> None:
    """Open the studio on a running game that has called bt_ai.listen()."""
    from bt_ai.attach.remote_target import connect

    require_display()
    with connect(name, port) as debugger:
        open_studio(attached=debugger)
