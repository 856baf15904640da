"""The main window: its menus, toolbars and status line, and how it starts and shuts down."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QToolBar, QToolButton

from bt_ai.export.colors import DARK, LIGHT

from ..storage.settings import Settings
from ..widgets import basic, theme
from ..widgets.picker import Choice
from . import commands
from .assembly import Parts
from .layout import Layout

_MESSAGE_MILLISECONDS = 12_000


class MainWindow(QMainWindow):
    def __init__(self, node_files: Sequence[Path] = ()) -> None:
        super().__init__()
        self._is_shut_down, self._settings = False, Settings()
        theme.apply(LIGHT if self._settings.get("theme", "") == "light" else DARK)
        self.parts = Parts(self, self._settings, node_files)
        self.model = self.parts.model
        self._layout = Layout(self.parts, self._settings)
        self.setCentralWidget(self._layout.whole)
        # A click on anything that does not take the focus itself, such as a tool button, gives it to the canvas.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.parts.canvas)
        self.message = basic.label(role="help")
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._message_timer = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self._message_timer.timeout.connect(self.message.clear)
        self.statusBar().addWidget(self.message, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.resize(QSize(1500, 920).boundedTo(self.screen().availableSize()))
        self.restoreGeometry(QByteArray.fromHex(self._settings.get("geometry", "").encode()))
        self.parts.canvas.sideways = self._settings.get("sideways", True)
        self._add_commands()
        self.model.messages.shown.connect(self._show_message)
        self.model.trees.rebuilt.connect(self._show_title)

    def _add_commands(self) -> None:
        self.commands: dict[str, QAction] = {}
        self._icons: dict[QAction, str] = {}
        for title, groups in commands.menus(self.parts, self.close, self._pick_command, self._switch_theme).items():
            for command in (command for group in groups for command in group):
                action = self.commands[command.id] = QAction(command.label, self)
                action.setShortcuts(QKeySequence.listFromString(command.shortcut))
                action.setToolTip(command.label.rstrip("…") + (f" ({keys})" if (keys := _shortcut(action)) else ""))
                action.triggered.connect(partial(self._trigger, command))
                if command.icon:
                    self._icons[action] = command.icon
                if command.on_canvas:
                    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
                    self.parts.canvas.addAction(action)
            self._fill(self.menuBar().addMenu(title), [[command.id for command in group] for group in groups])
        self.addToolBar(toolbar := QToolBar("Tools", movable=False, iconSize=QSize(19, 19)))
        toolbar.toggleViewAction().setVisible(False)
        self._fill(toolbar, commands.TOOLBAR)
        self._fill(self.parts.playback_bar, commands.PLAYBACK_BAR)
        self._fill(context_menu := QMenu(self), commands.CONTEXT_MENU)
        self.parts.canvas.menu_requested.connect(lambda at: context_menu.popup(at))
        if isinstance(run := toolbar.widgetForAction(self.commands["run.tree"]), QToolButton):
            run.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            run.setProperty("role", "primary")
        self.parts.playback_bar.add_widgets(self.commands["run.play"])
        self._draw_icons()

    def _fill(self, target: QMenu | QToolBar, groups: list[list[str]]) -> None:
        for group in groups:
            target.addActions([self.commands[command_id] for command_id in group])
            target.addSeparator()

    def _trigger(self, command: commands.Command, _: bool = False) -> None:
        self.model.focus.commit_requested.emit()
        if not command.keeps_focus:
            self.parts.canvas.setFocus()
        self.model.messages.attempt(command.run)

    def _pick_command(self) -> None:
        self.parts.picker.pick("Commands", [Choice(a.text(), _shortcut(a), a.trigger) for a in self.commands.values()])

    def _draw_icons(self) -> None:
        for action, icon in self._icons.items():
            action.setIcon(theme.icon(icon))
        self.setWindowIcon(theme.icon("file-tree", theme.colors.accent))

    def _switch_theme(self) -> None:
        theme.apply(DARK if theme.colors is LIGHT else LIGHT)
        self._draw_icons()
        self.model.trees.rebuild()
        self.model.playback.refresh()

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.model.trees.outline.name} - bt-ai" if self.model.trees.tab else "bt-ai")

    def _show_message(self, text: str, error: bool) -> None:
        self.message.setText(text)
        basic.restyle(self.message, "role", "error" if error else "help")
        self._message_timer.start()

    def start(self, source: str | None) -> None:
        """Open a source or a new tree, and show the window. An `Error` is left for the command line to print."""
        parts, model = self.parts, self.model
        parts.file_actions.open(source) if source else parts.file_actions.new()
        if model.trees.plan and not model.playback.debugger:
            parts.show_panel("files" if model.trees.workspace.project else "palette")
        if not model.coverage.data:
            parts.show_panel("why" if model.playback.debugger else "inspector")
        self.show()
        model.playback.refresh()
        model.messages.attempt(parts.recovery.recover)
        parts.canvas.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.parts.watcher.check()  # a network drive reports no changes
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.model.focus.commit_requested.emit()
        if self.parts.file_actions.may_quit([draft.file for draft in self.parts.recovery.unsaved()]):
            self.shut_down(keep_drafts=False)
        else:
            event.ignore()

    def shut_down(self, keep_drafts: bool = True) -> None:
        """Stop all work and remove every temporary file. It asks nothing: drafts are recovered at the next start."""
        if self._is_shut_down:
            return
        self._is_shut_down = True
        self.model.focus.commit_requested.emit()
        self.parts.watcher.stop()
        self.parts.recovery.quit(keep_drafts)
        self.model.coverage.stop_batch()
        if self.isVisible():
            self._save_settings()
        self.model.messages.attempt(partial(self.model.playback.set_debugger, None))
        for timer in self.findChildren(QTimer):
            timer.stop()

    def _save_settings(self) -> None:
        self.parts.tabs.save_view()
        self._settings.set("theme", "light" if theme.colors is LIGHT else "dark")
        self._settings.set("sideways", self.parts.canvas.sideways)
        self._settings.set("geometry", bytes(self.saveGeometry().data()).hex())
        self._layout.save()
        self._settings.file.sync()


def _shortcut(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
