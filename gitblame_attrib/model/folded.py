"""The experts for a corpus too large for a kernel. Time and memory grow with the samples alone.

Ridge is solved among folded features. What folding loses, the rare features, still tells which of
one author's documents repeat each other. That enters as the covariance of their errors
(generalized least squares), and hold-outs keep a closed form.
"""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.folding import Folding, loyalty
from gitblame_attrib.model.ridge import SHARED, Experts, Training, length_of, load_labels, targets
from gitblame_attrib.model.space import Floats, Indices, Space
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
class FoldedExperts(Experts):
    """Here `dual` has a row for each bucket, and a last one for the intercept."""

    folding: Folding
    sums: Floats
    """Of each author's documents, by bucket and author."""

    def _score(self, vectors: Vectors, workers: Workers) -> tuple[Floats, Floats]:
        columns, values = self.space.weigh(vectors)
        folded = _unit(self.folding.fold(columns, values.__getitem__, len(vectors))).T
        ridge = folded @ self.dual[:-1] + SHARED**0.5 * self.dual[-1]
        return ridge, folded @ self.sums / self.lengths

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return super().arrays(prefix) | self.folding.arrays(prefix) | {f"{prefix}/sums": self.sums}

    @classmethod
    def load(cls, archive: Archive, prefix: str, authors: int) -> "FoldedExperts":
        space = Space.load(archive, prefix)
        labels, lengths = load_labels(archive, prefix, len(space), authors)
        sums = archive.array(f"{prefix}/sums", np.float32, None, authors)
        require(len(sums))
        weights = archive.array(f"{prefix}/dual", np.float32, len(sums) + 1, authors)
        folding = Folding.load(archive, prefix, space, len(sums))
        return cls(space, labels, weights, lengths, folding, sums)


class FoldedTraining(Training):
    def __init__(self, vectors: Vectors, space: Space, labels: Indices) -> None:
        from scipy.linalg import cho_solve, solve_triangular

        super().__init__(vectors.sizes, labels)
        own, frequency = self._own, space.frequency
        rareness = np.sqrt(1 / (1 + frequency / (_RARE_SHARE * len(space))))
        rare = Folding.of(space, rareness, _RARE_BUCKETS).fold_known(space)
        self._errors = [_gram(rare[:, rows]) + _NOISE * _identity(rows) for rows in own]
        del rare
        counted = np.sqrt(loyalty(space, labels)) * (frequency >= _LEAST_FREQUENCY)
        folding = Folding.of(space, counted, BUCKETS)
        folded = _unit(folding.fold_known(space))
        self._kernels = [_gram(folded[:, rows]) for rows in own]
        sums = np.stack([folded[:, rows].sum(axis=1) for rows in own], axis=1)
        lengths = np.array([length_of(block) for block in self._kernels], np.float32)
        self._cosines = folded.T @ sums / lengths

        constant = self.filled * SHARED**0.5
        batches = [
            list(batch) for _, batch in groupby(own, lambda rows: rows.start // _DOCUMENTS_AT_ONCE)
        ]
        factor, moments = self._normal_equations(folded, constant, batches)
        solved = np.ascontiguousarray(cho_solve((factor, True), moments, check_finite=False))
        self._fitted = folded.T @ solved[:-1]
        self._fitted += np.outer(constant, solved[-1])
        self._leverages: list[Floats] = []
        for batch in batches:
            span = slice(batch[0].start, batch[-1].stop)
            inputs = np.vstack([folded[:, span], constant[span]])
            white = solve_triangular(factor, inputs, lower=True, check_finite=False)
            ends = [rows.stop - span.start for rows in batch[:-1]]
            self._leverages += map(_gram, np.split(white, ends, axis=1))
        self.experts = FoldedExperts(space, labels, solved, lengths, folding, sums)

    def _normal_equations(
        self, folded: Floats, constant: Floats, batches: list[list[slice]]
    ) -> tuple[Floats, Floats]:
        """The lower Cholesky factor of the left side, and the right side for each author."""
        from scipy.linalg import cholesky
        from scipy.linalg.blas import ssyrk

        left, right = np.eye(len(folded) + 1, dtype=np.float32, order="F"), []
        errors = iter(self._errors)
        for batch in batches:
            whitened = []
            for rows in batch:
                whitening = np.linalg.inv(np.linalg.cholesky(next(errors)))
                whitened.append(whitening @ np.vstack([folded[:, rows], constant[rows]]).T)
                right.append(whitening @ targets(self.filled[rows]) @ whitened[-1])
            ssyrk(1.0, np.vstack(whitened).T, beta=1.0, c=left, lower=True, overwrite_c=True)
        factor = cholesky(left, lower=True, overwrite_a=True, check_finite=False)
        return factor, np.stack(right, axis=1)

    def _ridge_without(self, author: int, inside: Indices, kept: NDArray[np.bool_]) -> Floats:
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


def _unit(folded: Floats) -> Floats:
    """Bring each document to length 1, in place."""
    folded /= np.maximum(np.sqrt(np.einsum("ij,ij->j", folded, folded)), 1e-9)
    return folded


def _gram(documents: Floats) -> Floats:
    return documents.T @ documents


def _identity(rows: slice) -> Floats:
    return np.eye(rows.stop - rows.start, dtype=np.float32)
