"""The whole model of one window."""

from collections.abc import Sequence
from pathlib import Path

from bt_ai.match.scenario import Consent

from .coverage import OpenCoverage
from .messages import Messages
from .open_trees import OpenTrees
from .playback import Playback
from .running_tree import RunningTree
from .scenario_editor import ScenarioEditor
from .session import Session
from .window_requests import Focus


class StudioModel:
    """It has no timers. Its owner calls `playback.frame`, `trees.check` and `session.reload` when they are due."""

    def __init__(self, consent: Consent, node_files: Sequence[Path] = ()) -> None:
        self.messages, self.focus = Messages(), Focus()
        self.trees = OpenTrees(self.focus, node_files)
        self.playback = Playback(self.messages)
        self.running = RunningTree(self.trees, self.playback, self.messages)
        self.session = Session(self.trees, self.playback, self.running, self.messages, consent)
        self.scenario_editor = ScenarioEditor(self.trees, self.playback, self.session, self.focus)
        self.coverage = OpenCoverage(self.trees, self.playback, self.running, self.session, self.messages, self.focus)
