"""One tick of a reactive tree, beside the peers and hand-written `if`s, and watched beside unwatched."""

from collections.abc import Callable, Sequence
from random import Random

import py_trees

import bt_ai
from benchmarks import guarded
from benchmarks.timing import Row, best_of, duration

BRANCHES = (10, 33, 100)
TICKS = 40
TARGETS = {"bonsai-bt": 3, "behaviortreepy": 6, "py_trees": 60}


def contenders(branches: int, moods: Sequence[int], agent: guarded.Agent) -> dict[str, Callable[[], None]]:
    """Each has its own loop, so that none is called through a wrapper."""
    tree = guarded.ours(branches)
    watched = tree.spawn(agent)
    watched.watch()
    decide = guarded.by_hand(branches)
    bonsai_tick, callback = guarded.bonsai(branches, agent)
    make_root = guarded.py_trees_maker(branches)
    visited = py_trees.trees.BehaviourTree(make_root(agent))
    visited.add_visitor(py_trees.visitors.SnapshotVisitor())

    def ticking(brain: bt_ai.Brain) -> Callable[[], None]:
        def loop() -> None:
            for agent.mood in moods:
                brain.tick(0.1)

        return loop

    def by_hand() -> None:
        for agent.mood in moods:
            decide(agent)

    def bonsai() -> None:
        for agent.mood in moods:
            bonsai_tick(0.1, callback)

    def calling(tick: Callable[[], object]) -> Callable[[], None]:
        def loop() -> None:
            for agent.mood in moods:
                tick()

        return loop

    return {
        "bt-ai": ticking(tree.spawn(agent)),
        "watched": ticking(watched),
        "generators": ticking(guarded.ours(branches, generators=True).spawn(agent)),
        "by hand": by_hand,
        "bonsai-bt": bonsai,
        "behaviortreepy": calling(guarded.behaviortreepy(branches, agent)),
        "py_trees": calling(make_root(agent).tick_once),
        "SnapshotVisitor": calling(visited.tick),
    }


def compare(branches: int, workload: str, moods: Sequence[int]) -> list[Row]:
    agent = guarded.Agent()
    loops = contenders(branches, moods, agent)
    for name, loop in loops.items():
        agent.done = 0
        loop()
        if agent.done != sum(moods):
            raise RuntimeError(f"{name} took other decisions, so the comparison would mean nothing")
    took = {name: seconds / len(moods) for name, seconds in best_of(loops).items()}

    def row(what: str, first: str, second: str, **target: float) -> Row:
        work = f"{guarded.node_count(branches)} nodes, {workload}: {what}"
        note = f"{duration(took[first])} / {duration(took[second])}"
        return Row(work, took[first] / took[second], note=note, **target)

    return [
        *(row(f"speed against {peer}", peer, "bt-ai", at_least=target) for peer, target in TARGETS.items()),
        row("time against hand-written ifs", "bt-ai", "by hand"),
        row("time with the actions wrapped in generators", "generators", "bt-ai"),
        row("time watched against unwatched", "watched", "bt-ai", at_most=3),
        row("watched, speed against py_trees with SnapshotVisitor", "SnapshotVisitor", "watched"),
    ]


def measure() -> list[Row]:
    rows = []
    for branches in BRANCHES:
        rows += compare(branches, "last branch runs on", [branches - 1] * TICKS)
        rows += compare(branches, "new branch each tick", Random(1).choices(range(branches), k=TICKS))
    return rows
