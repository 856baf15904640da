"""Weak references to all brains of this process, so that a reload or a studio can find them."""

from typing import Any
from weakref import ref

_living: dict[ref[Any], None] = {}


def _forget(reference: ref[Any]) -> None:
    _living.pop(reference, None)  # a closed brain has already gone, while a studio may still hold the reference


def add(brain: Any) -> None:
    _living[ref(brain, _forget)] = None


def remove(brain: Any) -> None:
    _living.pop(ref(brain), None)


def references() -> list[ref[Any]]:
    """The references in the order of spawning. Unlike a WeakSet, they can be read while another thread spawns."""
    return list(_living)


def all_brains() -> list[Any]:
    return [brain for reference in references() if (brain := reference()) is not None]
