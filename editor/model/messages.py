"""Messages to the user: the status line, and the question in the banner."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from psygnal import EmitLoopError, Signal

from bt_ai import files
from bt_ai.authoring.workspace import ReadOnlyError
from bt_ai.document.document import Document
from bt_ai.errors import Error
from bt_ai.tracebacks import users_traceback

T = TypeVar("T")


class Question(NamedTuple):
    text: str
    choices: Mapping[str, Callable[[], object]]


class Messages:
    shown = Signal(str, bool)
    """A line of text, and whether it is an error."""
    question_changed = Signal()
    edit_refused = Signal(Document)
    """The user tried to edit this read-only document."""

    def __init__(self) -> None:
        self.question: Question | None = None

    def show(self, message: str | Error, error: bool = False) -> None:
        if isinstance(message, Error) and (trace := users_traceback(message)):
            self.ask(f"{message}\n{trace[-1200:]}")
        self.shown.emit(str(message).split("\n")[0], error or isinstance(message, Error))

    def ask(self, text: str, choices: Mapping[str, Callable[[], object]] | None = None) -> None:
        """Replace the question. It does not keep the user from working on."""
        self.question = Question(text, choices or {"OK": lambda: None})
        self.question_changed.emit()

    def answer(self, choice: str) -> None:
        if question := self.question:
            self.withdraw()
            self.attempt(question.choices[choice])

    def withdraw(self, text: str | None = None) -> None:
        """Remove the question. Given a text, do so only if that is still the question."""
        if self.question and text in (None, self.question.text):
            self.question = None
            self.question_changed.emit()

    def attempt(self, action: Callable[[], T]) -> T | None:
        """Run a user's action, and show its `Error` in place of raising it."""
        try:
            return action()
        except ReadOnlyError as error:
            self.edit_refused.emit(error.document)
        except Error as error:
            self.show(error)
        except EmitLoopError as error:  # psygnal wraps whatever a listener raises
            if not isinstance(error.__cause__, Error):
                raise
            self.show(error.__cause__)
        except OSError as error:
            self.show(files.explain(error))
        return None
