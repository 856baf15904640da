"""Outlines: trees as plain data, for pictures, explanations and recordings."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Literal

from msgspec import Struct

from bt_ai.document.disabling import is_disabled
from bt_ai.errors import Error, choices

KINDS = ("control", "decorator", "condition", "action", "subtree", "unknown")


class OutlineNode(Struct, omit_defaults=True):
    """One node of an outline."""

    index: int
    """Its position in the outline, where each node comes just before its descendants. Traces use this number."""
    key: tuple[int, ...]
    """The IDs of the SubTree calls that lead here, and then its own ID."""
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
        """Whether the file has the node switched off."""
        return is_disabled(self.conditions)


class Outline(Struct):
    """The nodes of a tree and of the subtrees that it calls, in depth-first order."""

    name: str
    nodes: list[OutlineNode]
    note: str = ""

    def validate(self) -> None:
        """Raise ValueError unless the nodes form a tree. Call it on outlines from a file or a socket."""
        for index, node in enumerate(self.nodes):
            below = all(
                index < child < len(self.nodes) and self.nodes[child].parent == index for child in node.children
            )
            if node.index != index or not -1 <= node.parent < index or not below or node.kind not in KINDS:
                raise ValueError(f"node {index} does not fit its parent or children")

    def named(self, name: str) -> list[OutlineNode]:
        """The nodes with that title, else that subtree ID, else that tag, else that location (`file.xml:12`).

        `a/b` is a `b` somewhere below an `a`.
        """
        labels: list[Callable[[OutlineNode], str]] = [lambda node: node.title, lambda node: node.tree]
        labels += [lambda node: node.tag, lambda node: f"{PurePath(node.file).name}:{node.line}"]
        for label in labels:
            if found := [node for node in self.nodes if name and label(node) == name]:
                indices = {node.index for node in found}
                return [node for node in found if not (node.parent in indices and self.nodes[node.parent].tree)]
        above, slash, below = name.rpartition("/")
        tops = {node.index for node in self.named(above)} if slash else set()
        return [node for node in self.named(below) if tops.intersection(self.ancestors(node.index))] if tops else []

    def at(self, key: tuple[int, ...]) -> list[OutlineNode]:
        """The node with that key. A key that lacks the leading SubTree calls matches the node in every call."""
        found = [node for node in self.nodes if node.key[-len(key) :] == key]
        return [node for node in found if node.key == key] or found  # files whose trees have no ID can share node IDs

    def require(self, name: str) -> list[OutlineNode]:
        """Like `named`, but raise an `Error` if there is none."""
        if found := self.named(name):
            return found
        known = dict.fromkeys(text for node in self.nodes for text in (node.title, node.tag))
        raise Error(f"the tree '{self.name}' has no node '{name}'", hint=choices(name, known, "its nodes"))

    def ancestors(self, index: int) -> list[int]:
        """The indexes of a node's ancestors, from its parent up to the root."""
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
