"""The XML panel: the source of the selected nodes."""

import re
from collections.abc import Callable

from PySide6.QtGui import QFontDatabase, QMouseEvent, QSyntaxHighlighter, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from bt_ai.errors import SourceLocation

from ..model import Messages, OpenTrees
from ..widgets import basic, theme
from .panel import Panel

_PARTS = re.compile(r"""(?P<comment><!--.*?(?:-->|$))|(?P<tag></?[\w.:-]+|/?>)|(?P<value>"[^"]*"|'[^']*')""")


class _Highlighter(QSyntaxHighlighter):
    """A block's state is 1 if it ends inside a comment."""

    def highlightBlock(self, text: str) -> None:
        colors, opened = theme.colors, "<!--" * (self.previousBlockState() == 1)
        by_part = {"comment": colors.faint, "tag": colors.kinds["subtree"], "value": colors.kinds["action"]}
        self.setCurrentBlockState(0)
        for part in _PARTS.finditer(opened + text):
            start = max(part.start() - len(opened), 0)
            self.setFormat(start, part.end() - len(opened) - start, theme.color(by_part[str(part.lastgroup)]))
            self.setCurrentBlockState(int(part.lastgroup == "comment" and not part[0].endswith("-->")))


class _SourceView(QPlainTextEdit):
    def __init__(self, select_line: Callable[[int], None]) -> None:
        super().__init__(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self._select_line = select_line
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setUndoRedoEnabled(False)
        self._lines, self._colors, self._highlighter = [""], theme.colors, _Highlighter(self.document())

    def show_lines(self, lines: list[str]) -> None:
        """Show these lines, replacing only those from the first that differs to the last."""
        old, self._lines = self._lines, lines
        most = min(len(old), len(lines)) - 1
        head = next((number for number in range(most) if old[number] != lines[number]), most)
        tail = next((number for number in range(most - head) if old[~number] != lines[~number]), most - head)
        cursor = QTextCursor(self.document().findBlockByNumber(head))
        last = self.document().findBlockByNumber(len(old) - tail - 1)
        cursor.setPosition(last.position() + last.length() - 1, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText("\n".join(lines[head : len(lines) - tail]))

    def follow_theme(self) -> None:
        if self._colors is not theme.colors:
            self._colors = theme.colors
            self._highlighter.rehighlight()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.textCursor().hasSelection():
            self._select_line(self.textCursor().blockNumber() + 1)


class XmlPanel(Panel):
    def __init__(self, trees: OpenTrees, messages: Messages) -> None:
        super().__init__(trees.selection_changed, trees.rebuilt, interval=30)
        self._trees, self._messages = trees, messages
        self._file = self._source = ""
        self.text = _SourceView(self._select_line)
        basic.column(self.text, into=self)

    def refresh(self) -> None:
        nodes = self._trees.selected_plan_nodes
        document = nodes[-1].document if nodes else self._trees.document
        self._file, source = (document.file, document.text) if document else ("", "")
        if source != self._source:
            self._source = source
            self.text.show_lines(re.split(r"\r\n?|\n", source.removeprefix("\ufeff").replace("\u2029", " ")))
        self.text.follow_theme()
        highlights = []
        for element in (node.element for node in nodes if node.document is document):
            lines = (element.source()[len(element.before) :]).count("\n") + 1
            for line in range(element.line - 1, element.line - 1 + min(lines, 300)):
                highlight = QTextEdit.ExtraSelection()
                highlight.cursor = QTextCursor(self.text.document().findBlockByNumber(line))
                highlight.format.setBackground(theme.color(theme.colors.accent, 0.2))
                highlight.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
                highlights.append(highlight)
        self.text.setExtraSelections(highlights)
        if highlights:
            self.text.setTextCursor(highlights[-1].cursor)
            self.text.setTextCursor(highlights[0].cursor)

    def _select_line(self, line: int) -> None:
        if self._file:
            self._messages.attempt(lambda: self._trees.show_location(SourceLocation(self._file, line)))
