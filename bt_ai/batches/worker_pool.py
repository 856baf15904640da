"""A pool of worker processes on this machine, which may hang or die without harm to each other.

They are plain subprocesses. Unlike those of `multiprocessing`, one can die without losing the others' work, a Dask
worker may start them, and they never import the user's main script.
"""

import os
import pickle
import re
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from bt_ai.batches.worker import ANSWER, TIMEOUT_TEXT, Watchdog
from bt_ai.errors import Error

DEFAULT_TIMEOUT = 30.0
_MAX_TIMEOUT = 1e6
# One thread each, since there is a worker for each core; and the same order of sets in all of them.
_ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONHASHSEED"), "1")
_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')  # faulthandler gives a stack only as text
_HIDDEN_FILES = (str(Path(__file__).parent), "<frozen", "<string>", "tree ")
_MAX_FRAMES = 6
Request = TypeVar("Request")
Answer = TypeVar("Answer")


class WorkerLost(Exception):
    """A worker hung or died. The text has its stack, and the cause in the last line."""

    def __init__(self, kind: Literal["hung", "died"], text: str) -> None:
        super().__init__(text)
        self.kind = kind


def require_timeout(seconds: float) -> None:
    """Raise unless the watchdog can be set to that timeout."""
    if not 0 < seconds <= _MAX_TIMEOUT:
        raise Error(f"the timeout must be over 0 and at most {_MAX_TIMEOUT:,.0f} seconds")


class _Worker:
    def __init__(self) -> None:
        self.ready = False
        # In a group of its own it does not get the terminal's Ctrl-C, which is for the parent to act on.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", "from bt_ai.batches.worker import main; main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def ask(self, request: object) -> Any:
        requests, answers, timeout_text = self.process.stdin, self.process.stdout, ""
        assert requests is not None and answers is not None
        with suppress(OSError):  # it has died, which the answer will show
            requests.write(pickle.dumps(request))
            requests.flush()
        with suppress(EOFError, pickle.UnpicklingError):  # it died in the middle of a message
            while (kind := answers.read(1)) == TIMEOUT_TEXT:
                timeout_text = pickle.load(answers)
            if kind == ANSWER:
                return pickle.load(answers)
        stack, status = _format_stack(dump := answers.read()), self.process.wait()
        if dump and status == 1:  # a crash gives another status, and a node that exits writes no stack
            raise WorkerLost("hung", stack + timeout_text)
        cause = f"signal {-status}" if status < 0 else f"exit status {status}"
        raise WorkerLost("died", f"{stack}its worker ended with {cause}")

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in filter(None, (self.process.stdin, self.process.stdout)):
            with suppress(OSError):
                pipe.close()


def _format_stack(dump: bytes) -> str:
    """The main thread's innermost frames, as in a traceback. The dump has that thread last, and its frames reversed."""
    stack = _FRAME.findall(dump.decode(errors="replace").rpartition("most recent call first")[2])
    frames = [frame for frame in stack if not frame[0].startswith(_HIDDEN_FILES)][:_MAX_FRAMES]
    return "".join(f'  File "{file}", line {line}, in {name}\n' for file, line, name in reversed(frames))


class WorkerPool(Generic[Request, Answer]):
    """Answers requests in worker processes. Each calling thread gets a worker to itself, and a lost one is replaced.

    A worker calls `make_handler` once, and its result for each request. It, the requests and the answers are pickled.
    """

    def __init__(self, make_handler: Callable[[Watchdog], Callable[[Request], Answer]], timeout: float) -> None:
        require_timeout(timeout)
        self._first_request, self._lock, self._closed = (make_handler, timeout), threading.Lock(), False
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()

    def run(self, request: Request) -> Answer:
        """The answer to a request. `WorkerLost` concerns this request alone, and an `Error` concerns them all."""
        with self._lock:
            if self._closed:
                raise Error("the workers have been stopped")
            try:
                self._busy.add(worker := self._idle.pop() if self._idle else _Worker())
            except OSError as error:
                raise Error(f"cannot start a worker: {error}", hint="ask for fewer with --workers") from None
        reusable = False
        try:
            if not worker.ready and (text := worker.ask(self._first_request)):
                raise Error(f"a worker cannot load its job:\n{text}")
            worker.ready = True
            answer: Answer = worker.ask(request)
            reusable = True
            return answer
        finally:
            with self._lock:
                self._busy.remove(worker)
                if reusable and not self._closed:
                    self._idle.append(worker)
                else:
                    worker.close()

    def close(self) -> None:
        """End all workers, including those that are busy."""
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.process.kill()
            while self._idle:
                self._idle.pop().close()
