"""The interface of a brain that can be watched, and of the hooks that are called around its ticks."""

from collections.abc import Mapping
from typing import Any, Protocol

from bt_ai.outline import Outline
from bt_ai.plan.plan import Plan
from bt_ai.status import Status
from bt_ai.trace import Trace


class WatchableTree(Protocol):
    """The structure of a watchable brain's tree: a `Tree`, or the description of one made of py_trees objects."""

    @property
    def plan(self) -> Plan: ...

    @property
    def outline(self) -> Outline: ...


class WatchableBrain(Protocol):
    """A brain as a recorder or a debugger uses it. `Brain` documents the members; the py_trees bridge has them too."""

    agent: Any
    name: str
    dt: float
    watched: bool
    hook: "Hook | None"

    @property
    def tree(self) -> WatchableTree: ...

    @property
    def trace(self) -> Trace: ...

    @property
    def forced(self) -> Mapping[int, Status]: ...

    def values(self) -> dict[str, Any]: ...

    def write(self, key: str, value: Any) -> None: ...

    def watch(self, on: bool = True) -> None: ...

    def force(self, node: int, status: Status | None, once: bool = False) -> None: ...

    def intercept(self, hook: "Hook | None") -> None: ...


class Hook(Protocol):
    """Code that runs around each tick of a brain, on the game's own thread."""

    def before_tick(self, brain: WatchableBrain) -> None: ...

    def after_tick(self, brain: WatchableBrain, error: Exception | None) -> None: ...
