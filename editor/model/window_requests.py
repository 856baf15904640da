"""Requests that the window carries out: to show a panel, or to move the keyboard focus."""

from psygnal import Signal


class Focus:
    panel_requested = Signal(str)
    """Bring the panel with this ID to the front."""
    canvas_requested = Signal()
    """Give the keyboard focus to the canvas."""
    commit_requested = Signal()
    """Apply any value that is still being typed, since that is an edit too."""
