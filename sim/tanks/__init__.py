"""The tank world."""
