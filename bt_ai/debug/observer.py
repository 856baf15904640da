"""Turning what a watched agent just did into a record."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from bt_ai.debug.records import CHUNK_TICKS, Held, Thought
from bt_ai.engine.brain import Brain
from bt_ai.outline import Outline
from bt_ai.snapshot import PLAIN, snapshot
from bt_ai.trace import DRAWING, STILL_RUNNING, STRIDE, SUCCEEDED, UNSET, WRITE, Trace


class Observer:
    """Follows one agent's blackboard, so that it also sees what the game wrote and what changed in place."""

    def __init__(self, held: Mapping[str, Held] | None = None) -> None:
        self.held: dict[str, Held] = dict(held or {})
        self._last_tick: int | None = None
        self._fresh = held is None

    def observe(
        self, tick: int, tree: int, log: Iterable[Any], values: Mapping[str, Any], whole: bool = False
    ) -> Thought:
        thought = Thought(tree, [], {}, whole or self._last_tick != tick - 1 or not tick % CHUNK_TICKS)
        writes = False
        for entry in log:
            if type(entry) is not int and entry[0] == DRAWING:
                thought.drawings.append((len(thought.log), list(entry[2])))
            else:
                writes = writes or (type(entry) is not int and entry[0] == WRITE)
                thought.log.append(entry)
        steps = Trace(thought.log).steps if writes else ()
        writers = {step.key: step.node for step in steps if step.happening in (WRITE, UNSET)}
        for key, value in values.items():
            value = value if type(value) in PLAIN else snapshot(value)
            old = self.held.get(key)
            differs = old is None or not _same(old.value, value)
            if key in writers:
                thought.changes[key] = Held(value, tick, tree, writers[key])
            elif differs:
                thought.changes[key] = Held(value, -1 if self._fresh else tick)
            if differs and (key in writers or not self._fresh):
                thought.changed.append(key)
        for key in self.held.keys() - values.keys():
            thought.changes[key] = None
            thought.changed.append(key)
        apply_changes(self.held, thought.changes)
        if thought.whole:
            thought.changes = dict(self.held)
        self._last_tick, self._fresh = tick, False
        return thought

    def observe_brain(
        self, tick: int, tree: int, brain: Brain, senses: Collection[str], whole: bool = False
    ) -> Thought:
        thought = self.observe(tick, tree, brain.trace.log, brain.values(), whole)
        thought.senses = read_senses(brain, senses)
        return thought


def read_senses(brain: Brain, names: Collection[str]) -> dict[str, Any]:
    declared, values = brain.tree.plan.declared, {}
    for name in names:
        if name in declared.senses:
            try:
                values[name] = snapshot(declared.senses[name].code(brain.agent))
            except Exception as error:  # looking must never stop a match
                values[name] = f"{type(error).__name__}: {error}"
        elif name in declared.constants:
            values[name] = snapshot(declared.constants[name])
    return values


def _same(old: Any, new: Any) -> bool:
    """A stored tuple comes back as a list, and nan differs from itself."""
    return bool(old == new) or repr(old).replace("[", "(").replace("]", ")") == repr(new)


def apply_changes(held: dict[str, Held], changes: Mapping[str, Held | None]) -> None:
    for key, change in changes.items():
        if change is None:
            held.pop(key, None)
        else:
            held[key] = change


class Lanes:
    """A tree's behaviours, for a timeline: its subtrees, and the actions that stand in none of them."""

    def __init__(self, outline: Outline) -> None:
        nodes = [node for node in outline.nodes if node.kind == "subtree" or (node.kind == "action" and not node.scope)]
        self.titles = list(dict.fromkeys(node.title for node in nodes))
        self._by_code = {node.index * STRIDE + end: node.title for node in nodes for end in (SUCCEEDED, STILL_RUNNING)}

    def active(self, log: Iterable[Any]) -> set[str]:
        return {self._by_code[entry] for entry in log if type(entry) is int and entry in self._by_code}
