"""Runs one scenario test, and explains its failure."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from bt_ai import files, overwrite_guard
from bt_ai.batches.worker import Watchdog
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.match_recorder import MatchRecorder
from bt_ai.debug.recording import Recording, is_recording
from bt_ai.debug.why import overview, why, why_no_record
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
    """`error` is for a test that could not be run: a mistake in it, in a tree or in the world."""
    seconds: float
    report: str = ""
    failures: Sequence[Failure] = ()
    recording: Path | None = None


def run_test(
    source: files.PathLike,
    nodes: Iterable[Path] = (),
    engine: str = "compiled",
    recording: Path | None = None,
    opener: Opener | None = None,
    force: bool = False,
    watchdog: Watchdog | None = None,
) -> ScenarioTestResult:
    """Run a test. A failure is recorded at `recording`, by default beside it, and a pass removes that recording.

    `force` lets the recording replace a file of another kind.
    """
    path, began = Path(source), time.perf_counter()
    try:
        scenario = Scenario.open(path, nodes)
        target = recording or scenario.path.with_name(scenario.path.stem + RECORDING_ENDING)
        with closing(Match(scenario, engine=engine, opener=opener)) as match:
            recorder = MatchRecorder.start(match)
            with recorder.recording:
                failures = _play(recorder, watchdog)
                if watchdog:
                    watchdog.loading()
                lines = [line for failure in failures for line in _explain(recorder.recording, failure)]
                if failures:
                    lines.append(_save_recording(recorder.recording, failures[0], target, force))
            if watchdog:
                watchdog.before_tick()  # closing the match runs the nodes' clean-up, which may hang too
        if not failures and is_recording(target) and os.access(target.parent, os.W_OK):
            target.unlink()
    except (Exception, SystemExit) as error:  # the user's own code runs here, and one test must not end the rest
        return ScenarioTestResult(path, "error", time.perf_counter() - began, explain_exception(error))
    kept = target if failures and is_recording(target) else None
    return ScenarioTestResult(
        path, "failed" if failures else "passed", time.perf_counter() - began, "\n".join(lines), failures, kept
    )


def _play(recorder: MatchRecorder, watchdog: Watchdog | None) -> list[Failure]:
    """Play until every assertion is settled, or a node raises. Return the failures, the earliest first."""
    match, assertions, errors = recorder.match, assertions_of(recorder), list[Failure]()
    for tick in match.play(*filter(None, [watchdog, recorder])):
        for name, error in match.errors.items():
            if name not in recorder.views:
                recorder.record_error(name)
            recorder.follow_now(name)
            errors.append(Failure(SourceLocation(str(match.scenario.path)), explain_exception(error), tick, name))
        if errors:
            break
        with match.observing():
            for assertion in assertions:
                if not assertion.settled:
                    assertion.check()
        if all(assertion.settled for assertion in assertions):
            break
    return sorted([*(each.failure for each in assertions if each.failure), *errors], key=lambda each: each.tick)


def _view_of(recording: Recording, failure: Failure) -> AgentView | None:
    """The view that explains a failure. No brain ticks in a match's last tick, so there it is of the tick before."""
    header = recording.header
    ended = header.outcome and failure.tick == header.last_tick
    # A unit without a tree is explained by one that has a tree.
    unit = failure.unit if failure.unit in header.followed else next(iter(header.followed), "")
    return AgentView.at(recording, unit, failure.tick - bool(ended))


def _explain(recording: Recording, failure: Failure) -> list[str]:
    lines = [f"{failure.location}: at tick {failure.tick}: {failure.text}"]
    if (view := _view_of(recording, failure)) and not view.record.error:
        answer = overview(view) if failure.node is None else why(view, failure.node)
        lines.append(f"  Why, for {view.agent} at tick {view.tick}:")
        lines += [f"    {line}" for line in str(answer).splitlines()]
    elif failure.unit and not view:
        lines.append(f"  {why_no_record(recording, failure.unit, failure.tick)}")
    return lines


def _save_recording(recording: Recording, failure: Failure, target: Path, force: bool) -> str:
    view = _view_of(recording, failure)
    node = view.outline.nodes[failure.node].key if view and failure.node is not None else ()
    try:
        overwrite_guard.require_replaceable(target, overwrite_guard.RECORDING, force)
        files.make_folder(target.parent)
        recording.save(target, (view.tick, view.agent, node) if view else (failure.tick, failure.unit, ()))
    except Error as error:
        return f"No recording was kept: {error}"
    return f'To see it: bt-ai studio "{target}"'
