"""The user's bt-ai folder, which holds settings, drafts and the attach secret."""

import os
from pathlib import Path

from bt_ai.errors import Error, SourceLocation


def home_folder(name: str) -> Path:
    """A folder under `~/.bt-ai`, or under BT_AI_HOME, that only this user can read."""
    folder = Path(os.environ.get("BT_AI_HOME") or Path.home() / ".bt-ai") / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Error(
            f"cannot make this folder: {error.strerror}", SourceLocation(str(folder)), "set BT_AI_HOME"
        ) from None
    return folder
