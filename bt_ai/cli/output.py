"""What commands print."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from bt_ai.errors import Error
from bt_ai.tracebacks import users_traceback

_MOST_PROBLEMS = 50


def report(error: Error) -> None:
    """Print the problems. Where the user's own Python raised, its traceback comes first."""
    if lines := users_traceback(error):
        print(lines, file=sys.stderr)
    for problem in error.problems[:_MOST_PROBLEMS]:
        print(problem, file=sys.stderr)
    if len(error.problems) > _MOST_PROBLEMS:
        print(f"and {len(error.problems) - _MOST_PROBLEMS} more, which bt-ai check lists", file=sys.stderr)


def print_json(value: Any) -> None:
    import msgspec

    print(json.dumps(msgspec.to_builtins(value)))


def print_table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    table = [header, *([str(cell) for cell in row] for row in rows)]
    widths = [max(len(row[column]) for row in table) for column in range(len(header))]
    for row in table:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Give a function that takes how much is done. It draws a bar on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(title), total=total)
        yield lambda done: bar.update(task, completed=done)
