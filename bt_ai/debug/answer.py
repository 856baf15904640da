"""Plain words with links to nodes and ticks."""

from typing import NamedTuple

from bt_ai.debug.records import NodeKey


class AnswerLink(NamedTuple):
    """Words that stand for a node, a tick, or both."""

    text: str
    node: NodeKey = ()
    tick: int | None = None


Words = list[str | AnswerLink]


class Answer(NamedTuple):
    paragraphs: list[Words]
    fresh: frozenset[int] = frozenset()
    """The paragraphs about what went otherwise in the tick before."""

    def __str__(self) -> str:
        return "\n".join(
            "".join(word if isinstance(word, str) else word.text for word in words) for words in self.paragraphs
        )
