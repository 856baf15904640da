"""The blackboard: the keys and values that an agent's nodes share."""

from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

from bt_ai.literal_text import plain


class Blackboard(MutableMapping[str, Any]):
    """A dictionary that counts writes. Give one `Blackboard` to several agents and they share it.

    >>> board = Blackboard({"hp": 3})
    >>> board["hp"] -= 1
    >>> dict(board)
    {'hp': 2}
    """

    __slots__ = ("entries", "writes")

    def __init__(self, entries: Mapping[str, Any] | None = None) -> None:
        self.entries: dict[str, Any] = dict(entries) if entries else {}
        self.writes: dict[str, int] = {}
        """How often each key has been written, which `WasEntryUpdated` and similar nodes compare."""

    def __getitem__(self, key: str) -> Any:
        return plain(self.entries[key])

    def __setitem__(self, key: str, value: Any) -> None:
        self.entries[key] = value
        self.writes[key] = self.writes.get(key, 0) + 1

    def __delitem__(self, key: str) -> None:
        del self.entries[key]

    def __contains__(self, key: object) -> bool:
        return key in self.entries

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        return f"Blackboard({self.entries!r})"
