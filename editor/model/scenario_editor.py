"""The scenario that is being edited, with its selected piece and the current tool."""

import math
from dataclasses import dataclass
from pathlib import Path

from psygnal import Signal

from bt_ai.authoring.autosave import Draft
from bt_ai.authoring.scenario_draft import Area, ScenarioDraft, TableRef
from bt_ai.match.scenario import Scenario
from bt_ai.match.toml_file import TomlFile

from .open_trees import OpenTrees
from .playback import Playback
from .session import Session
from .window_requests import Focus

Point = tuple[float, float]


@dataclass(eq=False)
class ScenarioEditor:
    trees: OpenTrees
    playback: Playback
    session: Session
    focus: Focus

    opened = Signal(Path)
    """The editor has come to the front, with the scenario of this file."""
    changed = Signal()

    def __post_init__(self) -> None:
        self.draft: ScenarioDraft | None = None
        self.piece: TableRef | None = None
        self.tool = "move"
        """Or the kind of piece to add."""
        self.active = False
        """Its panel is in front, so the world view shows the start of the scenario, and edits it."""
        self.session.starting.connect(self._leave)

    @property
    def active_draft(self) -> ScenarioDraft | None:
        return self.draft if self.active else None

    def set_active(self, active: bool) -> None:
        self.active = active
        if active:
            self.playback.pause()
            if not (self.draft and (self.draft.modified or self.draft.scenario is self.session.scenario)):
                scenario = self.session.scenario or self.session.fitting_scenario()
                self.draft, self.piece = ScenarioDraft(scenario, self._read), None
            self.opened.emit(self.draft.path)
            self.after_edit()

    def restore(self, draft: Draft) -> bool:
        """Open work recovered after a crash. False if there are other unsaved edits, since it holds one scenario."""
        if self.draft and self.draft.modified:
            return (str(self.draft.path), self.draft.text) == (draft.file, draft.text)
        self.draft = ScenarioDraft(self._read(draft.text, Path(draft.file)), self._read)
        self.draft.set_base(draft.base)
        self.focus.panel_requested.emit("scenario")
        return True

    def after_edit(self) -> None:
        assert self.draft is not None
        self.piece = self.piece if self.piece in self.draft.bounds() else None
        self.changed.emit()

    def piece_at(self, point: Point, reach: float) -> TableRef | None:
        """The nearest piece that is no further from the point than `reach`."""

        def gap(area: Area) -> float:
            return max(area[0] - point[0], point[0] - area[2], area[1] - point[1], point[1] - area[3], 0)

        gaps = {piece: gap(area) for piece, area in self.draft.bounds().items()} if self.draft else {}
        return min((piece for piece in gaps if gaps[piece] <= reach), key=gaps.__getitem__, default=None)

    def use_tool(self, start: Point, end: Point, reach: float = math.inf) -> None:
        """Apply a click or a drag with the current tool."""
        assert self.draft is not None
        try:
            if self.tool != "move":
                self.piece, self.tool = self.draft.add(self.tool, (*start, *end), self.piece), "move"
            else:
                self.piece = self.piece_at(start, reach)
                if self.piece and start != end:
                    self.draft.move(self.piece, end[0] - start[0], end[1] - start[1])
        finally:
            self.after_edit()

    def remove(self) -> None:
        if self.draft and self.piece:
            self.draft.remove(self.piece)
            self.piece = None
            self.after_edit()

    def play(self) -> None:
        if self.draft:
            self.session.play_scenario(self.draft.scenario)

    def _read(self, text: str, path: Path) -> Scenario:
        return Scenario(TomlFile(text, path), self.trees.node_files, self.session.consent)

    def _leave(self) -> None:
        if self.active:
            self.focus.panel_requested.emit("why")
