"""Fits one channel's ridge with the solver that suits the number of samples."""

from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from gitblame_attrib.model.arrays import Indices
from gitblame_attrib.model.ridge.exact import fit_exactly
from gitblame_attrib.model.ridge.hashed import HashedFit
from gitblame_attrib.model.ridge.scorer import RidgeFit
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

MOST_EXACT = 12_000
"""The most samples for which ridge is solved exactly. With more, none may be recent."""


class Solution(NamedTuple):
    fit: RidgeFit
    settled: RidgeFit
    """Without the recent documents. It serves only to hold samples out."""
    key: bytes
    """Stands for all that `settled` depends on."""


def fit_ridge(vectors: Vectors, index: TfidfIndex, labels: Indices, workers: Workers) -> Solution:
    rows = np.arange(len(labels)) if index.recent is None else np.flatnonzero(~index.recent)
    digest = blake2b(index.weights.tobytes() + np.c_[labels, vectors.sizes][rows].tobytes())
    for row in rows.tolist():
        digest.update(vectors.row(row).data)
    key = digest.digest()
    if len(vectors) <= MOST_EXACT:
        return Solution(*fit_exactly(vectors, index, labels, workers, key), key)
    import scipy.linalg  # noqa: F401  (its own threads can be limited only once it is loaded)

    with threadpool_limits(1):
        fit = HashedFit(vectors, index, labels)
    return Solution(fit, fit, b"hashed" + key)
