"""Values of literals that remember the text that they were written as.

A tree file gives such literals to subtrees, and to keys as defaults.
Scripts need such a value as a number, and a port needs its text, which it converts to its own type. So the value on
the blackboard is a number or a string that also remembers how it was written.
"""

from typing import Any, Literal, NamedTuple

Syntax = Literal["cpp", "py_trees", "either"]
"""The rules by which a literal is parsed: BehaviorTree.CPP's, py_trees', or either if the file is unclear."""


class Spelling(NamedTuple):
    text: str
    syntax: Syntax = "cpp"
    typed: bool = False
    """Whether a TreeNodesModel declares the type, so that it was not guessed from the text."""


class WrittenLiteral:
    """The base of the three classes below. `plain` is the value as an ordinary `bool`, `int`, `float` or `str`."""

    spelling: Spelling
    plain: Any


class IntLiteral(WrittenLiteral, int): ...


class FloatLiteral(WrittenLiteral, float): ...


class TextLiteral(WrittenLiteral, str): ...


_CLASSES: dict[type, Any] = {bool: IntLiteral, int: IntLiteral, float: FloatLiteral, str: TextLiteral}


def with_spelling(value: float | str, spelling: Spelling) -> Any:
    """`value` as a `WrittenLiteral`.

    >>> version = with_spelling(2.1, Spelling("2.10"))
    >>> version * 2, version.spelling.text
    (4.2, '2.10')
    """
    literal = _CLASSES[type(value)](value)
    literal.spelling, literal.plain = spelling, value
    return literal


def plain(value: Any) -> Any:
    """Any value, without the spelling that it may carry."""
    return value.plain if issubclass(type(value), WrittenLiteral) else value
