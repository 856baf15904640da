"""`SUCCESS`, `FAILURE` and the other statuses as module constants, which are faster to read than enum members."""

from typing import Final

from py_trees.common import Status as Status

SUCCESS: Final = Status.SUCCESS
FAILURE: Final = Status.FAILURE
RUNNING: Final = Status.RUNNING
SKIPPED: Final = Status.INVALID
"""The node was skipped. py_trees has no such status, so this is the one that py_trees never returns."""
