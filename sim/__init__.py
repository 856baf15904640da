"""The pymunk worlds."""
