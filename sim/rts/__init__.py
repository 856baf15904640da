"""The RTS world: guards who call for help."""

from .world import RtsWorld

__all__ = ["RtsWorld"]
