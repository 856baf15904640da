"""The trees of a game, numbered for the studio, and their replacement by edited ones."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary, WeakValueDictionary

from bt_ai.attach.messages import NewTree
from bt_ai.debug import stored_trees
from bt_ai.debug.agent_view import RecordSource
from bt_ai.debug.records import SourceFile, StoredTree
from bt_ai.engine import live_brains
from bt_ai.engine.brain import Brain
from bt_ai.engine.hooks import WatchableTree
from bt_ai.plan.node_models import write_models
from bt_ai.plan.plan import Plan


@dataclass
class _Entry:
    message: NewTree
    sent: bool = False


class TreeRegistry(RecordSource):
    """Numbers trees on first use. It replaces a recording for breakpoints, which need only the trees."""

    path = "the game"

    def __init__(self, first_number: int) -> None:
        self._next = first_number
        self._by_plan: WeakKeyDictionary[Plan, _Entry] = WeakKeyDictionary()
        self._by_number: WeakValueDictionary[int, _Entry] = WeakValueDictionary()

    def number(self, tree: WatchableTree) -> int:
        """The tree's number, which changes when it is reloaded."""
        if tree.plan not in self._by_plan:
            stored = stored_trees.store(tree)
            message = NewTree(self._next, stored, write_models(tree.plan.declared.types.values()))
            self._by_plan[tree.plan] = self._by_number[self._next] = _Entry(message)
            self._next += 1
        return self._by_plan[tree.plan].message.number

    def reference(self, number: int) -> object:
        """An object that keeps the tree registered while it is held, even after a reload."""
        return self._by_number[number]

    def tree(self, number: int) -> StoredTree:
        return self._by_number[number].message.tree

    def unsent(self, number: int) -> NewTree | None:
        """The message for a tree if it has not been sent yet. It then counts as sent."""
        entry = self._by_number[number]
        sent, entry.sent = entry.sent, True
        return None if sent else entry.message


def replace_sources(sources: list[SourceFile]) -> None:
    """Reload every living tree that has one of these files. If one of them has an error, none is reloaded."""
    given, successors = {source.file: source for source in sources}, {}
    for tree in dict.fromkeys(brain.tree for brain in live_brains.all_brains() if isinstance(brain, Brain)):
        stored = stored_trees.store(tree)
        if any(own.file in given and given[own.file].text != own.text for own in stored.sources):
            stored.sources = list(({own.file: own for own in stored.sources} | given).values())
            successors[tree] = stored_trees.restore(stored, tree.plan.declared, tree.engine)
    for tree, successor in successors.items():
        tree.become(successor)
