"""The process that plays matches and tests. It reads a job and then fixtures, and answers each with a line of JSON.

If it hangs or crashes, `faulthandler` writes where in place of the answer. That works even inside a C function.
"""

import faulthandler
import gc
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from msgspec import json

from bt_ai.batches.coverage_collector import CoverageCollector, Routes
from bt_ai.batches.job import LOADING_SECONDS, Fault, Job, MatchSpec, Outcome, Stage, Suite
from bt_ai.document.element import printable
from bt_ai.errors import Error
from bt_ai.testing.scenario_test import run_test
from bt_ai.tracebacks import explain_exception

_COLLECT_AFTER = 50_000
"""Allocations. At Python's default a crowd's logs, which live for one tick, would be scanned several times in it."""


class Watchdog:
    """Ends the process if a tick, or the work around the ticks, takes too long."""

    def __init__(self, stall_seconds: float, answers: BinaryIO) -> None:
        self._seconds, self._answers, self._due = stall_seconds, answers, 0.0

    def loading(self) -> None:
        self._due = 0.0
        faulthandler.dump_traceback_later(max(self._seconds, LOADING_SECONDS), exit=True, file=self._answers)

    def tick(self) -> None:
        if (now := time.monotonic()) >= self._due:  # setting the timer costs more than a tick
            grace = self._seconds / 20
            self._due = now + grace
            faulthandler.dump_traceback_later(self._seconds + grace, exit=True, file=self._answers)


class SuitePlayer:
    def __init__(self, suite: Suite, watchdog: Watchdog) -> None:
        self._suite, self._watchdog = suite, watchdog
        sys.path[:] = suite.import_path
        tempfile.tempdir = suite.scratch_folder

    def play(self, fixture: MatchSpec) -> Outcome:
        suite, watchdog = self._suite, self._watchdog
        test, recording = (Path(name) if name else None for name in suite.tests[fixture.seed])
        assert test is not None
        os.chdir(suite.working_folder)
        watchdog.loading()
        nodes = [Path(name) for name in suite.nodes]
        hooks = watchdog.tick, watchdog.loading
        verdict = run_test(test, nodes, suite.engine, recording, force=suite.force, hooks=hooks)
        return Outcome(*fixture, verdict=pickle.dumps(verdict))


class Player:
    def __init__(self, job: Job, watchdog: Watchdog) -> None:
        self._job, self._watchdog = job, watchdog
        watchdog.loading()
        self._stage = Stage(job)
        self._routes = [Routes(tree) for tree in self._stage.trees] if job.coverage else []

    def play(self, fixture: MatchSpec) -> Outcome:
        job, match = self._job, None
        self._watchdog.loading()
        try:
            with closing(match := self._stage.match(fixture)), match.sandbox:
                meter = (
                    CoverageCollector(match, dict(zip(self._stage.trees, self._routes, strict=True)))
                    if job.coverage
                    else None
                )
                step, before_tick = (meter or match).step, self._watchdog.tick
                while not match.over:
                    before_tick()
                    step()
                result = match.result()
            scores = {team: float(score) for team, score in result.scores.items()}
            if not all(abs(score) < 1e150 for score in scores.values()):
                raise Error(f"the world gave scores that cannot be averaged: {scores}")
        except (Exception, SystemExit) as error:
            return Outcome(*fixture, fault=_fault(error, match.tick if match else None))
        usage = {self._stage.trees.index(tree): nodes for tree, nodes in meter.finish().items()} if meter else {}
        return Outcome(*fixture, result.ticks, result.winner, scores, result.digest, usage=usage)


def _fault(error: BaseException, tick: int | None = None) -> Fault:
    return Fault("raised", printable(explain_exception(error)), tick)


def serve(job: Job | Suite, requests: Iterable[bytes], answers: BinaryIO) -> None:
    """The first answer is null, or else the fault that keeps the job from being played at all."""

    def answer(value: object) -> None:
        faulthandler.cancel_dump_traceback_later()
        sys.stdout.flush()
        answers.write(json.encode(value) + b"\n")
        answers.flush()

    try:
        watchdog = Watchdog(job.stall_seconds, answers)
        player = Player(job, watchdog) if isinstance(job, Job) else SuitePlayer(job, watchdog)
    except (Exception, SystemExit) as error:
        answer(_fault(error))
        return
    answer(None)
    for line in requests:
        answer(player.play(json.decode(line, type=MatchSpec)))


def main() -> None:
    """The pipes move out of the way first, so that a node's `print` or `input` cannot disturb them."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    gc.set_threshold(_COLLECT_AFTER)
    faulthandler.enable(answers, all_threads=False)
    if line := requests.readline():
        try:
            serve(json.decode(line, type=Job | Suite), requests, answers)
        except BrokenPipeError:  # the parent was killed
            os._exit(1)


if __name__ == "__main__":
    main()
