"""The studio's end of the connection, which reconnects when the game restarts."""

import threading
from collections import deque
from contextlib import closing, suppress
from dataclasses import dataclass

from bt_ai.attach import auth, discovery
from bt_ai.attach.channel import Channel, shut_down
from bt_ai.attach.discovery import GameAddress, GameNotFound
from bt_ai.attach.messages import AgentList, FromGame, FromStudio, NewTree, Tick, Welcome
from bt_ai.errors import Error, choices

_RETRY_SECONDS = 0.2
_CONNECT_SECONDS = 3.0
_MAX_INBOX = 100_000


@dataclass
class Disconnected:
    """Marks the end of a connection in the inbox."""

    reason: str = ""


class Client:
    """Receives a game's messages into `inbox`, on its own thread. Each connection starts with a `Welcome`."""

    def __init__(self, name: str, port: int | None) -> None:
        self.name, self._port = name, port
        self.inbox: deque[FromGame | Welcome | Disconnected] = deque()
        self.received = threading.Condition()
        self.last_tick = self._trees = 0
        self._closing = threading.Event()
        self._channel: Channel | None = None
        try:
            self._connect()
        except GameNotFound:
            if name and port is None and (names := sorted({address.name for address in discovery.listening_games()})):
                raise GameNotFound(f"no game called '{name}' is listening", choices(name, names, "the games")) from None
            raise
        self._thread = threading.Thread(target=self._run, name="bt-ai client", daemon=True)
        self._thread.start()

    @property
    def connected(self) -> bool:
        return self._channel is not None

    def send(self, message: FromStudio) -> None:
        """Send a message, or drop it if no game is connected."""
        if channel := self._channel:
            channel.send(message)

    def close(self) -> None:
        self._closing.set()
        if channel := self._channel:
            shut_down(channel.connection)
        self._thread.join(_CONNECT_SECONDS)

    def _connect(self) -> None:
        if self._port is not None:
            if not self._connect_to(GameAddress(self.name, self._port, announced=False)):
                raise GameNotFound(
                    f"no game answers at port {self._port}", hint=f"it needs bt_ai.listen(port={self._port})"
                )
            return
        found, refusal = discovery.stored_addresses(), None
        for address in (address for address in found if self.name in ("", address.name)):
            try:
                if self._connect_to(address):
                    return
            except Error as error:
                refusal = refusal or error
        raise refusal or GameNotFound()

    def _connect_to(self, address: GameAddress) -> bool:
        if not (channel := discovery.open_channel(address, _CONNECT_SECONDS)):
            return False
        try:
            welcome = auth.authenticate_to_game(channel, address, self.last_tick, self._trees)
        except BaseException as error:
            channel.close()
            if isinstance(error, TimeoutError):
                hint = "it may be suspended, or its loop never waits and so starves Python's other threads"
                raise Error(f"the game at port {address.port} does not answer", hint=hint) from None
            if isinstance(error, OSError):
                return False
            raise
        self.name, self._channel = welcome.name, channel
        self._deliver(welcome)
        return True

    def _run(self) -> None:
        reported = ""
        while True:
            if channel := self._channel:
                with suppress(OSError), closing(channel), closing(channel.messages(FromGame)) as messages:
                    for message in messages:
                        if self._closing.is_set():
                            break
                        if message is not None:
                            self._receive(message)
                self._channel, reported = None, ""
                self._deliver(Disconnected())
            if self._closing.wait(_RETRY_SECONDS):
                return
            try:
                self._connect()
            except GameNotFound:
                continue
            except Error as error:
                if error.message != reported:
                    self._deliver(Disconnected(reported := error.message))

    def _receive(self, message: FromGame) -> None:
        if len(self.inbox) > _MAX_INBOX:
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
        with self.received:
            if isinstance(message, AgentList) and self.inbox and isinstance(self.inbox[-1], AgentList):
                self.inbox.pop()
            self.inbox.append(message)
            self.last_tick += isinstance(message, Tick)
            self.received.notify_all()
