"""How a studio finds the games of the same user, and how the two prove that they know that user's secret."""

import hmac
import os
import secrets
import socket
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from bt_ai import files
from bt_ai.attach.channel import Channel
from bt_ai.attach.messages import VERSION, Challenge, Hello, Knock, Welcome
from bt_ai.errors import Error, SourceLocation
from bt_ai.home import home_folder

LOOPBACK = "127.0.0.1"
_SECRET_BYTES = 32
_PROBE_SECONDS = 1.0


class GameNotFound(Error):
    def __init__(
        self, message: str = "no game is listening", hint: str = "call bt_ai.listen() in yours, and start it"
    ) -> None:
        super().__init__(message, hint=hint)


class GameAddress(msgspec.Struct, frozen=True):
    """Where a game listens."""

    name: str
    port: int
    announced: bool = True
    """False for the end of a tunnel, which may lead to any port."""

    @property
    def file(self) -> Path:
        return home_folder("attach") / f"{self.port}.json"


def announce(door: GameAddress) -> None:
    files.write_bytes(door.file, msgspec.json.encode(door))


def door_files() -> list[GameAddress]:
    """The newest first. A game that was killed leaves its file, until a studio finds nobody there."""
    found = []
    for path in home_folder("attach").glob("*.json"):
        with suppress(OSError, msgspec.MsgspecError):
            found.append((path.stat().st_mtime_ns, msgspec.json.decode(path.read_bytes(), type=GameAddress)))
    return [door for _, door in sorted(found, key=lambda entry: -entry[0])]


def announced() -> list[GameAddress]:
    """The games that are listening, the newest first."""
    return [door for door in door_files() if _is_listening(door)]


def open_channel(door: GameAddress, seconds: float) -> Channel | None:
    """None if nothing listens there. The file of a game that has died is removed."""
    try:
        return Channel(socket.create_connection((LOOPBACK, door.port), seconds))
    except (OSError, OverflowError) as error:
        if door.announced and isinstance(error, ConnectionRefusedError):
            door.file.unlink(missing_ok=True)
        return None


def _is_listening(door: GameAddress) -> bool:
    """Another program may have taken a dead game's port. A game that is merely stopped accepts, but does not answer."""
    if not (channel := open_channel(door, _PROBE_SECONDS)):
        return False
    with closing(channel):
        channel.connection.settimeout(_PROBE_SECONDS)
        try:
            channel.greet(Knock(VERSION, secrets.token_bytes(_SECRET_BYTES)))
            return channel.greeting(Challenge).port == door.port
        except OSError as error:
            return isinstance(error, TimeoutError)


def own_secret() -> bytes:
    path = home_folder("attach") / "secret"
    if not path.exists():
        with files.replacing(path) as scratch:
            scratch.chmod(0o600)
            scratch.write_bytes(secrets.token_hex(_SECRET_BYTES).encode())
    if len(secret := files.read_bytes(path).strip()) < _SECRET_BYTES:
        raise Error(
            "this secret is too short to be safe", SourceLocation(str(path)), "delete it, and a new one is made"
        )
    return secret


def admit(channel: Channel, port: int) -> Hello:
    """The game's half of the greeting. The secret itself never travels."""
    knock, nonce, secret = channel.greeting(Knock), secrets.token_bytes(_SECRET_BYTES), own_secret()
    channel.greet(Challenge(VERSION, nonce, port, _proof(secret, "game", port, knock.nonce, nonce)))
    if knock.version != VERSION:
        raise ConnectionError("the studio is of another version")
    hello = channel.greeting(Hello)
    if not hmac.compare_digest(hello.proof, _proof(secret, "studio", port, knock.nonce, nonce)):
        raise ConnectionError("the studio does not know the secret")
    return hello


def enter(channel: Channel, door: GameAddress, last_tick: int, trees: int) -> Welcome:
    """The studio's half."""
    given = "" if door.announced else os.environ.get("BT_AI_SECRET", "")
    secret, nonce = os.fsencode(given.strip()) or own_secret(), secrets.token_bytes(_SECRET_BYTES)
    channel.greet(Knock(VERSION, nonce))
    game = channel.greeting(Challenge)
    if door.announced and game.port != door.port:
        raise ConnectionError("whatever listens there passes on another port's answers")
    if not hmac.compare_digest(game.proof, _proof(secret, "game", game.port, nonce, game.nonce)):
        hint = "for a game of another user or machine, set BT_AI_SECRET to the text of its .bt-ai/attach/secret"
        raise Error(f"the game at port {door.port} has another secret", hint=hint)
    if game.version != VERSION:
        message = f"the game speaks version {game.version} of the protocol, and this studio version {VERSION}"
        raise Error(message, hint="install the same bt-ai for both")
    channel.greet(Hello(_proof(secret, "studio", game.port, nonce, game.nonce), last_tick, trees))
    if (welcome := channel.greeting(Welcome)).refusal:
        raise Error(f"{welcome.name} refuses: {welcome.refusal}")
    return welcome


def _proof(secret: bytes, *facts: object) -> bytes:
    return hmac.digest(secret, msgspec.msgpack.encode(facts), "sha256")
