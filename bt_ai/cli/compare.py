"""The `compare` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bt_ai.cli.batch_runner import Address, BatchRunner, SeedList, Timeout, Workers
from bt_ai.cli.options import AsJson, Force, NodeFiles, Ticks
from bt_ai.cli.output import echo, print_json, print_table
from bt_ai.signals import on_stop_signal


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
    from bt_ai import overwrite_guard
    from bt_ai.batches.seeds import Seeds
    from bt_ai.comparison.html_report import html_report
    from bt_ai.comparison.lineups import Lineups
    from bt_ai.comparison.paired_results import Comparison
    from bt_ai.comparison.recordings import record_most_changed, require_recordable
    from bt_ai.files import require_ending, write_bytes
    from bt_ai.match.scenario import Scenario

    seed_set = Seeds(seeds)
    require_ending(output, ".html")
    overwrite_guard.require_output(output, overwrite_guard.COMPARISON, force)
    if recordings:
        require_recordable(recordings, force)
    lineups = Lineups(Scenario.open(scenario, nodes or ()), old, new, team, ticks, timeout)
    comparison, runner = Comparison(lineups), BatchRunner(lineups.job, workers, cluster)
    with on_stop_signal(runner.stop):
        runner.play(lineups.specs(seed_set), len(seed_set) * len(lineups.job.lineups), [comparison.add])
        result = comparison.result(str(seed_set), runner.interrupted)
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
    if recordings and not runner.interrupted:
        for path in record_most_changed(comparison, recordings, force):
            echo(f"Recorded {path}", file=sys.stderr if as_json else sys.stdout)
    runner.end(comparison.unfinished, lambda outcome: f" ({lineups.describe(outcome.lineup)})")
