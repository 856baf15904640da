"""Playing many matches at once."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from bt_ai.batches.job import Job, MatchSpec, Outcome
from bt_ai.batches.worker_pool import WorkerPool
from bt_ai.errors import Error

MAX_WORKERS = 512
_LOOK_UP_SECONDS = 0.1


class Executor(Protocol):
    """Where matches are played."""

    def room(self) -> int:
        """How many it can play at once. An `Error` if it will play no more."""

    def submit(self, fixture: MatchSpec) -> Any:
        """A future, which has `add_done_callback`."""

    def outcome(self, future: Any, fixture: MatchSpec) -> Outcome: ...

    def close(self) -> None: ...


class LocalExecutor:
    def __init__(self, job: Job, workers: int | None = None) -> None:
        self._workers = cores() if workers is None else workers
        if not 1 <= self._workers <= MAX_WORKERS:
            raise Error(f"there can be from 1 to {MAX_WORKERS} workers, not {workers}")
        self._crew, self._threads = WorkerPool(job), ThreadPoolExecutor(self._workers)

    def room(self) -> int:
        return self._workers

    def submit(self, fixture: MatchSpec) -> Future[Outcome]:
        return self._threads.submit(self._crew.play, fixture)

    def outcome(self, future: Future[Outcome], fixture: MatchSpec) -> Outcome:
        return future.result()

    def close(self) -> None:
        self._crew.close()
        self._threads.shutdown(cancel_futures=True)


def cores() -> int:
    """Those that this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_WORKERS)


def play(
    venue: Executor,
    fixtures: Iterable[MatchSpec],
    stop: threading.Event | None = None,
    progress: Callable[[int], None] = lambda _: None,
) -> Iterator[Outcome]:
    """The outcomes in the order of the fixtures, whoever played them. The venue is closed at the end.

    Once `stop` is set, or before an `Error` of the venue is raised, all that have finished are still given.
    """
    waiting, stop = enumerate(fixtures), stop or threading.Event()
    running: dict[int, tuple[Any, MatchSpec]] = {}
    ended: SimpleQueue[int] = SimpleQueue()
    order: deque[int] = deque()
    finished: dict[int, Outcome] = {}
    count, failure = 0, None
    with closing(venue):
        try:
            while not (stop.is_set() and ended.empty()):
                for number, fixture in islice(waiting, 0 if stop.is_set() else max(2 * venue.room() - len(running), 0)):
                    running[number] = (future := venue.submit(fixture)), fixture
                    order.append(number)
                    future.add_done_callback(lambda _, number=number: ended.put(number))
                if not running:
                    break
                try:
                    number = ended.get(timeout=_LOOK_UP_SECONDS)
                except Empty:
                    continue
                finished[number] = venue.outcome(*running.pop(number))
                progress(count := count + 1)
                while order and order[0] in finished:
                    yield finished.pop(order.popleft())
        except Error as error:
            failure = error
    yield from (finished[number] for number in order if number in finished)
    if failure:
        raise failure
