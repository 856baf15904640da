"""The process-wide state that a user's Python can reach. Each match gets its own copy of it."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from bt_ai.engine.py_trees_blackboard import Tables, active_tables, install_routing
from bt_ai.match.project_modules import ProjectModules

_lock = threading.RLock()
_entered: list["Sandbox"] = []


class _NumpyRandom:
    """numpy's global random generator. Where numpy is not installed, every method does nothing."""

    def __init__(self) -> None:
        # It is not imported at the top, since the shipped worlds need no sandbox.
        self._numpy: Any = find_spec("numpy") and import_module("numpy.random")

    def new_generator(self) -> Any:
        return self._numpy and self._numpy.MT19937(0)

    def swap(self, generator: Any) -> Any:
        """Make that generator the global one, and return the one that was."""
        if not self._numpy:
            return None
        previous = self._numpy.get_bit_generator()
        self._numpy.set_bit_generator(generator)
        return previous

    def seed(self, seed: int) -> None:
        if self._numpy:
            self._numpy.seed(seed % 2**32)

    def drop_cached_normal(self) -> None:
        if self._numpy:
            self._numpy.set_bit_generator(self._numpy.get_bit_generator())


class Sandbox:
    """Inside `with`, the project's modules, `random`, `numpy.random` and py_trees' blackboard are this object's own.

    Outside, the host program has its own back. Blocks may be nested. It is no protection against hostile code.
    """

    def __init__(self, modules: ProjectModules | None = None) -> None:
        self.modules = modules or ProjectModules()
        self.used = False
        """Whether a world has been built in it, so that its modules may no longer be as they were imported."""
        self.taken = False
        """Whether it belongs to a match."""
        self._numpy = _NumpyRandom()
        self._state: tuple[Any, ...] = random.Random(0).getstate(), self._numpy.new_generator(), Tables({}, {}, {})
        self._spare_generator = self._numpy.new_generator()

    def seed(self, seed: int) -> None:
        """Seed both global random generators."""
        with self:
            random.seed(seed)
            self._numpy.seed(seed)

    @contextmanager
    def observing(self) -> Iterator[None]:
        """A block in which the random generators do not advance, for drawing and for reading senses."""
        with self:
            stream, generator = random.getstate(), self._numpy.swap(self._spare_generator)
            try:
                yield
            finally:
                random.setstate(stream)
                self._numpy.swap(generator)

    def __enter__(self) -> None:
        _lock.acquire()
        _entered.append(self)
        _switch(_entered[-2] if len(_entered) > 1 else None, self)

    def __exit__(self, *_: object) -> None:
        try:
            # A swap drops numpy's cached normal variate. Dropping it always makes nesting change nothing.
            self._numpy.drop_cached_normal()
            _switch(_entered.pop(), _entered[-1] if _entered else None)
        finally:
            _lock.release()

    def _swap(self) -> None:
        """Exchange the process's state for the one that is kept here."""
        stream, generator, tables = self._state
        self._state = random.getstate(), self._numpy.swap(generator), active_tables.get()
        install_routing()
        active_tables.set(tables)
        random.setstate(stream)


def _switch(old: Sandbox | None, new: Sandbox | None) -> None:
    if old is new:
        return
    if old:
        old._swap()
        old.modules.__exit__()
    if new:
        new.modules.__enter__()
        new._swap()
