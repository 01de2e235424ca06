"""Ridge regression that also tells what it would have learned without any one group of samples."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import spotrf, spotri

from gitblame_attrib.model.space import Floats, mirror


def duals(kernel: Floats, penalty: Floats, targets: Floats, groups: NDArray[np.intp]) -> Floats:
    """Each sample's weight: a column for the fit without each group, then one for the whole fit.

    Groups are numbered from 0. The closed form makes one inversion stand for all these fits.
    """
    penalized = kernel + np.diag(penalty)
    inverse = spotri(spotrf(penalized.T, overwrite_a=True)[0], overwrite_c=True)[0].T
    mirror(inverse)
    whole = inverse @ targets
    columns = []
    for group in range(groups.max() + 1):
        rows = np.flatnonzero(groups == group)
        change = np.linalg.solve(inverse[np.ix_(rows, rows)], whole[rows])
        columns.append(whole - change @ inverse[rows])
    return np.column_stack([*columns, whole])
