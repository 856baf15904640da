"""Ctrl-C, SIGTERM and SIGHUP all stop a command in the same way, so that it can clean up."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

_HANGUP = getattr(signal, "SIGHUP", None)
_STOP_SIGNALS = [number for number in (signal.SIGINT, signal.SIGTERM, _HANGUP) if number]


@contextmanager
def on_stop_signal(stop: Callable[[int], object]) -> Iterator[None]:
    """Within the block, call `stop` with the signal's number. A signal that is ignored, as under nohup, stays so."""

    def handle(number: int, _frame: object) -> None:
        if number == _HANGUP:
            _detach_from_closed_terminal()
        stop(number)

    with ExitStack() as stack:
        for number in _STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                stack.callback(signal.signal, number, signal.signal(number, handle))
        yield


def exit_status(number: int) -> int:
    """The exit status that a shell reports for a command that this signal ended."""
    return 128 + number


@contextmanager
def exit_on_stop_signal() -> Iterator[None]:
    """A stop signal raises KeyboardInterrupt in the block, after which the process exits with the signal's status."""
    received: list[int] = []

    def interrupt(number: int) -> None:
        received.append(number)
        # A closing terminal sends SIGHUP twice. Only another Ctrl-C may cut the clean-up short.
        if number == signal.SIGINT or not isinstance(sys.exception(), KeyboardInterrupt):
            raise KeyboardInterrupt

    try:
        with on_stop_signal(interrupt):
            yield
    finally:
        if received:
            sys.exit(exit_status(received[0]))


def _detach_from_closed_terminal() -> None:
    """Printing to a closed terminal raises, which would stop the command before it has written its files."""
    for descriptor in (1, 2):
        try:
            os.write(descriptor, b"")
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
