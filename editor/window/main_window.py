"""The studio's window: where the parts stand, and how commands and errors reach the user."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QKeySequence
from PySide6.QtWidgets import (
    QMainWindow,
    QMenu,
    QSizePolicy,
    QStackedWidget,
    QTabWidget,
    QToolBar,
    QToolButton,
    QWidget,
)

from bt_ai import files
from bt_ai.authoring.workspace import ReadOnly, is_shipped
from bt_ai.document.document import Document
from bt_ai.errors import Error
from bt_ai.export.colors import DARK, LIGHT
from bt_ai.tracebacks import users_traceback

from ..canvas.drag_and_drop import Canvas
from ..canvas.overlay import Live
from ..canvas.scene import Key
from ..controllers.attach_actions import Attaching
from ..controllers.debug_actions import Interfering
from ..controllers.edit_actions import Editing
from ..controllers.file_actions import Filing
from ..controllers.refactor_actions import Refactoring
from ..model.coverage import Proving
from ..model.open_trees import Desk
from ..model.playback import Player
from ..model.session import Debugging
from ..panels.agents import UnitsPanel
from ..panels.breakpoints import BreakpointsPanel
from ..panels.coverage import FindingsPanel
from ..panels.files import FilesPanel
from ..panels.inspector import Inspector
from ..panels.palette import Palette
from ..panels.playback_bar import Transport
from ..panels.problems import ProblemsPanel
from ..panels.scenario import Designer
from ..panels.timeline import Timeline
from ..panels.values import ValuesPanel
from ..panels.why import WhyPanel
from ..panels.xml_source import SourcePanel
from ..storage.crash_recovery import Rescue
from ..storage.settings import Memory
from ..widgets import basic, theme
from ..widgets.picker import Choice, Picker
from ..world.world_view import WorldView
from . import commands
from .layout import Arrangement
from .tab_bar import Tabs

T = TypeVar("T")
_MESSAGE_MILLISECONDS = 12_000


class Studio(QMainWindow):
    def __init__(self, node_files: Sequence[Path] = ()) -> None:
        super().__init__()
        self._is_shut_down = False
        self.memory: Memory = Memory()
        theme.apply(LIGHT if self.memory.get("theme", "") == "light" else DARK)
        self.desk: Desk = Desk(node_files)
        self.player: Player = Player()
        self.canvas: Canvas = Canvas()
        self.world: WorldView = WorldView()
        self.picker: Picker = Picker(self, self.attempt)
        self.banner: basic.Banner = basic.Banner()
        self.live: Live = Live(self.desk, self.player, self.canvas, self.world)
        self.tabs: Tabs = Tabs(self)
        self.designer: Designer = Designer(self)
        self.filing: Filing = Filing(self)
        self.rescue: Rescue = Rescue(self)
        self.editing: Editing = Editing(self)
        self.refactoring: Refactoring = Refactoring(self)
        self.attaching: Attaching = Attaching(self)  # first, since it says where an agent's tree is shown from
        self.debugging: Debugging = Debugging(self)
        self.interfering: Interfering = Interfering(self)
        self.proving: Proving = Proving(self)
        self.findings: FindingsPanel = FindingsPanel(self)
        self.transport: Transport = Transport(self.player)
        self.inspector: Inspector = Inspector(self)
        self.why: WhyPanel = WhyPanel(self)
        self.breakpoints: BreakpointsPanel = BreakpointsPanel(self)
        self.values, self.source, self.problems = ValuesPanel(self), SourcePanel(self), ProblemsPanel(self)
        self.files, self.nodes, self.units = FilesPanel(self), Palette(self), UnitsPanel(self)
        self.timeline = Timeline(self.player)
        self._arrange()
        self._add_commands()
        self._connect()

    def _arrange(self) -> None:
        self.sidebar = _tabbed({"Trees": self.files, "Nodes": self.nodes, "Units": self.units})
        details = {"Why": self.why, "Node": self.inspector, "Values": self.values, "Breakpoints": self.breakpoints}
        self.details: QTabWidget = _tabbed(
            details | {"XML": self.source, "Scenario": self.designer, "Coverage": self.findings}
        )
        self.worlds = QStackedWidget()
        self.worlds.addWidget(self.world)
        self.worlds.addWidget(self.designer.view)
        centre = basic.column(self.tabs, self.banner, self.canvas, spacing=0)
        self.canvas.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.timeline.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.arrangement = Arrangement(self, centre, basic.column(self.transport, self.timeline, spacing=0))
        self.setCentralWidget(self.arrangement.whole)
        # A click on anything that does not take the keyboard itself, such as a tool button, gives it to the canvas.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.canvas)
        self.message = basic.label(role="help")
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._forgetting = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self._forgetting.timeout.connect(self.message.clear)
        self.statusBar().addWidget(self.message, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.resize(QSize(1500, 920).boundedTo(self.screen().availableSize()))
        self.restoreGeometry(QByteArray.fromHex(self.memory.get("geometry", "").encode()))
        self.canvas.sideways = self.memory.get("sideways", True)

    def _add_commands(self) -> None:
        self.commands: dict[str, tuple[commands.Command, QAction]] = {}
        for title, groups in commands.menus(self).items():
            for command in (command for group in groups for command in group):
                action = QAction(command.text, self)
                action.setShortcuts(QKeySequence.listFromString(command.shortcut))
                keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                action.setToolTip(command.text.rstrip("…") + (f" ({keys})" if keys else ""))
                action.triggered.connect(partial(self._trigger, command))
                if command.on_canvas:
                    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
                    self.canvas.addAction(action)
                self.commands[command.text] = command, action
            self._fill(self.menuBar().addMenu(title), [[command.text for command in group] for group in groups])
        self.addToolBar(toolbar := QToolBar("Tools", movable=False, iconSize=QSize(19, 19)))
        toolbar.toggleViewAction().setVisible(False)
        self._context_menu = QMenu(self)
        self._fill(toolbar, commands.TOOLBAR)
        self._fill(self.transport, commands.TRANSPORT)
        self._fill(self._context_menu, commands.CONTEXT_MENU)
        if isinstance(run := toolbar.widgetForAction(self.commands["Run this tree"][1]), QToolButton):
            run.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            run.setProperty("role", "primary")
        self.transport.complete(self.commands["Play or pause"][1])
        self._draw_icons()

    def _fill(self, target: QMenu | QToolBar, groups: list[list[str]]) -> None:
        for group in groups:
            target.addActions([self.commands[text][1] for text in group])
            target.addSeparator()

    def _trigger(self, command: commands.Command, _: bool = False) -> None:
        self.commit_typing()
        if not command.keeps_focus:
            self.canvas.setFocus()
        self.attempt(command.run)

    def commit_typing(self) -> None:
        """A value that is still being typed is an edit too."""
        self.inspector.commit()
        self.designer.commit()

    def _draw_icons(self) -> None:
        for command, action in self.commands.values():
            if command.icon:
                action.setIcon(theme.icon(command.icon))
        self.setWindowIcon(theme.icon("file-tree", theme.colors.accent))

    def _connect(self) -> None:
        self.canvas.activated.connect(lambda: self.attempt(self.refactoring.open_selected))
        self.canvas.menu_requested.connect(self._show_context_menu)
        self.world.picked.connect(
            lambda seat: self.player.choose(self.player.require().recording.header.agents[seat].name)
        )
        self.world.ordered.connect(lambda x, y: self.attempt(lambda: self.interfering.order(x, y)))
        self.player.started.connect(self.canvas.setFocus)
        self.player.failed.connect(self.tell)
        self.player.told.connect(self.tell)
        self.details.currentChanged.connect(lambda: self.attempt(self._switch_world))

    def _show_context_menu(self, at: QPoint) -> None:
        self._context_menu.popup(at)

    def _switch_world(self) -> None:
        designing = self.details.currentWidget() is self.designer
        self.worlds.setCurrentIndex(int(designing))
        if designing:
            self.designer.enter()

    def start(self, source: str | None) -> None:
        """An `Error` is left to the command line, where the user is still looking."""
        self.filing.open(source) if source else self.filing.new()
        if self.desk.plan and not self.player.debugger:
            self.sidebar.setCurrentWidget(self.files if self.desk.workspace.project else self.nodes)
        if not self.proving.coverage:
            self.details.setCurrentWidget(self.why if self.player.debugger else self.inspector)
        self.show()
        self.player.refresh()
        self.attempt(self.rescue.recover)
        self.canvas.setFocus()

    def attempt(self, action: Callable[[], T]) -> T | None:
        try:
            return action()
        except ReadOnly as error:
            self.offer_copy(error.document)
        except Error as error:
            self.tell(error)
        except OSError as error:
            self.tell(files.explain(error))
        return None

    def tell(self, message: str | Error, error: bool = False) -> None:
        if isinstance(message, Error) and (trace := users_traceback(message)):
            self.banner.offer(f"{message}\n{trace[-1200:]}", {"OK": lambda: None})
        self.message.setText(str(message).split("\n")[0])
        basic.restyle(self.message, "role", "error" if error or isinstance(message, Error) else "help")
        self._forgetting.start()

    def offer_copy(self, document: Document) -> None:
        if is_shipped(document):
            copy = partial(self.attempt, partial(self.filing.make_own_copy, document))
            self.banner.offer(f"{ReadOnly(document).message}.", {"Make my own copy": copy, "Not now": lambda: None})

    def consent(self, python_files: list[Path]) -> bool:
        """Files that the command line named are allowed already."""
        named = {file.resolve() for file in self.desk.node_files}
        return self.memory.consent([file for file in python_files if file.resolve() not in named])

    def show_running_node(self, key: Key) -> None:
        if key and not self.live.canvas_key(key):
            self.debugging.show_agents_tree()
        if shown := self.live.canvas_key(key):
            self.live.bring_up(shown)

    def pick_command(self) -> None:
        native = QKeySequence.SequenceFormat.NativeText
        choices = [Choice(c.text, a.shortcut().toString(native), a.trigger) for c, a in self.commands.values()]
        self.picker.pick("Commands", choices)

    def switch_theme(self) -> None:
        theme.apply(DARK if theme.colors is LIGHT else LIGHT)
        self._draw_icons()
        self.desk.rebuild()
        self.player.refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.filing.poll()  # a network drive reports no changes
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.commit_typing()
        if self.filing.may_quit():
            self.shut_down(keep_drafts=False)
        else:
            event.ignore()

    def shut_down(self, keep_drafts: bool = True) -> None:
        """Stop all work and remove every scratch file. It asks nothing: drafts come back at the next start."""
        if self._is_shut_down:
            return
        self._is_shut_down = True
        self.commit_typing()
        self.filing.watcher.stop()
        self.rescue.quit(keep_drafts)
        self.proving.quit()
        if self.isVisible():
            self._remember_layout()
        self.attempt(lambda: self.player.take(None))
        for owner in (self, self.desk, self.player, self.live):
            for timer in owner.findChildren(QTimer):
                timer.stop()

    def _remember_layout(self) -> None:
        self.tabs.put_away()
        self.memory.set("theme", "light" if theme.colors is LIGHT else "dark")
        self.memory.set("sideways", self.canvas.sideways)
        self.memory.set("geometry", bytes(self.saveGeometry().data()).hex())
        self.arrangement.remember()
        self.memory.settings.sync()


def _tabbed(pages: dict[str, QWidget]) -> QTabWidget:
    tabs = QTabWidget()
    for title, page in pages.items():
        tabs.addTab(page, title)
    return tabs
