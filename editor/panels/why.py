"""The Why panel: why the selected node did or did not run."""

import html

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtWidgets import QTextBrowser

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.answer import Answer, AnswerLink
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.why import LOOK_BACK_TICKS, nearby_events, overview, why, why_no_record
from bt_ai.errors import Error

from ..model import OpenTrees, Playback, RunningTree
from ..widgets import basic, theme
from .panel import Panel

_LOOK_BACK_WHILE_MOVING = 60


class WhyPanel(Panel):
    def __init__(self, trees: OpenTrees, playback: Playback, running: RunningTree) -> None:
        super().__init__(playback.moved, trees.selection_changed, trees.rebuilt, interval=80)
        self._trees, self._playback, self._running = trees, playback, running
        self._links: list[AnswerLink] = []
        self._shown = ""
        self._idle_timer = QTimer(self, singleShot=True, interval=150)
        self._idle_timer.timeout.connect(lambda: self._show(LOOK_BACK_TICKS))
        self.text = QTextBrowser()
        self.text.setOpenLinks(False)
        self.text.document().setDocumentMargin(10)
        self.text.document().setDefaultStyleSheet("p { margin-top: 0; margin-bottom: 7px; }")
        self.text.anchorClicked.connect(self._open_link)
        basic.column(self.text, into=self)

    def invalidate(self) -> None:
        self._idle_timer.stop()
        super().invalidate()

    def refresh(self) -> None:
        """Show a quick answer. The slow search of the distant past waits until the tick has stopped changing."""
        self._show(_LOOK_BACK_WHILE_MOVING)
        if self._trees.selection and not self._playback.playing:
            self._idle_timer.start()

    def _show(self, look_back: int) -> None:
        debugger, view, self._links = self._playback.debugger, self._playback.agent_view, []
        if debugger is None:
            body = _faint("Run a match, and select a node to learn why it did or did not run.")
        else:
            try:
                body = self._answer(view, look_back) if view else self._explain_absence(debugger)
                body += self._paragraphs(nearby_events(view)) if view and not self._playback.playing else ""
            except Error as error:  # a damaged part of a recording
                body = _faint(str(error))
            body = f"{_faint(f'{debugger.agent}, tick {debugger.tick}')}{body}"
        if body != self._shown:
            self._shown = body
            scrolled = self.text.verticalScrollBar().value()
            self.text.setHtml(body)
            self.text.verticalScrollBar().setValue(scrolled)

    def _answer(self, view: AgentView, look_back: int) -> str:
        if not self._trees.selection:
            return self._paragraphs(overview(view)) + _faint("Select any node to ask about it.")
        if (node := self._running.from_canvas(self._trees.selected[-1], view)) is None:
            return _faint("That node is not in the tree that this unit ran at this tick.")
        return self._paragraphs(why(view, node, look_back))

    def _explain_absence(self, debugger: Debugger) -> str:
        if debugger.course.can_recover(debugger.agent, debugger.tick):
            return f"<p>It was not being watched then. {_anchor('recover', 'Simulate again')} to see all its past.</p>"
        return self._paragraphs(why_no_record(debugger.recording, debugger.agent, debugger.tick))

    def _paragraphs(self, answer: Answer) -> str:
        """An answer as HTML. While playing, "New:" is left out, since it would only flicker."""
        fresh = () if self._playback.playing else answer.changed
        new = f'<b style="color: {theme.colors.warning}">New:</b> '
        return "".join(
            f"<p>{new if number in fresh else ''}{''.join(map(self._markup, words))}</p>"
            for number, words in enumerate(answer.paragraphs)
        )

    def _markup(self, word: str | AnswerLink) -> str:
        if isinstance(word, str):
            return html.escape(word)
        self._links.append(word)
        return _anchor(str(len(self._links) - 1), word.text)

    def _open_link(self, address: QUrl) -> None:
        if address.fragment() == "recover":
            self._playback.recover()
        elif (link := self._links[int(address.fragment())]).tick is not None:
            self._playback.seek(link.tick)
        else:
            self._playback.pause()
            self._running.show_node(link.node)


def _anchor(target: str, text: str) -> str:
    return f'<a href="#{target}" style="color: {theme.colors.accent}; text-decoration: none">{html.escape(text)}</a>'


def _faint(text: str) -> str:
    return f'<p style="color: {theme.colors.faint}">{html.escape(text)}</p>'
