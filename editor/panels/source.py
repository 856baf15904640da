"""The XML behind the selection."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QFontDatabase, QMouseEvent, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from bt_ai.errors import Place

from .. import theme, widgets
from .panel import Panel

if TYPE_CHECKING:
    from ..window import Studio


class _Text(QPlainTextEdit):
    def __init__(self, panel: "SourcePanel") -> None:
        super().__init__(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self._panel = panel
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.textCursor().hasSelection():
            self._panel.select_line(self.textCursor().blockNumber() + 1)


class SourcePanel(Panel):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio.canvas.selection_changed, studio.desk.rebuilt, interval=30)
        self._studio = studio
        self._file = self._source = ""
        self.text = _Text(self)
        widgets.column(self.text, into=self)

    def refresh(self) -> None:
        desk = self._studio.desk
        nodes = desk.nodes_at(self._studio.canvas.selection)
        document = nodes[-1].document if nodes else desk.tab and desk.tab.document
        self._file, source = (document.file, document.text) if document else ("", "")
        if source != self._source:
            self._source, scrolled = source, self.text.verticalScrollBar().value()
            self.text.setPlainText(source.removeprefix("\ufeff"))
            self.text.verticalScrollBar().setValue(scrolled)
        marks = []
        for element in (node.element for node in nodes if node.document is document):
            lines = (element.source()[len(element.before) :]).count("\n") + 1
            for line in range(element.line - 1, element.line - 1 + min(lines, 300)):
                mark = QTextEdit.ExtraSelection()
                mark.cursor = QTextCursor(self.text.document().findBlockByNumber(line))
                mark.format.setBackground(theme.color(theme.colors.accent, 0.2))
                mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
                marks.append(mark)
        self.text.setExtraSelections(marks)
        if marks:
            self.text.setTextCursor(marks[0].cursor)

    def select_line(self, line: int) -> None:
        if self._file:
            self._studio.attempt(lambda: self._studio.filing.show_place(Place(self._file, line)))
