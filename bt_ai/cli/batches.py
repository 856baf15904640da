"""The commands that play many matches: `batch` and `compare`."""

import io
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from bt_ai.cli.options import AsJson, Engine, Force, NodeFiles, ScenarioName, Ticks
from bt_ai.cli.output import echo, print_json, print_table, progress, report
from bt_ai.errors import Error
from bt_ai.signals import exit_status, on_stop_signal

if TYPE_CHECKING:
    from bt_ai.batches.coverage_file import Coverage
    from bt_ai.batches.job import Job, MatchSpec, Outcome

SeedList = Annotated[
    str, typer.Option("--seeds", metavar="1-100", help="Ranges and single seeds, with commas between.")
]
Workers = Annotated[int | None, typer.Option(min=1, help="By default one for each core.")]
Address = Annotated[str | None, typer.Option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="A match hangs if one tick takes this long.")]
_MOST_FAULTS_IN_FULL = 3
_MOST_FINDINGS = 12


class _Sitting:
    """Plays a job, and ends the command with a word on whatever went wrong."""

    def __init__(self, job: "Job", workers: int | None, address: str | None) -> None:
        if workers and address is not None:
            raise Error(
                "--workers does not go with --cluster", hint="a cluster plays one match for each of its threads"
            )
        self._job, self._workers, self._address = job, workers, address
        self._stop = threading.Event()
        self._failure: Error | None = None
        self._played = self._planned = self._signal = 0

    @property
    def interrupted(self) -> bool:
        return self._played < self._planned

    def play(self, fixtures: Iterable["MatchSpec"], count: int, takers: Sequence[Callable[["Outcome"], None]]) -> None:
        from bt_ai.batches.dask_executor import DaskExecutor
        from bt_ai.batches.executor import Executor, LocalExecutor, play

        job, self._planned = self._job, count
        venue: Executor = (
            LocalExecutor(job, self._workers) if self._address is None else DaskExecutor(job, self._address)
        )
        try:
            with progress(job.name, count) as show:
                for outcome in play(venue, fixtures, self._stop, show):
                    self._played += 1
                    for take in takers:
                        take(outcome)
        except Error as error:
            if not self._played:
                raise
            self._failure = error

    def stop(self, signal_number: int) -> None:
        if not self._signal:
            self._signal = signal_number
            self._stop.set()

    def end(self, faulty: Sequence["Outcome"], describe: Callable[["Outcome"], str] = lambda _: "") -> NoReturn:
        shown: set[str] = set()
        for outcome, fault in ((outcome, outcome.fault) for outcome in faulty if outcome.fault):
            when = "" if fault.tick is None else f" at tick {fault.tick}"
            *trace, gist = fault.text.splitlines()
            echo(f"seed {outcome.seed}{describe(outcome)} {fault.kind}{when}: {gist}", file=sys.stderr)
            if trace and fault.text not in shown and len(shown) < _MOST_FAULTS_IN_FULL:
                shown.add(fault.text)
                echo(indent("\n".join(trace), "    "), file=sys.stderr)
        if self._failure:
            report(self._failure)
        if self.interrupted:
            echo(f"Stopped after {self._played:,} of {self._planned:,} matches.", file=sys.stderr)
        if self.interrupted and not self._failure:
            raise typer.Exit(exit_status(self._signal))
        raise typer.Exit(int(bool(faulty or self._failure)))


def batch(
    scenario: ScenarioName,
    seeds: SeedList = "1-100",
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    matches: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write a row for each match.")] = None,
    coverage: Annotated[
        Path | None, typer.Option(metavar="FILE.btcov", help="Measure coverage and profile, for export and studio.")
    ] = None,
    workers: Workers = None,
    cluster: Address = None,
    timeout: Timeout = 30,
    ticks: Ticks = None,
    engine: Engine = "compiled",
    nodes: NodeFiles = None,
    force: Force = False,
) -> None:
    """Play a scenario over many seeds, on all cores. Ctrl-C keeps what has finished."""
    import csv

    from bt_ai import files, output_guard
    from bt_ai.batches.coverage_file import ENDING, Coverage
    from bt_ai.batches.job import Job, MatchSpec
    from bt_ai.batches.seeds import Seeds
    from bt_ai.batches.summary import BatchSummary, matches_file
    from bt_ai.match.match import Match
    from bt_ai.match.scenario import Scenario

    chosen = Seeds(seeds)
    if as_json and as_csv:
        raise Error("--json does not go with --csv", hint="--matches FILE.csv writes CSV beside either")
    for path, ending, kind in ((coverage, ENDING, output_guard.COVERAGE), (matches, ".csv", output_guard.MATCHES)):
        if path:
            files.require_ending(path, ending)
            output_guard.require_output(path, kind, force)
    match = Match(Scenario.open(scenario, nodes or ()), next(iter(chosen)), ticks, engine)
    teams = list(dict.fromkeys(member.team for member in match.world.members))
    job = Job.of(match, stall_seconds=timeout, coverage=bool(coverage))
    standings, covered, sitting = BatchSummary(teams), Coverage.empty(job), _Sitting(job, workers, cluster)
    with on_stop_signal(sitting.stop), ExitStack() as stack:
        rows = [stack.enter_context(matches_file(matches, teams))] if matches else []
        sitting.play(map(MatchSpec, chosen), len(chosen), [standings.add, covered.add, *rows])
        if coverage and covered.matches:
            covered.save(coverage)
    if as_json:
        print_json(
            {"scenario": job.name, "seeds": str(chosen), "interrupted": sitting.interrupted} | standings.summary()
        )
    elif as_csv:
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(standings.csv_rows())
        echo(text.getvalue().removesuffix("\n"))
    else:
        header, *table = standings.table()
        print_table(header, table)
        counts = {"without a winner": standings.draws, "more did not finish": len(standings.faulty)}
        remarks = "".join(f", {count:,} {words}" for words, count in counts.items() if count)
        echo(f"{standings.matches:,} match{'es' * (standings.matches != 1)} of {job.name}{remarks}.")
        if standings.all_alike:
            echo("All ended alike: the seed makes no difference here, so this is one match many times over.")
        if coverage and covered.matches:
            _print_findings(covered)
    sitting.end(standings.faulty)


def _print_findings(coverage: "Coverage") -> None:
    from bt_ai.batches.coverage_findings import NEVER_FINISHED, TreeCoverage

    for survey in (TreeCoverage(coverage, tree) for tree in range(len(coverage.usage))):
        echo(f"\n{survey.outline.name}: {survey.headline}")
        flaws = [finding for finding in survey.findings() if finding.kind != NEVER_FINISHED]
        rows = [
            (kind, node.title, node.scope.rstrip("/"), f"{Path(node.file).name}:{node.line}", text, example or "")
            for kind, node, text, example in (*flaws[:_MOST_FINDINGS], *survey.findings("time")[:3])
        ]
        print_table(["finding", "node", "in", "place", "", "example"], rows)
        if len(flaws) > _MOST_FINDINGS:
            echo(f"and {len(flaws) - _MOST_FINDINGS} more, which the studio lists")


def compare(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A tree file or a shipped name.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Its other version.")],
    scenario: Annotated[str, typer.Option(metavar="S", help="A TOML file, or a shipped name such as tanks-duel.")],
    seeds: SeedList = "1-30",
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html")] = Path("comparison.html"),
    team: Annotated[str | None, typer.Option(help="Play for this team only, without rotating seats.")] = None,
    recordings: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Record both versions in the seed and seat that changed most.")
    ] = None,
    as_json: AsJson = False,
    workers: Workers = None,
    cluster: Address = None,
    timeout: Timeout = 30,
    ticks: Ticks = None,
    nodes: NodeFiles = None,
    force: Force = False,
) -> None:
    """Play two versions of a tree on the same seeds and seats, say whether they differ, and write a report."""
    from bt_ai import output_guard
    from bt_ai.batches.seeds import Seeds
    from bt_ai.comparison.html_report import html_report
    from bt_ai.comparison.lineups import Lineups
    from bt_ai.comparison.paired_results import Comparison
    from bt_ai.comparison.recordings import record_most_changed, require_recordable
    from bt_ai.files import require_ending, write_bytes
    from bt_ai.match.scenario import Scenario

    chosen = Seeds(seeds)
    require_ending(output, ".html")
    output_guard.require_output(output, output_guard.COMPARISON, force)
    if recordings:
        require_recordable(recordings, force)
    seating = Lineups(Scenario.open(scenario, nodes or ()), old, new, team, ticks, timeout)
    comparison, sitting = Comparison(seating), _Sitting(seating.job, workers, cluster)
    with on_stop_signal(sitting.stop):
        sitting.play(seating.fixtures(chosen), len(chosen) * len(seating.job.lineups), [comparison.add])
        result = comparison.result(str(chosen), sitting.interrupted)
        if result.seeds_compared:
            write_bytes(output, html_report(result, comparison).encode())
    if as_json:
        print_json(result)
    else:
        header, *table = result.table()
        print_table(header, table)
        echo("\n".join([result.headline, *result.remarks]))
    if result.seeds_compared:
        echo(f"The report is {output}", file=sys.stderr if as_json else sys.stdout)
    if recordings and not sitting.interrupted:
        for path in record_most_changed(comparison, recordings, force):
            echo(f"Recorded {path}", file=sys.stderr if as_json else sys.stdout)
    sitting.end(comparison.faulty, lambda outcome: f" ({seating.describe(outcome.lineup)})")
