"""Starts the `bt-ai` command."""

import os
import subprocess
import sys

from bt_ai.errors import Error, full_install_needed

_SETTINGS = {"PYTHONHASHSEED": "1", "PYTHONUTF8": "1"}
"""With these a set of strings has one order in every process, and file names are UTF-8 in any locale."""
_COMMANDS_THAT_PLAY_HERE = ("", "run", "studio", "attach", "batch", "compare", "why", "export")
"""The others play no match, or play it in a worker process."""


def start() -> None:
    """Run the command. Python reads `_SETTINGS` only as it starts, so it is started again where they are needed."""
    needed = "".join(sys.argv[1:2]) in _COMMANDS_THAT_PLAY_HERE or sys.getfilesystemencoding() != "utf-8"
    if needed and not _SETTINGS.items() <= os.environ.items():
        os.environ.update(_SETTINGS)
        command = [sys.executable, *sys.orig_argv[1:]]
        if sys.platform == "win32":  # its exec would return to the shell at once
            sys.exit(subprocess.call(command))
        os.execv(sys.executable, command)
    try:
        with full_install_needed("the bt-ai command"):
            from bt_ai.cli import main
    except Error as error:
        sys.exit(str(error))
    main()


if __name__ == "__main__":
    start()
