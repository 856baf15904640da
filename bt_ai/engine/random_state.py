"""Keeping calls that only look from advancing a game's random stream."""

import random
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def random_state_restored() -> Iterator[None]:
    """Put the global `random` module back to where it was before the block."""
    state = random.getstate()
    try:
        yield
    finally:
        random.setstate(state)
