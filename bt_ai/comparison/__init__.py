"""Comparing two versions of a tree over many matches."""
