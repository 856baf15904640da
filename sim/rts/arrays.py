"""The numpy array types of the RTS world, and operations on arrays of points."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
NOBODY = -1
"""In an array of unit indices: no unit."""


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2)


def bounds(points: Floats) -> tuple[Floats, Floats]:
    """The minimum and maximum x and y. numpy's `min(axis=0)` is many times slower on an array with two columns."""
    xs, ys = points.T
    return np.array([xs.min(), ys.min()]), np.array([xs.max(), ys.max()])
