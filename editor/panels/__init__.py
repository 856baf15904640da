"""The panels round the canvas. Each shows one thing, and redraws when that changes."""
