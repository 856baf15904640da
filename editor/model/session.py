"""The commands that start a match, and keep its trees and those on the canvas the same."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from bt_ai import files
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.simulated_target import SimulatedTarget
from bt_ai.engine.tree import compile_tree
from bt_ai.errors import Error
from bt_ai.match.checking import require_no_errors
from bt_ai.match.match import Match
from bt_ai.match.scenario import Scenario

from ..widgets import dialogs
from ..widgets.picker import Choice

if TYPE_CHECKING:
    from ..window.main_window import Studio

_TRIAL_SCENARIOS = ("tanks-duel", "rts-lure")
_TICK_DIGITS = 12


class Debugging:
    def __init__(self, studio: "Studio") -> None:
        self._studio, self._player, self._desk = studio, studio.player, studio.desk
        self.scenario: Scenario | None = None
        self.trial: tuple[str, Path, str] | None = None
        """The unit that runs a tree from the canvas, with that tree's file and ID."""
        self._reloading = QTimer(studio, singleShot=True, interval=150)
        self._reloading.timeout.connect(self.reload)
        self._desk.edited.connect(self._reloading.start)
        self._player.started.connect(self.show_agents_tree)
        self._player.chose.connect(self._keep_agents_tree_in_view)
        self._player.moved.connect(self._follow_recorded_tree)

    def read_scenario(self, source: files.PathLike) -> Scenario:
        return Scenario.open(source, self._desk.node_files, self._studio.consent)

    def match(self, scenario: Scenario, trial: tuple[str, Path, str] | None, seed: int | None = None) -> Match:
        """With the trees as they are in the window, saved or not."""
        workspace, trees = self._desk.workspace, {}
        if trial:
            trees[trial[0]] = compile_tree(workspace.library(workspace.open(trial[1])), trial[2], scenario.nodes)
        match = Match(scenario, seed, trees=trees, opener=workspace.open)
        require_no_errors(scenario.setup, match.world.members, trees)
        return match

    def play_scenario(
        self, scenario: Scenario, trial: tuple[str, Path, str] | None = None, seed: int | None = None, agent: str = ""
    ) -> None:
        debugger = Debugger.start(self.match(scenario, trial, seed), self._desk.workspace.open)
        self.scenario, self.trial = scenario, trial
        self._desk.prefer(scenario.imports.world, scenario.nodes)
        if agent := agent or (trial[0] if trial else ""):
            debugger.choose(agent)
        self.take(debugger, shares_documents=True)
        if agent:
            self._player.choose(agent)
        self._player.play()

    def open_recording(self, path: Path) -> None:
        debugger = Debugger.open(path, self._studio.consent)
        self.take(debugger, shares_documents=False)
        if opens_at := debugger.recording.header.opens_at:
            self._studio.show_running_node(opens_at[2])

    def take(self, debugger: Debugger, shares_documents: bool) -> None:
        if self._player.debugger and not (shares_documents and self._studio.live.shares_documents):
            self._player.debugger.breakpoints = []  # their nodes are another run's
        self._studio.designer.leave()
        self._studio.live.shares_documents = shares_documents
        self._desk.close(tab for tab in self._desk.tabs if tab.document is None)
        self._player.take(debugger)

    def restart(self) -> None:
        if self.scenario is None or not self._studio.live.shares_documents:
            self._player.seek(0)
            return
        debugger = self._player.require()
        self.play_scenario(self.scenario, self.trial, debugger.recording.header.seed, debugger.agent)

    def next_seed(self) -> None:
        debugger = self._player.require()
        if self.scenario is None or not self._studio.live.shares_documents:
            raise Error("only a scenario can be played with another seed")
        self.play_scenario(self.scenario, self.trial, debugger.recording.header.seed + 1, debugger.agent)

    def try_tree(self, scenario: Scenario | None = None) -> None:
        """Give the tree on the canvas to the chosen unit, or else to the first, and start."""
        plan, debugger = self._desk.plan, self._player.debugger
        if plan is None:
            raise Error("there is no tree on the canvas to run")
        scenario = scenario or self.fitting_scenario()
        members = [member.name for member in scenario.build_world(scenario.setup).members]
        unit = debugger.agent if debugger and debugger.agent in members else members[0]
        self.play_scenario(scenario, (unit, Path(plan.definition.document.file), plan.definition.name))

    def fitting_scenario(self) -> Scenario:
        if self.scenario and self.scenario.imports.world == self._desk.node_set:
            return self.scenario
        for source in map(Path, [*map(str, self.project_scenarios()), *_TRIAL_SCENARIOS]):
            with suppress(Error):
                if (scenario := self.read_scenario(source)).imports.world == self._desk.node_set:
                    return scenario
        return self.read_scenario(_TRIAL_SCENARIOS[0])

    def project_scenarios(self) -> list[Path]:
        folder = self._desk.workspace.folder
        found = sorted([*folder.glob("*.toml"), *folder.glob("*/*.toml")]) if folder else []
        return [path for path in found if path.name not in ("bt-ai.toml", "pyproject.toml")]

    def pick_scenario(self, with_tree: bool) -> None:
        def start(source: files.PathLike) -> None:
            (self.try_tree if with_tree else self.play_scenario)(self.read_scenario(source))

        choices = [Choice(path.stem, "this project", partial(start, path)) for path in self.project_scenarios()]
        choices += [Choice(name, "shipped", partial(start, name)) for name in files.shipped_scenarios()]
        self._studio.picker.pick("Run this tree in" if with_tree else "Play a scenario", choices)

    def reload(self) -> None:
        """Bring the edits into the running match."""
        self._reloading.stop()
        if self._player.busy:  # the job may be making another recording, which would not get the new tree
            self._reloading.start()
            return
        if (debugger := self._player.debugger) and (
            self._studio.live.shares_documents or not isinstance(debugger.course, SimulatedTarget)
        ):
            try:
                if debugger.reload():
                    self._studio.tell("The change applies from the next tick.")
                    self._player.refresh()
            except Error as error:
                self._studio.tell(f"The old tree runs on: {error.message}", error=True)

    def show_agents_tree(self) -> None:
        if (debugger := self._player.debugger) and (
            number := debugger.course.tree_number(debugger.agent, debugger.tick)
        ) >= 0:
            stored = debugger.recording.tree(number)
            if not self._studio.live.shares_documents:
                self._desk.show_outline(stored.outline)
            else:
                self._studio.attempt(
                    lambda: self._desk.show_tree(self._desk.workspace.open(stored.sources[0].file), stored.outline.name)
                )

    def _keep_agents_tree_in_view(self) -> None:
        """Whoever is looking at one of the agent's subtrees, in a tab of its own, stays there."""
        debugger, live = self._player.debugger, self._studio.live
        if debugger and (number := debugger.course.tree_number(debugger.agent, debugger.tick)) >= 0:
            shown = live.onto_canvas(debugger.recording.tree(number).outline)
            if not (live.shares_documents and 0 in shown.values()):
                self.show_agents_tree()

    def _follow_recorded_tree(self) -> None:
        tab, look = self._desk.tab, self._player.look
        if tab and look and tab.document is None and tab.outline is not look.outline:
            self._desk.show_outline(look.outline)

    def play_on(self) -> None:
        """With the trees as they are now, even where they were edited at a later tick."""
        self._player.cancel()
        self._player.require().play_on()
        self.reload()
        self._player.play()

    def prompt_tick(self) -> None:
        debugger = self._player.require()
        header = debugger.recording.header
        played = f"Ticks {header.first_tick} to {header.last_tick} have been played."

        def go(text: str) -> None:
            if not text.isdecimal() or len(text) > _TICK_DIGITS:
                raise Error(f"'{text}' is not a tick", hint="type a whole number")
            self._player.go_to(int(text))

        self._player.pause()
        self._studio.picker.prompt("Go to tick", str(debugger.tick), go, played)

    def save_recording(self) -> None:
        debugger = self._player.require()
        suggestion = self._studio.filing.folder / f"{Path(debugger.recording.header.title).name}.btrec"
        if path := dialogs.file_to_save("Save the recording", suggestion, "Recordings (*.btrec)"):
            debugger.save(path)
            self._studio.tell(f"Saved {path}")
