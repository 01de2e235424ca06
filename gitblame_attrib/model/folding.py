"""Folds millions of sparse features into a few thousand signed buckets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gitblame_attrib.model.space import Floats, Indices, Space
from gitblame_attrib.storage.archive import Archive, require

_BUCKETS_AT_ONCE = 128
_FEATURES_AT_ONCE = 50_000
_MEASURED_FROM, _MEASURED_FULLY = 10, 30
"""The documents that must have a feature for its loyalty to count. With fewer, one that is held
out in rehearsal would have raised the weight of its own features."""
_USUAL_LOYALTY = 0.03


@dataclass(frozen=True)
class Folding:
    """Each feature of a space is added to its bucket, times its load. Most loads are zero."""

    width: int
    buckets: NDArray[np.int32]
    loads: Floats

    @classmethod
    def of(cls, space: Space, weights: NDArray[Any], width: int) -> "Folding":
        """Features are dealt out by their mass, so that the heaviest do not share a bucket."""
        buckets = np.empty(len(weights), np.int32)
        order = np.argsort(-space.frequency * weights**2, kind="stable")
        buckets[order] = np.arange(len(weights)) % width
        signs = np.where(space.keys >> 13 & 1, 1, -1)
        return cls(width, buckets, (signs * weights).astype(np.float32))

    def fold(self, columns: Indices, values: Callable[[Indices], Any], documents: int) -> Floats:
        """By bucket and document. `values` gives the sparse rows of places among the columns."""
        used = np.flatnonzero(self.loads[columns])
        used = used[np.argsort(self.buckets[columns[used]], kind="stable")]
        edges = np.searchsorted(self.buckets[columns[used]], np.arange(self.width + 1))
        folded = np.zeros((self.width, documents), np.float32)
        for start in range(0, self.width, _BUCKETS_AT_ONCE):
            own = edges[start : start + _BUCKETS_AT_ONCE + 1]
            rows = values(places := used[own[0] : own[-1]])
            loaded = rows.data * np.repeat(self.loads[columns[places]], np.diff(rows.indptr))
            cells = loaded, rows.indices, rows.indptr[own - own[0]]
            band = folded[start : start + _BUCKETS_AT_ONCE]
            sparse.csr_array(cells, shape=band.shape).toarray(out=band)  # sums what shares a cell
        return folded

    def fold_known(self, space: Space) -> Floats:
        return self.fold(np.arange(len(space.keys)), space.known, len(space))

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}/buckets": self.buckets, f"{prefix}/loads": self.loads}

    @classmethod
    def load(cls, archive: Archive, prefix: str, space: Space, width: int) -> "Folding":
        buckets = archive.array(f"{prefix}/buckets", np.int32, len(space.keys))
        require(buckets.min(initial=0) >= 0 and buckets.max(initial=0) < width)
        return cls(width, buckets, archive.array(f"{prefix}/loads", np.float32, len(space.keys)))


def loyalty(space: Space, labels: Indices) -> NDArray[np.float64]:
    """For each feature, how much more two documents of one author share it than chance has it.

    It runs from 0 to 1: the intraclass correlation. What belongs to a task and not to a person
    has little, and would only fill the buckets with noise.
    """
    frequency = space.frequency
    siblings = np.bincount(labels, space.filled) - 1
    measured = np.flatnonzero(frequency > _MEASURED_FROM)
    found = np.zeros(len(frequency))
    for start in range(0, len(measured), _FEATURES_AT_ONCE):
        columns = measured[start : start + _FEATURES_AT_ONCE]
        having = space.known(columns)
        cells = np.ones(having.nnz, np.float32), labels.astype(np.int32)[having.indices]
        counts = sparse.csr_array((*cells, having.indptr), shape=(len(columns), len(siblings)))
        counts.sum_duplicates()
        pairs = counts.power(2).sum(axis=1, dtype=float) - frequency[columns]
        chance = frequency[columns] / space.filled.sum()
        found[columns] = (pairs / np.maximum(counts @ siblings, 1) - chance) / (1.001 - chance)
    trust = np.clip((frequency - _MEASURED_FROM) / (_MEASURED_FULLY - _MEASURED_FROM), 0, 1)
    return np.asarray(trust * found.clip(0, 1) + (1 - trust) * _USUAL_LOYALTY)
