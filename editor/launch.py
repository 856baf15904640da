"""The entry point, which starts the studio or says which system library is missing."""

import gc
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bt_ai.errors import Error
from bt_ai.signals import exit_status, on_stop_signal

if TYPE_CHECKING:
    from bt_ai.debug.debugger import Debugger

_PROBE = "from PySide6.QtWidgets import QApplication; QApplication([])"
_PACKAGES = (
    "libegl1 libgl1 libfontconfig1 libdbus-1-3 libglib2.0-0 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxcb-xkb1"
)


def launch(source: str | None = None, nodes: Sequence[Path] = (), attached: "Debugger | None" = None) -> int:
    """Open the studio, and return the exit status once it has closed."""
    require_platform()
    from PySide6.QtWidgets import QApplication

    from .window.main_window import MainWindow
    from .window.stop_signals import exit_loop_on_signal

    application = QApplication.instance() or QApplication(["bt-ai"])
    window, status = MainWindow(nodes), 1
    try:
        with exit_loop_on_signal() as signals:
            window.start(source)
            if attached:
                window.parts.run_actions.attach(attached)
            gc.freeze()  # otherwise garbage collection would scan all imported objects every few edits
            if not signals:
                status = application.exec()
    finally:
        with on_stop_signal(lambda _: None):
            window.shut_down()
    return exit_status(signals[0]) if signals else status


def require_platform() -> None:
    """Check in another process that Qt's platform plug-in loads, since Qt aborts the process if it does not."""
    if sys.platform in ("win32", "darwin") and not os.environ.get("QT_QPA_PLATFORM"):
        return
    environment = {**os.environ, "QT_DEBUG_PLUGINS": "1"}
    probe = subprocess.run([sys.executable, "-P", "-c", _PROBE], capture_output=True, env=environment, check=False)
    if probe.returncode:
        raise explain_failure(probe.stderr.decode(errors="replace"))


def explain_failure(log: str) -> Error:
    install = f"on Debian or Ubuntu: sudo apt install {_PACKAGES}"
    if missing := re.search(r"(lib[\w.+-]+\.so[\d.]*): cannot open shared object", log):
        return Error(f"Qt cannot open a window, because the system lacks {missing[1]}", hint=install)
    if display := re.search(r"could not connect to display ?(.*)", log):
        return Error(f"Qt cannot connect to the display '{display[1].strip()}'", hint="check DISPLAY, or use bt-ai run")
    return Error(
        "Qt cannot load its platform plug-in", hint=f"check QT_QPA_PLATFORM, or install what it needs, {install}"
    )
