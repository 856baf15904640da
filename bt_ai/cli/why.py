"""The `why` command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bt_ai.cli.options import NodeFiles
from bt_ai.cli.output import echo, progress
from bt_ai.errors import Error, SourceLocation

if TYPE_CHECKING:
    from bt_ai.debug.debugger import Debugger


@contextmanager
def open_recording(path: Path, unit: str | None, tick: int | None, nodes: list[Path] | None) -> Iterator["Debugger"]:
    """A debugger at that unit and tick of a recording. A unit that was not recorded is simulated again."""
    from bt_ai.debug.debugger import Debugger

    def consent(python_files: list[Path]) -> bool:
        allowed = {file.resolve() for file in nodes or ()}
        if others := [file for file in python_files if file.resolve() not in allowed]:
            hint = f"allow it with {' '.join(f'--nodes {file}' for file in others)}"
            message = "that unit was not recorded, and simulating again would run Python files"
            raise Error(message, SourceLocation(str(path)), hint)
        return True

    with Debugger.open(path, consent) as debugger:
        header = debugger.recording.header
        if tick is not None and not header.first_tick <= tick <= header.last_tick:
            hint = f"it has ticks {header.first_tick} to {header.last_tick}"
            raise Error(f"the recording has no tick {tick}", SourceLocation(str(path)), hint)
        debugger.seek(debugger.tick if tick is None else tick)
        debugger.choose(debugger.agent if unit is None else unit)
        if debugger.course.can_recover(debugger.agent, debugger.tick):
            with progress("Simulating again", 100) as show:
                for share in debugger.course.recover(debugger.agent):
                    show(int(100 * share))
        yield debugger


def why(
    recording: Path,
    node: Annotated[
        str, typer.Option(metavar="NAME", help="Its name, label or tag, or file.xml:LINE. a/b is b below a.")
    ],
    unit: Annotated[str | None, typer.Option(help="By default the first that was recorded.")] = None,
    tick: Annotated[int | None, typer.Option(help="By default the one at which the recording opens.")] = None,
    nodes: NodeFiles = None,
) -> None:
    """Explain why a node did or did not run."""
    with open_recording(recording, unit, tick, nodes) as debugger:
        echo(debugger.why(node))
