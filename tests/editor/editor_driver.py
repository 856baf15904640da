"""A driver that edits trees in the window with the mouse and the keyboard."""

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from tests.authoring.project import shape

LEFT, NO_BUTTON, PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


class EditorDriver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.model, self.parts, self.canvas = window.model, window.parts, window.parts.canvas
        self.settle()

    def settle(self):
        active = QApplication.activeWindow()
        if active and not active.isVisible():  # with no screen, a popup stays the active window after it has closed
            self.window.activateWindow()
        for _ in range(2):
            QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def keyboard(self):
        return QApplication.activePopupWidget() or QApplication.focusWidget()

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            self.qtbot.keyClick(self.keyboard, combination.key(), combination.keyboardModifiers())
            self.settle()

    def type(self, text):
        for letter in text:
            self.qtbot.keyClicks(self.keyboard, letter)

    def answer(self, text):
        """Type over what is there, and press Enter."""
        self.type(text)
        self.press("Return")

    def add(self, name, *values):
        self.press("Tab")
        for text in (name, *values):
            self.answer(text)

    def command(self, words, *answers):
        self.press("Ctrl+P")
        for text in (words, *answers):
            self.answer(text)

    def node(self, name):
        return self.canvas.scene.outline.require(name)[0]

    def at(self, name, below=0.0):
        """A point of a node on the screen, `below` its middle by so many of its heights."""
        box = self.canvas.scene.rectangle(self.node(name).index)
        return self.canvas.transform().map(box.center() + QPointF(0, below * box.height())).toPoint()

    def click(self, widget, point=None, modifier=PLAIN):
        self.qtbot.mouseClick(widget, LEFT, modifier, point or widget.rect().center())
        self.settle()

    def select(self, first, *others):
        self.click(self.canvas, self.at(first))
        for name in others:
            self.click(self.canvas, self.at(name), Qt.KeyboardModifier.ControlModifier)

    def hold(self, start, end, widget=None, modifier=PLAIN):
        widget = widget or self.canvas
        self.qtbot.mousePress(widget, LEFT, modifier, start)
        self._held = widget, end, modifier
        for point in (start + QPoint(20, 0), end):
            where = QPointF(point), QPointF(widget.mapToGlobal(point))
            QApplication.sendEvent(widget, QMouseEvent(QEvent.Type.MouseMove, *where, NO_BUTTON, LEFT, modifier))

    def release(self):
        widget, point, modifier = self._held
        self.qtbot.mouseRelease(widget, LEFT, modifier, point)
        self.settle()

    def drag(self, start, end, widget=None):
        self.hold(start, end, widget)
        self.release()

    def choose(self, button):
        """Click a button of the banner."""
        self.settle()
        assert self.parts.banner.isVisible()
        self.click(self.parts.banner.buttons[button])

    @property
    def document(self):
        return self.model.trees.document

    @property
    def shape(self):
        return " ".join(map(shape, self.model.trees.plan.definition.element.children))

    @property
    def selected(self):
        return " ".join(node.title for node in self.model.trees.selected)

    @property
    def message(self):
        return self.window.message.text()

    def field(self, port):
        return self.parts.inspector.fields[port]

    def fill(self, port, text):
        self.click(self.field(port).entry)
        self.press("Ctrl+A")
        self.type(text)

    def problems(self):
        self.model.trees.check()
        self.settle()
        table = self.parts.problems.table
        return [table.topLevelItem(row).text(0) for row in range(table.topLevelItemCount())]
