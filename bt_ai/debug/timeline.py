"""The timeline's data: its lanes, the spans in them, and its events."""

from typing import NamedTuple

import msgspec

from bt_ai.debug.database import Database
from bt_ai.debug.records import CHUNK_TICKS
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


class SpanStore:
    """The spans of a recording. None crosses the start of a chunk, which bounds the search for those in a range."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._growing: dict[tuple[str, str], list[int]] = {}
        """The first and last tick of the latest span, by agent and lane."""

    def add(self, agent: str, tick: int, lanes: set[str]) -> None:
        for lane in lanes:
            span = self._growing.get((agent, lane))
            if span and (span[1] == tick or (span[1] == tick - 1 and tick % CHUNK_TICKS)):
                span[1] = tick
                continue
            if span:
                self._write(agent, lane, span)
            self._growing[agent, lane] = [tick, tick]

    def between(self, agent: str, first: int, last: int) -> list[TimelineSpan]:
        self.flush()
        query = "SELECT lane, first, last FROM spans WHERE agent = ? AND first BETWEEN ? AND ? ORDER BY first"
        with self._database.reporting_damage():
            return msgspec.convert(self._database.execute(query, agent, first - CHUNK_TICKS, last), list[TimelineSpan])

    def delete_after(self, tick: int) -> None:
        self._database.execute("DELETE FROM spans WHERE first > ?", tick)
        self._database.execute("UPDATE spans SET last = min(last, ?)", tick)

    def flush(self) -> None:
        for (agent, lane), span in self._growing.items():
            self._write(agent, lane, span)

    def _write(self, agent: str, lane: str, span: list[int]) -> None:
        self._database.execute("INSERT OR REPLACE INTO spans VALUES (?, ?, ?, ?)", agent, span[0], lane, span[1])
