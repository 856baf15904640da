"""A worker pool that plays the matches of one job."""

from contextlib import closing
from functools import partial

from msgspec import json

from bt_ai.batches.coverage_collector import CoverageCollector, RouteCache
from bt_ai.batches.job import Job, LoadedJob, MatchFailure, MatchSpec, Outcome
from bt_ai.batches.worker import Watchdog
from bt_ai.batches.worker_pool import WorkerLost, WorkerPool
from bt_ai.document.element import printable
from bt_ai.errors import Error
from bt_ai.tracebacks import explain_exception


class MatchPool(WorkerPool[MatchSpec, bytes]):
    def __init__(self, job: Job) -> None:
        super().__init__(partial(_MatchHandler, job), job.stall_seconds)

    def play(self, spec: MatchSpec) -> Outcome:
        """Play one match in a worker. An `Error` means that no match of this job can be played here."""
        try:
            return json.decode(self.run(spec), type=Outcome)
        except WorkerLost as lost:
            return Outcome(*spec, failure=MatchFailure(lost.kind, str(lost)))


class _MatchHandler:
    """Runs in the worker. It answers in JSON, since the parent could not unpickle a value of a world's own type."""

    def __init__(self, job: Job, watchdog: Watchdog) -> None:
        self._job, self._watchdog = LoadedJob(job), watchdog
        self._routes = [RouteCache(tree) for tree in self._job.trees] if job.coverage else []

    def __call__(self, spec: MatchSpec) -> bytes:
        job, match, collector = self._job, None, None
        try:
            with closing(match := job.match(spec)), match.sandbox:
                if self._routes:
                    collector = CoverageCollector(match, dict(zip(job.trees, self._routes, strict=True)))
                result = match.run(*filter(None, [self._watchdog, collector]))
            scores = {team: float(score) for team, score in result.scores.items()}
            if not all(abs(score) < 1e150 for score in scores.values()):
                raise Error(f"the world gave scores that cannot be averaged: {scores}")
        except (Exception, SystemExit) as error:
            failure = MatchFailure("raised", printable(explain_exception(error)), match.tick if match else None)
            return json.encode(Outcome(*spec, failure=failure))
        usage = {job.trees.index(tree): nodes for tree, nodes in collector.finish().items()} if collector else {}
        return json.encode(Outcome(*spec, result.ticks, result.winner, scores, result.digest, usage=usage))
