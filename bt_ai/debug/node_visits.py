"""A trace folded back into the shape of the calls that made it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bt_ai.trace import ENTRIES, NO_NODE, Trace, TraceEvent, TraceEventKind


@dataclass(eq=False)
class NodeVisit:
    """One tick of one node, or one halt of it."""

    node: int
    entry: TraceEventKind
    parent: "NodeVisit | None" = None
    result: TraceEventKind | None = None
    """None where an exception cut it short."""
    inner: list["NodeVisit"] = field(default_factory=list)
    notes: list[TraceEvent] = field(default_factory=list)

    @property
    def is_halt(self) -> bool:
        return self.entry is TraceEventKind.HALTING

    @property
    def ticked(self) -> list["NodeVisit"]:
        return [visit for visit in self.inner if not visit.is_halt]

    def noted(self, happening: TraceEventKind) -> list[TraceEvent]:
        return [note for note in self.notes if note.happening is happening]

    def walk(self) -> Iterator["NodeVisit"]:
        waiting = [self]
        while waiting:
            visit = waiting.pop()
            yield visit
            waiting += reversed(visit.inner)


def visits_of(trace: Trace) -> NodeVisit:
    """A visit to no node, which holds the root's, and any halts from outside."""
    top = current = NodeVisit(NO_NODE, TraceEventKind.START)
    for step in trace:
        if step.happening in ENTRIES or step.happening is TraceEventKind.HALTING:
            current.inner.append(current := NodeVisit(step.node, step.happening, current))
        elif step.happening <= TraceEventKind.HALTED:
            current.result, current = step.happening, current.parent or top
        else:
            current.notes.append(step)
    return top
