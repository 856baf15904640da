"""The debugger's explanations: text with links to nodes and ticks."""

from typing import NamedTuple

from bt_ai.debug.records import NodeKey


class AnswerLink(NamedTuple):
    """A piece of text that links to a node, a tick, or both."""

    text: str
    node: NodeKey = ()
    tick: int | None = None


def tick_link(tick: int) -> AnswerLink:
    return AnswerLink(f"tick {tick}", tick=tick)


Words = list[str | AnswerLink]


class Answer(NamedTuple):
    """An explanation. `str` gives its plain text, with a line for each paragraph."""

    paragraphs: list[Words]
    changed: frozenset[int] = frozenset()
    """The indexes of the paragraphs whose results differ from those of the previous tick."""

    def __str__(self) -> str:
        return "\n".join(
            "".join(word if isinstance(word, str) else word.text for word in words) for words in self.paragraphs
        )
