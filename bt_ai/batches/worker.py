"""The main program of a worker process. It reads a handler and then requests, and writes an answer to each.

If it hangs or crashes, `faulthandler` writes the stack in place of the answer. That works even inside a C function.
"""

import faulthandler
import gc
import os
import pickle
import sys
import time
from typing import BinaryIO

from bt_ai.document.element import printable
from bt_ai.match.observer import MatchObserver
from bt_ai.tracebacks import explain_exception

ANSWER, TIMEOUT_TEXT = b"\0", b"\1"
"""The byte before each pickled message. Output that starts with any other byte is `faulthandler`'s."""
_LOADING_SECONDS = 60
"""Importing and building a match may take this long, however short the timeout of a tick is."""
_COLLECT_AFTER = 50_000
"""Allocations. At Python's default a crowd's logs, which live for one tick, would be scanned several times in it."""


class Watchdog(MatchObserver):
    """Ends the process if a tick, or the work around the ticks, takes too long."""

    def __init__(self, timeout: float, answers: BinaryIO) -> None:
        self._timeout, self._answers = timeout, answers
        self._restart_at: float | None = None

    def loading(self) -> None:
        """Allow the time for loading a match."""
        self._restart_at, seconds = None, max(self._timeout, _LOADING_SECONDS)
        _send(self._answers, TIMEOUT_TEXT, f"the match did not start within {seconds:g} s")
        self.exit_after(seconds)

    def before_tick(self) -> None:
        """Allow the time for one more tick."""
        now = time.monotonic()
        if self._restart_at is None:
            _send(self._answers, TIMEOUT_TEXT, f"a tick did not end within {self._timeout:g} s")
        elif now < self._restart_at:  # setting the timer costs more than a tick
            return
        grace = self._timeout / 20
        self._restart_at = now + grace
        self.exit_after(self._timeout + grace)

    def exit_after(self, seconds: float) -> None:
        """Restart the timer. When it runs out, the process writes its stack and exits with status 1."""
        faulthandler.dump_traceback_later(seconds, exit=True, file=self._answers)


def _send(answers: BinaryIO, kind: bytes, value: object) -> None:
    faulthandler.cancel_dump_traceback_later()
    sys.stdout.flush()
    answers.write(kind + pickle.dumps(value))
    answers.flush()


def _serve(requests: BinaryIO, answers: BinaryIO) -> None:
    """The first answer is None, or else the text of the error that kept the handler from being made."""
    make_handler, timeout = pickle.load(requests)
    watchdog = Watchdog(timeout, answers)
    watchdog.loading()
    try:
        handle = make_handler(watchdog)
    except (Exception, SystemExit) as error:
        _send(answers, ANSWER, printable(explain_exception(error)))
        return
    _send(answers, ANSWER, None)
    while True:
        request = pickle.load(requests)
        watchdog.loading()
        _send(answers, ANSWER, handle(request))


def main() -> None:
    """Serve the parent. The pipes are moved first, so that a node's `print` or `input` cannot disturb them."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    gc.set_threshold(_COLLECT_AFTER)
    faulthandler.enable(answers, all_threads=False)
    try:
        _serve(requests, answers)
    except (EOFError, BrokenPipeError):  # the parent was killed
        os._exit(1)
