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
from bt_ai.testing.assertions import Failure, claims_of
from bt_ai.tracebacks import explain_exception

RECORDING_ENDING = ".failed.btrec"


class ScenarioTestResult(NamedTuple):
    path: Path
    status: Literal["passed", "failed", "error"]
    """`error` is for a test that cannot be judged: a mistake in it, in a tree or in the world."""
    seconds: float
    report: str = ""
    breaches: Sequence[Failure] = ()
    recording: Path | None = None


def run_test(
    source: files.PathLike,
    nodes: Iterable[Path] = (),
    engine: str = "compiled",
    recording: Path | None = None,
    opener: Opener = Document.open,
    force: bool = False,
    hooks: tuple[Callable[[], None], Callable[[], None]] = (lambda: None, lambda: None),
) -> ScenarioTestResult:
    """A failure is recorded at `recording`, by default beside the test. A pass removes the last failure's recording.

    `force` lets it replace a file that is no recording. `hooks` are called before each tick, and after the last.
    """
    path, began, (before_tick, after_ticks) = Path(source), time.perf_counter(), hooks
    try:
        scenario = Scenario.open(path, nodes)
        target = recording or scenario.path.with_name(scenario.path.stem + RECORDING_ENDING)
        with closing(Match(scenario, engine=engine, opener=opener)) as match:
            run = MatchRecorder.start(match)
            with run.recording:
                breaches = judge(run, before_tick)
                after_ticks()
                lines = [line for breach in breaches for line in _explain(run.recording, breach)]
                if breaches:
                    lines.append(_keep(run.recording, breaches[0], target, force))
            before_tick()  # closing the match runs the nodes' clean-up, which may hang too
        if not breaches and is_recording(target) and os.access(target.parent, os.W_OK):
            target.unlink()
    except (Exception, SystemExit) as error:  # the user's own code runs here, and one test must not end the rest
        return ScenarioTestResult(path, "error", time.perf_counter() - began, explain_exception(error))
    kept = target if breaches and is_recording(target) else None
    return ScenarioTestResult(
        path, "failed" if breaches else "passed", time.perf_counter() - began, "\n".join(lines), breaches, kept
    )


def judge(run: MatchRecorder, before_tick: Callable[[], None]) -> list[Failure]:
    """Play until every expectation is settled, or a node raises. The earliest breach comes first."""
    claims = waiting = claims_of(run)
    faults: list[Failure] = []
    while waiting and not faults:
        before_tick()
        run.step()
        for name, error in run.errors.items():
            if name not in run.looks:
                run.report(name)
            run.keep(name)
            faults.append(
                Failure(SourceLocation(str(run.match.scenario.path)), explain_exception(error), run.match.tick, name)
            )
        with run.match.observing():
            for claim in () if faults else waiting:
                claim.judge()
        waiting = [claim for claim in waiting if not claim.settled]
    return sorted([*(claim.breach for claim in claims if claim.breach), *faults], key=lambda breach: breach.tick)


def _look_at(recording: Recording, breach: Failure) -> AgentView | None:
    """Nobody thinks in the last tick of a match, so the tick before it has to answer."""
    header = recording.header
    ended = header.outcome and breach.tick == header.last_tick
    # What befalls a unit without a tree is the doing of one that has one.
    witness = breach.unit if breach.unit in header.followed else next(iter(header.followed), "")
    return AgentView.at(recording, witness, breach.tick - bool(ended))


def _explain(recording: Recording, breach: Failure) -> list[str]:
    lines = [f"{breach.place}: at tick {breach.tick}: {breach.text}"]
    if (look := _look_at(recording, breach)) and not look.thought.error:
        answer = overview(look) if breach.node is None else why(look, breach.node)
        lines.append(f"  Why, for {look.agent} at tick {look.tick}:")
        lines += [f"    {line}" for line in str(answer).splitlines()]
    elif breach.unit and not look:
        lines.append(f"  {why_silent(recording, breach.unit, breach.tick)}")
    return lines


def _keep(recording: Recording, breach: Failure, target: Path, force: bool) -> str:
    look = _look_at(recording, breach)
    node = look.outline.nodes[breach.node].key if look and breach.node is not None else ()
    try:
        output_guard.require_replaceable(target, output_guard.RECORDING, force)
        files.make_folder(target.parent)
        recording.save(target, (look.tick, look.agent, node) if look else (breach.tick, breach.unit, ()))
    except Error as error:
        return f"No recording was kept: {error}"
    return f'To see it: bt-ai studio "{target}"'
