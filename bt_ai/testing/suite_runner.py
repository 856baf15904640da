"""Scenario tests in a worker process, so that one that hangs or crashes fails alone."""

import pickle
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from bt_ai.batches.job import STALL_SECONDS, MatchSpec, Suite
from bt_ai.batches.worker_pool import WorkerPool
from bt_ai.testing.scenario_test import ScenarioTestResult


class SuiteRunner:
    """`tests` maps each test to the path for its failure's recording, or to None for the default."""

    def __init__(
        self,
        tests: Mapping[Path, Path | None],
        nodes: Iterable[Path] = (),
        engine: str = "compiled",
        stall_seconds: float = STALL_SECONDS,
        force: bool = False,
    ) -> None:
        self._numbers = {path: number for number, path in enumerate(tests)}
        self._scratch = tempfile.TemporaryDirectory(prefix="bt-ai-", ignore_cleanup_errors=True)
        suite = Suite(
            [(str(path), str(recording) if recording else None) for path, recording in tests.items()],
            [*map(str, nodes)],
            engine,
            force,
            str(Path.cwd()),
            list(sys.path),
            self._scratch.name,
            stall_seconds,
        )
        self._workers = WorkerPool(suite)

    def run(self, path: Path) -> ScenarioTestResult:
        began = time.perf_counter()
        outcome = self._workers.play(MatchSpec(self._numbers[path]))
        if fault := outcome.fault:
            *stack, gist = fault.text.splitlines()
            return ScenarioTestResult(
                path, "failed", time.perf_counter() - began, "\n".join([*stack, f"{fault.kind}: {gist}"])
            )
        verdict: ScenarioTestResult = pickle.loads(outcome.verdict)
        return verdict

    def close(self) -> None:
        self._workers.close()
        self._scratch.cleanup()
