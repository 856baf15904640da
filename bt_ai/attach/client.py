"""A studio's side of the connection, which finds its game again when either has restarted."""

import threading
from collections import deque
from contextlib import closing, suppress

from bt_ai.attach import discovery
from bt_ai.attach.channel import Channel, hang_up
from bt_ai.attach.discovery import GameAddress, GameNotFound
from bt_ai.attach.messages import Agents, FromGame, FromStudio, NewTree, Tick, Welcome
from bt_ai.errors import Error, choices

_RETRY_SECONDS = 0.2
_CONNECT_SECONDS = 3.0
_MOST_WAITING = 100_000


class Disconnected:
    """In the inbox, where a connection ended."""

    def __init__(self, reason: str = "") -> None:
        self.reason = reason


class Client:
    """`inbox` has what came, in order. It begins with a `Welcome` for each connection."""

    def __init__(self, name: str, port: int | None) -> None:
        self.name, self._port = name, port
        self.inbox: deque[FromGame | Welcome | Disconnected] = deque()
        self.arrival = threading.Condition()
        self.last_tick = self._trees = 0
        self._closing = threading.Event()
        self._channel: Channel | None = None
        try:
            self._connect()
        except GameNotFound:
            if name and port is None and (names := sorted({door.name for door in discovery.announced()})):
                raise GameNotFound(f"no game called '{name}' is listening", choices(name, names, "the games")) from None
            raise
        self._thread = threading.Thread(target=self._keep_up, name="bt-ai link", daemon=True)
        self._thread.start()

    @property
    def connected(self) -> bool:
        return self._channel is not None

    def send(self, message: FromStudio) -> None:
        """With no game there, it is lost."""
        if channel := self._channel:
            channel.send(message)

    def close(self) -> None:
        self._closing.set()
        if channel := self._channel:
            hang_up(channel.connection)
        self._thread.join(_CONNECT_SECONDS)

    def _connect(self) -> None:
        if self._port is not None:
            if not self._try(GameAddress(self.name, self._port, announced=False)):
                raise GameNotFound(
                    f"no game answers at port {self._port}", hint=f"it needs bt_ai.listen(port={self._port})"
                )
            return
        found, refusal = discovery.door_files(), None
        for door in (door for door in found if self.name in ("", door.name)):
            try:
                if self._try(door):
                    return
            except Error as error:
                refusal = refusal or error
        raise refusal or GameNotFound()

    def _try(self, door: GameAddress) -> bool:
        if not (channel := discovery.open_channel(door, _CONNECT_SECONDS)):
            return False
        try:
            welcome = discovery.enter(channel, door, self.last_tick, self._trees)
        except BaseException as error:
            channel.close()
            if isinstance(error, TimeoutError):
                hint = "it may be stopped, or its loop never waits and so starves Python's other threads"
                raise Error(f"the game at port {door.port} does not answer", hint=hint) from None
            if isinstance(error, OSError):
                return False
            raise
        self.name, self._channel = welcome.name, channel
        self._deliver(welcome)
        return True

    def _keep_up(self) -> None:
        told = ""
        while True:
            if channel := self._channel:
                with suppress(OSError), closing(channel), closing(channel.messages(FromGame)) as messages:
                    for message in messages:
                        if self._closing.is_set():
                            break
                        if message is not None:
                            self._receive(message)
                self._channel, told = None, ""
                self._deliver(Disconnected())
            if self._closing.wait(_RETRY_SECONDS):
                return
            try:
                self._connect()
            except GameNotFound:
                continue
            except Error as error:
                if error.message != told:
                    self._deliver(Disconnected(told := error.message))

    def _receive(self, message: FromGame) -> None:
        if len(self.inbox) > _MOST_WAITING:
            raise ConnectionError("the game sends without waiting for the studio")
        if isinstance(message, NewTree):
            try:
                message.tree.outline.validate()
            except ValueError as error:
                raise ConnectionError(error) from None
            self._trees = max(self._trees, message.number + 1)
        elif isinstance(message, Tick) and message.number != self.last_tick + 1:
            raise ConnectionError("a tick is out of order")
        self._deliver(message)

    def _deliver(self, message: FromGame | Welcome | Disconnected) -> None:
        with self.arrival:
            if isinstance(message, Agents) and self.inbox and isinstance(self.inbox[-1], Agents):
                self.inbox.pop()
            self.inbox.append(message)
            self.last_tick += isinstance(message, Tick)
            self.arrival.notify_all()
