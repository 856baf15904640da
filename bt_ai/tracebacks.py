"""Tracebacks that are cut down to the user's own code."""

import traceback
from pathlib import Path

from bt_ai.errors import Error

_INTERNAL_FILES = (str(Path(__file__).parent), "<frozen importlib", "tree ")


def users_traceback(error: Error) -> str:
    """The traceback of the exception behind `error`, from the first frame of the user's code on. Empty if none is."""
    cause = error.__cause__
    if cause is None or isinstance(cause, Error):
        return ""
    summary = traceback.TracebackException.from_exception(cause)
    inside = [i for i, frame in enumerate(summary.stack) if frame.filename.startswith("tree ")]
    del summary.stack[: inside[-1] if inside else 0]
    while not inside and summary.stack and summary.stack[0].filename.startswith(_INTERNAL_FILES):
        del summary.stack[0]
    return "".join(summary.format()).rstrip()


def explain_exception(error: BaseException) -> str:
    """An exception's traceback and message. The last line is the message."""
    if isinstance(error, Error):
        return f"{users_traceback(error)}\n{error}".strip()
    return "".join(traceback.format_exception(error)).strip()
