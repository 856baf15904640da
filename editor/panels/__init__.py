"""The panels around the canvas. Each shows one part of the model."""
