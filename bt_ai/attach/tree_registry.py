"""The trees of a game as a studio knows them."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from msgspec import structs

from bt_ai.attach.messages import NewTree, Rename
from bt_ai.debug import stored_trees
from bt_ai.debug.records import SourceFile, StoredTree
from bt_ai.engine import live_brains
from bt_ai.engine.brain import Brain
from bt_ai.outline import Outline
from bt_ai.plan.node_models import write_models
from bt_ai.plan.plan import Plan


@dataclass
class _Entry:
    message: NewTree
    sent: bool = False


class TreeRegistry:
    """It stands in for the recording behind a `Look`, of which a breakpoint needs the trees alone."""

    path = "the game"

    def __init__(self, first_number: int) -> None:
        self._next = first_number
        self._by_plan: WeakKeyDictionary[Plan, _Entry] = WeakKeyDictionary()
        self._by_number: WeakValueDictionary[int, _Entry] = WeakValueDictionary()

    def number(self, tree: Any) -> int:
        """Of a `Tree`, or of the portrait of a py_trees tree."""
        if tree.plan not in self._by_plan:
            stored = stored_trees.store(tree)
            message = NewTree(self._next, stored, write_models(tree.plan.declared.types.values()))
            self._by_plan[tree.plan] = self._by_number[self._next] = _Entry(message)
            self._next += 1
        return self._by_plan[tree.plan].message.number

    def keep(self, number: int) -> object:
        """What to hold on to, for a tree to outlast a reload."""
        return self._by_number[number]

    def tree(self, number: int) -> StoredTree:
        return self._by_number[number].message.tree

    def unsent(self, number: int) -> NewTree | None:
        entry = self._by_number[number]
        sent, entry.sent = entry.sent, True
        return None if sent else entry.message

    def rename(self, rename: Rename) -> None:
        entry = self._by_number.get(rename.tree)
        if entry and len((old := entry.message.tree.outline).nodes) == len(rename.keys):
            nodes = [structs.replace(node, key=key) for node, key in zip(old.nodes, rename.keys, strict=True)]
            entry.message.tree = structs.replace(entry.message.tree, outline=Outline(old.name, nodes, old.note))


def replace_sources(sources: list[SourceFile]) -> None:
    """Reload every living tree that has one of these files. If one of them has a mistake, none is reloaded."""
    given, successors = {source.file: source for source in sources}, {}
    for tree in dict.fromkeys(brain.tree for brain in live_brains.all_brains() if isinstance(brain, Brain)):
        stored = stored_trees.store(tree)
        if any(own.file in given and given[own.file].text != own.text for own in stored.sources):
            stored.sources = list(({own.file: own for own in stored.sources} | given).values())
            successors[tree] = stored_trees.restore(stored, tree.plan.declared, tree.engine)
    for tree, successor in successors.items():
        tree.become(successor)
