"""Node IDs, derived from a file's content so that they are the same in every process and at any path.

An ID is a hash of as little as identifies the node, so that edits elsewhere leave it unchanged:

| Node | Identified by | If another node has the same, also by |
|---|---|---|
| with a name | its tree, type and name | its parent, unless it is the first |
| unnamed leaf | its nearest named ancestor, type and attributes | its parent, unless it is the first |
| unnamed parent | its parent and type | its first leaf |

Nodes that are still alike are numbered in file order.
"""

from collections import Counter
from hashlib import blake2b

from bt_ai.document.element import Element

_ID_BYTES = 6
"""Small enough for any JSON reader to keep an ID exact."""


def derive_ids(root: Element) -> dict[Element, int]:
    """The ID that each element gets when its file is opened. `root` is the file's top element."""
    ids = {root: _hash(root.tag)}
    seen: dict[tuple[object, ...], int] = {}

    def derive(identity: tuple[object, ...]) -> int:
        seen[identity] = count = seen.get(identity, 0) + 1
        return _hash((identity, count))

    for top in root.children:
        tree = ids[top] = derive((top.tag, top.get("ID")))
        named_ancestor = {top: tree}
        repeated: set[Element] = set()
        for element in top.walk():
            if (parent := element.parent) is not None and element is not top:
                name = element.attributes.get("name")
                identity: tuple[object, ...]
                if name:
                    identity = tree, *_type(element), name
                elif element.children:
                    identity = ids[parent], _type(element), _first_leaf(element) if element in repeated else ()
                else:
                    identity = named_ancestor[parent], element.tag, *sorted(element.attributes.items())
                ids[element] = derive((identity, ids[parent]) if identity in seen else identity)
                named_ancestor[element] = ids[element] if name else named_ancestor[parent]
            if len(element.children) > 1:
                repeated.update(_repeated_parents(element.children))
    return ids


def assign_ids(root: Element, used: set[int]) -> None:
    """Give each element that has no ID yet its derived one, or a substitute if that is in `used`. Add it to `used`."""
    for element, derived in derive_ids(root).items():
        if element.id < 0:
            element.id = unused_id(derived, used)


def unused_id(wanted: int, used: set[int]) -> int:
    """`wanted`, or a substitute if that is in `used`. The result is added to `used`."""
    while wanted in used:
        wanted = _hash((wanted, len(used)))
    used.add(wanted)
    return wanted


def _hash(value: object) -> int:
    return int.from_bytes(blake2b(ascii(value).encode(), digest_size=_ID_BYTES).digest())


def _type(element: Element) -> tuple[str, str]:
    return element.tag, element.attributes.get("ID", "")


def _repeated_parents(siblings: list[Element]) -> list[Element]:
    """The unnamed parents among `siblings` that share their type with another."""
    parents = [each for each in siblings if each.children and not each.attributes.get("name")]
    counts = Counter(map(_type, parents)) if len(parents) > 1 else None
    return [each for each in parents if counts[_type(each)] > 1] if counts else []


def _first_leaf(element: Element) -> tuple[object, ...]:
    """What identifies the first leaf or named node below an element."""
    while element.children and not element.attributes.get("name"):
        element = element.children[0]
    return *_type(element), element.attributes.get("name") or tuple(sorted(element.attributes.items()))
