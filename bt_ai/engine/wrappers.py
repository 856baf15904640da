"""Removable wrappers that make a py_trees node log a trace. A visitor would see neither starts nor halts."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol

from py_trees.behaviour import Behaviour

from bt_ai.status import FAILURE, RUNNING, SKIPPED, SUCCESS, Status
from bt_ai.trace import FAILED, HALTED, HALTING, RESUME, START, STILL_RUNNING, STOOD_ASIDE, STRIDE, SUCCEEDED

RESULT_CODES = {SUCCESS: SUCCEEDED, FAILURE: FAILED, RUNNING: STILL_RUNNING, SKIPPED: STOOD_ASIDE}


class Logging(Protocol):
    _log: list[Any]


def wrap(
    behaviour: Behaviour,
    index: int,
    owner: Logging,
    force: Callable[[int], Status | None],
    explain: Callable[[Behaviour], None] | None = None,
) -> Callable[[], None]:
    """`force` may dictate the result of a tick, and `explain` add to the log before it. Return what undoes this."""
    overrides = {name: value for name, value in vars(behaviour).items() if name in ("tick", "stop")}
    own_tick, own_stop, code = behaviour.tick, behaviour.stop, index * STRIDE

    def tick() -> Iterator[Behaviour]:
        owner._log.append(code + (RESUME if behaviour.status is RUNNING else START))
        if (forced := force(index)) is not None:
            behaviour.status = forced
        else:
            for visited in own_tick():
                if visited is behaviour:
                    break
                yield visited
        if explain:
            explain(behaviour)
        owner._log.append(code + RESULT_CODES[behaviour.status])
        yield behaviour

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
