"""The units that a test speaks of, and what its scripts can read of them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bt_ai.debug.run import Run, require_agent
from bt_ai.debug.watches import Watch
from bt_ai.errors import Error, suggest
from bt_ai.match.tables import TomlFile
from bt_ai.match.toml_places import KeyPath
from bt_ai.outline import Outline

_OWN_NAMES = ("tick", "alive", "score", "travelled")


@contextmanager
def placed(file: TomlFile, where: KeyPath) -> Iterator[None]:
    """Give the line of a key to the errors that it causes."""
    try:
        yield
    except Error as error:
        raise file.error(where, error.message, error.hint) from error.__cause__


class Subject:
    """One unit of a run. Its state and senses can be read although it is dead or has no tree."""

    def __init__(self, run: Run, name: str) -> None:
        self._run, self._match = run, run.match
        if not name and len(run.match.brains) != 1:
            raise Error("this does not say which unit it is about", hint='add unit = "..."')
        agents = run.recording.header.agents
        agent = require_agent(agents, name or next(iter(run.match.brains)))
        self.name, self._team, self._seat = agent.name, agent.team, agents.index(agent)
        self._brain = run.match.brains.get(self.name)
        self._columns = ("x", "y", *run.match.world.columns)
        self._position: tuple[float, ...] | None = None
        self._travelled = 0.0
        run.follow([self.name])

    @property
    def outline(self) -> Outline:
        if self._brain is None:
            raise Error(f"{self.name} has no tree")
        return self._brain.tree.outline

    def keys(self) -> set[str]:
        """The keys that it has, or that its tree uses, as traces name them."""
        if self._brain is None:
            return set()
        used = {key for node in self.outline.nodes for key in node.keys.values()}
        return used.union(self._brain.values()) - self._match.scenario.nodes.senses.keys()

    def check(self, script: Watch) -> None:
        """Refuse a script that reads nothing, or a name that means nothing or several things."""
        if not script.names:
            raise Error(f'"{script.text}" reads nothing, so no match could change its result')
        nodes, keys = self._match.scenario.nodes, self.keys()
        plain = {*_OWN_NAMES, *self._columns, *nodes.senses, *nodes.constants, *keys}
        for name in (name for name in script.names if name not in plain):
            meanings = sorted(key for key in keys if key.endswith(f"/{name}"))
            if len(meanings) > 1:
                hint = "pass it out of the subtree through a port"
                raise Error(f"'{name}' could be any of {', '.join(meanings[:5])}", hint=hint)
            if not meanings:
                known = {each.rpartition("/")[2] for each in plain}
                raise Error(f"{self.name} has no key, sense or state called '{name}'", hint=suggest(name, known))

    def read(self, script: Watch) -> dict[str, Any]:
        """The values of the script's names, without the keys that are not set. Call it in every tick."""
        match, nodes = self._match, self._match.scenario.nodes
        state = dict(zip(self._columns, match.world.states()[self._seat], strict=True))
        position = state["x"], state["y"]
        self._travelled += math.dist(position, self._position or position)
        self._position = position
        own = match.tick, match.world.alive()[self._seat], match.world.scores().get(self._team, 0), self._travelled
        board = self._brain.values() if self._brain else {}
        known = {**dict(zip(_OWN_NAMES, own, strict=True)), **state, **nodes.constants, **board}
        values = {}
        for name in script.names:
            if name in nodes.senses:
                values[name] = self._sense(name)
            elif name in known:
                values[name] = known[name]
            elif inner := next((key for key in board if key.endswith(f"/{name}")), None):
                values[name] = board[inner]
        return values

    def _sense(self, name: str) -> Any:
        try:
            return self._match.scenario.nodes.senses[name].code(self._match.world.members[self._seat].agent)
        except Exception as error:
            raise Error(f"the sense '{name}' raised {type(error).__name__}: {error}") from error
