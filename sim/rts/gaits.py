"""How a unit moves in one tick."""

from .scenario import TICKS_PER_SECOND

STAND, WALK, CHASE, SQUEEZE = range(4)
JAMMED_TICKS = TICKS_PER_SECOND // 2
