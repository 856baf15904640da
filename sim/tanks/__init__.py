"""The tank world, and the types that a leaf of your own needs."""

from .arena import Arena, Bonus
from .geometry import Solid, Spot
from .shell import Shell
from .tank import Tank
from .world import TankWorld

__all__ = ["Arena", "Bonus", "Shell", "Solid", "Spot", "Tank", "TankWorld"]
