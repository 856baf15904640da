"""Weak references to all brains of this process, so that a reload or a studio can find them."""

from weakref import ref

from bt_ai.engine.hooks import WatchableBrain

_living: dict[ref[WatchableBrain], None] = {}


def _forget(reference: ref[WatchableBrain]) -> None:
    _living.pop(reference, None)  # a closed brain has already gone, while a studio may still hold the reference


def add(brain: WatchableBrain) -> None:
    _living[ref(brain, _forget)] = None


def remove(brain: WatchableBrain) -> None:
    _living.pop(ref(brain), None)


def references() -> list[ref[WatchableBrain]]:
    """The references in the order of spawning. Unlike a WeakSet, they can be read while another thread spawns."""
    return list(_living)


def all_brains() -> list[WatchableBrain]:
    return [brain for reference in references() if (brain := reference()) is not None]
