"""One channel's ridge regression, with one output for each known author.

Ridge has a closed form for what it would predict with any set of samples held out. One matrix
inversion thus stands for the hundreds of fits that validation would otherwise need.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gitblame_attrib.model.arrays import Floats, Indices, Mask
from gitblame_attrib.model.ridge.cholesky import span_of, spans
from gitblame_attrib.model.ridge.kernel import cosines_to
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.storage.archive import Archive, require
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

PENALTY = 0.5
SHARED = np.float32(0.05)
"""A similarity that all documents have, which serves as the intercept."""
_QUERIES_AT_ONCE = 1000


@dataclass(frozen=True)
class Ridge:
    index: TfidfIndex
    labels: Indices
    """The author of each known document, in rising order. Every author has one."""
    weights: Floats
    """The dual weights, by known document and author."""

    def predict(self, vectors: Vectors, workers: Workers, averaging: Any = None) -> Floats:
        """Scores by document and author; 0 for an empty document.

        With `averaging`, a sparse matrix with a column for each document, its product with those
        scores. That is much quicker than scoring each document.
        """
        if averaging is None:
            averaging = sparse.diags_array((vectors.sizes > 0).astype(np.float32))
        averaging = sparse.csc_array(averaging)
        scores = np.zeros((averaging.shape[0], self.weights.shape[1]), np.float32)
        batches = spans(len(vectors), _QUERIES_AT_ONCE)
        for batch in workers.counting(batches, len(batches), "Scoring"):
            part = averaging[:, batch].tocsr()
            rows = np.flatnonzero(np.diff(part.indptr))
            columns, values = self.index.weigh(vectors.take(range(batch.start, batch.stop)))
            scores[rows] += self._predict(columns, values, part[rows], workers)
        return scores

    def _predict(self, columns: Indices, values: Any, averaging: Any, workers: Workers) -> Floats:
        cosines = cosines_to(self.index, columns, values @ averaging.T, workers)
        cosines += np.outer(averaging.sum(axis=1), SHARED * self.index.filled)
        return cosines @ self.weights

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        labels = self.labels.astype(np.int64)
        return {
            **self.index.arrays(prefix),
            f"{prefix}/labels": labels,
            f"{prefix}/dual": self.weights,
        }

    @classmethod
    def load(cls, archive: Archive, prefix: str, authors: int) -> "Ridge":
        index = TfidfIndex.load(archive, prefix)
        weights = archive.array(f"{prefix}/dual", np.float32, len(index), authors)
        return cls(index, load_labels(archive, prefix, len(index), authors), weights)


def load_labels(archive: Archive, prefix: str, documents: int, authors: int) -> Indices:
    labels = archive.array(f"{prefix}/labels", np.int64, documents)
    require(labels[0] == 0 and labels[-1] == authors - 1)
    require(np.isin(np.diff(labels), (0, 1)).all())
    return labels


class RidgeFit(ABC):
    """A fitted ridge, with what its solver keeps in order to hold samples out."""

    ridge: Ridge

    def __init__(self, sizes: NDArray[np.int64], labels: Indices) -> None:
        self.filled = sizes > 0
        self.sizes = sizes.astype(np.float32)
        self._labels = labels
        self._own = author_rows(labels)

    def held_out(self, hidden: Indices) -> Floats:
        """The scores of some of one author's samples, by a ridge that was fitted without them."""
        author = self._labels[hidden[0]]
        inside = hidden - self._own[author].start
        kept = self.filled[self._own[author]].copy()
        kept[inside] = False
        return self._held_out(author, inside, kept) * self.filled[hidden, None]

    @abstractmethod
    def without(self, author: int) -> Ridge:
        """The ridge that was fitted without any of an author's samples."""

    @abstractmethod
    def _held_out(self, author: int, inside: Indices, kept: Mask) -> Floats:
        """`inside` numbers the hidden samples among the author's own."""


def author_rows(labels: Indices) -> list[slice]:
    return list(starmap(slice, pairwise(np.searchsorted(labels, range(labels[-1] + 2)).tolist())))


def penalize(band: Floats, filled: Mask, penalty: float = PENALTY) -> Floats:
    """Add the intercept and the penalty to a band of the kernel, in place."""
    rows = span_of(band)
    band += np.outer(filled[rows], SHARED * filled[: rows.stop])
    band[:, rows][np.diag_indices(len(band))] += penalty
    return band
