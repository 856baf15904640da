"""The ways in which a unit can move during a tick."""

from .scenario import TICKS_PER_SECOND

STAND, WALK, CHASE, SQUEEZE = range(4)
STUCK_TICKS = TICKS_PER_SECOND // 2
