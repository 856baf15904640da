"""What a studio puts on one brain, and takes off again."""

from typing import TYPE_CHECKING, Any

from bt_ai.attach.messages import Change
from bt_ai.debug.observer import Observer
from bt_ai.debug.records import SetValue
from bt_ai.errors import Error
from bt_ai.outline import Outline
from bt_ai.status import Status

if TYPE_CHECKING:
    from bt_ai.attach.session import Session


class BrainHook:
    """Any thread may put it on. All else happens on the game's thread, between this brain's ticks."""

    def __init__(self, session: "Session", name: str, brain: Any) -> None:
        self.name, self._session = name, session
        self.wanted = True
        self.changes: list[Change] = []
        self.observer = Observer()
        self.last_sent: int | None = None
        self._was_watched: bool | None = None
        self._forced: set[int] = set()
        self._left_over: set[int] = set()
        """What an earlier studio forced, and could not release since the brain did not tick."""
        if isinstance(earlier := brain.hook, BrainHook):
            self._was_watched, self._left_over = earlier._was_watched, earlier._left_over | earlier._forced
        self._active = False
        brain.intercept(self)

    def before_tick(self, brain: Any) -> None:
        if self._was_watched is None:
            self._was_watched = brain.watched
        self._active = self._session.begin(self, brain)
        if self._left_over:
            self._release(brain, self._left_over)
        if self._active:
            brain.watch()
        else:
            self._release(brain, self._forced)
            brain.watch(self._was_watched)

    def after_tick(self, brain: Any, error: Exception | None) -> None:
        if self._active:
            self._session.finish(self, brain, error)

    def apply(self, brain: Any, change: Change, outline: Outline) -> None:
        """`outline` is the brain's, with the studio's keys."""
        if isinstance(change, SetValue):
            brain.write(change.key, change.value)
            return
        nodes = [node.index for node in outline.at(change.node)]
        if not nodes:
            raise Error(f"that node is not in the tree that {self.name} runs")
        for index in nodes:
            brain.force(index, Status.__members__.get(change.status), change.once)
            self._left_over.discard(index)
        self._forced.update(nodes)

    def _release(self, brain: Any, nodes: set[int]) -> None:
        for index in nodes & brain.forced.keys():
            brain.force(index, None)
        nodes.clear()
