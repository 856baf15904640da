"""The worker processes of one machine.

They are plain subprocesses. Unlike those of a process pool, one can die without taking the others' matches with it, a
Dask worker may start them, and they never import the user's main script.
"""

import os
import re
import subprocess
import sys
import threading
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from msgspec import json

from bt_ai.batches.job import LOADING_SECONDS, Fault, Job, MatchSpec, Outcome, Suite
from bt_ai.errors import Error

# One thread each, since there is a worker for each core; and the same order of sets in all of them.
_ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONHASHSEED"), "1")
_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
_PLUMBING = (str(Path(__file__).parent), "<frozen", "tree ")
_MOST_FRAMES = 6


class _Gone(Exception):
    """The worker ended, with these last words."""


class _Worker:
    def __init__(self) -> None:
        self.ready = False
        # In a group of its own it does not get the terminal's Ctrl-C, which is for the parent to act on.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "bt_ai.batches.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def ask(self, request: object) -> bytes:
        requests, answers = self.process.stdin, self.process.stdout
        assert requests is not None and answers is not None
        with suppress(OSError):  # it has died, which the answer will show
            requests.write(json.encode(request) + b"\n")
            requests.flush()
        line = answers.readline()
        if not line.endswith((b"}\n", b"null\n")):
            raise _Gone((line + answers.read()).decode(errors="replace"))
        return line

    def dismiss(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in filter(None, (self.process.stdin, self.process.stdout)):
            with suppress(OSError):
                pipe.close()


class WorkerPool:
    """Any number of threads may call `play`. Each gets a worker to itself, and one that is lost is replaced."""

    def __init__(self, job: Job | Suite) -> None:
        self._job, self._lock, self._closed = job, threading.Lock(), False
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()

    def play(self, fixture: MatchSpec) -> Outcome:
        """An `Error` means that no match of this job can be played here."""
        with self._lock:
            if self._closed:
                raise Error("the batch is over")
            try:
                self._busy.add(worker := self._idle.pop() if self._idle else _Worker())
            except OSError as error:
                raise Error(f"cannot start a worker: {error}", hint="ask for fewer with --workers") from None
        fit = False
        try:
            if not worker.ready and (fault := json.decode(worker.ask(self._job), type=Fault | None)):
                raise Error(f"a worker cannot load the scenario:\n{fault.text}")
            worker.ready = True
            outcome, fit = json.decode(worker.ask(fixture), type=Outcome), True
        except _Gone as gone:
            outcome = Outcome(*fixture, fault=self._inquest(str(gone), worker.process.wait()))
        finally:
            with self._lock:
                self._busy.remove(worker)
                if fit and not self._closed:
                    self._idle.append(worker)
                else:
                    worker.dismiss()
        return outcome

    def _inquest(self, last_words: str, status: int) -> Fault:
        """`faulthandler` lists the main thread last, and its innermost frame first."""
        stack = _FRAME.findall(last_words.rpartition("most recent call first")[2])
        frames = [frame for frame in stack if not frame[0].startswith(_PLUMBING)][:_MOST_FRAMES]
        lines = [f'  File "{file}", line {line}, in {name}' for file, line, name in reversed(frames)]
        if last_words.startswith("Timeout"):
            late = f"a tick did not end within {self._job.stall_seconds:g} s"
            if last_words.startswith(f"Timeout ({timedelta(seconds=LOADING_SECONDS)})"):
                late = f"the match did not start within {LOADING_SECONDS} s"
            return Fault("hung", "\n".join([*lines, late]))
        cause = f"signal {-status}" if status < 0 else f"exit status {status}"
        return Fault("died", "\n".join([*lines, f"its worker ended with {cause}"]))

    def close(self) -> None:
        """Matches that are under way are given up."""
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.process.kill()
            while self._idle:
                self._idle.pop().dismiss()
