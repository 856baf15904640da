"""Timing contenders side by side, and printing figures against targets."""

import gc
import time
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from rich.console import Console
from rich.table import Table


class Row(NamedTuple):
    work: str
    figure: float
    unit: str = "x"
    at_least: float | None = None
    at_most: float | None = None
    note: str = ""

    @property
    def target(self) -> str:
        if self.at_least is not None:
            return f">= {self.at_least:g}"
        return "" if self.at_most is None else f"<= {self.at_most:g}"

    @property
    def met(self) -> bool:
        too_low = self.at_least is not None and self.figure < self.at_least
        return not (too_low or (self.at_most is not None and self.figure > self.at_most))


def best_of(contenders: Mapping[str, Callable[[], object]], rounds: int = 15, least: float = 0.01) -> dict[str, float]:
    """The CPU seconds that one call of each contender takes at best.

    They take turns, so that a busy spell of the machine hits all alike. A turn repeats the call until it fills `least`
    seconds. The garbage collector stays on, as it does in a game.
    """
    calls = {name: max(1, round(least / max(_seconds(work, 1), 1e-5))) for name, work in contenders.items()}
    best = dict.fromkeys(contenders, float("inf"))
    gc.collect()
    gc.freeze()  # what was built before must not be scanned at the cost of whichever contender is running
    try:
        for _ in range(rounds):
            for name, work in contenders.items():
                best[name] = min(best[name], _seconds(work, calls[name]) / calls[name])
                gc.collect()
    finally:
        gc.unfreeze()
    return best


def _seconds(work: Callable[[], object], calls: int) -> float:
    began = time.process_time()
    for _ in range(calls):
        work()
    return time.process_time() - began


def duration(seconds: float) -> str:
    return (
        f"{seconds * 1e6:.3g} us"
        if seconds < 1e-3
        else f"{seconds * 1e3:.3g} ms"
        if seconds < 1
        else f"{seconds:.3g} s"
    )


def report(rows: Iterable[Row], title: str = "") -> None:
    table = Table("work", "figure", "target", "", "note", title=title or None, box=None)
    for row in rows:
        verdict = "" if not row.target else "[green]met" if row.met else "[red]MISSED"
        table.add_row(row.work, f"{row.figure:,.2f} {row.unit}", row.target, verdict, row.note)
    console = Console()
    console.width = console.width if console.is_terminal else 160
    console.print(table)
