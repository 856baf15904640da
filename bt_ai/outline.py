"""A tree as plain data: all that a picture, an explanation or a recording needs to know of it."""

from typing import Literal

from msgspec import Struct

DISABLED_PREFIX = "true || ("
"""A node is disabled by `_skipIf="true"`, which BehaviorTree.CPP honours. This keeps a `_skipIf` that it had before."""


class OutlineNode(Struct, omit_defaults=True):
    index: int
    """Its position in the outline, where each node comes just before its descendants. Traces use this number."""
    key: tuple[int, ...]
    """The IDs of the SubTree calls that lead here, and its own. It lasts through edits and reloads."""
    tag: str
    kind: str
    title: str
    file: str
    line: int
    parent: int = -1
    children: list[int] = []
    name: str = ""
    details: list[str] = []
    """Its parameters in words, where the title does not have them."""
    conditions: dict[str, str] = {}
    ports: dict[str, str] = {}
    """The text of each port that the file sets."""
    keys: dict[str, str] = {}
    """The key or sense, as traces name it, behind each name that it uses."""
    flow: Literal["", "sequence", "fallback"] = ""
    reactive: bool = False
    missing: bool = False
    icon: str = ""
    note: str = ""
    scope: str = ""

    @property
    def disabled(self) -> bool:
        return (
            self.conditions.get("_skipIf", "").startswith(DISABLED_PREFIX) or self.conditions.get("_skipIf") == "true"
        )


class Outline(Struct):
    name: str
    nodes: list[OutlineNode]
    note: str = ""

    def ancestors(self, index: int) -> list[int]:
        """From the parent up to the root."""
        found = []
        while (index := self.nodes[index].parent) >= 0:
            found.append(index)
        return found


_CONDITION_WORDS = {
    "_failureIf": "fail if",
    "_successIf": "succeed if",
    "_skipIf": "skip if",
    "_while": "while",
    "_onSuccess": "on success",
    "_onFailure": "on failure",
    "_post": "afterwards",
    "_onHalted": "on halt",
}


def condition_words(attribute: str) -> str:
    return _CONDITION_WORDS.get(attribute, attribute.lstrip("_"))
