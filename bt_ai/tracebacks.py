"""The part of an error's traceback that is the user's own."""

import traceback
from pathlib import Path

from bt_ai.errors import Error

_PLUMBING = (str(Path(__file__).parent), "<frozen importlib", "tree ")


def users_traceback(error: Error) -> str:
    """The traceback of the exception behind `error`, from the first frame of the user's code on. Empty if none is."""
    cause = error.__cause__
    if cause is None or isinstance(cause, Error):
        return ""
    summary = traceback.TracebackException.from_exception(cause)
    inside = [i for i, frame in enumerate(summary.stack) if frame.filename.startswith("tree ")]
    del summary.stack[: inside[-1] if inside else 0]
    while not inside and summary.stack and summary.stack[0].filename.startswith(_PLUMBING):
        del summary.stack[0]
    return "".join(summary.format()).rstrip()


def explain_exception(error: BaseException) -> str:
    """All that there is to say of it. The last line is the gist."""
    if isinstance(error, Error):
        return f"{users_traceback(error)}\n{error}".strip()
    return "".join(traceback.format_exception(error)).strip()
