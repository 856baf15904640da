"""What watching, recording, jumping and simulating again cost, and the window's frames in a crowd."""

import os
import random
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from unittest import mock

import py_trees
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

import bt_ai
from benchmarks import guarded
from benchmarks.timing import Row, best_of, duration
from bt_ai.debug.chunks import CACHE_BYTES
from bt_ai.debug.records import CHUNK_TICKS
from bt_ai.editor.window.main_window import MainWindow

SHORT, LONG = 500, 50_000
BATTLE = "tanks-6x1"
BRANCHES = 33


def match_of(ticks: int | None = None) -> bt_ai.Match:
    """It lasts all its ticks, even when one team is left."""
    scenario = bt_ai.Scenario.parse(bt_ai.Scenario.open(BATTLE).file.text + "\n[rules]\nplay_on = true\n")
    return bt_ai.Match(scenario, ticks=ticks)


def watching() -> Iterator[Row]:
    agent, tree = guarded.Agent(), guarded.ours(BRANCHES)
    agent.mood = BRANCHES - 1
    never, watched, formerly = (tree.spawn(agent) for _ in range(3))
    watched.watch()
    formerly.watch()
    formerly.watch(False)
    bare, visited = (py_trees.trees.BehaviourTree(guarded.py_trees_maker(BRANCHES)(agent)) for _ in range(2))
    visited.add_visitor(py_trees.visitors.SnapshotVisitor())
    brains = {"never": never, "watched": watched, "formerly": formerly}
    took = best_of({n: partial(b.tick, 0.1) for n, b in brains.items()} | {"bare": bare.tick, "visited": visited.tick})

    def ratio(work: str, first: str, second: str, **target: float) -> Row:
        note = f"{duration(took[first])} / {duration(took[second])}"
        return Row(f"{guarded.node_count(BRANCHES)} nodes: {work}", took[first] / took[second], note=note, **target)

    yield ratio("no longer watched, to never watched", "formerly", "never", at_most=1.05)
    yield ratio("watched, to unwatched", "watched", "never", at_most=3)
    yield ratio("py_trees with SnapshotVisitor, to without", "visited", "bare")
    yield ratio("py_trees with SnapshotVisitor, to ours watched", "visited", "watched")


def ticking(name: str) -> list[float]:
    """The seconds that all brains tick in a whole match, unwatched and watched. The two take turns, tick by tick."""
    matches = [bt_ai.Match(bt_ai.Scenario.open(name)) for _ in range(2)]
    for brain in matches[1].brains.values():
        brain.watch()
    spent = [0.0, 0.0]
    while not matches[0].over:
        for which, match in enumerate(matches):
            began = time.process_time()
            match.tick_brains()
            spent[which] += time.process_time() - began
            match.step_world()
    if matches[0].digest() != matches[1].digest():
        raise RuntimeError(f"watching changed the digest of {name}")
    return spent


def watching_matches() -> Iterator[Row]:
    """With the shipped leaves, which work out their reasons and drawings only while they are watched."""
    for name, rounds in ((BATTLE, 2), ("rts-chain", 9)):
        plain, watched = map(min, zip(*(ticking(name) for _ in range(rounds)), strict=True))
        yield Row(f"{name}: ticking watched, to unwatched", watched / plain, at_most=3, note="equal digests")


def record(path: Path, ticks: int | None) -> float:
    began = time.process_time()
    with bt_ai.Debugger.start(match_of(ticks)) as debugger:
        debugger.play()
        debugger.save(path)
    return time.process_time() - began


def recordings(folder: Path) -> Iterator[Row]:
    seconds = record(full := folder / "full.btrec", None)
    yield Row(f"a recording of {BATTLE}", full.stat().st_size / 1e6, "MB", at_most=5, note=f"in {duration(seconds)}")
    plain = best_of({"plain": lambda: match_of().run()}, rounds=1)["plain"]
    yield Row(f"{BATTLE}: recording all units and frames, to playing", seconds / plain)
    for ticks in (SHORT, LONG):
        record(folder / f"{ticks}.btrec", ticks)
    tracemalloc.start()
    with bt_ai.Debugger.open(folder / f"{LONG}.btrec") as debugger:
        for tick in range(0, LONG, 16):
            for agent in debugger.recording.header.followed:
                debugger.recording.agent_tick(agent, tick), debugger.recording.world_tick(tick)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    note = f"the cache's cap is {CACHE_BYTES // 2**20} MiB"
    yield Row(f"memory for going through all of {LONG:,} ticks", peak / 2**20, "MiB", at_most=80, note=note)
    tracemalloc.start()
    with bt_ai.Debugger.start(match_of()) as debugger:
        debugger.play(1000)
        early = tracemalloc.get_traced_memory()[0]
        debugger.play(1024)
        grown = tracemalloc.get_traced_memory()[0] - early
    tracemalloc.stop()
    yield Row("memory gained in 1,024 more ticks of a live run", grown / 2**20, "MiB", at_most=1)


@contextmanager
def window(source: str | Path) -> Iterator[MainWindow]:
    studio = MainWindow()
    studio.resize(1500, 920)
    studio.start(str(source))
    try:
        yield studio
    finally:
        studio.close()


def survivor(debugger: bt_ai.Debugger) -> str:
    header = debugger.recording.header
    return next(name for name in header.followed if name not in header.deaths)


def far_apart(ticks: int) -> list[int]:
    """Each is the last of its chunk, whose blackboard takes the most work."""
    return [chunk * CHUNK_TICKS - 1 for chunk in random.Random(1).sample(range(2, ticks // CHUNK_TICKS + 1), 14)]


def jump(folder: Path, ticks: int) -> float:
    """From the seek to the painted window, with nothing of that tick in the cache."""
    times = []
    with window(folder / f"{ticks}.btrec") as studio:
        studio.model.playback.select_agent(survivor(studio.model.playback.require()))
        for tick in far_apart(ticks):
            QApplication.processEvents()
            began = time.process_time()
            studio.model.playback.seek(tick)
            studio.parts.why.refresh()
            QApplication.processEvents()
            times.append(time.process_time() - began)
    return statistics.median(times)


def reading(folder: Path, ticks: int) -> float:
    """The part of a jump that could grow with the recording. What is painted is bounded by the timeline's span."""
    times = []
    with bt_ai.Debugger.open(folder / f"{ticks}.btrec") as debugger:
        debugger.choose(survivor(debugger))
        for tick in far_apart(ticks):
            began = time.process_time()
            debugger.seek(tick)
            _ = debugger.world_tick, debugger.require_view().checked().blackboard()
            times.append(time.process_time() - began)
    return statistics.median(times)


class Paints(QObject):
    def __init__(self) -> None:
        super().__init__()
        self.count = 0

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        self.count += event.type() == QEvent.Type.Paint
        return False


def spin(done: Callable[[], bool]) -> list[float]:
    """Run the window's own event loop, and give the process time at each turn of it."""
    loop, turns = QEventLoop(), [time.process_time()]
    timer = QTimer(interval=2, timeout=lambda: loop.quit() if done() else turns.append(time.process_time()))
    timer.start()
    loop.exec()
    timer.stop()
    return turns


def crowd() -> Iterator[Row]:
    with window("rts-battle") as studio:
        debugger, paints = studio.model.playback.require(), Paints()
        studio.parts.world.installEventFilter(paints)
        debugger.play(120)  # the armies meet
        first, wall, cpu = debugger.tick, time.perf_counter(), time.process_time()
        spin(lambda: debugger.tick >= first + 300)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        note = f"{300 / wall:.0f} ticks a second, on {cpu / wall:.0%} of a core"
        yield Row("rts-battle in the window", paints.count / wall, "frames/s", at_least=29.5, note=note)
        yield Row("rts-battle: process time for a tick and its frame", cpu / 300 * 1e3, "ms", at_most=33.3)
        studio.model.playback.select_agent("raider-500")
        studio.model.playback.recover()
        turns = spin(lambda: not studio.model.playback.busy)
        longest = max(later - earlier for earlier, later in pairwise(turns))
        note = f"{debugger.tick} ticks in {duration(turns[-1] - turns[0])}"
        yield Row("rts-battle: longest stall while simulating again", longest * 1e3, "ms", at_most=200, note=note)


def measure() -> list[Row]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _ = QApplication.instance() or QApplication([])
    with tempfile.TemporaryDirectory() as scratch, mock.patch.dict(os.environ, BT_AI_HOME=scratch):
        rows = [*watching(), *watching_matches(), *recordings(Path(scratch))]
        short, long = (jump(Path(scratch), ticks) for ticks in (SHORT, LONG))
        rows.append(Row(f"a jump in {SHORT:,} ticks, painted", short * 1e3, "ms", at_most=50))
        rows.append(Row(f"a jump in {LONG:,} ticks, painted", long * 1e3, "ms", at_most=50))
        short, long = (statistics.median(reading(Path(scratch), ticks) for _ in range(9)) for ticks in (SHORT, LONG))
        note = f"{duration(long)} / {duration(short)}"
        rows.append(Row("reading a tick of the long recording, to the short", long / short, at_most=1.2, note=note))
        return [*rows, *crowd()]
