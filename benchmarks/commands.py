"""Each command from a cold start, beside Python's own start with py_trees imported."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from benchmarks.timing import Row

ROUNDS = 3
COMMANDS = [
    "run tanks-duel --ticks 600 --record duel.btrec",
    "--help",
    "check tank/classic",
    "check rts/relay-guard",
    "nodes",
    "export tank/classic -o classic.svg",
    "export tank/classic -o classic.png",
    "run tanks-6x1",
    "run rts-chain",
    "why duel.btrec --unit red-1 --tick 300 --node dodge",
    "batch tanks-duel --seeds 1-4",
]


def _seconds(arguments: list[str], folder: str) -> float:
    times = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        environment = os.environ | {"BT_AI_HOME": folder}
        subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, check=True)
        times.append(time.perf_counter() - began)
    return min(times)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        base = _seconds(["-c", "import py_trees"], folder)
        yield Row("python -c 'import py_trees'", base, "s")
        for command in COMMANDS:
            seconds = _seconds(["-m", "bt_ai", *command.split()], folder)
            yield Row(f"bt-ai {command}", seconds, "s", note=f"{seconds / base:.1f}x that")
