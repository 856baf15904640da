"""One agent at one tick, as the debugger shows it."""

from functools import cached_property
from typing import Any, Protocol

from bt_ai.captured_values import PLAIN
from bt_ai.debug.name_resolution import NAME_TABLE, recorded_scope
from bt_ai.debug.records import CHUNK_TICKS, AgentTick, BlackboardEntry, NodeKey, StoredTree, WorldTick, apply_changes
from bt_ai.debug.serialization import restore
from bt_ai.errors import Error, SourceLocation
from bt_ai.outline import Outline
from bt_ai.plan.scope import Scope
from bt_ai.shapes import Shape
from bt_ai.trace import ENTRIES, Trace, TraceEventKind, executed


class RecordSource(Protocol):
    """The place that an `AgentView` reads from: a `Recording`, or a subclass that knows only the trees."""

    @property
    def path(self) -> object:
        """The name for it in an error."""
        ...

    def tree(self, number: int) -> StoredTree: ...

    def thought(self, agent: str, tick: int) -> AgentTick | None:
        return None

    def moment(self, tick: int) -> WorldTick | None:
        return None


class AgentView:
    """`upto`, where a method takes it, is a number of the trace's steps: it asks for the state within the tick."""

    def __init__(
        self,
        recording: RecordSource,
        agent: str,
        tick: int,
        thought: AgentTick,
        held: dict[str, BlackboardEntry] | None = None,
    ) -> None:
        self.recording, self.agent, self.tick, self.thought, self._held = recording, agent, tick, thought, held
        self._stored_trace = Trace(thought.log)
        self.stored_tree = recording.tree(thought.tree)
        self.outline: Outline = self.stored_tree.outline

    @classmethod
    def at(cls, recording: RecordSource, agent: str, tick: int) -> "AgentView | None":
        """None where the agent did not think in that tick, or was not followed."""
        thought = recording.thought(agent, tick)
        return None if thought is None else cls(recording, agent, tick, thought)

    @cached_property
    def trace(self) -> Trace:
        try:
            trace = self._stored_trace.with_values(restore)
            if all(-1 <= step.node < len(self.outline.nodes) for step in trace.steps):
                return trace
        except (LookupError, TypeError):
            pass
        raise Error(f"the recording is damaged at tick {self.tick}", SourceLocation(str(self.recording.path)))

    def checked(self) -> "AgentView":
        """Itself, or an `Error` now for damage that would otherwise show only when the trace is first used."""
        _ = self.trace
        return self

    def earlier(self, ticks: int = 1) -> "AgentView | None":
        return AgentView.at(self.recording, self.agent, self.tick - ticks)

    @cached_property
    def executed(self) -> dict[int, int]:
        """The log's codes for the nodes that ran, as `trace.executed` gives them."""
        return executed(self.trace.log)

    def has(self, node: int, kind: int) -> bool:
        """`trace.has`, without the cost of decoding the trace."""
        return self._stored_trace.has(node, kind)

    def ran(self, node: int, kind: int) -> bool:
        """`trace.ran`, without the cost of decoding the trace."""
        return self.has(node, kind) and self.trace.ran(node, kind)

    def scope(self, node: int | None = None) -> Scope:
        """What names mean at that node, or at the top."""
        table = self.stored_entries().get(NAME_TABLE)
        data = table.value if table and type(table.value) is bytes else None
        return recorded_scope(data, self.stored_tree.senses, self.outline, node)

    @property
    def has_name_table(self) -> bool:
        return NAME_TABLE in self.stored_entries()

    def stored_entries(self) -> dict[str, BlackboardEntry]:
        if self._held is None:
            thoughts = [self.thought]
            while not thoughts[-1].whole and len(thoughts) <= CHUNK_TICKS:
                thoughts.append(
                    self.recording.thought(self.agent, self.tick - len(thoughts)) or AgentTick(0, [], {}, True)
                )
            self._held = {}
            for thought in reversed(thoughts):
                apply_changes(self._held, thought.changes)
        return self._held

    @cached_property
    def _final_blackboard(self) -> dict[str, BlackboardEntry]:
        return {
            key: held
            if type(held.value) in PLAIN
            else BlackboardEntry(restore(held.value), held.tick, held.tree, held.node)
            for key, held in self.stored_entries().items()
            if key != NAME_TABLE
        }

    def blackboard(self, upto: int | None = None) -> dict[str, BlackboardEntry]:
        if upto is None:
            return self._final_blackboard
        writes = [
            (at, step)
            for at, step in enumerate(self.trace)
            if step.happening in (TraceEventKind.WRITE, TraceEventKind.UNSET)
        ]
        before = earlier.blackboard() if writes and (earlier := self.earlier()) else {}
        held = dict(self._final_blackboard)
        apply_changes(held, {step.key: before.get(step.key) for _, step in writes})
        for at, step in writes:
            if at < upto:
                written = BlackboardEntry(step.value, self.tick, self.thought.tree, step.node)
                apply_changes(held, {step.key: written if step.happening is TraceEventKind.WRITE else None})
        return held

    def senses(self, upto: int | None = None) -> dict[str, Any]:
        """The senses that the tick read, and those that were read for watches."""
        reads = {step.key: step.value for step in self.trace.steps[:upto] if step.happening is TraceEventKind.READ}
        keys = self.blackboard().keys() | self.thought.changed
        senses: dict[str, Any] = restore(self.thought.senses)
        return senses | {name: value for name, value in reads.items() if name not in keys}

    def ports(self, node: int, upto: int | None = None) -> dict[str, Any]:
        """What a node read and wrote in this tick, by key."""
        touching = (TraceEventKind.READ, TraceEventKind.WRITE)
        return {s.key: s.value for s in self.trace.steps[:upto] if s.node == node and s.happening in touching}

    def drawings(self, upto: int | None = None) -> list[Shape]:
        return [shape for at, shapes in self.thought.drawings if upto is None or at <= upto for shape in shapes]

    def visit_order(self, upto: int | None = None) -> dict[int, int]:
        visited = dict.fromkeys(step.node for step in self.trace.steps[:upto] if step.happening in ENTRIES)
        return {node: number for number, node in enumerate(visited, 1)}

    def decides_as(self, other: "AgentView") -> bool:
        """An action counts as the same after it has been renamed, and after it has been replaced by its like."""
        mine, theirs = self.decision(), other.decision()
        return mine == theirs or self._titles(mine) == other._titles(theirs)

    def _titles(self, keys: frozenset[NodeKey]) -> set[tuple[str, str]]:
        return {(node.scope, node.title) for node in self.outline.nodes if node.key in keys}

    def decision(self) -> frozenset[NodeKey]:
        """The actions that it keeps running or, if there are none, those that succeeded."""
        nodes, statuses = self.outline.nodes, self.trace.statuses()
        actions = {
            index: status
            for index, status in statuses.items()
            if nodes[index].kind == "action"
            and ("_successIf" not in nodes[index].conditions or self.ran(index, status))
        }
        wanted = TraceEventKind.RUNNING if TraceEventKind.RUNNING in actions.values() else TraceEventKind.SUCCESS
        return frozenset(nodes[index].key for index, status in actions.items() if status is wanted)
