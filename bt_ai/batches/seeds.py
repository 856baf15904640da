"""The parser of `--seeds`."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from bt_ai.errors import Error

MAX_SEEDS = 10_000_000
_PART = re.compile(r"\s*([0-9]{1,18})(?:\s*-\s*([0-9]{1,18}))?\s*")


class Seeds:
    """Distinct seeds in ascending order, read from ranges and single numbers.

    >>> list(Seeds("7,1-3"))
    [1, 2, 3, 7]
    """

    def __init__(self, text: str) -> None:
        self._ranges: list[range] = []
        for part in text.split(","):
            if not (found := _PART.fullmatch(part)):
                raise Error(f"'{part[:40]}' is no seed and no range of seeds", hint="write 1-100, or 3,7,20-29")
            first, last = int(found[1]), int(found[2] or found[1])
            if last < first:
                raise Error(f"the seeds {first}-{last} run backwards", hint=f"write {last}-{first}")
            self._ranges.append(range(first, last + 1))
        self._ranges.sort(key=lambda seeds: seeds.start)
        for before, after in pairwise(self._ranges):
            if after.start < before.stop:
                raise Error(f"seed {after.start} is given twice", hint="the same match would count twice")
        self._count = sum(seeds.stop - seeds.start for seeds in self._ranges)
        if self._count > MAX_SEEDS:
            raise Error(f"{self._count:,} seeds are over the limit of {MAX_SEEDS:,}")

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(self._ranges)

    def __len__(self) -> int:
        return self._count

    def __str__(self) -> str:
        return ",".join(f"{each[0]}-{each[-1]}" if len(each) > 1 else str(each[0]) for each in self._ranges)
