"""Messages over a socket: four bytes of length, then MessagePack. An empty one is a heartbeat."""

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
MAX_GREETING_BYTES = 4096
SILENCE_SECONDS = 10.0
"""The other side counts as gone when nothing has come from it for this long."""
_HEARTBEAT_SECONDS = 0.25
_GATHERING_SECONDS = 0.015
_STARVING_SECONDS, _WAY_SECONDS = 0.05, 0.001
_CONGESTED_BYTES = 4 * 2**20


def framed(message: object) -> bytes:
    if len(data := encode(message)) > MAX_MESSAGE_BYTES:
        raise Error(f"a message of {len(data):,} bytes is over the limit of {MAX_MESSAGE_BYTES // 2**20} MiB")
    return len(data).to_bytes(4) + data


def hang_up(connection: socket.socket) -> None:
    """Unlike `close`, this wakes a thread that waits on the socket."""
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class Channel:
    """Whatever is wrong with the other side or with its messages shows as an OSError."""

    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(SILENCE_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.connection, self._file = connection, connection.makefile("rb")
        self._outbox: deque[bytes] = deque()
        self._queued = self._written = 0
        self._urgent = threading.Event()
        self._open = True
        self._last_turn = time.monotonic()

    def greet(self, message: object) -> None:
        self.connection.sendall(framed(message))

    def greeting(self, kind: type[T]) -> T:
        return _decode(self._read(MAX_GREETING_BYTES), kind)  # type: ignore[no-any-return]

    def messages(self, kind: Any) -> Generator[Any, None, None]:
        """Each message that comes, and None for each heartbeat. While this is read, what is sent goes out."""
        writer = threading.Thread(target=self._write, name="bt-ai sender", daemon=True)
        writer.start()
        try:
            while True:
                yield _decode(data, kind) if (data := self._read(MAX_MESSAGE_BYTES)) else None
        finally:
            self._open = False
            hang_up(self.connection)
            self._urgent.set()
            writer.join()

    def send(self, message: object, urgent: bool = True) -> None:
        """It never waits. What is not urgent is gathered, since each turn of another thread costs the game time."""
        self._outbox.append(data := framed(message))
        self._queued += len(data)
        if urgent:
            self._urgent.set()

    @property
    def congested(self) -> bool:
        return self._queued - self._written > _CONGESTED_BYTES

    def make_way(self) -> None:
        """A loop that never waits, but often makes short system calls, can starve CPython's other threads."""
        if (now := time.monotonic()) > self._last_turn + _STARVING_SECONDS:
            self._last_turn = now
            time.sleep(_WAY_SECONDS)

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
        beat = 0.0
        try:
            while self._open:
                self._urgent.wait(_GATHERING_SECONDS)
                self._urgent.clear()
                self._last_turn = time.monotonic()
                if parts := [self._outbox.popleft() for _ in range(len(self._outbox))]:
                    self.connection.sendall(data := b"".join(parts))
                    self._written += len(data)
                if time.monotonic() > beat:
                    self.connection.sendall(bytes(4))
                    beat = time.monotonic() + _HEARTBEAT_SECONDS
        except OSError:
            hang_up(self.connection)


def _decode(data: bytes, kind: Any) -> Any:
    try:
        return msgpack.decode(data, type=kind)
    except (msgspec.MsgspecError, RecursionError, ValueError) as error:
        raise ConnectionError(f"a message makes no sense: {error}") from None
