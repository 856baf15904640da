"""The process that plays matches. It reads a job and then fixtures, and answers each with a line of JSON.

If it hangs or crashes, `faulthandler` writes where in place of the answer. That works even inside a C function.
"""

import faulthandler
import gc
import os
import sys
import time
from collections.abc import Iterable
from contextlib import closing
from typing import BinaryIO

from msgspec import json

from bt_ai.document.element import printable
from bt_ai.errors import Error
from bt_ai.tracebacks import explain_exception
from bt_ai.trials.job import Fault, Fixture, Job, Outcome, Stage
from bt_ai.trials.meter import Meter, Routes

_LOADING_SECONDS = 60.0
"""Loading may take this long, however little time a tick is given."""
_COLLECT_AFTER = 50_000
"""Allocations. At Python's default a crowd's logs, which live for one tick, would be scanned several times in it."""


class Player:
    def __init__(self, job: Job, answers: BinaryIO) -> None:
        self._job, self._answers = job, answers
        self._allow(max(job.stall_seconds, _LOADING_SECONDS))
        self._stage = Stage(job)
        self._routes = [Routes(tree) for tree in self._stage.trees] if job.coverage else []

    def play(self, fixture: Fixture) -> Outcome:
        job, match = self._job, None
        self._allow(max(job.stall_seconds, _LOADING_SECONDS))
        try:
            with closing(match := self._stage.match(fixture)), match.sandbox:
                meter = Meter(match, dict(zip(self._stage.trees, self._routes, strict=True))) if job.coverage else None
                step, grace, due = (meter or match).step, job.stall_seconds / 20, 0.0
                while not match.over:
                    if (now := time.monotonic()) >= due:  # setting the watchdog costs more than a tick
                        due = now + grace
                        self._allow(job.stall_seconds + grace)
                    step()
                result = match.result()
            scores = {team: float(score) for team, score in result.scores.items()}
            if not all(abs(score) < 1e150 for score in scores.values()):
                raise Error(f"the world gave scores that cannot be averaged: {scores}")
        except (Exception, SystemExit) as error:
            return Outcome(*fixture, fault=_fault(error, match.tick if match else None))
        usage = {self._stage.trees.index(tree): nodes for tree, nodes in meter.finish().items()} if meter else {}
        return Outcome(*fixture, result.ticks, result.winner, scores, result.digest, usage=usage)

    def _allow(self, seconds: float) -> None:
        faulthandler.dump_traceback_later(seconds, exit=True, file=self._answers)


def _fault(error: BaseException, tick: int | None = None) -> Fault:
    return Fault("raised", printable(explain_exception(error)), tick)


def serve(job: Job, requests: Iterable[bytes], answers: BinaryIO) -> None:
    """The first answer is null, or else the fault that keeps the job from being played at all."""

    def answer(value: object) -> None:
        faulthandler.cancel_dump_traceback_later()
        sys.stdout.flush()
        answers.write(json.encode(value) + b"\n")
        answers.flush()

    try:
        player = Player(job, answers)
    except (Exception, SystemExit) as error:
        answer(_fault(error))
        return
    answer(None)
    for line in requests:
        answer(player.play(json.decode(line, type=Fixture)))


def main() -> None:
    """The pipes move out of the way first, so that a node's `print` or `input` cannot disturb them."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    gc.set_threshold(_COLLECT_AFTER)
    faulthandler.enable(answers, all_threads=False)
    if line := requests.readline():
        try:
            serve(json.decode(line, type=Job), requests, answers)
        except BrokenPipeError:  # the parent was killed
            os._exit(1)


if __name__ == "__main__":
    main()
