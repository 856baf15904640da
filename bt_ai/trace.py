"""The trace of one tick: what every node did. Everything that shows or explains a run reads it.

An engine writes a trace in a packed form, the *log*. Only the engines and this module look inside one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, Final, NamedTuple

from bt_ai.captured_values import fill


class TraceEventKind(IntEnum):
    """The kinds of trace event. Those up to HALTED open or close a node, and the rest happen inside one."""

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


# Engines log plain numbers, which is what keeps watching cheap: `node * STRIDE + kind` for the kinds up to HALTED, and
# `(kind, key, value)` for the rest, which belong to the innermost open node.
STRIDE: Final = 8
START, RESUME, SUCCEEDED, FAILED, STILL_RUNNING, WAS_SKIPPED, HALTING, HALTED = range(STRIDE)
READ, WRITE, UNSET, REASON, DRAWING, GUARD, FORCED = range(STRIDE, len(TraceEventKind))
_KINDS = tuple(TraceEventKind)
RESULTS = _KINDS[SUCCEEDED : WAS_SKIPPED + 1]
ENTRIES = (TraceEventKind.START, TraceEventKind.RESUME)
NO_NODE: Final = -1

Log = Sequence[Any]
"""A packed trace, with one entry for each trace event. Elsewhere it is only stored, compared and handed on."""
NodeEvent = tuple[int, TraceEventKind]
"""A node's index, and a kind up to HALTED."""


class TraceEvent(NamedTuple):
    """One event of a trace. `node` indexes the tree's outline, or is NO_NODE for what came from outside the tree."""

    kind: TraceEventKind
    node: int
    key: str = ""
    value: Any = None

    @property
    def reason(self) -> str:
        """The text of a REASON."""
        return fill(self.key, self.value)


class Trace:
    """The events of one tick, in order, with captured values. Halts since the previous tick come first."""

    def __init__(self, log: Log) -> None:
        self.log = log

    @cached_property
    def events(self) -> list[TraceEvent]:
        """The events as a list."""
        events, open_nodes = [], [NO_NODE]
        for entry in self.log:
            if type(entry) is int:
                node, kind = divmod(entry, STRIDE)
                events.append(TraceEvent(_KINDS[kind], node))
                if kind in (START, RESUME, HALTING):
                    open_nodes.append(node)
                elif len(open_nodes) > 1:
                    open_nodes.pop()
            else:
                events.append(TraceEvent(_KINDS[entry[0]], open_nodes[-1], entry[1], entry[2]))
        return events

    def __iter__(self) -> Iterator[TraceEvent]:
        return iter(self.events)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trace) and self.events == other.events

    def __repr__(self) -> str:
        return f"Trace({self.events})"

    def statuses(self, upto: int | None = None) -> dict[int, TraceEventKind]:
        """The last status of each visited node: a result, HALTED, or START or RESUME if it is still open."""
        return {event.node: event.kind for event in self.events[:upto] if event.kind <= HALTED}

    def has(self, node: int, kind: int) -> bool:
        """Whether the node has an event of that kind, which is one up to HALTED."""
        return node * STRIDE + kind in self.log

    def ran(self, node: int, kind: int) -> bool:
        """Like `has`, but false if the node was skipped or a precondition gave its result."""
        return self.has(node, kind) and node * STRIDE + kind in self._executed

    def position(self, node: int, kind: int, ran: bool = False) -> int | None:
        """The index of the first event for which `has` holds or, with `ran`, for which `ran` does."""
        if (code := node * STRIDE + kind) not in self.log:
            return None
        return self._executed.get(code) if ran else self.log.index(code)

    def with_values(self, convert: Callable[[Any], Any]) -> "Trace":
        """A copy in which every value has gone through `convert`."""
        return Trace([entry if type(entry) is int else (entry[0], entry[1], convert(entry[2])) for entry in self.log])

    @cached_property
    def _executed(self) -> dict[int, int]:
        return _find_executed(self.log)


class EventFilter:
    """A fixed set of node events, which is quick to look for in many logs."""

    def __init__(self, nodes: Iterable[int], kinds: Sequence[TraceEventKind]) -> None:
        self._events = {node * STRIDE + kind: (node, kind) for node in nodes for kind in kinds}

    def find(self, log: Log, ran: bool = False) -> list[NodeEvent]:
        """The events of the set that the log has, in its order. `ran` keeps only those for which `Trace.ran` holds."""
        events, entries = self._events, _find_executed(log) if ran else log
        return [events[entry] for entry in entries if type(entry) is int and entry in events]


def _find_executed(log: Log) -> dict[int, int]:
    """The packed entries and results of the nodes that ran, each with its first position in the log."""
    found: dict[int, int] = {}
    entered: list[tuple[int, int] | None] = []
    for position, entry in enumerate(log):
        if type(entry) is not int:
            if entry[0] == GUARD and entered:
                entered[-1] = None
        elif (kind := entry % STRIDE) in (START, RESUME, HALTING):
            entered.append((entry, position))
        elif entered and (opening := entered.pop()) and kind != WAS_SKIPPED:
            found.setdefault(*opening)
            found.setdefault(entry, position)
    for opening in filter(None, entered):  # cut short by an exception
        found.setdefault(*opening)
    return found


def node_events(log: Log) -> list[NodeEvent | None]:
    """The node and kind of each entry, with None for those that neither open nor close a node."""
    return [(entry // STRIDE, _KINDS[entry % STRIDE]) if type(entry) is int else None for entry in log]


def control_flow(log: Log) -> Log:
    """A hashable log of the same length for `node_events`, in which values and halts are blanked out."""
    entries, halting = list[int | None](), 0
    for entry in log:
        kind = entry % STRIDE if type(entry) is int else None
        halting += kind == HALTING
        entries.append(None if halting or kind is None else entry)
        halting -= kind == HALTED
    return tuple(entries)


def has_kind(log: Log, kind: int) -> bool:
    """Whether the log has an event of that kind, which is one after HALTED."""
    return kind in [entry[0] for entry in log if type(entry) is not int]


def extract_drawings(log: Log, keep: Callable[[int, Any], str | None]) -> list[Any]:
    """The log without its drawings, each of which goes to `keep` with the number of events before it.

    If `keep` returns an error's text, the node gets that as a reason in place of the drawing.
    """
    entries: list[Any] = []
    for entry in log:
        if type(entry) is int or entry[0] != DRAWING:
            entries.append(entry)
        elif error := keep(len(entries), entry[2]):
            entries.append((REASON, "it drew what is not a shape ({error})", {"error": error}))
    return entries
