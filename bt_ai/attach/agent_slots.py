"""The agents of an attached game, which come and go, in the fixed seats of a recording."""

from collections.abc import Collection

from bt_ai.debug.records import AgentInfo, Header
from bt_ai.shapes import NOWHERE, UNIT


class AgentSlots:
    """Whoever goes without ever having been watched gives up the seat, so a long game does not fill the list."""

    def __init__(self, header: Header) -> None:
        self._header = header
        self._seats: dict[str, int] = {}
        self._living: list[str] = []

    def seat(self, names: list[str], kept: Collection[str]) -> None:
        header, living, kept = self._header, set(names), {*kept, *self._header.followed}
        for name in kept.intersection(self._seats):
            if (name in living) != (header.dead_since(name, header.last_tick + 1) is None):
                header.deaths.setdefault(name, []).append(header.last_tick + 1)
        gone = [name for name in self._seats if name not in living and name not in kept]
        for name in names:
            if name not in self._seats and gone:
                self._seats[name] = self._seats.pop(gone.pop())
                header.agents[self._seats[name]] = AgentInfo(name)
            self.agent(name)
        for name in gone:
            header.deaths[name] = [0]
        for name in header.deaths.keys() - kept - set(gone):
            del header.deaths[name]
        self._living = names

    def agent(self, name: str) -> AgentInfo:
        if name not in self._seats:
            self._seats[name] = len(self._header.agents)
            self._header.agents.append(AgentInfo(name))
        return self._header.agents[self._seats[name]]

    def arrange(self, units: bytes) -> bytes:
        """From the order of the living to that of the seats."""
        size = UNIT.size
        if len(units) != size * len(self._living):
            return b""
        arranged = bytearray(UNIT.pack(*NOWHERE) * len(self._header.agents))
        for at, name in enumerate(self._living):
            arranged[self._seats[name] * size : (self._seats[name] + 1) * size] = units[at * size : (at + 1) * size]
        return bytes(arranged)
