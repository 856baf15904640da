"""The living brains of a game, under unique names."""

from collections import Counter
from contextlib import suppress
from weakref import ref

from bt_ai.captured_values import key_text
from bt_ai.engine import live_brains
from bt_ai.engine.hooks import WatchableBrain


class AgentRegistry:
    """The second brain with a name is listed as `name 2`. A brain keeps its name for as long as it lives."""

    def __init__(self) -> None:
        self.brains: dict[str, ref[WatchableBrain]] = {}
        self._names: dict[ref[WatchableBrain], str] = {}
        self._references: list[ref[WatchableBrain]] | None = None

    def refresh(self) -> bool:
        """Update the list, and return whether any brain has come or gone."""
        if (references := live_brains.references()) == self._references:
            return False
        self._references = references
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

    def brain(self, name: str) -> WatchableBrain | None:
        """The brain with that name, or None if it is gone."""
        return self.brains[name]() if name in self.brains else None

    def name(self, brain: WatchableBrain) -> str:
        """The name for a game's event, which may be given a brain, a closed brain, an agent or text."""
        with suppress(Exception):
            return self._names.get(ref(brain)) or key_text(brain.name)
        return key_text(brain)
