"""The studio's window: the chosen unit's tree beside its world."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QLabel, QMainWindow, QSplitter

from bt_ai.export.palette import DARK, STATUS_SIGNS
from bt_ai.match.match import Match
from bt_ai.match.scenario import Scenario
from bt_ai.match.world import team_colors
from bt_ai.trace import Happening

from . import theme
from .canvas.painting import Decorations, Light
from .canvas.view import TreeView
from .world_view import WorldView


class Studio(QMainWindow):
    def __init__(self, nodes: Sequence[Path] = ()) -> None:
        super().__init__()
        theme.apply(DARK)
        self.nodes, self.canvas, self.world = nodes, TreeView(), WorldView()
        self.setCentralWidget(splitter := QSplitter())
        splitter.addWidget(self.canvas)
        splitter.addWidget(self.world)
        self.world.picked.connect(self.choose)
        self.timer = QTimer(self)
        self.timer.timeout.connect(lambda: self.step(int(self.speed.currentText()[:-1])))
        self.speed: QComboBox = QComboBox()
        self.clock = QLabel()
        self.speed.addItems(["1×", "2×", "4×", "8×"])
        bar = self.addToolBar("Play")
        bar.addAction(theme.icon("play"), "Play", self.timer.start)
        bar.addAction(theme.icon("pause"), "Pause", self.timer.stop)
        bar.addAction(theme.icon("step-forward"), "One tick", self.step)
        bar.addWidget(self.speed)
        bar.addWidget(self.clock)
        self.resize(1400, 800)

    def start(self, source: str | None) -> None:
        self.match = Match(Scenario.open(source or "tanks-6x1", self.nodes))
        self.world.team_colors = team_colors(self.match.world.members)
        self.choose(0)
        self.show()
        self.timer.start(1000 // self.match.world.rate)

    def choose(self, member: int) -> None:
        self.world.chosen = member
        self.brain = self.match.brains.get(self.match.world.members[member].name)
        if self.brain:
            self.brain.watch()
            self.canvas.show_outline(self.brain.tree.outline)
        self.step(0)

    def step(self, ticks: int = 1) -> None:
        for _ in range(ticks):
            if not self.match.over:
                self.match.step()
        statuses = self.brain.trace.statuses() if self.brain else {}
        self.canvas.decorations = Decorations(
            {
                index: Light(theme.colors.status(status), STATUS_SIGNS[status], flows=status is Happening.RUNNING)
                for index, status in statuses.items()
            }
        )
        self.canvas.update()
        self.world.scores = self.match.world.scores()
        self.world.show_frame(self.match.world.frame())
        self.clock.setText(f"  tick {self.match.tick}")
