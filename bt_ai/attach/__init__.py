"""Lets the studio watch a game that runs in another process."""
