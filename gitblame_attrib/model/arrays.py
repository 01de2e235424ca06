"""The types of array that the model works with."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Reals = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Statistics = dict[str, Floats]
"""What is measured of pairs of questioned work and a known author, by name."""
