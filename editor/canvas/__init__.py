"""The canvas, which draws the current tree."""
