"""The values of a unit that a test's scripts can read: its state, senses and blackboard."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bt_ai.captured_values import error_text
from bt_ai.debug.match_recorder import MatchRecorder, require_agent
from bt_ai.debug.name_resolution import meanings, resolve
from bt_ai.debug.watches import Watch
from bt_ai.errors import Error, suggest
from bt_ai.match.toml_file import TomlFile
from bt_ai.match.toml_lines import KeyPath
from bt_ai.nodes.declaration import Sense
from bt_ai.outline import Outline
from bt_ai.plan.scope import Address, Constant, Scope, Source
from bt_ai.script.operators import describe, equal

OWN_NAMES = ("tick", "alive", "score", "travelled")
_STATE_PREFIX = "state_"
"""`state_x` is always the unit's own x, as `@x` is always the tree's."""


@contextmanager
def located_at(file: TomlFile, where: KeyPath) -> Iterator[None]:
    """Give the line of a key to the errors that it causes."""
    try:
        yield
    except Error as error:
        raise file.error(where, error.message, error.hint) from error.__cause__


class UnitValues:
    """The values of one unit. Its state and senses can be read even if it is dead or has no tree."""

    def __init__(self, recorder: MatchRecorder, name: str) -> None:
        self._match = recorder.match
        agents = recorder.recording.header.agents
        agent = require_agent(agents, recorder.match.unit_named(name))
        self.name, self._team, self._index = agent.name, agent.team, agents.index(agent)
        self._brain = recorder.match.brains.get(self.name)
        self._columns = ("x", "y", *recorder.match.world.columns)
        self._state_names = {*OWN_NAMES, *self._columns}
        self._scope = Scope(recorder.match.scenario.nodes)
        self._position: tuple[float, ...] | None = None
        self._travelled = 0.0
        recorder.follow([self.name])

    @property
    def outline(self) -> Outline:
        if self._brain is None:
            raise Error(f"{self.name} has no tree")
        return self._brain.tree.outline

    def keys(self) -> set[str]:
        """The keys that it has, or that its tree uses, as traces name them."""
        return self._match.keys_of(self.name)

    def check(self, script: Watch) -> None:
        """Refuse a script that reads nothing, or a name that means nothing or several things."""
        if not script.names:
            raise Error(f'"{script.text}" reads nothing, so no match could change its result')
        keys = self.keys()
        for name in script.names:
            if self._meaning(name, keys) is None:
                nodes = self._match.scenario.nodes
                known = {
                    each.rpartition("/")[2] for each in (*self._state_names, *nodes.senses, *nodes.constants, *keys)
                }
                raise Error(f"{self.name} has no key, sense or state called '{name}'", hint=suggest(name, known))

    def _meaning(self, name: str, keys: set[str]) -> Source | str | None:
        """What the tree means by the name, or else the name of a part of the unit's state."""
        if name in self._state_names:
            found = meanings(name, self._scope, keys)
            if found and isinstance(key := found[0], Address):
                for_key = f"@{name} for the key" if key.top else "pass the key out of its subtree under another name"
                hint = f"write {_STATE_PREFIX}{name} for the unit's {name}, or {for_key}"
                raise Error(f"'{name}' could be the {name} of {self.name} or the key '{key.key}'", hint=hint)
            return found[0] if found else name
        state = name.removeprefix(_STATE_PREFIX)
        return resolve(name, self._scope, keys) or (state if state in self._state_names else None)

    def read(self, script: Watch) -> dict[str, Any]:
        """The values of the script's names, without the keys that are not set. Call it in every tick."""
        state, keys, values = self._state(), self.keys(), dict[str, Any]()
        blackboard = self._brain.values() if self._brain else {}
        for name in script.names:
            match self._meaning(name, keys):
                case str(part):
                    values[name] = state[part]
                case Address(key) if key in blackboard:
                    values[name] = blackboard[key]
                case Constant(value):
                    values[name] = value
                case Sense() as sense:
                    values[name] = self._sense(sense)
            if name in state and self._may_differ(name) and not equal(values[name], state[name]):
                both = f"{describe(values[name])} to the tree, but the {name} of {self.name} is {describe(state[name])}"
                hint = f"write {_STATE_PREFIX}{name} for the unit's {name}, or @{name} for a sense"
                raise Error(f"'{name}' is {both}", hint=hint)
        return values

    def _may_differ(self, name: str) -> bool:
        """A world's sense and its column of the same name are one thing, even if one of them is rounded."""
        nodes = self._match.scenario.nodes
        from_world = name in self._columns and name in self._match.world.nodes.senses
        return (name in nodes.senses or name in nodes.constants) and not from_world

    def _state(self) -> dict[str, Any]:
        match = self._match
        state = dict(zip(self._columns, match.states()[self._index], strict=True))
        position = state["x"], state["y"]
        self._travelled += math.dist(position, self._position or position)
        self._position = position
        own = match.tick, match.world.alive()[self._index], match.scores().get(self._team, 0), self._travelled
        return {**dict(zip(OWN_NAMES, own, strict=True)), **state}

    def _sense(self, sense: Sense) -> Any:
        try:
            return sense.code(self._match.world.members[self._index].agent)
        except Exception as error:
            raise Error(f"the sense '{sense.name}' raised {error_text(error)}") from error
