"""The time and the memory that one more agent takes, beside a py_trees tree of the same nodes."""

import gc
import tracemalloc
from collections.abc import Callable

from benchmarks import guarded
from benchmarks.tick import BRANCHES
from benchmarks.timing import Row, best_of, duration

CROWD = 50


def bytes_each(make: Callable[[], object]) -> float:
    gc.collect()
    tracemalloc.start()
    crowd = [make() for _ in range(CROWD)]
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held / len(crowd)


def compare(branches: int) -> list[Row]:
    tree, make_root, agent = guarded.ours(branches), guarded.py_trees_maker(branches), guarded.Agent()
    agent.mood = branches - 1

    def ticked_brain() -> object:
        (brain := tree.spawn(agent)).tick(0.1)
        return brain

    def ticked_root() -> object:
        (root := make_root(agent)).tick_once()
        return root

    ours, theirs = best_of({"bt-ai": lambda: tree.spawn(agent), "py_trees": lambda: make_root(agent)}).values()
    small, large = bytes_each(ticked_brain), bytes_each(ticked_root)
    size = f"{guarded.node_count(branches)} nodes"
    return [
        Row(
            f"{size}: py_trees' time to spawn, to ours",
            theirs / ours,
            at_least=20,
            note=f"{duration(theirs)} / {duration(ours)}",
        ),
        Row(
            f"{size}: py_trees' memory after a tick, to ours",
            large / small,
            at_least=20,
            note=f"{large:,.0f} B / {small:,.0f} B",
        ),
    ]


def measure() -> list[Row]:
    return [row for branches in BRANCHES for row in compare(branches)]
