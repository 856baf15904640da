"""Moving node by node through a tick that has already happened."""

from typing import Literal

from bt_ai.debug.agent_view import AgentView
from bt_ai.trace import ENTRIES, RESULTS, TraceEvent, TraceEventKind

Move = Literal["into", "over", "out"]
_SCRIPT_STEPS = (TraceEventKind.READ, TraceEventKind.WRITE)


def stops(look: AgentView) -> dict[int, int]:
    """The steps at which stepping pauses, with their depths: where a parent runs, and where any node ends."""
    found, depth, steps = {}, 0, look.trace.steps
    for position, step in enumerate(look.trace):
        if step.happening in ENTRIES or step.happening is TraceEventKind.HALTING:
            if (
                step.happening in ENTRIES
                and look.outline.nodes[step.node].children
                and not _is_guarded(steps, position)
            ):
                found[position] = depth
            depth += 1
        elif step.happening in RESULTS or step.happening is TraceEventKind.HALTED:
            depth -= 1
            found[position] = depth
    return found


def _is_guarded(steps: list[TraceEvent], entry: int) -> bool:
    """Whether a precondition gave the result of the node that is entered at that step."""
    later = (steps[position].happening for position in range(entry + 1, len(steps)))
    return next((each for each in later if each not in _SCRIPT_STEPS), None) is TraceEventKind.GUARD


def next_stop(look: AgentView, position: int | None, move: Move, backwards: bool) -> int | None:
    """From outside the tick, its first or last stop. None where the move leads out of the tick."""
    depths = stops(look)
    order = sorted(depths, reverse=backwards)
    if position is None:
        return next(iter(order), None)
    here = depths.get(position, next((depths[stop] for stop in sorted(depths) if stop > position), 0))
    deepest = {"into": len(look.outline.nodes) * 2, "over": here, "out": here - 1}[move]
    ahead = [stop for stop in order if (stop < position if backwards else stop > position)]
    return next((stop for stop in ahead if depths[stop] <= deepest), None)
