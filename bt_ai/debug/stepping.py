"""Moving node by node through a tick that has already happened."""

from typing import Literal

from bt_ai.debug.agent_view import AgentView
from bt_ai.trace import ENTRIES, RESULTS, TraceEvent, TraceEventKind

Move = Literal["into", "over", "out"]
_SCRIPT_EVENTS = (TraceEventKind.READ, TraceEventKind.WRITE)


def stops(view: AgentView) -> dict[int, int]:
    """The positions at which stepping pauses, with their depths: where a parent starts, and where any node ends."""
    found, depth, events = {}, 0, view.trace.events
    for position, event in enumerate(view.trace):
        if event.kind in ENTRIES or event.kind is TraceEventKind.HALTING:
            is_parent = event.kind in ENTRIES and view.outline.nodes[event.node].children
            if is_parent and not _is_guarded(events, position):
                found[position] = depth
            depth += 1
        elif event.kind in RESULTS or event.kind is TraceEventKind.HALTED:
            depth -= 1
            found[position] = depth
    return found


def _is_guarded(events: list[TraceEvent], entry: int) -> bool:
    """Whether a precondition gave the result of the node that is entered at that position."""
    later = (events[position].kind for position in range(entry + 1, len(events)))
    return next((each for each in later if each not in _SCRIPT_EVENTS), None) is TraceEventKind.GUARD


def next_stop(view: AgentView, position: int | None, move: Move, backwards: bool) -> int | None:
    """The position after a move, or None if it leaves the tick. From None it is the first or the last stop."""
    depths = stops(view)
    order = sorted(depths, reverse=backwards)
    if position is None:
        return next(iter(order), None)
    here = depths.get(position, next((depths[stop] for stop in sorted(depths) if stop > position), 0))
    deepest = {"into": len(view.outline.nodes) * 2, "over": here, "out": here - 1}[move]
    ahead = [stop for stop in order if (stop < position if backwards else stop > position)]
    return next((stop for stop in ahead if depths[stop] <= deepest), None)
