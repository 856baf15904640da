"""Messages over a socket: four bytes of length, then MessagePack. An empty message is a heartbeat."""

import socket
import threading
import time
from collections import deque
from collections.abc import Generator
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from msgspec import msgpack

from bt_ai.debug.serialization import encode
from bt_ai.errors import Error

T = TypeVar("T")
MAX_MESSAGE_BYTES = 32 * 2**20
MAX_HANDSHAKE_BYTES = 4096
SILENCE_SECONDS = 10.0
"""The other side counts as gone when nothing has come from it for this long."""
_HEARTBEAT_SECONDS = 0.25
_BATCH_SECONDS = 0.015
_STARVING_SECONDS, _YIELD_SECONDS = 0.05, 0.001
_CONGESTED_BYTES = 4 * 2**20


def with_length(message: object) -> bytes:
    if len(data := encode(message)) > MAX_MESSAGE_BYTES:
        raise Error(f"a message of {len(data):,} bytes is over the limit of {MAX_MESSAGE_BYTES // 2**20} MiB")
    return len(data).to_bytes(4) + data


def shut_down(connection: socket.socket) -> None:
    """Unlike `close`, this wakes a thread that waits on the socket."""
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class Channel:
    """One connection. Any failure of the other side, including an invalid message, raises an OSError."""

    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(SILENCE_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.connection, self._file = connection, connection.makefile("rb")
        self._outbox: deque[bytes] = deque()
        self._queued = self._written = 0
        self._urgent = threading.Event()
        self._open = True
        self._sender_last_ran = time.monotonic()

    def send_handshake(self, message: object) -> None:
        self.connection.sendall(with_length(message))

    def receive_handshake(self, kind: type[T]) -> T:
        return _decode(self._read(MAX_HANDSHAKE_BYTES), kind)  # type: ignore[no-any-return]

    def messages(self, kind: Any) -> Generator[Any, None, None]:
        """Yield each message received, and None for each heartbeat. The sender thread runs while this does."""
        writer = threading.Thread(target=self._write, name="bt-ai sender", daemon=True)
        writer.start()
        try:
            while True:
                yield _decode(data, kind) if (data := self._read(MAX_MESSAGE_BYTES)) else None
        finally:
            self._open = False
            shut_down(self.connection)
            self._urgent.set()
            writer.join()

    def send(self, message: object, urgent: bool = True) -> None:
        """Queue a message without blocking. Those that are not urgent are batched, as thread switches slow the game."""
        self._outbox.append(data := with_length(message))
        self._queued += len(data)
        if urgent:
            self._urgent.set()

    @property
    def congested(self) -> bool:
        return self._queued - self._written > _CONGESTED_BYTES

    def yield_to_sender(self) -> None:
        """Sleep briefly if the sender thread is starved, as by a loop that never waits but makes short system calls."""
        if (now := time.monotonic()) > self._sender_last_ran + _STARVING_SECONDS:
            self._sender_last_ran = now
            time.sleep(_YIELD_SECONDS)

    def close(self) -> None:
        self._file.close()
        self.connection.close()

    def _read(self, limit: int) -> bytes:
        size = int.from_bytes(head := self._file.read(4))
        if size > limit:
            raise ConnectionError("a message is over the limit")
        if len(head) < 4 or len(data := self._file.read(size)) < size:
            raise ConnectionError("the connection was closed")
        return data

    def _write(self) -> None:
        next_heartbeat = 0.0
        try:
            while self._open:
                self._urgent.wait(_BATCH_SECONDS)
                self._urgent.clear()
                self._sender_last_ran = time.monotonic()
                if parts := [self._outbox.popleft() for _ in range(len(self._outbox))]:
                    self.connection.sendall(data := b"".join(parts))
                    self._written += len(data)
                if time.monotonic() > next_heartbeat:
                    self.connection.sendall(bytes(4))
                    next_heartbeat = time.monotonic() + _HEARTBEAT_SECONDS
        except OSError:
            shut_down(self.connection)


def _decode(data: bytes, kind: Any) -> Any:
    try:
        return msgpack.decode(data, type=kind)
    except (msgspec.MsgspecError, RecursionError, ValueError) as error:
        raise ConnectionError(f"a message is invalid: {error}") from None
