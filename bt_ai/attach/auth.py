"""The handshake in which a game and a studio prove that they know the user's secret, without sending it."""

import hmac
import os
import secrets

import msgspec

from bt_ai import files
from bt_ai.attach.channel import Channel
from bt_ai.attach.discovery import GameAddress
from bt_ai.attach.messages import VERSION, ClientHello, ClientProof, ServerChallenge, Welcome
from bt_ai.errors import Error, SourceLocation
from bt_ai.home import home_folder

_SECRET_BYTES = 32


def user_secret() -> bytes:
    """The secret in the user's home folder, which is created on first use."""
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


def authenticate_client(channel: Channel, port: int) -> ClientProof:
    """The game's side of the handshake."""
    hello, nonce, secret = channel.receive_handshake(ClientHello), secrets.token_bytes(_SECRET_BYTES), user_secret()
    channel.send_handshake(ServerChallenge(VERSION, nonce, port, _proof(secret, "game", port, hello.nonce, nonce)))
    if hello.version != VERSION:
        raise ConnectionError("the studio has another protocol version")
    reply = channel.receive_handshake(ClientProof)
    if not hmac.compare_digest(reply.proof, _proof(secret, "studio", port, hello.nonce, nonce)):
        raise ConnectionError("the studio does not know the secret")
    return reply


def authenticate_to_game(channel: Channel, address: GameAddress, last_tick: int, trees: int) -> Welcome:
    """The studio's side of the handshake."""
    given = "" if address.announced else os.environ.get("BT_AI_SECRET", "")
    secret, nonce = os.fsencode(given.strip()) or user_secret(), secrets.token_bytes(_SECRET_BYTES)
    channel.send_handshake(ClientHello(VERSION, nonce))
    game = channel.receive_handshake(ServerChallenge)
    if address.announced and game.port != address.port:
        raise ConnectionError("the listener relays another port's answers")
    if not hmac.compare_digest(game.proof, _proof(secret, "game", game.port, nonce, game.nonce)):
        hint = "for a game of another user or machine, set BT_AI_SECRET to the text of its .bt-ai/attach/secret"
        raise Error(f"the game at port {address.port} has another secret", hint=hint)
    if game.version != VERSION:
        message = f"the game speaks version {game.version} of the protocol, and this studio version {VERSION}"
        raise Error(message, hint="install the same bt-ai for both")
    channel.send_handshake(ClientProof(_proof(secret, "studio", game.port, nonce, game.nonce), last_tick, trees))
    if (welcome := channel.receive_handshake(Welcome)).refusal:
        raise Error(f"{welcome.name} refuses: {welcome.refusal}")
    return welcome


def _proof(secret: bytes, *fields: object) -> bytes:
    return hmac.digest(secret, msgspec.msgpack.encode(fields), "sha256")
