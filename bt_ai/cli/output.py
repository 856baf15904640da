"""Printing for commands: text, errors, JSON, tables and progress bars."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from bt_ai.errors import Error, escape_controls
from bt_ai.tracebacks import users_traceback

_MAX_PROBLEMS = 50


def echo(text: object = "", file: TextIO | None = None, flush: bool = False) -> None:
    """`print` for commands. Names come from other people's files, so their escape codes are spelled out."""
    print(escape_controls(str(text)), file=file, flush=flush)


def report(error: Error) -> None:
    """Print the problems. Where the user's own Python raised, its traceback comes first."""
    if lines := users_traceback(error):
        echo(lines, file=sys.stderr)
    for problem in error.problems[:_MAX_PROBLEMS]:
        echo(problem, file=sys.stderr)
    if len(error.problems) > _MAX_PROBLEMS:
        echo(f"and {len(error.problems) - _MAX_PROBLEMS} more, which bt-ai check lists", file=sys.stderr)


def print_json(value: Any) -> None:
    """Print a value as JSON. JSON has no nan or infinity, so those are printed as null."""
    import msgspec

    echo(json.dumps(json.loads(json.dumps(msgspec.to_builtins(value)), parse_constant=lambda _: None)))


def print_table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    table = [[_one_line(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(len(row[column]) for row in table) for column in range(len(header))]
    for row in table:
        echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _one_line(text: str) -> str:
    return escape_controls(text).replace("\n", "\\n").replace("\t", "\\t")


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that takes how much is done. It draws a bar on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(_one_line(title)), total=total)
        yield lambda done: bar.update(task, completed=done)
