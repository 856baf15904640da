"""Choosing what to debug: a scenario, or a game in another process."""

from dataclasses import dataclass
from functools import partial

from bt_ai import files
from bt_ai.attach import discovery
from bt_ai.attach.remote_target import connect
from bt_ai.debug.debugger import Debugger

from ..model import Focus, OpenTrees, Playback, ScenarioEditor, Session
from ..widgets.picker import Choice, Picker


@dataclass(eq=False)
class RunActions:
    trees: OpenTrees
    playback: Playback
    session: Session
    scenario_editor: ScenarioEditor
    focus: Focus
    picker: Picker

    def run_tree(self) -> None:
        draft = self.scenario_editor.active_draft
        self.session.run_tree(draft.scenario if draft else None)

    def pick_scenario(self, with_tree: bool) -> None:
        def start(source: files.PathLike) -> None:
            (self.session.run_tree if with_tree else self.session.play_scenario)(self.session.read_scenario(source))

        choices = [Choice(path.stem, "this project", partial(start, path)) for path in self.trees.project_scenarios()]
        choices += [Choice(name, "shipped", partial(start, name)) for name in files.shipped_scenarios()]
        self.picker.pick("Run this tree in" if with_tree else "Play a scenario", choices)

    def pick_game(self) -> None:
        if not (names := dict.fromkeys(game.name for game in discovery.listening_games())):
            raise discovery.GameNotFound()
        self.picker.pick("Attach the debugger to", [Choice(name, "", partial(self._connect, name)) for name in names])

    def _connect(self, name: str) -> None:
        if (game := self.playback.attached_game) and game.recording.header.title == name:
            self.playback.set_debugger(None)  # a game accepts only one studio
        self.attach(connect(name))

    def attach(self, debugger: Debugger) -> None:
        self.session.attach(debugger)
        self.focus.panel_requested.emit("agents")
        self.focus.panel_requested.emit("why")
