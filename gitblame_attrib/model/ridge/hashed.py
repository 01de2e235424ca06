"""Ridge for a corpus too large for a kernel. Time and memory grow with the samples alone.

It is solved on a hashed projection of the features. What that loses, the rare features, still tells
which of one author's documents repeat each other. That enters as the covariance of their errors
(generalized least squares), and hold-outs keep a closed form.
"""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.arrays import Floats, Indices
from gitblame_attrib.model.ridge.formulas import targets
from gitblame_attrib.model.ridge.projection import HashedProjection, intraclass_correlation
from gitblame_attrib.model.ridge.scorer import SHARED, Ridge, RidgeFit, load_labels
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.storage.archive import Archive, require
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

BUCKETS = 8_192
_RARE_BUCKETS = 1_024
_RARE_SHARE = 0.1
_NOISE = 0.1
_LEAST_FREQUENCY = 3
_DOCUMENTS_AT_ONCE = 2_000


@dataclass(frozen=True)
class HashedRidge(Ridge):
    """Here `weights` has a row for each bucket, and a last one for the intercept."""

    projection: HashedProjection

    def _predict(self, columns: Indices, values: Any, averaging: Any, _: Workers) -> Floats:
        hashed = _unit(self.projection.project(columns, values.__getitem__, values.shape[1])).T
        return np.asarray(averaging @ (hashed @ self.weights[:-1] + SHARED**0.5 * self.weights[-1]))

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return super().arrays(prefix) | self.projection.arrays(prefix)

    @classmethod
    def load(cls, archive: Archive, prefix: str, authors: int) -> "HashedRidge":
        index = TfidfIndex.load(archive, prefix)
        weights = archive.array(f"{prefix}/dual", np.float32, None, authors)
        require(len(weights) > 1)
        projection = HashedProjection.load(archive, prefix, index, len(weights) - 1)
        return cls(index, load_labels(archive, prefix, len(index), authors), weights, projection)


class HashedFit(RidgeFit):
    def __init__(self, vectors: Vectors, index: TfidfIndex, labels: Indices) -> None:
        from scipy.linalg import cho_solve, solve_triangular

        super().__init__(vectors.sizes, labels)
        own, frequency = self._own, index.frequency
        rareness = np.sqrt(1 / (1 + frequency / (_RARE_SHARE * len(index))))
        rare = HashedProjection.of(index, rareness, _RARE_BUCKETS).project_known(index)
        self._errors = [_gram(rare[:, rows]) + _NOISE * _identity(rows) for rows in own]
        del rare
        counted = np.sqrt(intraclass_correlation(index, labels)) * (frequency >= _LEAST_FREQUENCY)
        projection = HashedProjection.of(index, counted, BUCKETS)
        hashed = _unit(projection.project_known(index))

        constant = self.filled * SHARED**0.5
        batches = [
            list(batch) for _, batch in groupby(own, lambda rows: rows.start // _DOCUMENTS_AT_ONCE)
        ]
        factor, moments = self._normal_equations(hashed, constant, batches)
        solved = np.ascontiguousarray(cho_solve((factor, True), moments, check_finite=False))
        self._fitted = hashed.T @ solved[:-1]
        self._fitted += np.outer(constant, solved[-1])
        self._leverages: list[Floats] = []
        for batch in batches:
            span = slice(batch[0].start, batch[-1].stop)
            inputs = np.vstack([hashed[:, span], constant[span]])
            white = solve_triangular(factor, inputs, lower=True, check_finite=False)
            ends = [rows.stop - span.start for rows in batch[:-1]]
            self._leverages += map(_gram, np.split(white, ends, axis=1))
        self.ridge = HashedRidge(index, labels, solved, projection)

    def _normal_equations(
        self, hashed: Floats, constant: Floats, batches: list[list[slice]]
    ) -> tuple[Floats, Floats]:
        """The lower Cholesky factor of the left side, and the right side for each author."""
        from scipy.linalg import cholesky
        from scipy.linalg.blas import ssyrk

        left, right = np.eye(len(hashed) + 1, dtype=np.float32, order="F"), []
        errors = iter(self._errors)
        for batch in batches:
            whitened = []
            for rows in batch:
                whitening = np.linalg.inv(np.linalg.cholesky(next(errors)))
                whitened.append(whitening @ np.vstack([hashed[:, rows], constant[rows]]).T)
                right.append(whitening @ targets(self.filled[rows]) @ whitened[-1])
            ssyrk(1.0, np.vstack(whitened).T, beta=1.0, c=left, lower=True, overwrite_c=True)
        factor = cholesky(left, lower=True, overwrite_a=True, check_finite=False)
        return factor, np.stack(right, axis=1)

    def without(self, author: int) -> Ridge:
        """One author is so small a part of so many samples that the whole fit stands in."""
        return self.ridge

    def _held_out(self, author: int, inside: Indices, kept: NDArray[np.bool_]) -> Floats:
        """By Woodbury's identity, from what the author's documents add to the equations."""
        rows = self._own[author]
        errors, leverage = self._errors[author].astype(float), self._leverages[author]
        before, after = np.linalg.inv(errors), np.zeros_like(errors)
        staying = np.ix_(*[np.delete(np.arange(len(errors)), inside)] * 2)
        after[staying] = np.linalg.inv(errors[staying])
        fitted = self._fitted[rows].copy()
        fitted[:, author] -= leverage @ (
            before @ targets(self.filled[rows]) - after @ targets(kept)
        )
        release = np.linalg.inv(_identity(rows) - leverage @ (before - after))
        return np.asarray(release[inside].astype(np.float32) @ fitted)


def _unit(hashed: Floats) -> Floats:
    """Bring each document to length 1, in place."""
    hashed /= np.maximum(np.sqrt(np.einsum("ij,ij->j", hashed, hashed)), 1e-9)
    return hashed


def _gram(documents: Floats) -> Floats:
    return documents.T @ documents


def _identity(rows: slice) -> Floats:
    return np.eye(rows.stop - rows.start, dtype=np.float32)
