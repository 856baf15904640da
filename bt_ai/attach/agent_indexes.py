"""Gives each agent of an attached game an index in the recording's list of agents, as agents come and go."""

from collections.abc import Collection

from bt_ai.debug.records import AgentInfo, Header
from bt_ai.shapes import NOWHERE, UNIT


class AgentIndexes:
    """The slot of an agent that goes without ever being watched is reused, so a long game does not fill the list."""

    def __init__(self, header: Header) -> None:
        self._header = header
        self._slots: dict[str, int] = {}
        self._living: list[str] = []

    def update(self, names: list[str], kept: Collection[str]) -> None:
        """Give each living agent a slot, and record deaths. Those in `kept` keep their slots."""
        header, living, kept = self._header, set(names), {*kept, *self._header.followed}
        for name in kept.intersection(self._slots):
            if (name in living) != (header.dead_since(name, header.last_tick + 1) is None):
                header.deaths.setdefault(name, []).append(header.last_tick + 1)
        gone = [name for name in self._slots if name not in living and name not in kept]
        for name in names:
            if name not in self._slots and gone:
                self._slots[name] = self._slots.pop(gone.pop())
                header.agents[self._slots[name]] = AgentInfo(name)
            self.agent(name)
        for name in gone:
            header.deaths[name] = [0]
        for name in header.deaths.keys() - kept - set(gone):
            del header.deaths[name]
        self._living = names

    def agent(self, name: str) -> AgentInfo:
        if name not in self._slots:
            self._slots[name] = len(self._header.agents)
            self._header.agents.append(AgentInfo(name))
        return self._header.agents[self._slots[name]]

    def arrange(self, units: bytes) -> bytes:
        """Reorder a frame's units from the order of the living agents to that of the slots."""
        size = UNIT.size
        if len(units) != size * len(self._living):
            return b""
        arranged = bytearray(UNIT.pack(*NOWHERE) * len(self._header.agents))
        for at, name in enumerate(self._living):
            arranged[self._slots[name] * size : (self._slots[name] + 1) * size] = units[at * size : (at + 1) * size]
        return bytes(arranged)
