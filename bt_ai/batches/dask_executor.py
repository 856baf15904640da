"""The executor that plays matches on a Dask cluster."""

import math
import time
import uuid
from concurrent.futures import CancelledError
from contextlib import suppress
from importlib import metadata
from typing import Any

from msgspec import msgpack

from bt_ai.batches import dask_worker
from bt_ai.batches.job import Job, MatchFailure, MatchSpec, Outcome
from bt_ai.batches.source_bundle import SourceBundle
from bt_ai.errors import Error

_CONNECT_SECONDS = 10
_COUNT_SECONDS = 2


class DaskExecutor:
    """Plays one match for each thread of the cluster's workers. It waits for workers for the job's timeout."""

    def __init__(self, job: Job, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise Error("a cluster needs Dask", hint='in a clone of bt-ai: pip install ".[dask]"') from None
        self._address, self._timeout, self._batch = address, job.stall_seconds, uuid.uuid4().hex
        self._bundle = msgpack.encode(SourceBundle.pack(job))
        self._killed: type[Exception] = distributed.KilledWorker
        self._threads, self._counted_at, self._had_workers_at = 0, -math.inf, time.monotonic()
        self._checked: set[str] = set()
        self._futures: set[Any] = set()
        if not address.strip():  # Dask would start a cluster of its own
            raise Error("the cluster's address is empty", hint="write tcp://HOST:PORT")
        try:
            client: Any = distributed.Client
            self._client = client(address, timeout=min(_CONNECT_SECONDS, self._timeout), set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise Error(f"cannot reach a Dask scheduler at {address}: {error}", hint="write tcp://HOST:PORT") from None

    def capacity(self) -> int:
        if (now := time.monotonic()) > self._counted_at + _COUNT_SECONDS:
            try:
                threads = self._client.nthreads()
            except Exception as error:  # Dask has no one class for a lost connection
                raise self._lost(error) from None
            self._check_versions(list(threads.keys() - self._checked))
            self._threads, self._counted_at = sum(threads.values()), now
            if self._threads:
                self._had_workers_at = now
            elif now > self._had_workers_at + self._timeout:
                raise Error(f"the cluster at {self._address} has had no worker for {self._timeout:g} s")
        return max(self._threads, 1)

    def _check_versions(self, workers: list[str]) -> None:
        ours = metadata.version("bt-ai")
        versions = self._client.run(metadata.version, "bt-ai", workers=workers, on_error="return") if workers else {}
        for worker, theirs in versions.items():
            if theirs != ours and not isinstance(theirs, OSError):
                has = f"bt-ai {theirs}" if isinstance(theirs, str) else "no bt-ai"
                raise Error(f"the Dask worker {worker} has {has}", hint=f"install bt-ai {ours} there")
        self._checked.update(workers)

    def submit(self, spec: MatchSpec) -> Any:
        key = f"match-{self._batch}-{spec.seed}-{spec.lineup}"
        try:
            self._futures.add(
                future := self._client.submit(dask_worker.play, self._batch, self._bundle, *spec, key=key)
            )
        except Exception as error:
            raise self._lost(error) from None
        return future

    def outcome(self, future: Any, spec: MatchSpec) -> Outcome:
        """The outcome of a future. Dask retries a match whose worker was lost, until it has killed several."""
        self._futures.remove(future)
        try:
            outcome: Outcome = future.result()
        except self._killed:
            return Outcome(*spec, failure=MatchFailure("died", "each Dask worker that took it died"))
        except (CancelledError, OSError) as error:
            raise self._lost(error) from None
        finally:
            future.release()
        return outcome

    def _lost(self, cause: BaseException) -> Error:
        return Error(f"the cluster at {self._address} cannot go on: {cause}")

    def close(self) -> None:
        with suppress(Exception):  # a cluster that is gone has nothing to clear away
            self._client.cancel(list(self._futures))
            self._client.run(dask_worker.close_batch, self._batch, on_error="ignore")
        self._client.close()
