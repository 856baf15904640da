"""The brains of a game, each under a name that no other has."""

from collections import Counter
from contextlib import suppress
from typing import Any
from weakref import ref

from bt_ai.captured_values import key_text
from bt_ai.engine import live_brains


class AgentRegistry:
    """Of brains that share a name the second is `name 2`. A brain keeps its name for as long as it lives."""

    def __init__(self) -> None:
        self.brains: dict[str, ref[Any]] = {}
        self._names: dict[ref[Any], str] = {}
        self._counted: list[ref[Any]] | None = None

    def refresh(self) -> bool:
        """Tell whether any brain has come or gone."""
        if (references := live_brains.references()) == self._counted:
            return False
        self._counted = references
        self._names = {each: self._names[each] for each in references if each in self._names}
        self.brains = {name: each for each, name in self._names.items()}
        tried: Counter[str] = Counter()
        for each in references:
            if each not in self._names and (brain := each()) is not None:
                name = stem = key_text(brain.name) or "agent"
                while name in self.brains:
                    tried[stem] += 1
                    name = f"{stem} {tried[stem] + 1}"
                self._names[each], self.brains[name] = name, each
        return True

    def brain(self, name: str) -> Any:
        """None if it is gone."""
        return self.brains[name]() if name in self.brains else None

    def name(self, brain: Any) -> str:
        """A game may also name an agent, or a brain that has gone."""
        with suppress(Exception):
            return self._names.get(ref(brain)) or key_text(brain.name)
        return key_text(brain)
