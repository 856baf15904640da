"""Someone at the debugger's window, who has only the mouse and the keyboard."""

from PySide6.QtCore import QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from bt_ai.editor.model.playback import SPEEDS

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class Watcher:
    def __init__(self, window, qtbot):
        self.window, self.player, self._qtbot = window, window.player, qtbot
        window.transport.speed.setCurrentIndex(len(SPEEDS) - 1)

    @property
    def debugger(self):
        return self.player.require()

    @property
    def message(self):
        return self.window.message.text()

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=20_000)

    def settle(self):
        self.until(lambda: not (self.player.playing or self.player.busy))

    def press(self, *shortcuts):
        self.window.canvas.setFocus()
        for shortcut in shortcuts:
            QTest.keySequence(self.window.canvas, QKeySequence(shortcut))

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def pick(self, shortcut, text):
        self.press(shortcut)
        self.type(self.window.picker.entry, text)

    def go_to(self, tick):
        self.pick("Ctrl+G", str(tick))
        self.settle()

    def play(self, shortcut="Space"):
        self.press(shortcut)
        self.settle()

    def select(self, title):
        canvas = self.window.canvas
        (node,) = canvas.scene.outline.require(title)
        canvas.reveal(node.index)
        QTest.mouseClick(
            canvas, LEFT, pos=canvas.transform().map(canvas.scene.rectangle(node.index).center()).toPoint()
        )

    def click_world(self, x, y, button=LEFT):
        world = self.window.world
        QTest.mouseClick(world, button, pos=world.transform().map(QPointF(x, y)).toPoint())

    def on_timeline(self, tick, y=5):
        return QPoint(round(self.window.timeline.axis.x_of(tick)), y)

    def chart(self):
        self.window.timeline.grab()
        return self.window.timeline.chart

    def by_title(self, marks):
        return {self.window.canvas.scene.nodes[index].title: mark for index, mark in marks.items()}

    @property
    def flags(self):
        """Without the checker's, which come whenever its timer runs out."""
        flags = self.by_title(self.window.canvas.decorations.flags)
        return {title: sign for title, (sign, _) in flags.items() if sign != "!"}

    @property
    def signs(self):
        return {title: light.sign for title, light in self.by_title(self.window.canvas.decorations.lights).items()}

    @property
    def selected(self):
        return [node.title for node in self.window.canvas.selected]

    def panel(self, panel):
        """Bring a panel up, without waiting for its next redraw."""
        self.window.details.setCurrentWidget(panel)
        panel.refresh()
        return panel

    def why(self):
        return self.panel(self.window.why).text.toPlainText()

    def follow(self, words):
        browser = self.panel(self.window.why).text
        found = browser.document().find(words)
        assert found.charFormat().isAnchor(), f"'{words}' is no link in: {browser.toPlainText()}"
        browser.anchorClicked.emit(QUrl(found.charFormat().anchorHref()))

    def values(self, section):
        panel = self.panel(self.window.values)
        rows = zip(panel.rows, panel.items, strict=True)
        return {entry.text(0): entry for row, entry in rows if row.section == section}

    def click_entry(self, entry, column=0, double=False):
        table = entry.treeWidget()
        table.scrollToItem(entry)
        at = table.visualRect(table.indexFromItem(entry, column)).center()
        QTest.mouseClick(table.viewport(), LEFT, pos=at)
        if double:
            QTest.mouseDClick(table.viewport(), LEFT, pos=at)

    def set_value(self, key, text):
        self.click_entry(self.values("Blackboard")[key], 1, double=True)
        self.type(self.window.picker.entry, text)
