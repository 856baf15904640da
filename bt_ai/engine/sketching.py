"""The cheapest trace: which nodes a tick enters and how they end, without values, reasons or halts."""

from collections.abc import Iterable
from time import perf_counter
from typing import Any, Self

from bt_ai.engine.brain import Brain


def sketch(brain: Brain) -> None:
    """Have an unwatched brain of the compiled engine log its ticks. Its nodes still find `context.watched` false."""
    brain._log = []
    brain._switch()


def last_logs(brains: Iterable[Brain]) -> list[list[Any]]:
    return [brain._last_log for brain in brains]


class TimedLog(list[Any]):
    """Stands in for a sketched brain's log in its next tick. `gaps` has the seconds that passed before each entry."""

    def __init__(self, brain: Brain) -> None:
        self.gaps: list[float] = []
        self._since = 0.0
        brain._log = self

    def append(self, entry: Any) -> None:
        self.gaps.append(perf_counter() - self._since)
        list.append(self, entry)
        self._since = perf_counter()

    def __delitem__(self, where: Any) -> None:
        list.__delitem__(self, where)
        del self.gaps[where]

    def __iadd__(self, entries: Iterable[Any]) -> Self:  # type: ignore[misc]
        for entry in entries:
            self.append(entry)
        return self
