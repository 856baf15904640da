"""The process-wide state that a user's Python can reach, of which each match gets its own."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bt_ai.engine.py_trees_blackboard import Tables, active_tables, install_routing
from bt_ai.match.project_modules import ProjectModules

_lock = threading.RLock()
_entered: list["Sandbox"] = []


class Sandbox:
    """Inside `with`, the project's modules, `random`, `numpy.random` and py_trees' blackboard are this object's own.

    Outside, the host program has its own back. Blocks may be nested. It is no protection against hostile code.
    """

    def __init__(self, modules: ProjectModules | None = None) -> None:
        import numpy.random  # not at the top, since the shipped worlds need no sandbox

        self.modules = modules or ProjectModules()
        self.used = False
        """Whether a world has been built in it, so that its modules may no longer be as they were imported."""
        self.taken = False
        """Whether it belongs to a match."""
        self._numpy: Any = numpy.random
        self._state: tuple[Any, ...] = random.Random(0).getstate(), numpy.random.MT19937(0), Tables({}, {}, {})
        self._spare_generator = numpy.random.MT19937(0)

    def seed(self, seed: int) -> None:
        """Seed both global random generators."""
        with self:
            random.seed(seed)
            self._numpy.seed(seed % 2**32)

    @contextmanager
    def observing(self) -> Iterator[None]:
        """For drawing and for reading senses, which only some commands do: the random generators do not advance."""
        with self:
            stream, generator = random.getstate(), self._numpy.get_bit_generator()
            self._numpy.set_bit_generator(self._spare_generator)
            try:
                yield
            finally:
                random.setstate(stream)
                self._numpy.set_bit_generator(generator)

    def __enter__(self) -> None:
        _lock.acquire()
        _entered.append(self)
        _switch(_entered[-2] if len(_entered) > 1 else None, self)

    def __exit__(self, *_: object) -> None:
        try:
            # A swap drops the normal variate that numpy keeps in hand. Dropping it always makes nesting change nothing.
            self._numpy.set_bit_generator(self._numpy.get_bit_generator())
            _switch(_entered.pop(), _entered[-1] if _entered else None)
        finally:
            _lock.release()

    def _swap(self) -> None:
        """Exchange the process's state for the one that is kept here."""
        numpy = self._numpy
        outer = random.getstate(), numpy.get_bit_generator(), active_tables.get()
        stream, generator, tables = self._state
        install_routing()
        active_tables.set(tables)
        random.setstate(stream)
        numpy.set_bit_generator(generator)
        self._state = outer


def _switch(old: Sandbox | None, new: Sandbox | None) -> None:
    if old is new:
        return
    if old:
        old._swap()
        old.modules.__exit__()
    if new:
        new.modules.__enter__()
        new._swap()
