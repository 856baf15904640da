"""The debug session: starting matches, opening recordings, attaching to games, and bringing edits into them."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from psygnal import Signal

from bt_ai import files
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.target import TargetUpdate
from bt_ai.engine.tree import compile_tree
from bt_ai.errors import Error
from bt_ai.match.checking import require_no_errors
from bt_ai.match.match import Match
from bt_ai.match.scenario import Consent, Scenario

from .messages import Messages
from .open_trees import OpenTrees
from .playback import Playback
from .running_tree import RunningTree

_DEFAULT_SCENARIOS = ("tanks-duel", "rts-lure")


class TreeOverride(NamedTuple):
    """A unit that runs a tree from the canvas in place of its own."""

    unit: str
    file: Path
    tree: str


@dataclass(eq=False)
class Session:
    trees: OpenTrees
    playback: Playback
    running: RunningTree
    messages: Messages
    ask_consent: Consent

    starting = Signal()
    """Another debugger is about to replace the current one."""
    reload_postponed = Signal()

    def __post_init__(self) -> None:
        self.scenario: Scenario | None = None
        self.override: TreeOverride | None = None
        self.playback.target_updated.connect(self._apply_update)

    @property
    def playing_scenario(self) -> Scenario | None:
        """The scenario, unless a recording or a coverage file has been opened since."""
        return self.scenario if self.running.editable else None

    def consent(self, python_files: list[Path]) -> bool:
        """Whether these files may run. Those that the command line named are allowed already."""
        named = {file.resolve() for file in self.trees.node_files}
        return self.ask_consent([file for file in python_files if file.resolve() not in named])

    def read_scenario(self, source: files.PathLike) -> Scenario:
        return Scenario.open(source, self.trees.node_files, self.consent)

    def match(self, scenario: Scenario, override: TreeOverride | None, seed: int | None = None) -> Match:
        """A match with the trees as they are in the window, saved or not."""
        workspace, trees = self.trees.workspace, {}
        if override:
            library = workspace.library(workspace.open(override.file))
            trees[override.unit] = compile_tree(library, override.tree, scenario.nodes)
        match = Match(scenario, seed, trees=trees, opener=workspace.open)
        require_no_errors(scenario.setup, match.world.members, trees)
        return match

    def play_scenario(
        self, scenario: Scenario, override: TreeOverride | None = None, seed: int | None = None, agent: str = ""
    ) -> None:
        debugger = Debugger.start(self.match(scenario, override, seed), self.trees.workspace.open)
        self.scenario, self.override = scenario, override
        self.trees.prefer_nodes(scenario.imports.world, scenario.nodes)
        if agent := agent or (override.unit if override else ""):
            debugger.choose(agent)
        self.start(debugger, editable=True)
        if agent:
            self.playback.select_agent(agent)
        self.playback.play()

    def open_recording(self, path: Path) -> None:
        self.start(debugger := Debugger.open(path, self.consent))
        if opens_at := debugger.recording.header.opens_at:
            self.running.show_node(opens_at[2])

    def attach(self, debugger: Debugger) -> None:
        """Start debugging a game in another process."""
        debugger.course.use_opener(self.trees.workspace.open)
        for tab in filter(self.trees.is_blank, list(self.trees.tabs)):
            self.trees.close_tab(tab, discard=True)
        self.scenario = None
        self.start(debugger)
        self.playback.play()

    def start(self, debugger: Debugger, editable: bool = False) -> None:
        """Replace the current debugger. `editable` says that its trees were loaded from the open documents."""
        if self.playback.debugger and not (editable and self.running.editable):
            self.playback.debugger.breakpoints = []  # their nodes are another run's
        self.starting.emit()
        self.running.editable = editable
        self.trees.close(tab for tab in self.trees.tabs if tab.document is None)
        self.playback.set_debugger(debugger)

    def restart(self, next_seed: bool = False) -> None:
        debugger = self.playback.require()
        if scenario := self.playing_scenario:
            self.play_scenario(scenario, self.override, debugger.recording.header.seed + next_seed, debugger.agent)
        elif next_seed:
            raise Error("only a scenario can be played with another seed")
        else:
            self.playback.seek(0)

    def run_tree(self, scenario: Scenario | None = None) -> None:
        """Give the tree on the canvas to the selected unit, or else to the first, and start a match."""
        plan, debugger = self.trees.plan, self.playback.debugger
        if plan is None:
            raise Error("there is no tree on the canvas to run")
        if self.playback.attached_game and scenario is None:
            raise Error("the attached game runs its own trees", hint="to run this tree in a scenario, open one first")
        scenario = scenario or self.fitting_scenario()
        members = [member.name for member in scenario.build_world(scenario.setup).members]
        unit = debugger.agent if debugger and debugger.agent in members else members[0]
        self.play_scenario(scenario, TreeOverride(unit, Path(plan.definition.document.file), plan.definition.name))

    def fitting_scenario(self) -> Scenario:
        """A scenario whose world has the nodes of the tree on the canvas."""
        if self.scenario and self.scenario.imports.world == self.trees.node_set:
            return self.scenario
        for source in (*self.trees.project_scenarios(), *map(Path, _DEFAULT_SCENARIOS)):
            with suppress(Error):
                if (scenario := self.read_scenario(source)).imports.world == self.trees.node_set:
                    return scenario
        return self.read_scenario(_DEFAULT_SCENARIOS[0])

    def reload(self) -> None:
        """Bring the edits into the running match or the attached game."""
        if self.playback.busy:  # the job may be making another recording, which would not get the new tree
            self.reload_postponed.emit()
        elif (debugger := self.playback.debugger) and (self.running.editable or self.playback.attached_game):
            try:
                if debugger.reload():
                    self.messages.show("The change applies from the next tick.")
                    self.playback.refresh()
            except Error as error:
                self.messages.show(f"The old tree keeps running: {error.message}", error=True)

    def play_on(self) -> None:
        """Start a new run from this tick, with the trees as they are now, even if they were edited at a later tick."""
        self.playback.cancel()
        self.playback.require().play_on()
        self.reload()
        self.playback.play()

    def _apply_update(self, update: TargetUpdate) -> None:
        debugger = self.playback.require()
        game = debugger.course
        if update.agents:
            debugger.agent = debugger.agent or game.followed_agent
            self.playback.agents_changed.emit()
        if update.tree:
            self.trees.prefer_nodes(game.recording.header.title, game.nodes)
            self.playback.agent_changed.emit()
        if update.text:
            self.messages.show(update.text)
        if update.tree and any(document.modified for document in self.trees.workspace.documents.values()):
            self.reload()  # a game that has started again has read the files, without the unsaved edits
        self.playback.refresh()
