"""`bt_ai.listen`, the server that lets a studio attach to a game."""

import atexit
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, ClassVar

from py_trees.trees import BehaviourTree

from bt_ai.attach import auth, discovery
from bt_ai.attach.channel import Channel, shut_down
from bt_ai.attach.game_callbacks import GameCallbacks
from bt_ai.attach.messages import Welcome
from bt_ai.attach.session import Session
from bt_ai.engine.hooks import WatchableBrain
from bt_ai.errors import Error
from bt_ai.py_trees_bridge.tracing import WatchedBehaviourTree
from bt_ai.shapes import Frame

_MAX_UNAUTHENTICATED = 16
_CLOSE_SECONDS = 1.0


def listen(
    *trees: BehaviourTree,
    name: str = "",
    frame: Callable[[], Frame] | None = None,
    position: Callable[[Any], tuple[float, float, float] | None] | None = None,
    while_held: Callable[[], object] | None = None,
    port: int = 0,
) -> "Listener":
    """Let `bt-ai attach` watch every brain in this process, present or future, and these py_trees `trees`.

    Args:
        name: The game's name in the studio. By default it is the name of the script.
        frame: Returns the picture for the world view.
        position: Takes an agent and returns x, y and a radius, so that it can be clicked in that picture.
        while_held: Called often while the studio has the game paused, to keep its window responsive.
        port: On 127.0.0.1. By default any free one, which the studio finds by itself.
    """
    for tree in trees:
        if not isinstance(tree, BehaviourTree):
            hint = "brains are found without being named; for a root, tick a py_trees.trees.BehaviourTree(root)"
            raise Error(f"listen takes py_trees BehaviourTrees, not {type(tree).__name__}", hint=hint)
    earlier = Listener.current.stop() if Listener.current else []
    script = Path(sys.argv[0]).stem.lstrip("-")
    listener = Listener(name or script or "python", port, GameCallbacks(frame, position, while_held))
    known = [each.agent for each in earlier]
    listener.watched_trees = [*earlier, *(WatchedBehaviourTree(tree) for tree in trees if tree not in known)]
    return listener


class Listener:
    """The server that `listen` returns. A brain has one hook, so a new listener replaces the process's last one."""

    current: ClassVar["Listener | None"] = None

    def __init__(self, name: str, port: int, callbacks: GameCallbacks) -> None:
        auth.user_secret()
        try:
            self._server = socket.create_server((discovery.LOOPBACK, port))
        except (OSError, OverflowError) as error:
            raise Error(f"cannot listen on port {port}: {error}", hint="leave the port out for a free one") from None
        self.name, self.port, self._callbacks = name, self._server.getsockname()[1], callbacks
        self.watched_trees: list[WatchedBehaviourTree] = []
        self._session: Session | None = None
        self._session_lock = threading.Lock()
        self._unauthenticated: dict[socket.socket, None] = {}
        self._open = True
        address = discovery.GameAddress(name, self.port)
        self._file = address.file
        discovery.announce(address)
        self._thread = threading.Thread(target=self._accept, name="bt-ai listener", daemon=True)
        self._thread.start()
        Listener.current = self
        atexit.register(self.stop)

    @property
    def attached(self) -> bool:
        """Whether a studio is attached."""
        return self._session is not None and not self._session.ended.is_set()

    def event(self, kind: str, text: str, *brains: WatchableBrain) -> None:
        """Add an event to the timeline of those brains. A breakpoint can stop on its `kind`."""
        if self._session and self.attached:
            self._session.event(kind, text, brains)

    def stop(self) -> list[WatchedBehaviourTree]:
        """Disconnect the studio and free the port. Return the py_trees trees, which still have their handlers."""
        if self._open:
            self._open, Listener.current = False, None
            atexit.unregister(self.stop)
            self._file.unlink(missing_ok=True)
            for connection in (self._server, *self._unauthenticated):
                shut_down(connection)
            self._server.close()
            with self._session_lock:
                if self._session:
                    self._session.end()
            self._thread.join(_CLOSE_SECONDS)
        trees, self.watched_trees = self.watched_trees, []
        return trees

    def close(self) -> None:
        """Stop listening, and remove the tick handlers from the py_trees trees."""
        for tree in self.stop():
            tree.close()

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _accept(self) -> None:
        """Accept connections. The oldest unauthenticated one is dropped, so silent ones cannot lock the studio out."""
        while self._open:
            try:
                connection, _ = self._server.accept()
            except OSError:
                time.sleep(0.05 if self._open else 0)  # out of file handles, which may pass
                continue
            for oldest in list(self._unauthenticated)[: 1 - _MAX_UNAUTHENTICATED]:
                self._unauthenticated.pop(oldest, None)
                shut_down(oldest)
            self._unauthenticated[connection] = None
            threading.Thread(target=self._serve, args=[connection], name="bt-ai session", daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        with suppress(OSError, Error), connection, closing(Channel(connection)) as channel:
            try:
                proof = auth.authenticate_client(channel, self.port)
            finally:
                self._unauthenticated.pop(connection, None)
            with self._session_lock:
                if not self._open or (self._session and not self._session.ended.wait(_CLOSE_SECONDS)):
                    channel.send_handshake(Welcome(self.name, "another studio is attached to it"))
                    return
                channel.send_handshake(Welcome(self.name))
                session = self._session = Session(channel, proof, self._callbacks)
            session.serve()
