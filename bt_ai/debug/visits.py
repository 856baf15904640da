"""A trace folded back into the shape of the calls that made it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bt_ai.trace import ENTRIES, NO_NODE, Happening, Step, Trace


@dataclass(eq=False)
class Visit:
    """One tick of one node, or one halt of it."""

    node: int
    entry: Happening
    parent: "Visit | None" = None
    result: Happening | None = None
    """None where an exception cut it short."""
    inner: list["Visit"] = field(default_factory=list)
    notes: list[Step] = field(default_factory=list)

    @property
    def is_halt(self) -> bool:
        return self.entry is Happening.HALTING

    @property
    def ticked(self) -> list["Visit"]:
        return [visit for visit in self.inner if not visit.is_halt]

    def noted(self, happening: Happening) -> list[Step]:
        return [note for note in self.notes if note.happening is happening]

    def walk(self) -> Iterator["Visit"]:
        waiting = [self]
        while waiting:
            visit = waiting.pop()
            yield visit
            waiting += reversed(visit.inner)


def visits_of(trace: Trace) -> Visit:
    """A visit to no node, which holds the root's, and any halts from outside."""
    top = current = Visit(NO_NODE, Happening.START)
    for step in trace:
        if step.happening in ENTRIES or step.happening is Happening.HALTING:
            current.inner.append(current := Visit(step.node, step.happening, current))
        elif step.happening <= Happening.HALTED:
            current.result, current = step.happening, current.parent or top
        else:
            current.notes.append(step)
    return top
