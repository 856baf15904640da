"""What one tick did. Everything that shows or explains a run reads this, whichever engine made it."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, Final, NamedTuple

from bt_ai.captured_values import fill


class TraceEventKind(IntEnum):
    START = 0
    RESUME = 1
    SUCCESS = 2
    FAILURE = 3
    RUNNING = 4
    SKIPPED = 5
    HALTING = 6
    """A running node is told to stop. What its children and its clean-up do follows, and then HALTED."""
    HALTED = 7
    READ = 8
    WRITE = 9
    UNSET = 10
    REASON = 11
    DRAWING = 12
    GUARD = 13
    """The precondition in `key` decided the result."""
    FORCED = 14


# Engines log plain numbers, which is what keeps watching cheap: `node * STRIDE + happening` for the happenings up to
# HALTED, and `(happening, key, value)` for the rest, which belong to the innermost open node.
STRIDE: Final = 8
START, RESUME, SUCCEEDED, FAILED, STILL_RUNNING, STOOD_ASIDE, HALTING, HALTED = range(STRIDE)
READ, WRITE, UNSET, REASON, DRAWING, GUARD, FORCED = range(STRIDE, len(TraceEventKind))
_HAPPENINGS = tuple(TraceEventKind)
RESULTS = _HAPPENINGS[SUCCEEDED : STOOD_ASIDE + 1]
ENTRIES = (TraceEventKind.START, TraceEventKind.RESUME)
NO_NODE: Final = -1


class TraceEvent(NamedTuple):
    """`node` indexes the tree's outline. It is NO_NODE for what was done from outside the tree."""

    happening: TraceEventKind
    node: int
    key: str = ""
    value: Any = None

    @property
    def reason(self) -> str:
        """The text of a REASON."""
        return fill(self.key, self.value)


def executed(log: Iterable[Any]) -> dict[int, int]:
    """The codes of the entries and results of the nodes that ran, each with its first position in the log.

    A node has not run if it was skipped, or if a precondition gave its result.
    """
    found: dict[int, int] = {}
    entered: list[tuple[int, int] | None] = []
    for position, entry in enumerate(log):
        if type(entry) is not int:
            if entry[0] == GUARD and entered:
                entered[-1] = None
        elif (happening := entry % STRIDE) in (START, RESUME, HALTING):
            entered.append((entry, position))
        elif entered and (opening := entered.pop()) and happening != STOOD_ASIDE:
            found.setdefault(*opening)
            found.setdefault(entry, position)
    for opening in filter(None, entered):  # cut short by an exception
        found.setdefault(*opening)
    return found


class Trace:
    """The steps of one tick, in order. Values are snapshots. Halts that came since the tick before stand first."""

    def __init__(self, log: Sequence[Any]) -> None:
        self.log = log

    @cached_property
    def steps(self) -> list[TraceEvent]:
        steps, open_nodes = [], [NO_NODE]
        for entry in self.log:
            if type(entry) is int:
                node, happening = divmod(entry, STRIDE)
                steps.append(TraceEvent(_HAPPENINGS[happening], node))
                if happening in (START, RESUME, HALTING):
                    open_nodes.append(node)
                elif len(open_nodes) > 1:
                    open_nodes.pop()
            else:
                steps.append(TraceEvent(_HAPPENINGS[entry[0]], open_nodes[-1], entry[1], entry[2]))
        return steps

    def __iter__(self) -> Iterator[TraceEvent]:
        return iter(self.steps)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trace) and self.steps == other.steps

    def __repr__(self) -> str:
        return f"Trace({self.steps})"

    def statuses(self, upto: int | None = None) -> dict[int, TraceEventKind]:
        """What last became of each node that was touched: a result, HALTED, or START or RESUME if it is still open."""
        return {step.node: step.happening for step in self.steps[:upto] if step.happening <= HALTED}
