"""Turning what a watched agent just did into a record."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from msgspec import msgpack

from bt_ai.captured_values import PLAIN, CapturedObject, capture, error_text, key_text, same
from bt_ai.debug.name_resolution import NAME_TABLE, name_table, scopes_of
from bt_ai.debug.records import CHUNK_TICKS, AgentTick, BlackboardEntry, apply_changes
from bt_ai.debug.serialization import encode
from bt_ai.debug.timeline import Lanes as Lanes
from bt_ai.engine.brain import Brain
from bt_ai.nodes.declaration import Sense
from bt_ai.shapes import Shape
from bt_ai.trace import DRAWING, REASON, UNSET, WRITE, Trace

_SHAPES = msgpack.Decoder(list[Shape])


class Observer:
    """Follows one agent's blackboard, so that it also sees what the game wrote and what changed in place."""

    def __init__(self, held: Mapping[str, BlackboardEntry] | None = None) -> None:
        self.held: dict[str, BlackboardEntry] = dict(held or {})
        self._last_tick: int | None = None
        self._fresh = held is None

    def observe(
        self, tick: int, tree: int, log: Iterable[Any], values: Mapping[str, Any], whole: bool = False
    ) -> AgentTick:
        thought = AgentTick(tree, [], {}, whole or self._last_tick != tick - 1 or not tick % CHUNK_TICKS)
        writes = False
        for entry in log:
            if type(entry) is not int and entry[0] == DRAWING:
                _add_drawing(thought, entry[2])
            else:
                writes = writes or (type(entry) is not int and entry[0] == WRITE)
                thought.log.append(entry)
        steps = Trace(thought.log).steps if writes else ()
        writers = {step.key: step.node for step in steps if step.happening in (WRITE, UNSET)}
        values = _snapshots(values)
        for key, value in values.items():
            old = self.held.get(key)
            differs = old is None or not (old.value is value or same(old.value, value))
            if key in writers:
                thought.changes[key] = BlackboardEntry(value, tick, tree, writers[key])
            elif differs:
                thought.changes[key] = BlackboardEntry(value, -1 if self._fresh else tick)
            if differs and (key in writers or not self._fresh):
                thought.changed.append(key)
        for key in self.held.keys() - values.keys() - {NAME_TABLE}:
            thought.changes[key] = None
            thought.changed.append(key)
        apply_changes(self.held, thought.changes)
        if thought.whole:
            thought.changes = dict(self.held)
        self._last_tick, self._fresh = tick, False
        return thought

    def observe_brain(
        self, tick: int, tree: int, brain: Brain, senses: Collection[str], whole: bool = False
    ) -> AgentTick:
        thought = self.observe(tick, tree, brain.trace.log, brain.values(), whole)
        if isinstance(brain, Brain) and self.held.get(NAME_TABLE) != (
            table := BlackboardEntry(name_table(brain.tree.plan))
        ):
            thought.changes[NAME_TABLE] = self.held[NAME_TABLE] = table
        thought.senses = read_senses(brain, senses)
        return thought


def _add_drawing(thought: AgentTick, shapes: Any) -> None:
    """One that could not be read back would spoil the whole tick's record, so the node gets a reason in its place."""
    try:
        thought.drawings.append((len(thought.log), _SHAPES.decode(encode(shapes))))
    except Exception as error:
        thought.log.append((REASON, "it drew what is not a shape ({error})", {"error": error_text(error)}))


def _snapshots(values: Mapping[str, Any]) -> dict[str, Any]:
    """Distinct objects that look alike are numbered, so that a script can tell them apart."""
    copies, alike = {}, dict[str, list[int]]()
    for key, value in values.items():
        copy = value if type(value) in PLAIN else capture(value)
        if type(copy) is CapturedObject:
            if id(value) not in (identities := alike.setdefault(copy, [])):
                identities.append(id(value))
            if number := identities.index(id(value)):
                may_be_equal = getattr(type(value), "__eq__", None) is not object.__eq__
                copy = CapturedObject(f"{copy} #{number + 1}", copy.truth, may_be_equal)
        copies[key if type(key) is str else key_text(key)] = copy
    return copies


def read_senses(brain: Brain, names: Collection[str]) -> dict[str, Any]:
    """The senses that these names stand for, at the top or in any subtree."""
    scopes, values = scopes_of(brain.tree.plan) if names else (), {}
    for source in (scope.find_in_script(name) for name in sorted(names) for scope in scopes):
        if isinstance(source, Sense) and source.name not in values:
            try:
                values[source.name] = capture(source.code(brain.agent))
            except Exception as error:  # looking must never stop a match
                values[source.name] = CapturedObject(error_text(error))
    return values
