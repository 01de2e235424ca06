"""Binary TF-IDF with each block normalized on its own."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.arrays import Floats, Indices, Mask, Reals
from gitblame_attrib.storage.archive import Archive, require
from gitblame_attrib.vectors import BLOCKS, Vectors, block_of, halves, sorted_pairs


@dataclass(frozen=True)
class Vocabulary:
    """What it takes to weigh new documents, without the known ones."""

    keys: NDArray[np.uint32]
    idf: Floats
    """Of each key, and then of any other."""
    block_weights: Floats

    def weigh(self, vectors: Vectors) -> tuple[Indices, Floats]:
        """For each of the vectors' keys, its place in `idf` and its value."""
        columns = np.searchsorted(self.keys, vectors.keys)
        if len(self.keys):
            columns[self.keys[columns % len(self.keys)] != vectors.keys] = len(self.keys)
        idf, cells = self.idf[columns], vectors.rows * BLOCKS + block_of(vectors.keys)
        squares = np.bincount(cells, idf**2, len(vectors) * BLOCKS).reshape(-1, BLOCKS)
        return columns, idf * _block_scales(squares.astype(float), self.block_weights).ravel()[
            cells
        ]

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}/{name}": array for name, array in vars(self).items()}

    @classmethod
    def load(cls, archive: Archive, prefix: str) -> "Vocabulary":
        keys = archive.array(f"{prefix}/keys", np.uint32, None)
        idf = archive.array(f"{prefix}/idf", np.float32, len(keys) + 1)
        block_weights = archive.array(f"{prefix}/block_weights", np.float32, BLOCKS)
        require((keys[1:] > keys[:-1]).all() and (block_weights > 0).all())
        return cls(keys, idf, block_weights)


@dataclass(frozen=True)
class TfidfIndex:
    """Known documents, indexed by feature: `rows[starts[i]:starts[i + 1]]` have `keys[i]`."""

    keys: NDArray[np.uint32]
    starts: NDArray[np.int64]
    rows: NDArray[np.int32]
    scales: Floats
    """For each document and block, what brings the block to its weight and the whole to 1."""
    weights: Floats
    recent: Mask | None = None
    """Documents that have no say in the IDF, and so change nothing of the others. Never stored."""

    @classmethod
    def of(cls, vectors: Vectors, weights: Floats, recent: Mask | None = None) -> "TfidfIndex":
        keys, starts, rows = _invert(vectors)
        index = cls(
            keys, starts, rows, np.empty((len(vectors), BLOCKS), np.float32), weights, recent
        )
        idf = index._known_idf(index.frequency)
        index.scales[:] = _scales(keys, starts, rows, idf, weights, len(vectors))
        return index

    def settled(self) -> "TfidfIndex":
        """The index without the recent documents."""
        if self.recent is None or not self.recent.any():
            return self
        rows = np.where(self.recent, -1, np.cumsum(~self.recent) - 1).astype(np.int32)[self.rows]
        used = self.frequency > 0
        starts = np.append(0, np.cumsum(self.frequency[used]))
        return TfidfIndex(
            self.keys[used], starts, rows[rows >= 0], self.scales[~self.recent], self.weights
        )

    def __len__(self) -> int:
        return len(self.scales)

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        """Which documents have any feature."""
        return np.asarray(self.scales.any(axis=1))

    @cached_property
    def frequency(self) -> NDArray[np.int64]:
        """How many documents that are not recent have each feature."""
        frequency = np.diff(self.starts)
        if self.recent is not None:
            places = np.flatnonzero(self.recent[self.rows])
            np.subtract.at(frequency, np.searchsorted(self.starts, places, "right") - 1, 1)
        return frequency

    def vectors(self) -> Vectors:
        """The known documents as they were given."""
        order = np.argsort(self.rows, kind="stable")
        starts = np.searchsorted(self.rows[order], np.arange(len(self) + 1)).astype(np.int64)
        return Vectors(starts, np.repeat(self.keys, np.diff(self.starts))[order])

    def known(self, columns: Indices) -> Any:
        """The known documents' values of these features, one sparse row for each feature."""
        idf = self._known_idf(self.frequency[columns])
        return _matrix(self._lists[columns], self.keys[columns], self.scales, idf)

    @cached_property
    def _lists(self) -> Any:
        return _lists(self.starts, self.rows, len(self))

    def weigh(self, vectors: Vectors) -> tuple[Indices, Any]:
        """The known features that new documents have, and their values in the form of `known`."""
        keys, starts, rows = _invert(vectors)
        columns = np.searchsorted(self.keys, keys)
        shared = np.flatnonzero(columns < len(self.keys))
        shared = shared[self.keys[columns[shared]] == keys[shared]]
        frequency = np.zeros(len(keys), np.int64)
        frequency[shared] = self.frequency[columns[shared]]
        idf = self.idf(frequency)
        scales = _scales(keys, starts, rows, idf, self.weights, len(vectors))
        lists = _lists(starts, rows, len(vectors))[shared]
        return columns[shared], _matrix(lists, keys[shared], scales, idf[shared])

    def vocabulary(self, columns: Indices) -> Vocabulary:
        """Of these features, in rising order. Any other counts as one that no document has."""
        idf = self.idf(np.append(self.frequency[columns], 0))
        return Vocabulary(self.keys[columns], idf, self.weights)

    def idf(self, frequency: NDArray[np.int64]) -> Floats:
        """A new document's value for a feature that this many known documents have."""
        return self._known_idf(frequency + 1)  # as if it were among them

    def _known_idf(self, frequency: NDArray[np.int64]) -> Floats:
        documents = len(self) - (0 if self.recent is None else int(self.recent.sum()))
        return np.asarray(np.log((documents + 2) / (frequency + 1)) + 1, np.float32)

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        names = ("keys", "starts", "rows", "scales", "weights")
        return {f"{prefix}/{name}": getattr(self, name) for name in names}

    @classmethod
    def load(cls, archive: Archive, prefix: str) -> "TfidfIndex":
        keys = archive.array(f"{prefix}/keys", np.uint32, None)
        starts = archive.array(f"{prefix}/starts", np.int64, len(keys) + 1)
        rows = archive.array(f"{prefix}/rows", np.int32, int(starts[-1]))
        scales = archive.array(f"{prefix}/scales", np.float32, None, BLOCKS)
        weights = archive.array(f"{prefix}/weights", np.float32, BLOCKS)
        require(starts[0] == 0 and (starts[1:] > starts[:-1]).all() and (weights > 0).all())
        require((keys[1:] > keys[:-1]).all())
        require(rows.min(initial=0) >= 0 and rows.max(initial=-1) < len(scales))
        return cls(keys, starts, rows, scales, weights)


def _invert(vectors: Vectors) -> tuple[NDArray[np.uint32], NDArray[np.int64], NDArray[np.int32]]:
    keys, rows = halves(sorted_pairs(vectors.keys, vectors.rows))
    is_first = np.ones(len(keys), bool)
    is_first[1:] = keys[1:] != keys[:-1]
    starts = np.flatnonzero(is_first)
    return keys[starts], np.append(starts, len(keys)).astype(np.int64), rows.astype(np.int32)


def _scales(
    keys: NDArray[np.uint32],
    starts: NDArray[np.int64],
    rows: NDArray[np.int32],
    idf: Floats,
    weights: Floats,
    documents: int,
) -> Floats:
    squares = np.zeros((documents, BLOCKS))
    edges = np.searchsorted(block_of(keys), np.arange(BLOCKS + 1))
    for block in np.flatnonzero(np.diff(edges)):
        first, last = edges[block : block + 2]
        values = np.repeat(idf[first:last] ** 2, np.diff(starts[first : last + 1]))
        squares[:, block] = np.bincount(rows[starts[first] : starts[last]], values, documents)
    return _block_scales(squares, weights)


def _block_scales(squares: Reals, weights: Floats) -> Floats:
    """From the sum of squared IDFs in each document and block."""
    shares = weights * (squares > 0)
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)
    return np.asarray(np.sqrt(shares / np.maximum(squares, 1e-9)), np.float32)


def _lists(starts: NDArray[np.int64], rows: NDArray[np.int32], documents: int) -> Any:
    """Each feature's documents as a sparse row, for SciPy to copy. The values mean nothing."""
    from scipy import sparse  # which a hook has no time for, and a Vocabulary does without

    shape = (len(starts) - 1, documents)
    return sparse.csr_array((rows.view(np.float32), rows, starts.astype(np.int32)), shape=shape)


def _matrix(lists: Any, keys: NDArray[np.uint32], scales: Floats, idf: Floats) -> Any:
    """Fills in the values of some of the `_lists`, which have these keys."""
    blocks, bounds = block_of(keys).astype(np.intp), lists.indptr
    lists.data = np.repeat(idf, np.diff(bounds))
    firsts = np.flatnonzero(np.diff(blocks, prepend=-1))
    for first, last in pairwise([*firsts.tolist(), len(keys)]):
        own = slice(bounds[first], bounds[last])
        lists.data[own] *= scales[:, blocks[first]].take(lists.indices[own])
    return lists
