"""The options, progress bar and exit status that `batch` and `compare` share."""

import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from bt_ai.cli.output import echo, progress, report
from bt_ai.errors import Error
from bt_ai.signals import exit_status

if TYPE_CHECKING:
    from bt_ai.batches.job import Job, MatchSpec, Outcome

SeedList = Annotated[
    str, typer.Option("--seeds", metavar="1-100", help="Ranges and single seeds, with commas between.")
]
Workers = Annotated[int | None, typer.Option(min=1, help="By default one for each core.")]
Address = Annotated[str | None, typer.Option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="A match hangs if one tick takes this long.")]
_MAX_TRACEBACKS = 3


class BatchRunner:
    """Plays the matches of a job until they end or a signal stops them."""

    def __init__(self, job: "Job", workers: int | None, address: str | None) -> None:
        if workers and address is not None:
            raise Error("--workers does not go with --cluster", hint="a cluster plays one match on each thread")
        self._job, self._workers, self._address = job, workers, address
        self._stop = threading.Event()
        self._error: Error | None = None
        self._played = self._planned = self._signal = 0

    @property
    def interrupted(self) -> bool:
        return self._played < self._planned

    def play(self, specs: Iterable["MatchSpec"], count: int, consumers: Sequence[Callable[["Outcome"], None]]) -> None:
        from bt_ai.batches.dask_executor import DaskExecutor
        from bt_ai.batches.executor import LocalExecutor, play

        job, self._planned = self._job, count
        executor = LocalExecutor(job, self._workers) if self._address is None else DaskExecutor(job, self._address)
        try:
            with progress(job.name, count) as show:
                for outcome in play(executor, specs, self._stop, show):
                    self._played += 1
                    for consume in consumers:
                        consume(outcome)
        except Error as error:
            if not self._played:
                raise
            self._error = error

    def stop(self, signal_number: int) -> None:
        if not self._signal:
            self._signal = signal_number
            self._stop.set()

    def end(self, unfinished: Sequence["Outcome"], describe: Callable[["Outcome"], str] = lambda _: "") -> NoReturn:
        """Print what went wrong, and exit with the fitting status."""
        shown: set[str] = set()
        for outcome, failure in ((outcome, outcome.failure) for outcome in unfinished if outcome.failure):
            when = "" if failure.tick is None else f" at tick {failure.tick}"
            *trace, cause = failure.text.splitlines()
            echo(f"seed {outcome.seed}{describe(outcome)} {failure.kind}{when}: {cause}", file=sys.stderr)
            if trace and failure.text not in shown and len(shown) < _MAX_TRACEBACKS:
                shown.add(failure.text)
                echo(indent("\n".join(trace), "    "), file=sys.stderr)
        if self._error:
            report(self._error)
        if self.interrupted:
            echo(f"Stopped after {self._played:,} of {self._planned:,} matches.", file=sys.stderr)
        if self.interrupted and not self._error:
            raise typer.Exit(exit_status(self._signal))
        raise typer.Exit(int(bool(unfinished or self._error)))
