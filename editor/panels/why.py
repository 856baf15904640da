"""Why the selected node did or did not run."""

import html
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtWidgets import QTextBrowser

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.answer import Answer, AnswerLink
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.why import LOOK_BACK_TICKS, happenings, overview, why, why_silent
from bt_ai.errors import Error

from ..widgets import basic, theme
from .panel import Panel

if TYPE_CHECKING:
    from ..window.main_window import Studio

_LOOK_BACK_WHILE_MOVING = 60


class WhyPanel(Panel):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio.player.moved, studio.canvas.selection_changed, studio.desk.rebuilt, interval=80)
        self._studio = studio
        self._links: list[AnswerLink] = []
        self._shown = ""
        self._at_rest = QTimer(self, singleShot=True, interval=150)
        self._at_rest.timeout.connect(lambda: self._show(LOOK_BACK_TICKS))
        self.text = QTextBrowser()
        self.text.setOpenLinks(False)
        self.text.document().setDocumentMargin(10)
        self.text.document().setDefaultStyleSheet("p { margin-top: 0; margin-bottom: 7px; }")
        self.text.anchorClicked.connect(self._follow)
        basic.column(self.text, into=self)

    def invalidate(self) -> None:
        self._at_rest.stop()
        super().invalidate()

    def refresh(self) -> None:
        """Searching the far past takes a moment, so it waits until the tick has stopped moving."""
        self._show(_LOOK_BACK_WHILE_MOVING)
        if self._studio.canvas.selection and not self._studio.player.playing:
            self._at_rest.start()

    def _show(self, look_back: int) -> None:
        debugger, look, self._links = self._studio.player.debugger, self._studio.player.look, []
        if debugger is None:
            body = _aside("Run a match, and select a node to learn why it did or did not run.")
        else:
            try:
                body = self._answer(look, look_back) if look else self._absence(debugger)
                body += self._paragraphs(happenings(look)) if look and not self._studio.player.playing else ""
            except Error as error:  # a damaged part of a recording
                body = _aside(str(error))
            body = f"{_aside(f'{debugger.agent}, tick {debugger.tick}')}{body}"
        if body != self._shown:
            self._shown = body
            scrolled = self.text.verticalScrollBar().value()
            self.text.setHtml(body)
            self.text.verticalScrollBar().setValue(scrolled)

    def _answer(self, look: AgentView, look_back: int) -> str:
        studio = self._studio
        if not studio.canvas.selection:
            return self._paragraphs(overview(look)) + _aside("Select any node to ask about it.")
        if (node := studio.live.running_node(studio.canvas.selected[-1], look)) is None:
            return _aside("That node is not in the tree that this unit ran at this tick.")
        return self._paragraphs(why(look, node, look_back))

    def _absence(self, debugger: Debugger) -> str:
        if debugger.course.can_recover(debugger.agent, debugger.tick):
            return f"<p>It was not being watched then. {_anchor('recover', 'Simulate again')} to see all its past.</p>"
        return self._paragraphs(why_silent(debugger.recording, debugger.agent, debugger.tick))

    def _paragraphs(self, answer: Answer) -> str:
        """While playing, a mark that lasts one tick would only flicker."""
        fresh = () if self._studio.player.playing else answer.fresh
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

    def _follow(self, address: QUrl) -> None:
        studio = self._studio
        if address.fragment() == "recover":
            studio.player.recover()
        elif (link := self._links[int(address.fragment())]).tick is not None:
            studio.player.seek(link.tick)
        else:
            studio.player.pause()
            studio.show_running_node(link.node)


def _anchor(target: str, text: str) -> str:
    return f'<a href="#{target}" style="color: {theme.colors.accent}; text-decoration: none">{html.escape(text)}</a>'


def _aside(text: str) -> str:
    return f'<p style="color: {theme.colors.faint}">{html.escape(text)}</p>'
