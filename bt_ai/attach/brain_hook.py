"""The hook that a session puts on each brain that the studio watches or changes."""

from typing import Protocol

from bt_ai.attach.messages import ApplyChange
from bt_ai.debug.records import SetValue
from bt_ai.engine.hooks import WatchableBrain
from bt_ai.errors import Error
from bt_ai.status import Status


class HookOwner(Protocol):
    """The part of a `Session` that a hook calls."""

    def before_tick(self, hook: "BrainHook", brain: WatchableBrain) -> bool: ...

    def after_tick(self, hook: "BrainHook", brain: WatchableBrain, error: Exception | None) -> None: ...


class BrainHook:
    """Watches one brain, and restores it afterwards. Any thread may create one; its methods run on the game's."""

    def __init__(self, session: HookOwner, name: str, brain: WatchableBrain) -> None:
        self.name, self._session = name, session
        self.wanted = True
        self.changes: list[ApplyChange] = []
        self._was_watched: bool | None = None
        self._forced: set[int] = set()
        self._stale_forces: set[int] = set()
        """Nodes that an earlier studio forced, and could not release because the brain did not tick."""
        if isinstance(earlier := brain.hook, BrainHook):
            self._was_watched, self._stale_forces = earlier._was_watched, earlier._stale_forces | earlier._forced
        self._active = False
        brain.intercept(self)

    def before_tick(self, brain: WatchableBrain) -> None:
        if self._was_watched is None:
            self._was_watched = brain.watched
        self._active = self._session.before_tick(self, brain)
        if self._stale_forces:
            _release(brain, self._stale_forces)
        if self._active:
            brain.watch()
        else:
            _release(brain, self._forced)
            brain.watch(self._was_watched)

    def after_tick(self, brain: WatchableBrain, error: Exception | None) -> None:
        if self._active:
            self._session.after_tick(self, brain, error)

    def apply(self, brain: WatchableBrain, message: ApplyChange) -> None:
        if isinstance(change := message.change, SetValue):
            brain.write(change.key, change.value)
            return
        if not (nodes := next(filter(None, map(brain.tree.outline.at, message.nodes)), None)):
            raise Error(f"that node is not in the tree that {self.name} runs")
        for node in nodes:
            brain.force(node.index, Status.__members__.get(change.status), change.once)
            self._stale_forces.discard(node.index)
            self._forced.add(node.index)


def _release(brain: WatchableBrain, nodes: set[int]) -> None:
    for index in nodes & brain.forced.keys():
        brain.force(index, None)
    nodes.clear()
