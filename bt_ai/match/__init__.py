"""Worlds, scenarios and the matches that are played in them."""
