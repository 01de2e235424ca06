"""What ridge aims at, how its scores are averaged, and how documents are held out of it."""

import numpy as np

from gitblame_attrib.model.arrays import Floats, Mask

BALANCE = 0.4
"""An author's target is their number of samples to the minus this, or the prolific would win."""
LENGTH_WEIGHT = 0.35
"""In the mean score of some samples, each counts by this power of its number of features."""


def targets(counted: Mask) -> Floats:
    return np.asarray(counted / max(int(counted.sum()), 1) ** BALANCE, np.float32)


def held_out_errors(inverse: Floats, dual: Floats) -> Floats:
    """Prediction less target for some documents, by the fit without them.

    It takes their square of the inverse of the penalized kernel, and their dual weights. The dual
    weights of that fit are those of the whole fit, plus their columns of the inverse times this.
    """
    return np.asarray(-np.linalg.inv(inverse) @ dual)
