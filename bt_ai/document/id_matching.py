"""Carrying IDs over to a file that was changed elsewhere."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable

from bt_ai.document.element import Element


def carry_ids(old: Element, new: Element) -> None:
    """Give each element of `new` the ID of the element of `old` that it most likely was, in linear time."""
    shapes: dict[Hashable, int] = {}
    whole: dict[Element, int] = {}
    for element in reversed([*old.walk(), *new.walk()]):
        shape = (_own(element), tuple(whole[child] for child in element.children))
        whole[element] = shapes.setdefault(shape, len(shapes))
    likenesses: list[Callable[[Element], Hashable]] = [whole.__getitem__, _own, _named]
    unmatched = dict.fromkeys([*old.walk(), *new.walk()])

    def pair(olds: list[Element], news: list[Element], likeness: Callable[[Element], Hashable]) -> None:
        waiting: dict[Hashable, deque[Element]] = defaultdict(deque)
        for element in olds:
            if element in unmatched:
                waiting[likeness(element)].append(element)
        for element in news:
            if element in unmatched and (alike := waiting.get(likeness(element))):
                while alike and alike[0] not in unmatched:
                    alike.popleft()
                if alike:
                    join(alike.popleft(), element)

    def join(before: Element, after: Element) -> None:
        after.id = before.id
        del unmatched[before], unmatched[after]
        for likeness in likenesses:
            pair(before.children, after.children, likeness)
        if len(before.children) == len(after.children):
            for was, now in zip(before.children, after.children, strict=True):
                if was in unmatched and now in unmatched and was.tag == now.tag:
                    join(was, now)

    join(old, new)
    for likeness in likenesses[:2]:  # what is left has moved to another parent, or is new
        pair(list(old.walk()), list(new.walk()), likeness)


def _own(element: Element) -> Hashable:
    return element.tag, tuple(sorted(element.attributes.items()))


def _named(element: Element) -> Hashable:
    return element.tag, element.get("ID"), element.get("name")
