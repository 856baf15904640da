"""The state of every unit at every tick, as CSV."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from bt_ai import files

if TYPE_CHECKING:
    from bt_ai.match.match import Match


def cell(value: Any) -> Any:
    """A value for a CSV cell. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{value}" if type(value) is str and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


@contextmanager
def states_file(path: files.PathLike, match: "Match") -> Iterator[Callable[[], None]]:
    """Yield a function that writes the rows of the current tick."""
    names = [cell(member.name) for member in match.world.members]
    with files.replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["tick", "unit", "x", "y", *match.world.columns])
        yield lambda: writer.writerows(
            (match.tick, name, *map(cell, row)) for name, row in zip(names, match.states(), strict=True)
        )
