"""The commands that prove a tree: saving a moment as a test, and coverage over a batch."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from bt_ai.batches.coverage_file import ENDING, Coverage
from bt_ai.batches.coverage_findings import (
    NEVER_FINISHED,
    NEVER_REACHED,
    NEVER_SUCCEEDED,
    SWITCHING,
    Finding,
    TreeCoverage,
    View,
)
from bt_ai.batches.executor import LocalExecutor, play
from bt_ai.batches.job import Job, MatchSpec, Outcome
from bt_ai.batches.seeds import Seeds
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.target import Job as Work
from bt_ai.errors import Error
from bt_ai.match.scenario import Scenario
from bt_ai.testing.save_as_test import save_as_test

from ..canvas.painting import Light
from ..widgets import dialogs, theme

if TYPE_CHECKING:
    from ..window.main_window import Studio

Origin = tuple[Scenario, tuple[str, Path, str] | None]
"""A scenario, and the unit in it that tries a tree from the canvas."""
_FAINTEST = 0.5
"""Below this strength the text of a sign is hard to read."""
_SIGNS = {NEVER_REACHED: "not reached", NEVER_SUCCEEDED: "no success", SWITCHING: "switches", NEVER_FINISHED: ""}


class Measuring(threading.Thread):
    """It only waits for the worker processes, so the window stays quick."""

    def __init__(self, job: Job, seeds: Seeds, origin: Origin) -> None:
        super().__init__(daemon=True)
        self.origin = origin
        self.coverage, self.seeds, self.stop = Coverage.empty(job), seeds, threading.Event()
        self.done = 0
        self.faulty: list[Outcome] = []
        self.error: Error | None = None

    def run(self) -> None:
        try:
            for outcome in play(LocalExecutor(self.coverage.job), map(MatchSpec, self.seeds), self.stop, self._count):
                self.coverage.add(outcome)
                self.faulty += [outcome] if outcome.fault else []
        except Error as error:
            self.error = error

    def _count(self, done: int) -> None:
        self.done = done


class Proving(QObject):
    changed = Signal()
    progressed = Signal()

    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio)
        self._studio, self._desk, self._player = studio, studio.desk, studio.player
        self.coverage: Coverage | None = None
        self.survey: TreeCoverage | None = None
        self.tree = 0
        self.view: View = "findings"
        self.colored = False
        self.measuring: Measuring | None = None
        self._origin: Origin | None = None
        """Set if the coverage was measured here, so that its node keys are those of the desk's documents."""
        self._polling = QTimer(self, interval=100)
        self._polling.timeout.connect(self._poll)
        self._desk.rebuilt.connect(self._color)
        self._player.ticked.connect(lambda: self.set_colored(False) if self.colored else None)

    def save_test(self) -> None:
        studio, debugger = self._studio, self._player.require()
        self._player.pause()
        look, live = self._player.look, studio.live
        running = [live.running_node(node, look) for node in studio.canvas.selected] if look else []
        selected = [look.outline.nodes[index].key for index in running if look and index is not None]
        name = f"test_{Path(debugger.recording.header.title).name}_{debugger.tick}.toml"
        if path := dialogs.file_to_save("Save as test", studio.filing.folder / name, "Scenario tests (*.toml)"):
            warning = save_as_test(debugger, path, selected)
            studio.tell(f"Saved {path.name}. {warning or 'bt-ai test plays it.'}", error=bool(warning))

    def measure(self, seeds: str) -> None:
        """Play the running scenario with the trees as they are here. Asked again, stop and keep what is done."""
        if self.measuring:
            self.measuring.stop.set()
            return
        chosen, debugging = Seeds(seeds), self._studio.debugging
        if debugging.scenario is None or not self._studio.live.shares_documents:
            debugging.try_tree()
        assert debugging.scenario is not None
        self._player.pause()
        origin = debugging.scenario, debugging.trial
        self.measuring = Measuring(Job.of(debugging.match(*origin), coverage=True), chosen, origin)
        self.measuring.start()
        self._polling.start()
        self._studio.details.setCurrentWidget(self._studio.findings)
        self.progressed.emit()

    def _poll(self) -> None:
        if (ended := self.measuring) and not ended.is_alive():
            self._polling.stop()
            self.measuring = None
            if ended.coverage.matches:
                self._origin, agent = ended.origin, self._player.debugger and self._player.debugger.agent
                self.coverage = ended.coverage
                self.show(tree=ended.coverage.job.lineups[0].get(agent or "", 0))
            if ended.error:
                self._studio.tell(ended.error)
            elif fault := ended.faulty and ended.faulty[0].fault:
                seeds = ", ".join(str(outcome.seed) for outcome in ended.faulty[:10])
                text = (
                    f"{len(ended.faulty)} did not finish (seeds {seeds}). The first {fault.kind}:\n{fault.text[-900:]}"
                )
                self._studio.banner.offer(text, {"OK": lambda: None})
        self.progressed.emit()

    def quit(self) -> None:
        if self.measuring:
            self.measuring.stop.set()
            self.measuring.join()

    def open(self, path: Path) -> None:
        self.coverage, self._origin = Coverage.open(path), None
        self._player.take(None)
        self._studio.live.shares_documents = False
        self.show(tree=0)
        self._studio.details.setCurrentWidget(self._studio.findings)

    def save(self) -> None:
        if self.coverage is None:
            raise Error("there is no coverage yet", hint="choose Measure coverage in the Run menu")
        suggestion = self._studio.filing.folder / f"{self.coverage.job.name}{ENDING}"
        if path := dialogs.file_to_save("Save the coverage", suggestion, f"Coverage (*{ENDING})"):
            self.coverage.save(path)
            self._studio.tell(f"Saved {path}")

    def show(self, view: View | None = None, tree: int | None = None) -> None:
        """Put that tree on the canvas, in the colours of that view."""
        if self.coverage is None:
            return
        self.view, self.tree = view or self.view, self.tree if tree is None else tree
        self.survey = TreeCoverage(self.coverage, self.tree)
        self._player.pause()  # a match that plays shows its own colours
        if not self._onto_canvas():
            stored = self.coverage.job.trees[self.tree]
            if self._origin:
                self._desk.show_tree(self._desk.workspace.open(stored.sources[0].file), stored.outline.name)
            else:
                self._player.take(None)
                self._desk.show_outline(stored.outline)
        self.set_colored(True)

    def set_colored(self, colored: bool) -> None:
        self.colored = colored
        self._color()
        self.changed.emit()

    def _onto_canvas(self) -> dict[int, int]:
        """From the canvas's nodes to the survey's. In a subtree's own tab each stands for its most visited call."""
        survey, tab, by_key = self.survey, self._desk.tab, self._studio.canvas.scene.by_key
        if survey is None or tab is None:
            return {}
        if tab.document is None:
            same = [(n.key, n.title) for n in tab.outline.nodes] == [(n.key, n.title) for n in survey.outline.nodes]
            return {index: index for index in range(len(survey.outline.nodes))} if same else {}
        nodes = sorted(survey.outline.nodes, key=lambda node: survey.reached(node.index)) if self._origin else []
        return {by_key[key]: node.index for node in nodes if (key := self._studio.live.canvas_key(node.key))}

    def _color(self) -> None:
        lights = {}
        if self.colored and self.survey:
            shades, inside = self.survey.shades(self.view, theme.colors), self.survey.flaws_inside(self.view)
            for shown, index in self._onto_canvas().items():
                shade = shades.get(index)
                sign = _SIGNS.get(shade.text, shade.text.split(",")[0]) if shade else ""
                if not sign and index in inside:  # a call is often folded
                    lights[shown] = Light(theme.colors.warning, f"{inside[index]} inside", _FAINTEST)
                elif shade and sign:
                    lights[shown] = Light(shade.color, sign, max(shade.strength, _FAINTEST))
        self._studio.canvas.findings = lights
        self._studio.live.light()

    def visit(self, finding: Finding) -> None:
        """Open a match at the finding's example. The canvas then shows that tick, until the colours are put back."""
        studio, coverage, example = self._studio, self.coverage, finding.example
        if coverage is None or example is None:
            raise Error("the tree was never ticked, so there is no example")
        self.set_colored(False)
        if self._origin and self._is_current(coverage):
            studio.debugging.play_scenario(*self._origin, example.seed, example.unit)
        else:
            studio.debugging.take(coverage.debugger(example, studio.consent), shares_documents=False)
        self._player.pause()

        def arrive() -> None:
            studio.show_running_node(finding.node.key)
            studio.tell(f"'{finding.node.title}', {finding.kind}: this is {example}.")
            studio.details.setCurrentWidget(studio.why)

        self._player.work(f"Playing seed {example.seed}", _play_to(self._player.require(), example.tick), arrive)

    def _is_current(self, coverage: Coverage) -> bool:
        """Once a tree has been edited, only the one that was measured still gives the example."""
        sources = (source for tree in coverage.job.trees for source in tree.sources)
        return all(self._desk.workspace.open(source.file).text == source.text for source in sources)


def _play_to(debugger: Debugger, tick: int) -> Work:
    """Breakpoints rest on the way."""
    points, debugger.breakpoints = debugger.breakpoints, []
    try:
        yield from debugger.play_to(tick)
        if debugger.course.can_recover(debugger.agent, tick):  # of a crowd, tick 0 has the first unit alone
            yield from debugger.course.recover(debugger.agent)
    finally:
        debugger.breakpoints = points + debugger.breakpoints
