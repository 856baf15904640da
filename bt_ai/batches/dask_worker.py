"""The tasks that run on a Dask worker. Each match is played in a subprocess, which can hang or die without harm."""

import os
import tempfile
import threading
from pathlib import Path

from msgspec import msgpack

from bt_ai.batches.job import MatchSpec, Outcome
from bt_ai.batches.match_pool import MatchPool
from bt_ai.batches.source_bundle import SourceBundle
from bt_ai.errors import Error

_lock = threading.Lock()
_pools: dict[str, tuple[MatchPool, tempfile.TemporaryDirectory[str]] | None] = {}
"""By batch. None marks one that is over, since a task of it may still be on its way."""


def play(batch: str, bundle: bytes, seed: int, lineup: int) -> Outcome:
    with _lock:
        if batch not in _pools:
            folder = tempfile.TemporaryDirectory(prefix="bt-ai-", ignore_cleanup_errors=True)
            _pools[batch] = MatchPool(msgpack.decode(bundle, type=SourceBundle).unpack(Path(folder.name))), folder
        if not (entry := _pools[batch]):
            raise Error("the batch is over")
    pool, folder = entry
    outcome = pool.play(MatchSpec(seed, lineup))
    if outcome.failure:
        outcome.failure.text = outcome.failure.text.replace(folder.name + os.sep, "")
    return outcome


def close_batch(batch: str) -> None:
    with _lock:
        entry, _pools[batch] = _pools.get(batch), None
    if entry:
        pool, folder = entry
        pool.close()
        folder.cleanup()
