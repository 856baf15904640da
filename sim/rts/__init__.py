"""The RTS world, in which guards call each other for help."""

from .world import RtsWorld

__all__ = ["RtsWorld"]
