"""The recorder of brains, which turns each tick of a watched brain into a record. It needs no world."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from msgspec import msgpack

from bt_ai.captured_values import PLAIN, CapturedObject, capture, error_text, key_text, same
from bt_ai.debug.agent_view import AgentView, RecordSource
from bt_ai.debug.name_resolution import NAME_TABLE, name_table, scopes_of
from bt_ai.debug.records import CHUNK_TICKS, AgentTick, BlackboardEntry, apply_changes
from bt_ai.debug.serialization import encode
from bt_ai.engine.hooks import WatchableBrain
from bt_ai.engine.tree import Tree
from bt_ai.errors import Error
from bt_ai.nodes.declaration import Sense
from bt_ai.shapes import Shape
from bt_ai.trace import UNSET, WRITE, Trace, extract_drawings, has_kind

_SHAPES = msgpack.Decoder(list[Shape])


class BrainRecorder:
    """Makes the records of any number of brains, each under a name. The caller stores or sends them.

    A record holds only the blackboard's changes, so this keeps a copy of each blackboard. Comparing with the copy also
    finds what the game wrote, and what changed in place.
    """

    def __init__(self, source: RecordSource) -> None:
        self._source = source
        self._blackboards: dict[str, dict[str, BlackboardEntry]] = {}
        self._kept: dict[str, int] = {}
        """For each agent, the last tick that was given to `keep`."""

    def record(
        self,
        agent: str,
        brain: WatchableBrain,
        tick: int,
        tree: int,
        senses: Collection[str] = (),
        error: Exception | None = None,
    ) -> AgentView:
        """The tick that a watched brain has just made. `tree` is the number of its tree in the source."""
        record = AgentTick(tree, [], {})
        record.log = extract_drawings(brain.trace.log, partial(_add_drawing, record))
        blackboard = self._add_changes(record, agent, tick, brain.values())
        if isinstance(brain.tree, Tree):  # a tree of py_trees objects has no scopes
            table = BlackboardEntry(name_table(brain.tree.plan))
            if blackboard.get(NAME_TABLE) != table:
                record.changes[NAME_TABLE] = blackboard[NAME_TABLE] = table
        record.senses = read_senses(brain, senses)
        if error is not None:
            record.error = str(error) if isinstance(error, Error) else error_text(error)
        return AgentView(self._source, agent, tick, record, blackboard)

    def keep(self, view: AgentView, after_gap: bool = False) -> AgentTick:
        """The agent's latest record, ready to be stored or sent.

        It gets the whole blackboard if it starts a chunk, or if its reader will lack the record of the previous tick:
        because that was not kept, or because the caller says so with `after_gap`.
        """
        record, tick = view.record, view.tick
        if after_gap or not tick % CHUNK_TICKS or self._kept.get(view.agent) not in (tick - 1, tick):
            record.changes, record.whole = dict(view.stored_entries()), True
        self._kept[view.agent] = tick
        return record

    def resume(self, view: AgentView) -> None:
        """Continue from an agent's stored tick, so that its keys keep their writers."""
        self._blackboards[view.agent] = dict(view.blackboard())

    def forget(self, agent: str) -> None:
        """Drop what is known of an agent that is no longer watched, or whose name another brain has taken."""
        self._blackboards.pop(agent, None)
        self._kept.pop(agent, None)

    def _add_changes(
        self, record: AgentTick, agent: str, tick: int, values: Mapping[str, Any]
    ) -> dict[str, BlackboardEntry]:
        """Put the blackboard's changes into the record, and return the updated copy of the blackboard."""
        is_first, blackboard = agent not in self._blackboards, self._blackboards.get(agent, {})
        events = Trace(record.log).events if has_kind(record.log, WRITE) else ()
        writers = {event.key: event.node for event in events if event.kind in (WRITE, UNSET)}
        values = _capture_all(values)
        for key, value in values.items():
            old = blackboard.get(key)
            differs = old is None or not (old.value is value or same(old.value, value))
            if key in writers:
                record.changes[key] = BlackboardEntry(value, tick, record.tree, writers[key])
            elif differs:
                record.changes[key] = BlackboardEntry(value, -1 if is_first else tick)
            if differs and (key in writers or not is_first):
                record.changed.append(key)
        for key in blackboard.keys() - values.keys() - {NAME_TABLE}:
            record.changes[key] = None
            record.changed.append(key)
        apply_changes(blackboard, record.changes)
        self._blackboards[agent] = blackboard
        return blackboard


def read_senses(brain: WatchableBrain, names: Collection[str]) -> dict[str, Any]:
    """The captured values of the senses that these names stand for, at the top or in any subtree."""
    scopes, values = scopes_of(brain.tree.plan) if names else (), {}
    for source in (scope.find_in_script(name) for name in sorted(names) for scope in scopes):
        if isinstance(source, Sense) and source.name not in values:
            try:
                values[source.name] = capture(source.code(brain.agent))
            except Exception as error:  # watching must never stop a match
                values[source.name] = CapturedObject(error_text(error))
    return values


def _add_drawing(record: AgentTick, position: int, shapes: Any) -> str | None:
    """Add a drawing, or return why not: one that could not be read back would spoil the whole record."""
    try:
        record.drawings.append((position, _SHAPES.decode(encode(shapes))))
    except Exception as error:
        return error_text(error)
    return None


def _capture_all(values: Mapping[str, Any]) -> dict[str, Any]:
    """Capture a blackboard. Distinct objects that look alike are numbered, so that a script can tell them apart."""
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
