"""Wraps a py_trees node's methods so that it logs a trace. py_trees' visitors report neither starts nor halts."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

from py_trees.behaviour import Behaviour

from bt_ai.captured_values import key_text
from bt_ai.status import FAILURE, RUNNING, SKIPPED, SUCCESS, Status
from bt_ai.trace import FAILED, HALTED, HALTING, RESUME, START, STILL_RUNNING, STRIDE, SUCCEEDED, WAS_SKIPPED

RESULT_CODES = {SUCCESS: SUCCEEDED, FAILURE: FAILED, RUNNING: STILL_RUNNING, SKIPPED: WAS_SKIPPED}


class TraceOwner(Protocol):
    _log: list[Any]


def feedback_of(behaviour: Behaviour) -> str:
    """A behaviour's feedback message, which may be any value."""
    try:
        message = behaviour.feedback_message
    except Exception:  # a subclass may have made it a property
        return ""
    return "" if message is None else key_text(message)


def wrap(
    behaviour: Behaviour,
    index: int,
    owner: TraceOwner,
    force: Callable[[int], Status | None],
    explain: Callable[[Behaviour], None] | None = None,
) -> Callable[[], None]:
    """Make a behaviour log a trace, and return the function that undoes that.

    `force` may give a forced result, and `explain` may add to the log before the result.
    """
    overrides = {name: value for name, value in vars(behaviour).items() if name in ("tick", "stop")}
    own_tick, own_stop, code = behaviour.tick, behaviour.stop, index * STRIDE

    def tick() -> Iterator[Behaviour]:
        owner._log.append(code + (RESUME if behaviour.status is RUNNING else START))
        visits: Iterable[Behaviour] = [behaviour]
        if (forced := force(index)) is None:
            visits = own_tick()
        else:
            behaviour.status = forced
        ended = False
        for visited in visits:  # to its end, since a class's own `tick` may go on after it has yielded itself
            if visited is behaviour and not ended:
                ended = True
                log_result()
            yield visited
        if not ended:
            log_result()

    def log_result() -> None:
        if explain:
            explain(behaviour)
        status = behaviour.status
        owner._log.append(code + (RESULT_CODES[status] if type(status) is Status else WAS_SKIPPED))

    def stop(new_status: Status = Status.INVALID) -> None:
        halted = new_status is Status.INVALID and behaviour.status is RUNNING
        if halted:
            owner._log.append(code + HALTING)
        own_stop(new_status)
        if halted:
            owner._log.append(code + HALTED)

    def unwrap() -> None:
        del vars(behaviour)["tick"], vars(behaviour)["stop"]
        vars(behaviour).update(overrides)

    vars(behaviour).update(tick=tick, stop=stop)
    return unwrap
