"""What runs on a Dask worker. It hands each match to a process of its own, which can hang or die without harm."""

import os
import tempfile
import threading
from pathlib import Path

from msgspec import msgpack

from bt_ai.batches.job import MatchSpec, Outcome
from bt_ai.batches.source_bundle import SourceBundle
from bt_ai.batches.worker_pool import WorkerPool
from bt_ai.errors import Error

_lock = threading.Lock()
_camps: dict[str, tuple[WorkerPool, tempfile.TemporaryDirectory[str]] | None] = {}
"""By batch. None marks one that is over, since a task of it may still be on its way."""


def play(batch: str, luggage: bytes, seed: int, lineup: int) -> Outcome:
    with _lock:
        if batch not in _camps:
            folder = tempfile.TemporaryDirectory(prefix="bt-ai-", ignore_cleanup_errors=True)
            _camps[batch] = WorkerPool(msgpack.decode(luggage, type=SourceBundle).unpack(Path(folder.name))), folder
        if not (camp := _camps[batch]):
            raise Error("the batch is over")
    outcome = camp[0].play(MatchSpec(seed, lineup))
    if outcome.fault:
        outcome.fault.text = outcome.fault.text.replace(camp[1].name + os.sep, "")
    return outcome


def leave(batch: str) -> None:
    with _lock:
        camp, _camps[batch] = _camps.get(batch), None
    if camp:
        camp[0].close()
        camp[1].cleanup()
