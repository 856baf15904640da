"""Creating the model, the controllers, the views and the panels, each with what it uses."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QTabWidget, QWidget

from ..canvas.drag_and_drop import Canvas
from ..canvas.overlay import CanvasOverlay
from ..controllers.debug_actions import DebugActions
from ..controllers.edit_actions import EditActions
from ..controllers.export_actions import ExportActions
from ..controllers.file_actions import FileActions
from ..controllers.refactor_actions import RefactorActions
from ..controllers.run_actions import RunActions
from ..model import StudioModel
from ..panels.agents import AgentsPanel
from ..panels.breakpoints import BreakpointsPanel
from ..panels.coverage import CoveragePanel
from ..panels.files import FilesPanel
from ..panels.inspector import Inspector
from ..panels.palette import Palette
from ..panels.playback_bar import PlaybackBar
from ..panels.problems import ProblemsPanel
from ..panels.scenario import ScenarioPanel
from ..panels.timeline import Timeline
from ..panels.values import ValuesPanel
from ..panels.why import WhyPanel
from ..panels.xml_source import XmlPanel
from ..storage.crash_recovery import CrashRecovery
from ..storage.disk_watcher import DiskWatcher
from ..storage.open_files import OpenFiles
from ..storage.settings import Settings
from ..widgets.banner import Banner
from ..widgets.picker import Picker
from ..world.match_view import MatchView
from ..world.scenario_view import ScenarioView
from .tab_bar import TreeTabBar
from .timers import ModelTimers


class Parts:
    def __init__(self, parent: QWidget, settings: Settings, node_files: Sequence[Path]) -> None:
        self.model = model = StudioModel(settings.consent, node_files)
        trees, playback, running, session = model.trees, model.playback, model.running, model.session
        messages, focus, editor, coverage = model.messages, model.focus, model.scenario_editor, model.coverage
        ModelTimers(model, parent)

        self.picker = picker = Picker(parent, messages)
        self.banner, self.canvas = Banner(messages), Canvas(trees)
        self.tabs = TreeTabBar(self.canvas, settings)  # before the overlay, since it gives the canvas each new outline
        self.overlay = CanvasOverlay(self.canvas, playback, running, coverage)
        self.world, self.scenario_view = MatchView(playback), ScenarioView(editor, messages)

        self.watcher = watcher = DiskWatcher(
            OpenFiles(trees, session, editor, messages).by_path, messages, focus, parent
        )
        self.recovery = CrashRecovery(trees, editor, messages, watcher)
        self.file_actions = FileActions(trees, session, editor, coverage, messages, focus, settings, watcher, picker)
        self.edit_actions = EditActions(trees, editor, messages, picker)
        self.refactor_actions = RefactorActions(trees, picker)
        self.run_actions = RunActions(trees, playback, session, editor, focus, picker)
        self.debug_actions = DebugActions(trees, playback, messages, focus, picker)
        self.export_actions = ExportActions(trees, playback, running, coverage, messages, self.canvas)

        self.files = FilesPanel(trees, messages, focus, self.file_actions.open)
        self.palette = Palette(trees, messages, focus, self.edit_actions.insert)
        self.agents = AgentsPanel(playback)
        self.why = WhyPanel(trees, playback, running)
        self.inspector = Inspector(
            trees, messages, focus, self.edit_actions, self.refactor_actions, self.file_actions.make_own_copy
        )
        self.values = ValuesPanel(trees, playback, running, messages, picker, self.debug_actions.add_breakpoint)
        self.breakpoints = BreakpointsPanel(playback, running, messages)
        self.xml = XmlPanel(trees, messages)
        self.scenario = ScenarioPanel(editor, messages, focus, picker, self.file_actions.save_scenario)
        self.coverage = CoveragePanel(coverage, messages)
        self.problems = ProblemsPanel(trees, messages)
        self.playback_bar, self.timeline = PlaybackBar(playback), Timeline(playback, messages)

        self.sidebar, self.details = QTabWidget(), QTabWidget()
        self._panels: dict[str, tuple[QTabWidget, str, QWidget]] = {
            "files": (self.sidebar, "Trees", self.files),
            "palette": (self.sidebar, "Nodes", self.palette),
            "agents": (self.sidebar, "Units", self.agents),
            "why": (self.details, "Why", self.why),
            "inspector": (self.details, "Node", self.inspector),
            "values": (self.details, "Values", self.values),
            "breakpoints": (self.details, "Breakpoints", self.breakpoints),
            "xml": (self.details, "XML", self.xml),
            "scenario": (self.details, "Scenario", self.scenario),
            "coverage": (self.details, "Coverage", self.coverage),
        }
        for tabs, title, panel in self._panels.values():
            tabs.addTab(panel, title)
        self._connect()

    def show_panel(self, panel_id: str) -> None:
        tabs, _, panel = self._panels[panel_id]
        tabs.setCurrentWidget(panel)

    def _connect(self) -> None:
        model, canvas, attempt = self.model, self.canvas, self.model.messages.attempt
        model.focus.panel_requested.connect(self.show_panel)
        for signal in (model.focus.canvas_requested, model.playback.started):
            signal.connect(lambda: canvas.setFocus())
        model.playback.breakpoint_hit.connect(lambda: None if self.values.isVisible() else self.show_panel("why"))

        for signal in (model.trees.rebuilt, model.trees.checked, model.playback.started, model.scenario_editor.changed):
            signal.connect(self.watcher.schedule)
        model.scenario_editor.opened.connect(lambda path: self.watcher.check([path]))
        self.watcher.reloading.connect(self.picker.dismiss)  # its choices are about what is being replaced

        canvas.check_drop = self.edit_actions.check_drop
        canvas.dropped.connect(lambda target, text: attempt(partial(self.edit_actions.drop, target, text)))
        canvas.add_requested.connect(lambda: attempt(self.edit_actions.pick_node))
        canvas.activated.connect(lambda: attempt(self.edit_actions.open_selected))
        self.world.ordered.connect(lambda x, y: attempt(partial(self.debug_actions.order, x, y)))
        self.tabs.tabCloseRequested.connect(self._close_tab)

    def _close_tab(self, index: int) -> None:
        self.model.focus.commit_requested.emit()
        self.model.messages.attempt(partial(self.file_actions.close_tab, self.model.trees.tabs[index]))
