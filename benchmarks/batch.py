"""How a batch scales with workers, what coverage costs, and whether the parent's memory grows."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import Row, duration
from bt_ai.batches.executor import cores

SCENARIO = "tanks-6x1"
_MEMORY = """
import sys, tracemalloc
from bt_ai.cli import main
tracemalloc.start()
try:
    main(sys.argv[1:])
finally:
    print(tracemalloc.get_traced_memory()[1])
"""


def _run(*arguments: str) -> str:
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stdout


def _best_seconds(*commands: list[str], rounds: int = 2) -> list[float]:
    """Of the whole command, by the clock on the wall. The commands take turns."""
    best = [float("inf")] * len(commands)
    for _ in range(rounds):
        for index, arguments in enumerate(commands):
            began = time.perf_counter()
            _run("-m", "bt_ai", "batch", *arguments)
            best[index] = min(best[index], time.perf_counter() - began)
    return best


def scaling() -> Row:
    one, two = _best_seconds(*([SCENARIO, "--seeds", "1-100", "--workers", count] for count in "12"))
    note = f"100 matches: {duration(one)} / {duration(two)}, on {cores()} cores"
    return Row(f"{SCENARIO}: matches of two workers, to one", one / two, at_least=1.8, note=note)


def coverage_cost(folder: Path, scenario: str, *options: str) -> Row:
    plain = [scenario, "--workers", "1", *options]
    without, covered = _best_seconds(plain, [*plain, "--coverage", str(folder / "batch.btcov")])
    note = f"{duration(covered)} / {duration(without)}"
    return Row(f"{scenario}: time with coverage, to without", covered / without, at_most=1.5, note=note)


def memory(folder: Path) -> Row:
    """The peak of what Python has allocated. The matches are short, since only their number counts here."""
    command = ["-c", _MEMORY, "batch", SCENARIO, "--ticks", "100", "--coverage", str(folder / "batch.btcov")]
    command += ["--matches", str(folder / "matches.csv")]
    few, many = (int(_run(*command, "--seeds", seeds).split()[-1]) / 2**20 for seeds in ("1-100", "1-1000"))
    return Row(
        "the parent's memory at 1,000 matches, to 100", many / few, at_most=1.05, note=f"{many:.1f} / {few:.1f} MiB"
    )


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return [
            scaling(),
            coverage_cost(folder, SCENARIO, "--seeds", "1-30"),
            coverage_cost(folder, "rts-battle", "--seeds", "1-2", "--ticks", "400"),
            memory(folder),
        ]
