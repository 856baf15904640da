"""Playing one scenario test, and explaining its failure."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from bt_ai import files, output_guard
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.match_recorder import MatchRecorder
from bt_ai.debug.recording import Recording, is_recording
from bt_ai.debug.why import overview, why, why_silent
from bt_ai.document.document import Document
from bt_ai.errors import Error, SourceLocation
from bt_ai.match.match import Match
from bt_ai.match.scenario import Scenario
from bt_ai.plan.library import Opener
from bt_ai.testing.assertions import Failure, assertions_of
from bt_ai.tracebacks import explain_exception

RECORDING_ENDING = ".failed.btrec"


class ScenarioTestResult(NamedTuple):
    path: Path
    status: Literal["passed", "failed", "error"]
    """`error` is for a test that cannot be judged: a mistake in it, in a tree or in the world."""
    seconds: float
    report: str = ""
    failures: Sequence[Failure] = ()
    recording: Path | None = None


def run_test(
    source: files.PathLike,
    nodes: Iterable[Path] = (),
    engine: str = "compiled",
    recording: Path | None = None,
    opener: Opener = Document.open,
    force: bool = False,
    before_tick: Callable[[], None] = lambda: None,
    after_ticks: Callable[[], None] = lambda: None,
) -> ScenarioTestResult:
    """Run a test. A failure is recorded at `recording`, by default beside it, and a pass removes that recording.

    `force` lets the recording replace a file of another kind. The two callbacks are for a watchdog.
    """
    path, began = Path(source), time.perf_counter()
    try:
        scenario = Scenario.open(path, nodes)
        target = recording or scenario.path.with_name(scenario.path.stem + RECORDING_ENDING)
        with closing(Match(scenario, engine=engine, opener=opener)) as match:
            run = MatchRecorder.start(match)
            with run.recording:
                failures = judge(run, before_tick)
                after_ticks()
                lines = [line for failure in failures for line in _explain(run.recording, failure)]
                if failures:
                    lines.append(_keep(run.recording, failures[0], target, force))
            before_tick()  # closing the match runs the nodes' clean-up, which may hang too
        if not failures and is_recording(target) and os.access(target.parent, os.W_OK):
            target.unlink()
    except (Exception, SystemExit) as error:  # the user's own code runs here, and one test must not end the rest
        return ScenarioTestResult(path, "error", time.perf_counter() - began, explain_exception(error))
    kept = target if failures and is_recording(target) else None
    return ScenarioTestResult(
        path, "failed" if failures else "passed", time.perf_counter() - began, "\n".join(lines), failures, kept
    )


def judge(run: MatchRecorder, before_tick: Callable[[], None]) -> list[Failure]:
    """Play until every expectation is settled, or a node raises. The earliest failure comes first."""
    assertions = waiting = assertions_of(run)
    errors: list[Failure] = []
    while waiting and not errors:
        before_tick()
        run.step()
        for name, error in run.errors.items():
            if name not in run.looks:
                run.report(name)
            run.keep(name)
            errors.append(
                Failure(SourceLocation(str(run.match.scenario.path)), explain_exception(error), run.match.tick, name)
            )
        with run.match.observing():
            for assertion in () if errors else waiting:
                assertion.judge()
        waiting = [assertion for assertion in waiting if not assertion.settled]
    return sorted(
        [*(assertion.failure for assertion in assertions if assertion.failure), *errors],
        key=lambda failure: failure.tick,
    )


def _look_at(recording: Recording, failure: Failure) -> AgentView | None:
    """Nobody thinks in the last tick of a match, so the tick before it has to answer."""
    header = recording.header
    ended = header.outcome and failure.tick == header.last_tick
    # What befalls a unit without a tree is the doing of one that has one.
    witness = failure.unit if failure.unit in header.followed else next(iter(header.followed), "")
    return AgentView.at(recording, witness, failure.tick - bool(ended))


def _explain(recording: Recording, failure: Failure) -> list[str]:
    lines = [f"{failure.place}: at tick {failure.tick}: {failure.text}"]
    if (look := _look_at(recording, failure)) and not look.thought.error:
        answer = overview(look) if failure.node is None else why(look, failure.node)
        lines.append(f"  Why, for {look.agent} at tick {look.tick}:")
        lines += [f"    {line}" for line in str(answer).splitlines()]
    elif failure.unit and not look:
        lines.append(f"  {why_silent(recording, failure.unit, failure.tick)}")
    return lines


def _keep(recording: Recording, failure: Failure, target: Path, force: bool) -> str:
    look = _look_at(recording, failure)
    node = look.outline.nodes[failure.node].key if look and failure.node is not None else ()
    try:
        output_guard.require_replaceable(target, output_guard.RECORDING, force)
        files.make_folder(target.parent)
        recording.save(target, (look.tick, look.agent, node) if look else (failure.tick, failure.unit, ()))
    except Error as error:
        return f"No recording was kept: {error}"
    return f'To see it: bt-ai studio "{target}"'
