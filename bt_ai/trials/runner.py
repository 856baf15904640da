"""Scenario tests in a worker process, so that one that hangs or crashes fails alone."""

import os
import pickle
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from bt_ai.trials.crew import Crew
from bt_ai.trials.job import STALL_SECONDS, Fixture, Suite
from bt_ai.trials.testing import Verdict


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
            [(bytes(path), bytes(recording) if recording else None) for path, recording in tests.items()],
            [*map(bytes, nodes)],
            engine,
            force,
            bytes(Path.cwd()),
            [*map(os.fsencode, sys.path)],
            os.fsencode(self._scratch.name),
            stall_seconds,
        )
        self._workers = Crew(suite)

    def run(self, path: Path) -> Verdict:
        began = time.perf_counter()
        outcome = self._workers.play(Fixture(self._numbers[path]))
        if fault := outcome.fault:
            *stack, gist = fault.text.splitlines()
            return Verdict(path, "failed", time.perf_counter() - began, "\n".join([*stack, f"{fault.kind}: {gist}"]))
        verdict: Verdict = pickle.loads(outcome.verdict)
        return verdict

    def close(self) -> None:
        self._workers.close()
        self._scratch.cleanup()
