"""Finding the games that are listening, through the address files that they keep in the user's home folder."""

import socket
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from bt_ai import files
from bt_ai.attach.channel import Channel
from bt_ai.attach.messages import VERSION, ClientHello, ServerChallenge
from bt_ai.errors import Error
from bt_ai.home import home_folder

LOOPBACK = "127.0.0.1"
_PROBE_SECONDS = 1.0


class GameNotFound(Error):
    """No game answers under the name or at the port that was asked for."""

    def __init__(
        self, message: str = "no game is listening", hint: str = "call bt_ai.listen() in yours, and start it"
    ) -> None:
        super().__init__(message, hint=hint)


class GameAddress(msgspec.Struct, frozen=True):
    """A game's name and the port on which it listens."""

    name: str
    port: int
    announced: bool = True
    """False for the end of a tunnel, which may lead to any port."""

    @property
    def file(self) -> Path:
        return home_folder("attach") / f"{self.port}.json"


def announce(address: GameAddress) -> None:
    files.write_bytes(address.file, msgspec.json.encode(address))


def stored_addresses() -> list[GameAddress]:
    """The addresses on disk, newest first. That of a killed game stays until a studio fails to connect to it."""
    found = []
    for path in home_folder("attach").glob("*.json"):
        with suppress(OSError, msgspec.MsgspecError):
            found.append((path.stat().st_mtime_ns, msgspec.json.decode(path.read_bytes(), type=GameAddress)))
    return [address for _, address in sorted(found, key=lambda entry: -entry[0])]


def listening_games() -> list[GameAddress]:
    """The games that are listening, the newest first."""
    return [address for address in stored_addresses() if _is_listening(address)]


def open_channel(address: GameAddress, seconds: float) -> Channel | None:
    """A channel to the address, or None if nothing listens there, in which case its stale file is removed."""
    try:
        return Channel(socket.create_connection((LOOPBACK, address.port), seconds))
    except (OSError, OverflowError) as error:
        if address.announced and isinstance(error, ConnectionRefusedError):
            address.file.unlink(missing_ok=True)
        return None


def _is_listening(address: GameAddress) -> bool:
    """Another program may have taken a dead game's port. A game that is suspended accepts, but does not answer."""
    if not (channel := open_channel(address, _PROBE_SECONDS)):
        return False
    with closing(channel):
        channel.connection.settimeout(_PROBE_SECONDS)
        try:
            channel.send_handshake(ClientHello(VERSION, nonce=b""))
            return channel.receive_handshake(ServerChallenge).port == address.port
        except OSError as error:
            return isinstance(error, TimeoutError)
