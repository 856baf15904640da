"""The `run` command."""

import sys
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from bt_ai.cli.options import AsJson, Engine, Force, NodeFiles, ScenarioName, Ticks
from bt_ai.cli.output import echo, print_json, print_table, progress
from bt_ai.errors import Error
from bt_ai.match.observer import MatchObserver


class _Progress(MatchObserver):
    def __init__(self, show: Callable[[], None]) -> None:
        self._show = show

    def before_tick(self) -> None:
        self._show()


def run(
    scenario: ScenarioName,
    seed: Annotated[int | None, typer.Option(help="In place of the scenario's seed.")] = None,
    ticks: Ticks = None,
    engine: Engine = "compiled",
    as_json: AsJson = False,
    states: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write each unit's state at each tick.")
    ] = None,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a recording for the debugger.")] = None,
    watch: Annotated[
        list[str] | None, typer.Option(metavar="UNIT", help="Which units to record, where there are over 32 units.")
    ] = None,
    nodes: NodeFiles = None,
    force: Force = False,
) -> None:
    """Play one match without a window."""
    from bt_ai import overwrite_guard
    from bt_ai.debug.match_recorder import MatchRecorder
    from bt_ai.export.states_csv import states_file
    from bt_ai.match.match import Match
    from bt_ai.match.scenario import Scenario

    if states:
        overwrite_guard.require_output(states, overwrite_guard.STATES, force)
        if record and record.resolve() == states.resolve():
            raise Error("--states and --record name the same file")
    with ExitStack() as stack:
        if as_json:
            stack.enter_context(redirect_stdout(sys.stderr))  # what a node prints must not get into the JSON
        record = record and stack.enter_context(overwrite_guard.recording_target(record, force))
        match = Match(Scenario.open(scenario, nodes or ()), seed, ticks, engine)
        stack.callback(match.close)
        show_progress = stack.enter_context(progress(match.scenario.name, match.ticks))
        observers: list[MatchObserver] = [_Progress(lambda: show_progress(match.tick))]
        if states:
            observers.append(stack.enter_context(states_file(states, match)))
        if record:
            observers.append(recorder := MatchRecorder.start(match, record, watch or ()))
            stack.enter_context(recorder.recording)
        result = match.run(*observers)
    if as_json:
        print_json(result)
        return
    print_table(["team", "score"], sorted(result.scores.items(), key=lambda entry: -entry[1]))
    speed = f", {result.ticks / match.world.rate / result.seconds:.1f}x real time" if result.ticks else ""
    echo(f"{f'{result.winner} wins' if result.winner else 'No winner'} after {result.ticks} ticks{speed}.")
    echo(f"Digest {result.digest}")
