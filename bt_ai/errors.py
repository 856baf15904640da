"""Errors, warnings, their locations in files, and hints for misspelt names."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal

FULL_INSTALL_HINT = "bt-ai-runtime does not include it: install bt-ai instead (`pip install .` in a clone)"
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape_controls(text: str) -> str:
    r"""Spell out the characters that a terminal would obey, other than newline and tab.

    >>> print(escape_controls("red\x1b[31m"))
    red\x1b[31m
    """
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


@dataclass(frozen=True, slots=True)
class SourceLocation:
    """A position in a file. Lines and columns count from 1; 0 means that it is not known."""

    file: str = ""
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


NOWHERE = SourceLocation()


@dataclass(frozen=True, slots=True)
class Problem:
    """An error or a warning, with its `message`, its `place` in a file, a `hint` and its `severity`."""

    message: str
    place: SourceLocation = NOWHERE
    hint: str = ""
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        parts = (str(self.place), "warning" if self.severity == "warning" else "", self.message)
        return escape_controls(": ".join(part for part in parts if part) + (f"; {self.hint}" if self.hint else ""))


class Error(Exception):
    """An error in a user's file, code or arguments.

    `problems` lists all that were found. `message`, `hint`, `file`, `line` and `column` describe the first.
    """

    def __init__(
        self, message: str, place: SourceLocation = NOWHERE, hint: str = "", others: Iterable[Problem] = ()
    ) -> None:
        self.message, self.place, self.hint = message, place, hint
        self.file, self.line, self.column = place.file, place.line, place.column
        self.problems = [Problem(message, place, hint), *others]
        super().__init__("\n".join(map(str, self.problems)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message, self.place, self.hint, self.problems[1:])


class TickError(Error):
    """A node failed while it ran. Where the user's own code raised, `__cause__` is that exception."""


@contextmanager
def full_install_needed(purpose: str) -> Iterator[None]:
    """Turn a failed import of something that bt-ai-runtime leaves out into an `Error` that says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise Error(f"{purpose} needs {error.name}, which is not installed", hint=FULL_INSTALL_HINT) from None


def raise_errors(problems: Iterable[Problem]) -> None:
    """Raise one `Error` for all the errors among `problems`, if there are any."""
    if errors := [problem for problem in problems if problem.severity == "error"]:
        raise Error(errors[0].message, errors[0].place, errors[0].hint, errors[1:])


def suggest(word: str, known: Iterable[str], otherwise: str = "", likeness: float = 0.7) -> str:
    """A hint that names the most similar known word, if its similarity, from 0 to 1, is at least `likeness`.

    >>> suggest("doge", ["Dodge", "Drive"])
    'did you mean Dodge?'
    """
    by_lower_case = {name.lower(): name for name in known}
    nearest = get_close_matches(word.lower()[:100], by_lower_case, n=1, cutoff=likeness)
    return f"did you mean {by_lower_case[nearest[0]]}?" if nearest else otherwise


class SpellingSuggester:
    """`suggest` for a whole file. It gives up after a while, so that thousands of mistakes are still listed quickly."""

    def __init__(self) -> None:
        self._comparisons_left = 100_000

    def suggest(self, word: str, known: Collection[str], likeness: float = 0.7) -> str:
        self._comparisons_left -= len(known)
        return suggest(word, known, likeness=likeness) if self._comparisons_left >= 0 else ""


def choices(word: str, known: Iterable[str], what: str = "the choices") -> str:
    """A hint that names the nearest known word, or else lists them."""
    names = list(known)
    listing = ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")
    return suggest(word, names, f"{what} are {listing}" if names else "there are none")
