"""A trace as a tree of visits, nested as the nodes called each other."""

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
    children: list["NodeVisit"] = field(default_factory=list)
    events: list[TraceEvent] = field(default_factory=list)

    @property
    def is_halt(self) -> bool:
        return self.entry is TraceEventKind.HALTING

    @property
    def ticked(self) -> list["NodeVisit"]:
        """The children's visits that are not halts."""
        return [visit for visit in self.children if not visit.is_halt]

    def events_of(self, kind: TraceEventKind) -> list[TraceEvent]:
        """The reads, writes, reasons or other events of that kind that belong to this node itself."""
        return [event for event in self.events if event.kind is kind]

    def walk(self) -> Iterator["NodeVisit"]:
        waiting = [self]
        while waiting:
            visit = waiting.pop()
            yield visit
            waiting += reversed(visit.children)


def visits_of(trace: Trace) -> NodeVisit:
    """A visit to NO_NODE, whose children are the root's visit and any halts from outside the tree."""
    top = current = NodeVisit(NO_NODE, TraceEventKind.START)
    for event in trace:
        if event.kind in ENTRIES or event.kind is TraceEventKind.HALTING:
            current.children.append(current := NodeVisit(event.node, event.kind, current))
        elif event.kind <= TraceEventKind.HALTED:
            current.result, current = event.kind, current.parent or top
        else:
            current.events.append(event)
    return top
