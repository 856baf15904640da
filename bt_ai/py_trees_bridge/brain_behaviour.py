"""A bt-ai tree as one leaf of a py_trees tree."""

import time
from collections.abc import Iterable
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Access
from py_trees.composites import Selector

from bt_ai.engine.brain import Brain
from bt_ai.status import FAILURE, SKIPPED, SUCCESS, Status


class BrainBehaviour(Behaviour):
    """Ticks `brain` by `dt` seconds or, without one, by the real time since its last tick.

    `keys` are synchronized between py_trees' blackboard and the brain's. py_trees has no SKIPPED, so a tree that is
    skipped gives whichever result lets its parent go on.
    """

    def __init__(self, brain: Brain, dt: float | None = None, keys: Iterable[str] = (), name: str = "") -> None:
        super().__init__(name or brain.tree.plan.definition.name)
        self.brain, self.dt = brain, dt
        self._keys = [keys] if isinstance(keys, str) else list(keys)
        self._last_tick_time: float | None = None
        self._client = self.attach_blackboard_client()
        for key in self._keys:
            self._client.register_key(key, Access.WRITE)

    def setup(self, **kwargs: Any) -> None:
        """Call `setup` on the brain."""
        self.brain.setup(**kwargs)

    def update(self) -> Status:
        """Copy the keys to the brain, tick it, and copy them back."""
        now, blackboard = time.monotonic(), self.brain.blackboard
        elapsed, self._last_tick_time = 0.0 if self._last_tick_time is None else now - self._last_tick_time, now
        for key in self._keys:
            if not self._client.exists(key):
                blackboard.pop(key, None)
            elif key not in blackboard or blackboard[key] is not self._client.get(key):
                blackboard[key] = self._client.get(key)
        try:
            status = self.brain.tick(elapsed if self.dt is None else self.dt)
        finally:
            self._copy_keys_back()
        if status is SKIPPED:
            return FAILURE if isinstance(self.parent, Selector) else SUCCESS
        return status

    def terminate(self, new_status: Status) -> None:
        """Halt the brain if py_trees interrupts it."""
        if new_status is Status.INVALID and self.status is Status.RUNNING:
            before = dict(self.brain.blackboard)
            self.brain.halt()
            for key in self._keys:
                if key in self.brain.blackboard and self.brain.blackboard[key] is not before.get(key):
                    self._client.set(key, self.brain.blackboard[key])

    def shutdown(self) -> None:
        """Close the brain."""
        self.brain.close()

    def _copy_keys_back(self) -> None:
        for key in self._keys:
            if key in self.brain.blackboard:
                self._client.set(key, self.brain.blackboard[key])
            else:
                self._client.unset(key)
