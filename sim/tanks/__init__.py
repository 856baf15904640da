"""The tank world, and the types that your own tank nodes need."""

from .entities import Arena, Bonus, Shell, Tank
from .geometry import Solid, Spot
from .world import TankWorld

__all__ = ["Arena", "Bonus", "Shell", "Solid", "Spot", "Tank", "TankWorld"]
