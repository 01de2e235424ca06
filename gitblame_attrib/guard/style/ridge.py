"""Ridge regression that also tells what it would have learned without any one group of samples."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def duals(inverse: Floats, targets: Floats, groups: NDArray[np.intp]) -> Floats:
    """Each sample's weight: a column for the fit without each group, then one for the whole fit.

    Groups are numbered from 0. The one inverse of the penalized kernel stands for all these fits.
    """
    whole = inverse @ targets
    columns = []
    for group in range(groups.max() + 1):
        rows = np.flatnonzero(groups == group)
        change = np.linalg.solve(inverse[np.ix_(rows, rows)], whole[rows])
        columns.append(whole - change @ inverse[rows])
    return np.column_stack([*columns, whole])
