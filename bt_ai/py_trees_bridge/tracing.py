"""Watching a tree of py_trees objects: its traces, values and forced results."""

from collections.abc import Callable, Iterator, MutableMapping
from functools import cached_property
from numbers import Integral
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard
from py_trees.trees import BehaviourTree

from bt_ai.captured_values import capture, key_text, same
from bt_ai.engine import live_brains
from bt_ai.engine.argument_checks import require_forceable
from bt_ai.engine.hooks import Hook
from bt_ai.engine.py_trees_tracing import feedback_of, wrap
from bt_ai.errors import Error
from bt_ai.py_trees_bridge.xml_export import PyTreeDocument, keys_of, walk
from bt_ai.status import RUNNING, Status
from bt_ai.trace import FORCED, READ, REASON, WRITE, Trace

_UNSET = object()


class GlobalBlackboard(MutableMapping[str, Any]):
    """py_trees' global blackboard as a mapping, in which the key `hp` stands for `/hp`."""

    def __getitem__(self, key: str) -> Any:
        return Blackboard.storage[Blackboard.absolute_name("/", key)]

    def __setitem__(self, key: str, value: Any) -> None:
        Blackboard.storage[Blackboard.absolute_name("/", key)] = value

    def __delitem__(self, key: str) -> None:
        del Blackboard.storage[Blackboard.absolute_name("/", key)]

    def __iter__(self) -> Iterator[str]:
        return (key.lstrip("/") for key in Blackboard.storage)

    def __len__(self) -> int:
        return len(Blackboard.storage)


class WatchablePyTree:
    """A `WatchableBrain` for a py_trees tree. While it is watched, py_trees ticks it, with its behaviours wrapped."""

    blackboard = GlobalBlackboard()

    def __init__(self, root: Behaviour, agent: Any, name: str) -> None:
        self.root, self.agent, self.name = root, agent, name
        self.dt = 0.0
        self.watched = False
        self.hook: Hook | None = None
        self._log: list[Any] = []
        self._last_log: list[Any] = []
        self._forced: dict[int, tuple[Status, bool]] = {}
        self._last_values: dict[str, Any] = {}
        self._unwrappers: list[Callable[[], None]] = []
        live_brains.add(self)

    @cached_property
    def tree(self) -> PyTreeDocument:
        """The tree's structure."""
        return PyTreeDocument(self.root)

    @property
    def trace(self) -> Trace:
        """The trace of the last watched tick."""
        return Trace(self._last_log)

    @property
    def forced(self) -> dict[int, Status]:
        """The forced results, by node index."""
        return {index: status for index, (status, _) in self._forced.items()}

    def values(self) -> dict[str, Any]:
        """A copy of the blackboard."""
        return {key_text(key).lstrip("/"): value for key, value in Blackboard.storage.copy().items()}

    def write(self, key: str, value: Any) -> None:
        """Set a key of the blackboard."""
        self.blackboard[key] = value

    def intercept(self, hook: Hook | None) -> None:
        """Set or remove the hook that is called around each tick."""
        self.hook = hook

    def watch(self, on: bool = True) -> None:
        """Start or stop tracing."""
        if on != self.watched:
            self.watched, self._log, self._last_log = on, [], []
            self._rewrap()

    def force(self, node: int, status: Status | None, once: bool = False) -> None:
        """Force the result of the node with that index, or release it with None."""
        require_forceable(status)
        if not isinstance(node, Integral) or not 0 <= node < len(list(walk(self.root))):
            raise Error(f"the tree has no node {key_text(node)}", hint="give the index of a node of its outline")
        self.watch()
        self._forced.pop(node, None)
        if status is not None:
            self._forced[node] = status, once

    def _rewrap(self) -> None:
        while self._unwrappers:
            self._unwrappers.pop()()
        self._forced = {}
        if self.tree.behaviours != list(walk(self.root)):
            del self.tree
        for index, behaviour in enumerate(self.tree.behaviours if self.watched else ()):
            self._unwrappers.append(wrap(behaviour, index, self, self._forced_result, self._log_details))

    def _begin_watched_tick(self) -> None:
        if self.tree.behaviours != list(walk(self.root)):
            self._log = []
            self._rewrap()
        self._last_values = {key: capture(value) for key, value in Blackboard.storage.copy().items()}

    def _end_watched_tick(self) -> None:
        self._last_log, self._log = self._log, []

    def _forced_result(self, index: int) -> Status | None:
        if index not in self._forced:
            return None
        status, once = self._forced[index]
        if once:
            del self._forced[index]
        self._log.append((FORCED, "", None))
        if (behaviour := self.tree.behaviours[index]).status is RUNNING:
            behaviour.stop(Status.INVALID)
        return status

    def _log_details(self, behaviour: Behaviour) -> None:
        """Log keys and feedback. py_trees reports no accesses, so a registered key that changed counts as written."""
        stored = Blackboard.storage
        for key in sorted(keys_of(behaviour, writing=False) & stored.keys()):
            self._log.append((READ, key.lstrip("/"), capture(stored[key])))
        for key in sorted(keys_of(behaviour, writing=True) & stored.keys()):
            if not same(self._last_values.get(key, _UNSET), value := capture(stored[key])):
                self._last_values[key] = value
                self._log.append((WRITE, key.lstrip("/"), value))
        if (message := feedback_of(behaviour)) and all(child.status is Status.INVALID for child in behaviour.children):
            self._log.append((REASON, "{message}", {"message": message}))


class WatchedBehaviourTree(WatchablePyTree):
    """A `BehaviourTree` that the game still ticks itself. The tree's tick handlers keep this object alive."""

    def __init__(self, tree: BehaviourTree) -> None:
        super().__init__(tree.root, tree, tree.root.name)
        self._active_hook: Hook | None = None
        tree.add_pre_tick_handler(self._before)
        tree.add_post_tick_handler(self._after)

    def _before(self, tree: BehaviourTree) -> None:
        if self._active_hook:  # an exception ended the last tick, so its post-tick handlers were not called
            self._log = []
        self._active_hook = self.hook
        if self._active_hook:
            self.root = tree.root
            self._active_hook.before_tick(self)
            if self.watched:
                self._begin_watched_tick()

    def _after(self, _: BehaviourTree) -> None:
        hook, self._active_hook = self._active_hook, None
        if hook:
            self._end_watched_tick()
            hook.after_tick(self, None)

    def close(self) -> None:
        self.watch(False)
        self.agent.pre_tick_handlers.remove(self._before)
        self.agent.post_tick_handlers.remove(self._after)
        live_brains.remove(self)
