"""Runs scenario tests in a worker process, so that one that hangs or crashes fails alone."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from bt_ai.batches.worker import Watchdog
from bt_ai.batches.worker_pool import DEFAULT_TIMEOUT, WorkerLost, WorkerPool
from bt_ai.testing.scenario_test import ScenarioTestResult, run_test


class SuiteRunner:
    """Runs tests one after another, with the options of `run_test`. A test hangs if a tick takes `timeout` seconds."""

    def __init__(
        self,
        nodes: Iterable[Path] = (),
        engine: str = "compiled",
        timeout: float = DEFAULT_TIMEOUT,
        force: bool = False,
    ) -> None:
        # The parent removes the worker's temporary files, since a worker that hangs cannot.
        self._scratch = tempfile.TemporaryDirectory(prefix="bt-ai-", ignore_cleanup_errors=True)
        run = partial(run_test, nodes=list(nodes), engine=engine, force=force)
        self._pool = WorkerPool(partial(_make_handler, run, Path.cwd(), list(sys.path), self._scratch.name), timeout)

    def run(self, path: Path, recording: Path | None = None) -> ScenarioTestResult:
        """Run one test. A failure is recorded at `recording`, by default beside the test."""
        began = time.perf_counter()
        try:
            return self._pool.run((path, recording))
        except WorkerLost as lost:
            *stack, cause = str(lost).splitlines()
            report = "\n".join([*stack, f"{lost.kind}: {cause}"])
            return ScenarioTestResult(path, "failed", time.perf_counter() - began, report)

    def close(self) -> None:
        self._pool.close()
        self._scratch.cleanup()


def _make_handler(
    run: Callable[..., ScenarioTestResult], folder: Path, import_path: list[str], scratch: str, watchdog: Watchdog
) -> Callable[[tuple[Path, Path | None]], ScenarioTestResult]:
    sys.path[:], tempfile.tempdir = import_path, scratch

    def handle(request: tuple[Path, Path | None]) -> ScenarioTestResult:
        os.chdir(folder)  # an earlier test may have left it
        return run(request[0], recording=request[1], watchdog=watchdog)

    return handle
