"""Breakpoints. They read records only, so they work alike on a live match, a recording and an attached game."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Literal, NamedTuple

from bt_ai.captured_values import show
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.records import REFUSED, NodeKey
from bt_ai.debug.watches import NotSet, watch
from bt_ai.engine.argument_checks import require
from bt_ai.errors import Error, choices
from bt_ai.match.world import Event
from bt_ai.outline import Outline
from bt_ai.trace import ENTRIES, WRITE, TraceEventKind

Kind = Literal["start", "success", "failure", "halt", "key", "event"]
NODE_KINDS = {
    "start": (TraceEventKind.START, "starts"),
    "success": (TraceEventKind.SUCCESS, "succeeds"),
    "failure": (TraceEventKind.FAILURE, "fails"),
    "halt": (TraceEventKind.HALTED, "is halted"),
}
_REMEMBERED_HITS = 20_000


@dataclass(eq=False)
class Breakpoint:
    """A rule that stops the debugger at a node's start, result or halt, a change of a key, or a world's event."""

    kind: Kind
    """One of "start", "success", "failure", "halt", "key" and "event"."""
    target: str
    """The name of a node, a key of the blackboard, or a kind of event."""
    node: NodeKey = ()
    """The node's key, used in place of its name. Without the subtree calls in front, it matches in every call."""
    agent: str | None = None
    """None means any agent."""
    condition: str = ""
    """A script that must be true at the end of the tick."""
    from_hit: int = 1
    """The first hit that stops."""
    log_only: bool = False
    enabled: bool = True
    hits: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        for name in ("kind", "target", "condition"):
            require(getattr(self, name), str, f"a breakpoint's {name}", "text")
        require(self.node, tuple, "a breakpoint's node", "the key of a node of the outline")
        require(self.agent, (str, type(None)), "a breakpoint's agent", "a name")
        require(self.from_hit, Integral, "a breakpoint's from_hit", "a whole number")
        self.log_only = bool(self.log_only)
        if self.kind not in (kinds := (*NODE_KINDS, "key", "event")):
            raise Error(f"there is no breakpoint on '{self.kind}'", hint=choices(self.kind, kinds))
        self.senses = watch(self.condition).names if self.condition.strip() else ()
        self._nodes_by_outline: dict[int, tuple[Outline, list[int]]] = {}
        self._counts: deque[tuple[int, int]] = deque(maxlen=_REMEMBERED_HITS)
        """The tick of each hit, with the count before it."""

    @property
    def watches_everyone(self) -> bool:
        """Whether every agent must be watched for it."""
        return self.agent is None and (self.kind != "event" or bool(self.condition))

    def _count(self, tick: int) -> None:
        self._counts.append((tick, self.hits))
        self.hits += 1

    def rewind(self, tick: int) -> None:
        """Forget the hits from that tick on, so that going over them again does not count them twice."""
        while self._counts and self._counts[-1][0] >= tick:
            self.hits = self._counts.pop()[1]
        if not self._counts:
            self.hits = 0

    def __str__(self) -> str:
        what = {"key": "{} changes", "event": "event {}"}.get(self.kind) or "'{}' " + NODE_KINDS[self.kind][1]
        text = what.format(self.target) + (f", if {self.condition}" if self.condition else "")
        text += f", from hit {self.from_hit}" if self.from_hit > 1 else ""
        return f"{text}, for {self.agent or 'any agent'}" + (", log only" if self.log_only else "")

    def nodes(self, outline: Outline) -> list[int]:
        """The indexes of the nodes that it is set on."""
        if self.kind not in NODE_KINDS:
            return []
        if self.node:
            return [node.index for node in outline.at(self.node)]
        return [node.index for node in outline.named(self.target)]

    def _matches(self, view: AgentView) -> Iterator[tuple[int | None, int | None, str]]:
        """The node, trace position and description of each match in a tick, before the condition is applied."""
        if self.kind == "key":
            for key in view.record.changed:
                if self.target in (key, key.rpartition("/")[2]):
                    entry = view.blackboard().get(key)
                    writes = [at for at, e in enumerate(view.trace) if e.kind == WRITE and e.key == key]
                    node = view.trace.events[writes[-1]].node if writes else -1
                    text = f"{key} becomes {show(entry.value)}" if entry else f"{key} is removed"
                    yield (node, writes[-1], text) if node >= 0 else (None, None, text)
        elif self.kind in NODE_KINDS:
            kind, verb = NODE_KINDS[self.kind]
            if id(view.outline) not in self._nodes_by_outline:
                self._nodes_by_outline[id(view.outline)] = view.outline, self.nodes(view.outline)
            for node in self._nodes_by_outline[id(view.outline)][1]:
                if view.has(node, kind) and (at := view.trace.position(node, kind, self.kind == "start")) is not None:
                    yield node, at, f"'{view.outline.nodes[node].title}' {verb}"


class Hit(NamedTuple):
    """One occurrence of a breakpoint, or of a node's exception."""

    tick: int
    agent: str
    text: str
    stops: bool = True
    node: NodeKey = ()
    step: int | None = None
    """The position in the agent's trace."""

    def __str__(self) -> str:
        return f"tick {self.tick}, {self.agent}: {self.text}" if self.agent else f"tick {self.tick}: {self.text}"


def find_hits(
    breakpoints: Iterable[Breakpoint], tick: int, views: dict[str, AgentView], events: Sequence[Event]
) -> list[Hit]:
    """The hits of one tick. It updates the breakpoints' counts."""
    hits = [_error_hit(view) for view in views.values() if view.record.error]
    hits += [Hit(tick, "", event.text, stops=False) for event in events if event.kind == REFUSED]
    for point in breakpoints:
        if point.enabled:
            point.rewind(tick)
            for agent, node, step, text in _all_matches(point, views, events):
                hits += _apply_condition(point, Hit(tick, agent, text, step=step), views.get(agent), node)
    return hits


def _error_hit(view: AgentView) -> Hit:
    """The hit for an exception. The node that raised it is the innermost of those that never ended."""
    unfinished = [index for index, status in view.trace.statuses().items() if status in ENTRIES]
    return Hit(view.tick, view.agent, view.record.error, node=view.outline.nodes[max(unfinished, default=0)].key)


def _all_matches(
    point: Breakpoint, views: dict[str, AgentView], events: Sequence[Event]
) -> Iterator[tuple[str, int | None, int | None, str]]:
    if point.kind == "event":
        for event in events:
            if event.kind == point.target and (point.agent is None or point.agent in event.units):
                yield point.agent or next(iter(event.units), ""), None, None, event.text
        return
    for view in views.values() if point.agent is None else filter(None, [views.get(point.agent)]):
        yield from ((view.agent, *match) for match in point._matches(view))


def _apply_condition(point: Breakpoint, hit: Hit, view: AgentView | None, node: int | None) -> list[Hit]:
    if view and node is not None:
        hit = hit._replace(node=view.outline.nodes[node].key)
    try:
        if point.condition.strip() and not (view and watch(point.condition).holds(view, node)):
            return []
    except NotSet:
        return []
    except Error as error:  # a condition that cannot be evaluated must not pass for one that is false
        return [hit._replace(text=f"{hit.text}, but its condition cannot be evaluated: {error}")]
    point._count(hit.tick)
    return [hit._replace(stops=not point.log_only)] if point.hits >= point.from_hit else []
