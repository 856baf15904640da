"""The coverage that is open or being measured, and how its nodes match those on the canvas."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from psygnal import Signal

from bt_ai.batches.coverage_file import Coverage
from bt_ai.batches.coverage_findings import Finding, TreeCoverage, View
from bt_ai.batches.executor import LocalExecutor, play
from bt_ai.batches.job import Job, MatchSpec, Outcome
from bt_ai.batches.seeds import Seeds
from bt_ai.debug import target
from bt_ai.debug.debugger import Debugger
from bt_ai.errors import Error
from bt_ai.match.scenario import Scenario

from .messages import Messages
from .open_trees import OpenTrees
from .playback import Playback
from .running_tree import RunningTree
from .session import Session, TreeOverride
from .window_requests import Focus

MatchSource = tuple[Scenario, TreeOverride | None]


class BatchThread(threading.Thread):
    """A thread that waits for a batch's workers. It calls `notify` after each match, and when it has finished."""

    def __init__(self, job: Job, seeds: Seeds, source: MatchSource, notify: Callable[[], object]) -> None:
        super().__init__(daemon=True)
        self.coverage, self.seeds, self.source, self._notify = Coverage.empty(job), seeds, source, notify
        self.stop, self.played, self.finished = threading.Event(), 0, False
        self.failures: list[Outcome] = []
        self.error: Error | None = None

    def run(self) -> None:
        try:
            for outcome in play(LocalExecutor(self.coverage.job), map(MatchSpec, self.seeds), self.stop, self._count):
                self.coverage.add(outcome)
                self.failures += [outcome] if outcome.failure else []
        except Error as error:
            self.error = error
        finally:
            self.finished = True
            self._notify()

    def _count(self, played: int) -> None:
        self.played = played
        self._notify()


@dataclass(eq=False)
class OpenCoverage:
    trees: OpenTrees
    playback: Playback
    running: RunningTree
    session: Session
    messages: Messages
    focus: Focus

    changed = Signal()
    progressed = Signal()
    batch_reported = Signal()
    """Emitted on the batch's thread. The model's owner answers by calling `update_batch` on its own thread."""

    def __post_init__(self) -> None:
        self.data: Coverage | None = None
        self.tree_number = 0
        self.of_tree: TreeCoverage | None = None
        self.view: View = "findings"
        self.on_canvas = False
        """It is shown on the canvas, in place of the live statuses."""
        self.batch: BatchThread | None = None
        self._source: MatchSource | None = None
        """Set if the coverage was measured here, so that its node keys are those of the open documents."""
        self.playback.ticked.connect(lambda: self.set_on_canvas(False) if self.on_canvas else None)

    def measure(self, seeds: str) -> None:
        """Play the running scenario with the trees as they are here. Called again, stop and keep what is done."""
        if self.batch:
            self.batch.stop.set()
            return
        parsed, session = Seeds(seeds), self.session
        if not session.playing_scenario:
            session.run_tree()
        assert session.scenario is not None
        self.playback.pause()
        source = session.scenario, session.override
        self.batch = BatchThread(
            Job.of(session.match(*source), coverage=True), parsed, source, self.batch_reported.emit
        )
        self.batch.start()
        self.focus.panel_requested.emit("coverage")
        self.progressed.emit()

    def update_batch(self) -> None:
        """Report the batch's progress, and show its result if it has finished."""
        if (batch := self.batch) and batch.finished:
            self.stop_batch()
            if batch.coverage.matches:
                self._source, self.data, debugger = batch.source, batch.coverage, self.playback.debugger
                self.show(tree_number=batch.coverage.job.lineups[0].get(debugger.agent if debugger else "", 0))
            if batch.error:
                self.messages.show(batch.error)
            elif first := batch.failures and batch.failures[0].failure:
                seeds = ", ".join(str(outcome.seed) for outcome in batch.failures[:10])
                count = len(batch.failures)
                self.messages.ask(
                    f"{count} did not finish (seeds {seeds}). The first {first.kind}:\n{first.text[-900:]}"
                )
        self.progressed.emit()

    def stop_batch(self) -> None:
        if batch := self.batch:
            self.batch = None
            batch.stop.set()
            batch.join()

    def open(self, path: Path) -> None:
        self.data, self._source = Coverage.open(path), None
        self.playback.set_debugger(None)
        self.running.editable = False
        self.show(tree_number=0)
        self.focus.panel_requested.emit("coverage")

    def show(self, view: View | None = None, tree_number: int | None = None) -> None:
        """Put that tree on the canvas, in the colours of that view."""
        if self.data is None:
            return
        self.view, self.tree_number = view or self.view, self.tree_number if tree_number is None else tree_number
        self.of_tree = TreeCoverage(self.data, self.tree_number)
        self.playback.pause()  # a match that plays shows its own colours
        if not self.from_canvas():
            stored = self.data.job.trees[self.tree_number]
            if self._source:
                self.trees.show_file(stored.sources[0].file, stored.outline.name)
            else:
                self.playback.set_debugger(None)
                self.trees.show_outline(stored.outline)
        self.set_on_canvas(True)

    def set_on_canvas(self, on: bool) -> None:
        self.on_canvas = on
        self.changed.emit()

    def from_canvas(self) -> dict[int, int]:
        """Map node indexes on the canvas to the coverage's. In a subtree's own tab, to its most visited call."""
        covered, tab = self.of_tree, self.trees.tab
        if covered is None or tab is None:
            return {}
        if tab.document is None:
            same = [(n.key, n.title) for n in tab.outline.nodes] == [(n.key, n.title) for n in covered.outline.nodes]
            return {index: index for index in range(len(covered.outline.nodes))} if same else {}
        nodes = sorted(covered.outline.nodes, key=lambda node: covered.reached(node.index)) if self._source else []
        return {self.trees.indexes[key]: node.index for node in nodes if (key := self.trees.shown_key(node.key))}

    def play_example(self, finding: Finding) -> None:
        """Play a match up to the finding's example, and show that tick on the canvas."""
        if self.data is None or (example := finding.example) is None:
            raise Error("the tree was never ticked, so there is no example")
        self.set_on_canvas(False)
        sources = (source for tree in self.data.job.trees for source in tree.sources)
        if self._source and all(self.trees.workspace.open(source.file).text == source.text for source in sources):
            self.session.play_scenario(*self._source, example.seed, example.unit)
        else:  # once a tree has been edited, only the one that was measured still gives the example
            self.session.start(self.data.debugger(example, self.session.consent))
        self.playback.pause()

        def arrive() -> None:
            self.running.show_node(finding.node.key)
            self.messages.show(f"'{finding.node.title}', {finding.kind}: this is {example}.")
            self.focus.panel_requested.emit("why")

        self.playback.start_job(f"Playing seed {example.seed}", _play_to(self.playback.require(), example.tick), arrive)


def _play_to(debugger: Debugger, tick: int) -> target.Job:
    """Play up to `tick`, ignoring breakpoints."""
    points, debugger.breakpoints = debugger.breakpoints, []
    try:
        yield from debugger.play_to(tick)
        if debugger.course.can_recover(debugger.agent, tick):  # in a crowd, tick 0 records only the first unit
            yield from debugger.course.recover(debugger.agent)
    finally:
        debugger.breakpoints = points + debugger.breakpoints
