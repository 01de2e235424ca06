"""Feature selection by information gain."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import xlogy

from gitblame_attrib.model.arrays import Indices


def information_gain(table: Any, labels: Indices) -> NDArray[np.float64]:
    """What it tells of the label, in nats, that a value is above its column's median.

    The table is sparse and has no negative values, so for most columns that is "above zero".
    """
    samples, above = len(labels), sparse.csc_array(table, copy=True)
    for column in np.flatnonzero(np.diff(above.indptr) * 2 >= samples):
        values = above.data[above.indptr[column] : above.indptr[column + 1]]
        values *= values > np.median(np.pad(values, (0, samples - len(values))))
    members = sparse.csr_array((np.ones(samples), (labels, np.arange(samples))))
    counts = (members @ (above > 0)).tocoo()
    sizes, totals = np.bincount(labels)[counts.row], counts.sum(axis=0)
    within = np.bincount(counts.col, _entropy(counts.data, sizes), table.shape[1])
    return np.asarray((_entropy(totals, samples) - within) / samples)


def _entropy(part: Any, whole: Any) -> Any:
    """That of a split in two, times the size of the whole."""
    return xlogy(whole, whole) - xlogy(part, part) - xlogy(whole - part, whole - part)
