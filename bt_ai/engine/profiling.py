"""Generates the tick code that logs only node entries and results, for coverage and timing."""

import time
from collections.abc import Iterable
from statistics import median
from typing import Any, Self

from bt_ai.engine.brain import Brain

clock = time.thread_time if hasattr(time, "clock_gettime") else time.perf_counter
"""Processor time leaves out the waits for a core. On Windows it moves in steps of 16 ms, far too coarse for a node."""


def start_profiling(brain: Brain) -> None:
    """Have an unwatched brain of the compiled engine log its ticks. Its nodes still find `context.watched` false."""
    brain._log = []
    brain._switch()


def last_logs(brains: Iterable[Brain]) -> list[list[Any]]:
    return [brain._last_log for brain in brains]


class TimedLog(list[Any]):
    """A trace log that also keeps, in `gaps`, the seconds that passed before each entry."""

    def __init__(self) -> None:
        self.gaps: list[float] = []
        self._since = 0.0

    def append(self, entry: Any) -> None:
        self.gaps.append(clock() - self._since)
        list.append(self, entry)
        self._since = clock()

    def __delitem__(self, where: Any) -> None:
        list.__delitem__(self, where)
        del self.gaps[where]

    def __iadd__(self, entries: Iterable[Any]) -> Self:  # type: ignore[misc]
        for entry in entries:
            self.append(entry)
        return self


def time_next_tick(brain: Brain) -> TimedLog:
    brain._log = log = TimedLog()
    return log


def idle_gap() -> float:
    """The cost of timing itself in seconds, which is more than many nodes take."""
    log = TimedLog()
    for entry in range(200):
        log.append(entry)
    return median(log.gaps)
