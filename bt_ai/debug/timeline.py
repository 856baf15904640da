"""The timeline's data: its lanes, the spans in them, and its events."""

from typing import NamedTuple

from bt_ai.outline import Outline
from bt_ai.trace import EventFilter, Log, TraceEventKind


class TimelineSpan(NamedTuple):
    """The ticks from `first` to `last`, in all of which a lane was active."""

    lane: str
    first: int
    last: int


class TimelineEvent(NamedTuple):
    """An event of the world that concerns one agent."""

    tick: int
    agent: str
    kind: str
    text: str


class Lanes:
    """The lanes of one tree: one for each subtree, and one for each action outside all subtrees."""

    def __init__(self, outline: Outline) -> None:
        nodes = [node for node in outline.nodes if node.kind == "subtree" or (node.kind == "action" and not node.scope)]
        self.titles = list(dict.fromkeys(node.title for node in nodes))
        self._nodes = outline.nodes
        self._has_success_if = any("_successIf" in node.conditions for node in nodes)
        self._activity = EventFilter((node.index for node in nodes), (TraceEventKind.SUCCESS, TraceEventKind.RUNNING))

    def active(self, log: Log) -> set[str]:
        """The lanes whose nodes ran in that tick, and did not fail."""
        return {self._nodes[node].title for node, _ in self._activity.find(log, ran=self._has_success_if)}
