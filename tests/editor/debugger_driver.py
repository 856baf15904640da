"""A driver that uses the debugger in the window with the mouse and the keyboard."""

from PySide6.QtCore import QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from bt_ai.editor.model.playback import SPEEDS

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class DebuggerDriver:
    def __init__(self, window, qtbot):
        self.window, self._qtbot = window, qtbot
        self.model, self.parts, self.playback = window.model, window.parts, window.model.playback
        window.parts.playback_bar.speed.setCurrentIndex(len(SPEEDS) - 1)

    @property
    def debugger(self):
        return self.playback.require()

    @property
    def message(self):
        return self.window.message.text()

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=20_000)

    def settle(self):
        self.until(lambda: not (self.playback.playing or self.playback.busy))

    def press(self, *shortcuts):
        self.parts.canvas.setFocus()
        for shortcut in shortcuts:
            QTest.keySequence(self.parts.canvas, QKeySequence(shortcut))

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def pick(self, shortcut, text):
        self.press(shortcut)
        self.type(self.parts.picker.entry, text)

    def go_to(self, tick):
        self.pick("Ctrl+G", str(tick))
        self.settle()

    def play(self, shortcut="Space"):
        self.press(shortcut)
        self.settle()

    def select(self, title):
        canvas = self.parts.canvas
        (node,) = canvas.scene.outline.require(title)
        canvas.reveal(node.index)
        QTest.mouseClick(
            canvas, LEFT, pos=canvas.transform().map(canvas.scene.rectangle(node.index).center()).toPoint()
        )

    def click_world(self, x, y, button=LEFT):
        world = self.parts.world
        QTest.mouseClick(world, button, pos=world.transform().map(QPointF(x, y)).toPoint())

    def on_timeline(self, tick, y=5):
        return QPoint(round(self.parts.timeline.axis.x_of(tick)), y)

    def chart(self):
        self.parts.timeline.grab()
        return self.parts.timeline.chart

    def by_title(self, marks):
        return {self.parts.canvas.scene.nodes[index].title: mark for index, mark in marks.items()}

    @property
    def badges(self):
        """The badges, without the checker's, which appear whenever its timer runs out."""
        badges = self.by_title(self.parts.canvas.decorations.badges)
        return {title: sign for title, (sign, _) in badges.items() if sign != "!"}

    @property
    def signs(self):
        return {
            title: highlight.sign
            for title, highlight in self.by_title(self.parts.canvas.decorations.highlights).items()
        }

    @property
    def selected(self):
        return [node.title for node in self.model.trees.selected]

    def panel(self, panel):
        """Bring a panel up, without waiting for its next redraw."""
        self.parts.details.setCurrentWidget(panel)
        panel.refresh()
        return panel

    def why(self):
        return self.panel(self.parts.why).text.toPlainText()

    def follow(self, words):
        browser = self.panel(self.parts.why).text
        found = browser.document().find(words)
        assert found.charFormat().isAnchor(), f"'{words}' is no link in: {browser.toPlainText()}"
        browser.anchorClicked.emit(QUrl(found.charFormat().anchorHref()))

    def values(self, section):
        panel = self.panel(self.parts.values)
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
        self.type(self.parts.picker.entry, text)
