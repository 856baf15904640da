"""The view of the game world."""
