"""The state of every unit at every tick, as CSV."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TextIO

from bt_ai import files
from bt_ai.match.observer import MatchObserver

if TYPE_CHECKING:
    from bt_ai.match.match import Match


def cell(value: Any) -> Any:
    """A value for a CSV cell. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{value}" if type(value) is str and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


@contextmanager
def states_file(path: files.PathLike, match: "Match") -> Iterator[MatchObserver]:
    """Yield an observer that writes the rows of each tick. `path` is replaced only if the block succeeds."""
    with files.replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        yield _StatesWriter(file, match)


class _StatesWriter(MatchObserver):
    def __init__(self, file: TextIO, match: "Match") -> None:
        self._writer, self._match = csv.writer(file), match
        self._names = [cell(member.name) for member in match.world.members]
        self._writer.writerow(["tick", "unit", "x", "y", *match.world.columns])

    def before_tick(self) -> None:
        rows = zip(self._names, self._match.states(), strict=True)
        self._writer.writerows((self._match.tick, name, *map(cell, row)) for name, row in rows)
