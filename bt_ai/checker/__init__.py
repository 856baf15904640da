"""Finds mistakes in tree files without running them."""
