"""Leaving Qt's event loop on Ctrl-C, SIGTERM or SIGHUP."""

import _thread
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from PySide6.QtCore import QCoreApplication, QSocketNotifier

from bt_ai.signals import on_stop_signal

_GRACE_SECONDS = 2


@contextmanager
def exit_loop_on_signal() -> Iterator[list[int]]:
    """Yield the list of the stop signals received. The first ends the event loop and any open dialog.

    A node that never returns keeps the loop from ending, so after a grace period it gets a KeyboardInterrupt.
    """
    received: list[int] = []
    overdue = threading.Event()

    def interrupt(number: int) -> None:
        overdue.set()
        _thread.interrupt_main(signal.Signals(number))

    def stop(number: int) -> None:
        QCoreApplication.exit()
        if overdue.is_set():
            raise KeyboardInterrupt
        if not received:
            received.append(number)
            timer = threading.Timer(_GRACE_SECONDS, interrupt, [number])
            stack.callback(timer.cancel)
            timer.start()

    with ExitStack() as stack:
        # Python runs its handlers only between its own instructions, so a signal must wake Qt and make it call Python.
        reader, writer = map(stack.enter_context, socket.socketpair())
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        stack.callback(notifier.setEnabled, False)
        stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer.fileno()))
        stack.enter_context(on_stop_signal(stop))
        with suppress(KeyboardInterrupt):
            yield received
