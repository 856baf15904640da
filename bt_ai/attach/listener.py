"""The one line that lets a studio attach to a game."""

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

from bt_ai.attach import discovery
from bt_ai.attach.channel import Channel, hang_up
from bt_ai.attach.messages import Welcome
from bt_ai.attach.session import Session, Stage
from bt_ai.errors import Error
from bt_ai.py_trees_bridge.tracing import PlainTree
from bt_ai.shapes import Frame

_MOST_STRANGERS = 16
_LEAVING_SECONDS = 1.0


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
        name: What the studio calls the game. By default it is the name of the script.
        frame: Gives the picture for the world view.
        position: Takes an agent and gives x, y and a radius, so that it can be clicked in that picture.
        while_held: Called often while the studio holds the game, to keep its window alive.
        port: On 127.0.0.1. By default any free one, which the studio finds by itself.
    """
    for tree in trees:
        if not isinstance(tree, BehaviourTree):
            hint = "brains are found without being named; for a root, tick a py_trees.trees.BehaviourTree(root)"
            raise Error(f"listen takes py_trees BehaviourTrees, not {type(tree).__name__}", hint=hint)
    earlier = Listener.present.stop() if Listener.present else []
    script = Path(sys.argv[0]).stem.lstrip("-")
    listener = Listener(name or script or "python", port, Stage(frame, position, while_held))
    known = [each.agent for each in earlier]
    listener.plain_trees = [*earlier, *(PlainTree(tree) for tree in trees if tree not in known)]
    return listener


class Listener:
    """A brain has room for one studio, so a process has one listener. A new one takes the place of the last."""

    present: ClassVar["Listener | None"] = None

    def __init__(self, name: str, port: int, stage: Stage) -> None:
        discovery.own_secret()
        try:
            self._server = socket.create_server((discovery.LOOPBACK, port))
        except (OSError, OverflowError) as error:
            raise Error(f"cannot listen on port {port}: {error}", hint="leave the port out for a free one") from None
        self.name, self.port, self._stage = name, self._server.getsockname()[1], stage
        self.plain_trees: list[PlainTree] = []
        self._session: Session | None = None
        self._admitting = threading.Lock()
        self._strangers: dict[socket.socket, None] = {}
        self._open = True
        door = discovery.GameAddress(name, self.port)
        self._file = door.file
        discovery.announce(door)
        self._thread = threading.Thread(target=self._accept, name="bt-ai listener", daemon=True)
        self._thread.start()
        Listener.present = self
        atexit.register(self.stop)

    @property
    def attached(self) -> bool:
        return self._session is not None and not self._session.ended.is_set()

    def event(self, kind: str, text: str, *brains: Any) -> None:
        """Put a mark on the timeline, for those brains. A breakpoint can stop on its `kind`."""
        if self._session and self.attached:
            self._session.event(kind, text, brains)

    def stop(self) -> list[PlainTree]:
        """Send the studio away and free the port. Return the py_trees trees, which still have their handlers."""
        if self._open:
            self._open, Listener.present = False, None
            atexit.unregister(self.stop)
            self._file.unlink(missing_ok=True)
            for connection in (self._server, *self._strangers):
                hang_up(connection)
            self._server.close()
            with self._admitting:
                if self._session:
                    self._session.end()
            self._thread.join(_LEAVING_SECONDS)
        trees, self.plain_trees = self.plain_trees, []
        return trees

    def close(self) -> None:
        for tree in self.stop():
            tree.close()

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _accept(self) -> None:
        """The oldest stranger makes room for a new one, so that silent connections cannot lock the studio out."""
        while self._open:
            try:
                connection, _ = self._server.accept()
            except OSError:
                time.sleep(0.05 if self._open else 0)  # out of file handles, which may pass
                continue
            for oldest in list(self._strangers)[: 1 - _MOST_STRANGERS]:
                self._strangers.pop(oldest, None)
                hang_up(oldest)
            self._strangers[connection] = None
            threading.Thread(target=self._serve, args=[connection], name="bt-ai session", daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        with suppress(OSError, Error), connection, closing(Channel(connection)) as channel:
            try:
                hello = discovery.admit(channel, self.port)
            finally:
                self._strangers.pop(connection, None)
            with self._admitting:
                if not self._open or (self._session and not self._session.ended.wait(_LEAVING_SECONDS)):
                    channel.greet(Welcome(self.name, "another studio is attached to it"))
                    return
                channel.greet(Welcome(self.name))
                session = self._session = Session(channel, hello, self._stage)
            session.serve()
