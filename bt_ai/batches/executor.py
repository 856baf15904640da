"""Plays many matches in parallel, on this machine or on any other `Executor`."""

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
from bt_ai.batches.match_pool import MatchPool
from bt_ai.errors import Error

MAX_WORKERS = 512
_POLL_SECONDS = 0.1


class Executor(Protocol):
    """Something that plays matches in parallel."""

    def capacity(self) -> int:
        """How many matches it can play at once. Raises an `Error` if it can play no more."""

    def submit(self, spec: MatchSpec) -> Any:
        """Start a match, and return a future that has `add_done_callback`."""

    def outcome(self, future: Any, spec: MatchSpec) -> Outcome:
        """The outcome of a future that is done."""

    def close(self) -> None: ...


class LocalExecutor:
    """Plays matches in worker processes on this machine, by default one for each core."""

    def __init__(self, job: Job, workers: int | None = None) -> None:
        self._workers = cores() if workers is None else workers
        if not 1 <= self._workers <= MAX_WORKERS:
            raise Error(f"there can be from 1 to {MAX_WORKERS} workers, not {workers}")
        self._pool, self._threads = MatchPool(job), ThreadPoolExecutor(self._workers)

    def capacity(self) -> int:
        return self._workers

    def submit(self, spec: MatchSpec) -> Future[Outcome]:
        return self._threads.submit(self._pool.play, spec)

    def outcome(self, future: Future[Outcome], spec: MatchSpec) -> Outcome:
        return future.result()

    def close(self) -> None:
        self._pool.close()
        self._threads.shutdown(cancel_futures=True)


def cores() -> int:
    """The number of cores that this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_WORKERS)


def play(
    executor: Executor,
    specs: Iterable[MatchSpec],
    stop: threading.Event | None = None,
    progress: Callable[[int], None] = lambda _: None,
) -> Iterator[Outcome]:
    """Yield the outcomes in the order of `specs`, and close the executor.

    Once `stop` is set, or before an `Error` of the executor is raised, all that have finished are still yielded.
    """
    waiting, stop = enumerate(specs), stop or threading.Event()
    running: dict[int, tuple[Any, MatchSpec]] = {}
    ended: SimpleQueue[int] = SimpleQueue()
    order: deque[int] = deque()
    finished: dict[int, Outcome] = {}
    count, failure = 0, None
    with closing(executor):
        try:
            while not (stop.is_set() and ended.empty()):
                wanted = 0 if stop.is_set() else max(2 * executor.capacity() - len(running), 0)
                for number, spec in islice(waiting, wanted):
                    running[number] = (future := executor.submit(spec)), spec
                    order.append(number)
                    future.add_done_callback(lambda _, number=number: ended.put(number))
                if not running:
                    break
                try:
                    number = ended.get(timeout=_POLL_SECONDS)
                except Empty:
                    continue
                finished[number] = executor.outcome(*running.pop(number))
                progress(count := count + 1)
                while order and order[0] in finished:
                    yield finished.pop(order.popleft())
        except Error as error:
            failure = error
    yield from (finished[number] for number in order if number in finished)
    if failure:
        raise failure
