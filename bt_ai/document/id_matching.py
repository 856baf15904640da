"""Matching the elements of two versions of a file, so that nodes keep their IDs through an outside save."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable

from bt_ai.document.element import Element


def carry_ids(old: Element, new: Element) -> None:
    """Give each element of `new` the ID of the element of `old` that it most likely was, in linear time."""
    shapes: dict[Hashable, int] = {}
    subtree_shape: dict[Element, int] = {}
    for element in reversed([*old.walk(), *new.walk()]):
        shape = (_tag_and_attributes(element), tuple(subtree_shape[child] for child in element.children))
        subtree_shape[element] = shapes.setdefault(shape, len(shapes))
    match_keys: list[Callable[[Element], Hashable]] = [subtree_shape.__getitem__, _tag_and_attributes, _tag_and_name]
    unmatched = dict.fromkeys([*old.walk(), *new.walk()])

    def pair(olds: list[Element], news: list[Element], match_key: Callable[[Element], Hashable]) -> None:
        candidates: dict[Hashable, deque[Element]] = defaultdict(deque)
        for element in olds:
            if element in unmatched:
                candidates[match_key(element)].append(element)
        for element in news:
            if element in unmatched and (alike := candidates.get(match_key(element))):
                while alike and alike[0] not in unmatched:
                    alike.popleft()
                if alike:
                    join(alike.popleft(), element)

    def join(before: Element, after: Element) -> None:
        after.id = before.id
        del unmatched[before], unmatched[after]
        for match_key in match_keys:
            pair(before.children, after.children, match_key)
        if len(before.children) == len(after.children):
            for was, now in zip(before.children, after.children, strict=True):
                if was in unmatched and now in unmatched and was.tag == now.tag:
                    join(was, now)

    join(old, new)
    for match_key in match_keys[:2]:  # what is left has moved to another parent, or is new
        pair(list(old.walk()), list(new.walk()), match_key)


def _tag_and_attributes(element: Element) -> Hashable:
    return element.tag, tuple(sorted(element.attributes.items()))


def _tag_and_name(element: Element) -> Hashable:
    return element.tag, element.get("ID"), element.get("name")
