"""One agent at one tick, as the debugger shows it."""

from functools import cached_property
from typing import Any, Protocol

from msgspec import structs

from bt_ai.captured_values import PLAIN
from bt_ai.debug.name_resolution import NAME_TABLE, recorded_scope
from bt_ai.debug.records import CHUNK_TICKS, AgentTick, BlackboardEntry, NodeKey, StoredTree, WorldTick, apply_changes
from bt_ai.debug.serialization import restore
from bt_ai.errors import Error, SourceLocation
from bt_ai.outline import Outline
from bt_ai.plan.scope import Scope
from bt_ai.shapes import Shape
from bt_ai.trace import ENTRIES, READ, UNSET, WRITE, Trace, TraceEventKind


class RecordSource(Protocol):
    """The place that an `AgentView` reads from: a `Recording`, or a subclass that knows only the trees."""

    @property
    def path(self) -> object:
        """The name for it in an error."""
        ...

    def tree(self, number: int) -> StoredTree: ...

    def agent_tick(self, agent: str, tick: int) -> AgentTick | None:
        return None

    def world_tick(self, tick: int) -> WorldTick | None:
        return None


class AgentView:
    """The trace, blackboard and senses of one agent in one tick.

    With `upto`, a method gives the state within the tick, after that many events of the trace.
    """

    def __init__(
        self,
        recording: RecordSource,
        agent: str,
        tick: int,
        record: AgentTick,
        entries: dict[str, BlackboardEntry] | None = None,
    ) -> None:
        self.recording, self.agent, self.tick, self.record = recording, agent, tick, record
        self._entries = entries
        self._stored_trace = Trace(record.log)
        self.stored_tree = recording.tree(record.tree)
        self.outline: Outline = self.stored_tree.outline

    @classmethod
    def at(cls, recording: RecordSource, agent: str, tick: int) -> "AgentView | None":
        """Read a view from a recording. None if the agent did not tick then, or was not recorded."""
        record = recording.agent_tick(agent, tick)
        return None if record is None else cls(recording, agent, tick, record)

    @cached_property
    def trace(self) -> Trace:
        """The tick's trace."""
        try:
            trace = self._stored_trace.with_values(restore)
            if all(-1 <= event.node < len(self.outline.nodes) for event in trace.events):
                return trace
        except (LookupError, TypeError):
            pass
        raise Error(f"the recording is damaged at tick {self.tick}", SourceLocation(str(self.recording.path)))

    def checked(self) -> "AgentView":
        """This view, with its trace decoded now, so that damage raises its `Error` here and not at a later use."""
        _ = self.trace
        return self

    def earlier(self, ticks: int = 1) -> "AgentView | None":
        """The same agent that many ticks before, if it was recorded then."""
        return AgentView.at(self.recording, self.agent, self.tick - ticks)

    def has(self, node: int, kind: int) -> bool:
        """`trace.has`, without the cost of decoding the trace."""
        return self._stored_trace.has(node, kind)

    def ran(self, node: int, kind: int) -> bool:
        """`trace.ran`, without the cost of decoding the trace."""
        return self.has(node, kind) and self.trace.ran(node, kind)

    def scope(self, node: int | None = None) -> Scope:
        """The scope that gives names their meaning at that node, or at the top."""
        table = self.stored_entries().get(NAME_TABLE)
        data = table.value if table and type(table.value) is bytes else None
        return recorded_scope(data, self.stored_tree.senses, self.outline, node)

    @property
    def has_name_table(self) -> bool:
        """Whether the records hold the tree's scopes. Those of format 1 and of py_trees trees do not."""
        return NAME_TABLE in self.stored_entries()

    def stored_entries(self) -> dict[str, BlackboardEntry]:
        """The blackboard after the tick, in its stored form and with the name table."""
        if self._entries is None:
            records = [self.record]
            while not records[-1].whole and len(records) <= CHUNK_TICKS:
                earlier = self.recording.agent_tick(self.agent, self.tick - len(records))
                records.append(earlier or AgentTick(0, [], {}, whole=True))
            self._entries = {}
            for record in reversed(records):
                apply_changes(self._entries, record.changes)
        return self._entries

    @cached_property
    def _final_blackboard(self) -> dict[str, BlackboardEntry]:
        return {
            key: entry if type(entry.value) in PLAIN else structs.replace(entry, value=restore(entry.value))
            for key, entry in self.stored_entries().items()
            if key != NAME_TABLE
        }

    def blackboard(self, upto: int | None = None) -> dict[str, BlackboardEntry]:
        """Each key's value and last writer. A subtree's keys have its path in front, as in `inner/key`."""
        if upto is None:
            return self._final_blackboard
        writes = [(at, event) for at, event in enumerate(self.trace) if event.kind in (WRITE, UNSET)]
        before = earlier.blackboard() if writes and (earlier := self.earlier()) else {}
        entries = dict(self._final_blackboard)
        apply_changes(entries, {event.key: before.get(event.key) for _, event in writes})
        for at, event in writes:
            if at < upto:
                written = BlackboardEntry(event.value, self.tick, self.record.tree, event.node)
                apply_changes(entries, {event.key: written if event.kind == WRITE else None})
        return entries

    def senses(self, upto: int | None = None) -> dict[str, Any]:
        """The values of the senses that the tick read, and of those that were read for watches."""
        reads = {event.key: event.value for event in self.trace.events[:upto] if event.kind == READ}
        keys = self.blackboard().keys() | self.record.changed
        senses: dict[str, Any] = restore(self.record.senses)
        return senses | {name: value for name, value in reads.items() if name not in keys}

    def ports(self, node: int, upto: int | None = None) -> dict[str, Any]:
        """The values that a node read and wrote in this tick, by key."""
        return {e.key: e.value for e in self.trace.events[:upto] if e.node == node and e.kind in (READ, WRITE)}

    def drawings(self, upto: int | None = None) -> list[Shape]:
        """The shapes that the nodes drew in this tick."""
        return [shape for at, shapes in self.record.drawings if upto is None or at <= upto for shape in shapes]

    def visit_order(self, upto: int | None = None) -> dict[int, int]:
        """The rank of each visited node, from 1, by its index."""
        visited = dict.fromkeys(event.node for event in self.trace.events[:upto] if event.kind in ENTRIES)
        return {node: number for number, node in enumerate(visited, 1)}

    def decides_as(self, other: "AgentView") -> bool:
        """Whether both views have the same decision. A renamed action, or another of the same name, is the same."""
        mine, theirs = self.decision(), other.decision()
        return mine == theirs or self._titles(mine) == other._titles(theirs)

    def _titles(self, keys: frozenset[NodeKey]) -> set[tuple[str, str]]:
        return {(node.scope, node.title) for node in self.outline.nodes if node.key in keys}

    def decision(self) -> frozenset[NodeKey]:
        """The keys of the actions that are running or, if there are none, of those that succeeded."""
        nodes, statuses = self.outline.nodes, self.trace.statuses()
        actions = {
            index: status
            for index, status in statuses.items()
            if nodes[index].kind == "action"
            and ("_successIf" not in nodes[index].conditions or self.ran(index, status))
        }
        wanted = TraceEventKind.RUNNING if TraceEventKind.RUNNING in actions.values() else TraceEventKind.SUCCESS
        return frozenset(nodes[index].key for index, status in actions.items() if status is wanted)
