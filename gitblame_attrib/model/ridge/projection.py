"""The hashing trick: projects millions of sparse features onto a few thousand signed buckets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gitblame_attrib.model.arrays import Floats, Indices
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.storage.archive import Archive, require

_BUCKETS_AT_ONCE = 128
_FEATURES_AT_ONCE = 50_000
_MEASURED_FROM, _MEASURED_FULLY = 10, 30
"""The documents that must have a feature for its correlation to count. With fewer, one that is
held out would have raised the weight of its own features."""
_USUAL_CORRELATION = 0.03


@dataclass(frozen=True)
class HashedProjection:
    """Each feature of an index is added to its bucket, times its load. Most loads are zero."""

    width: int
    buckets: NDArray[np.int32]
    loads: Floats

    @classmethod
    def of(cls, index: TfidfIndex, weights: NDArray[Any], width: int) -> "HashedProjection":
        """Features are dealt out by their mass, so that the heaviest do not share a bucket."""
        buckets = np.empty(len(weights), np.int32)
        order = np.argsort(-index.frequency * weights**2, kind="stable")
        buckets[order] = np.arange(len(weights)) % width
        signs = np.where(index.keys >> 13 & 1, 1, -1)
        return cls(width, buckets, (signs * weights).astype(np.float32))

    def project(self, columns: Indices, values: Callable[[Indices], Any], documents: int) -> Floats:
        """By bucket and document. `values` gives the sparse rows of places among the columns."""
        used = np.flatnonzero(self.loads[columns])
        used = used[np.argsort(self.buckets[columns[used]], kind="stable")]
        edges = np.searchsorted(self.buckets[columns[used]], np.arange(self.width + 1))
        hashed = np.zeros((self.width, documents), np.float32)
        for start in range(0, self.width, _BUCKETS_AT_ONCE):
            own = edges[start : start + _BUCKETS_AT_ONCE + 1]
            rows = values(places := used[own[0] : own[-1]])
            loaded = rows.data * np.repeat(self.loads[columns[places]], np.diff(rows.indptr))
            cells = loaded, rows.indices, rows.indptr[own - own[0]]
            band = hashed[start : start + _BUCKETS_AT_ONCE]
            sparse.csr_array(cells, shape=band.shape).toarray(out=band)  # sums what shares a cell
        return hashed

    def project_known(self, index: TfidfIndex) -> Floats:
        return self.project(np.arange(len(index.keys)), index.known, len(index))

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}/buckets": self.buckets, f"{prefix}/loads": self.loads}

    @classmethod
    def load(
        cls, archive: Archive, prefix: str, index: TfidfIndex, width: int
    ) -> "HashedProjection":
        buckets = archive.array(f"{prefix}/buckets", np.int32, len(index.keys))
        require(buckets.min(initial=0) >= 0 and buckets.max(initial=0) < width)
        return cls(width, buckets, archive.array(f"{prefix}/loads", np.float32, len(index.keys)))


def intraclass_correlation(index: TfidfIndex, labels: Indices) -> NDArray[np.float64]:
    """For each feature, how much more two documents of one author share it than chance has it.

    It runs from 0 to 1. What belongs to a task and not to a person has little,
    and would only fill the buckets with noise.
    """
    frequency = index.frequency
    siblings = np.bincount(labels, index.filled) - 1
    measured = np.flatnonzero(frequency > _MEASURED_FROM)
    found = np.zeros(len(frequency))
    for start in range(0, len(measured), _FEATURES_AT_ONCE):
        columns = measured[start : start + _FEATURES_AT_ONCE]
        having = index.known(columns)
        cells = np.ones(having.nnz, np.float32), labels.astype(np.int32)[having.indices]
        counts = sparse.csr_array((*cells, having.indptr), shape=(len(columns), len(siblings)))
        counts.sum_duplicates()
        pairs = counts.power(2).sum(axis=1, dtype=float) - frequency[columns]
        chance = frequency[columns] / index.filled.sum()
        found[columns] = (pairs / np.maximum(counts @ siblings, 1) - chance) / (1.001 - chance)
    trust = np.clip((frequency - _MEASURED_FROM) / (_MEASURED_FULLY - _MEASURED_FROM), 0, 1)
    return np.asarray(trust * found.clip(0, 1) + (1 - trust) * _USUAL_CORRELATION)
