"""The `batch` command."""

import io
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bt_ai.cli.batch_runner import Address, BatchRunner, SeedList, Timeout, Workers
from bt_ai.cli.options import AsJson, Engine, Force, NodeFiles, ScenarioName, Ticks
from bt_ai.cli.output import echo, print_json, print_table
from bt_ai.errors import Error
from bt_ai.signals import on_stop_signal

if TYPE_CHECKING:
    from bt_ai.batches.coverage_file import Coverage

_MAX_FINDINGS = 12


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

    from bt_ai import files, overwrite_guard
    from bt_ai.batches.coverage_file import ENDING, Coverage
    from bt_ai.batches.job import Job, MatchSpec
    from bt_ai.batches.seeds import Seeds
    from bt_ai.batches.summary import BatchSummary, matches_file
    from bt_ai.match.match import Match
    from bt_ai.match.scenario import Scenario

    seed_set = Seeds(seeds)
    if as_json and as_csv:
        raise Error("--json does not go with --csv", hint="--matches FILE.csv writes CSV beside either")
    for path, ending, kind in (
        (coverage, ENDING, overwrite_guard.COVERAGE),
        (matches, ".csv", overwrite_guard.MATCHES),
    ):
        if path:
            files.require_ending(path, ending)
            overwrite_guard.require_output(path, kind, force)
    match = Match(Scenario.open(scenario, nodes or ()), next(iter(seed_set)), ticks, engine)
    teams = list(dict.fromkeys(member.team for member in match.world.members))
    job = Job.of(match, timeout=timeout, coverage=bool(coverage))
    summary, covered, runner = BatchSummary(teams), Coverage.empty(job), BatchRunner(job, workers, cluster)
    with on_stop_signal(runner.stop), ExitStack() as stack:
        rows = [stack.enter_context(matches_file(matches, teams))] if matches else []
        runner.play(map(MatchSpec, seed_set), len(seed_set), [summary.add, covered.add, *rows])
        if coverage and covered.matches:
            covered.save(coverage)
    if as_json:
        print_json(
            {"scenario": job.name, "seeds": str(seed_set), "interrupted": runner.interrupted} | summary.json_fields()
        )
    elif as_csv:
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(summary.csv_rows())
        echo(text.getvalue().removesuffix("\n"))
    else:
        header, *table = summary.table()
        print_table(header, table)
        counts = {"without a winner": summary.draws, "more did not finish": len(summary.unfinished)}
        remarks = "".join(f", {count:,} {words}" for words, count in counts.items() if count)
        echo(f"{summary.matches:,} match{'es' * (summary.matches != 1)} of {job.name}{remarks}.")
        if summary.all_alike:
            echo("All ended alike: the seed makes no difference here, so this is one match many times over.")
        if coverage and covered.matches:
            _print_findings(covered)
    runner.end(summary.unfinished)


def _print_findings(coverage: "Coverage") -> None:
    from bt_ai.batches.coverage_findings import NEVER_FINISHED, TreeCoverage

    for tree_coverage in (TreeCoverage(coverage, tree) for tree in range(len(coverage.usage))):
        echo(f"\n{tree_coverage.outline.name}: {tree_coverage.headline}")
        findings = [finding for finding in tree_coverage.findings() if finding.kind != NEVER_FINISHED]
        rows = [
            (kind, node.title, node.scope.rstrip("/"), f"{Path(node.file).name}:{node.line}", text, example or "")
            for kind, node, text, example in (*findings[:_MAX_FINDINGS], *tree_coverage.findings("time")[:3])
        ]
        print_table(["finding", "node", "in", "place", "", "example"], rows)
        if len(findings) > _MAX_FINDINGS:
            echo(f"and {len(findings) - _MAX_FINDINGS} more, which the studio lists")
