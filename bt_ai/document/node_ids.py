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
    repeated: set[Element] = set()
    stack = [(child, root, 0, 0) for child in reversed(root.children)]
    while stack:
        element, parent, tree, named_ancestor = stack.pop()
        attributes, children = element.attributes, element.children
        identity: tuple[object, ...]
        if (name := attributes.get("name")) and parent is not root:
            identity = tree, element.tag, attributes.get("ID"), name
        elif children or parent is root:
            identity = ids[parent], element.tag, attributes.get("ID"), element in repeated and _first_leaf(element)
        else:
            identity = named_ancestor, element.tag, *sorted(attributes.items())
        if identity in seen:
            identity = identity, ids[parent]
        seen[identity] = count = seen[identity] + 1 if identity in seen else 1
        ids[element] = own = _hash((identity, count))
        if children:
            repeated.update(_repeated_parents(children))
            tree, named_ancestor = tree or own, own if name or parent is root else named_ancestor
            stack += [(child, element, tree, named_ancestor) for child in reversed(children)]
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
