"""Caches that are keyed by users' classes.

Each match imports its project anew. A cached class would keep the old modules alive, with all of their data.
"""

import typing
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
_clearers: list[Callable[[], None]] = []


def class_cache(function: Function) -> Function:
    """`lru_cache`, emptied by `forget_classes`."""
    cached = lru_cache(maxsize=4096)(function)
    _clearers.append(cached.cache_clear)
    return cast(Function, cached)


def forget_classes() -> None:
    for clear in (*_clearers, *getattr(typing, "_cleanups", ())):  # typing caches `Out[Spot]` and its like
        clear()
