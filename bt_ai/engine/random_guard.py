"""Keeps calls that only read, such as drawing, from advancing a game's random streams."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def random_state_restored() -> Iterator[None]:
    """Put `random`, and `numpy.random` if the game has imported it, back to where they were before the block."""
    numpy = sys.modules.get("numpy.random")
    state, numpy_state = random.getstate(), numpy and numpy.get_state(legacy=False)
    try:
        yield
    finally:
        random.setstate(state)
        if numpy:
            numpy.set_state(numpy_state)
