"""A compiled py_trees tree against py_trees, and what listening for a studio costs a game."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from statistics import median
from unittest.mock import patch

import bt_ai
from benchmarks import guarded
from benchmarks.timing import Row, best_of, duration

AGENTS, BRANCHES, FRAMES, TURNS = 1000, 11, 100, 21
_STUDIO = """
import sys, threading, time, bt_ai
debugger = bt_ai.connect()
(waiting := threading.Thread(target=sys.stdin.read)).start()
while waiting.is_alive():
    debugger.set_pace(True)
    for _ in range(debugger.course.backlog()):
        debugger.step()
    time.sleep(0.015)
debugger.close()
"""


def _compiled(branches: int, moods: list[int]) -> Row:
    def run(tick: Callable[[], object], agent: guarded.Agent) -> Callable[[], None]:
        def work() -> None:
            for agent.mood in moods:
                tick()

        return work

    agents, make = [guarded.Agent(), guarded.Agent()], guarded.py_trees_maker(branches)
    brain = bt_ai.from_py_trees(make(agents[0])).spawn(None)
    times = best_of(
        {"ours": run(lambda: brain.tick(0.1), agents[0]), "stock": run(make(agents[1]).tick_once, agents[1])}
    )
    brain.close()
    work = f"from_py_trees against py_trees, {guarded.node_count(branches)} nodes, {len(set(moods))} branches in turn"
    return Row(work, times["stock"] / times["ours"], at_least=25, note=duration(times["ours"] / len(moods)))


def _listening() -> Iterator[Row]:
    """The CPU time of the whole process, so the listener's threads count."""
    gc.collect()  # the studio watches the first brain that it finds
    tree = guarded.ours(BRANCHES)
    brains = [tree.spawn(guarded.Agent()) for _ in range(AGENTS)]
    for number, brain in enumerate(brains):
        brain.agent.mood = (number + BRANCHES // 2) % BRANCHES

    def play(frames: int = FRAMES) -> float:
        began = time.process_time()
        for _ in range(frames):
            for brain in brains:
                brain.tick(1 / 60)
        return (time.process_time() - began) / frames

    listening, watched, alone = [], [], 0.0
    for _ in range(TURNS):
        alone = play()
        with bt_ai.listen():
            listening.append(play() / alone)
            with subprocess.Popen([sys.executable, "-c", _STUDIO], stdin=subprocess.PIPE) as studio:
                while not brains[0].watched and studio.poll() is None:
                    play(10)
                attached = play()
                assert brains[0].watched
        watched.append(attached / play())
    note = f"{duration(alone)} a frame"
    yield Row(f"{AGENTS:,} agents, listening", 100 * (median(listening) - 1), "% more", at_most=2, note=note)
    yield Row(f"{AGENTS:,} agents, one watched", 100 * (median(watched) - 1), "% more", at_most=10, note=note)


def measure() -> Iterator[Row]:
    for branches in (11, 86):
        yield _compiled(branches, [branches // 2] * 20)
        yield _compiled(branches, [mood for mood in range(0, branches, branches // 5) for _ in range(4)])
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, BT_AI_HOME=home):
        yield from _listening()
