"""A tree as plain data: all that a picture, an explanation or a recording needs to know of it."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Literal

from msgspec import Struct

from bt_ai.document.disabling import is_disabled
from bt_ai.errors import Error, choices

KINDS = ("control", "decorator", "condition", "action", "subtree", "unknown")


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
    tree: str = ""
    """The ID of the tree that a SubTree calls."""

    @property
    def disabled(self) -> bool:
        return is_disabled(self.conditions)


class Outline(Struct):
    name: str
    nodes: list[OutlineNode]
    note: str = ""

    def validate(self) -> None:
        """For an outline that came from a file or a socket: raise ValueError unless it is a tree."""
        for index, node in enumerate(self.nodes):
            below = all(
                index < child < len(self.nodes) and self.nodes[child].parent == index for child in node.children
            )
            if node.index != index or not -1 <= node.parent < index or not below or node.kind not in KINDS:
                raise ValueError(f"node {index} is out of place")

    def named(self, name: str) -> list[OutlineNode]:
        """The nodes that a person may mean: by name, else by label or subtree, else by tag, or by `file.xml:12`.

        `a/b` is a `b` somewhere below an `a`.
        """
        meanings: list[Callable[[OutlineNode], str]] = [lambda node: node.title, lambda node: node.tree]
        meanings += [lambda node: node.tag, lambda node: f"{PurePath(node.file).name}:{node.line}"]
        for meaning in meanings:
            if found := [node for node in self.nodes if name and meaning(node) == name]:
                indices = {node.index for node in found}
                return [node for node in found if not (node.parent in indices and self.nodes[node.parent].tree)]
        above, slash, below = name.rpartition("/")
        tops = {node.index for node in self.named(above)} if slash else set()
        return [node for node in self.named(below) if tops.intersection(self.ancestors(node.index))] if tops else []

    def at(self, key: tuple[int, ...]) -> list[OutlineNode]:
        """A key without the calls that lead to it stands for every call."""
        return [node for node in self.nodes if node.key[-len(key) :] == key]

    def require(self, name: str) -> list[OutlineNode]:
        if found := self.named(name):
            return found
        known = dict.fromkeys(text for node in self.nodes for text in (node.title, node.tag))
        raise Error(f"the tree '{self.name}' has no node '{name}'", hint=choices(name, known, "its nodes"))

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
