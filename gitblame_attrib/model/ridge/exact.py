"""Solves ridge exactly, band by band, so that a few recent documents are one more band."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.arrays import Floats, Indices, Mask
from gitblame_attrib.model.ridge.cholesky import BAND, spans, whiten
from gitblame_attrib.model.ridge.formulas import held_out_errors, targets
from gitblame_attrib.model.ridge.kernel import kernel_bands, kernel_rows
from gitblame_attrib.model.ridge.scorer import (
    PENALTY,
    Ridge,
    RidgeFit,
    author_rows,
    penalize,
)
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.storage.archive import Archive
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Codec, Workers


class _Band(NamedTuple):
    """Rows of W, where W'W is the inverse of the penalized kernel."""

    values: Floats
    documents: Indices
    """The document of each column."""


@dataclass(frozen=True)
class _InverseBlocks:
    """All that hold-outs need of the inverse of the penalized kernel."""

    own: list[slice]
    sums: Floats
    """Each row's sum over each author's columns."""
    blocks: list[Floats]
    """Each author's own square."""

    @classmethod
    def of(cls, own: list[slice], flat: Floats | None = None) -> "_InverseBlocks":
        """A view of the values in one array, which are zero unless given."""
        shapes = [(own[-1].stop, len(own)), *((rows.stop - rows.start,) * 2 for rows in own)]
        ends = np.cumsum([0, *(height * width for height, width in shapes)])
        flat = np.zeros(ends[-1], np.float32) if flat is None else flat
        sums, *blocks = (
            flat[start:stop].reshape(shape)
            for (start, stop), shape in zip(pairwise(ends), shapes, strict=True)
        )
        return cls(own, sums, blocks)

    def to_bytes(self) -> bytes:
        return b"".join(each.tobytes() for each in (self.sums, *self.blocks))

    def dual_weights(self, filled: Mask) -> Floats:
        return np.asarray(self.sums * np.array([targets(filled[rows]).max() for rows in self.own]))

    def widened(self, own: list[slice], present: Mask) -> "_InverseBlocks":
        """With rows and columns of zeros for the documents that are not yet present."""
        wide = _InverseBlocks.of(own)
        wide.sums[present] = self.sums
        for rows, block, old in zip(own, wide.blocks, self.blocks, strict=True):
            block[np.ix_(present[rows], present[rows])] = old
        return wide

    def add_square(self, band: Floats, filled: Mask, workers: Workers) -> None:
        """Add the band's transpose times itself. Only filled documents count in the sums."""
        width = band.shape[1]
        starts = [rows.start for rows in self.own if rows.start < width]
        by_author = np.add.reduceat(band * filled[:width], starts, axis=1)

        def add(rows: slice) -> None:
            self.sums[rows, : len(starts)] += band[:, rows].T @ by_author

        workers.map(add, spans(width, 4 * BAND))
        for rows, block in zip(self.own[: len(starts)], self.blocks, strict=False):
            part = band[:, rows]
            block[: part.shape[1], : part.shape[1]] += part.T @ part


class ExactFit(RidgeFit):
    def __init__(
        self,
        ridge: Ridge,
        sizes: NDArray[np.int64],
        inverses: list[Floats],
        bands: Callable[[], list[_Band]],
    ) -> None:
        super().__init__(sizes, ridge.labels)
        self.ridge, self._inverses, self._bands = ridge, inverses, bands

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        """What hold-outs need beside the ridge."""
        inverses = np.concatenate([each.ravel() for each in self._inverses])
        return {f"{prefix}/sizes": self.sizes.astype(np.int64), f"{prefix}/inverses": inverses}

    @classmethod
    def load(cls, archive: Archive, prefix: str, ridge: Ridge) -> "ExactFit":
        def bands() -> list[_Band]:
            found = kernel_bands(ridge.index, Workers())
            _solve(found, ridge.index.filled, author_rows(ridge.labels), Workers())
            return [_Band(each, np.arange(each.shape[1])) for each in found]

        counts = np.bincount(ridge.labels)
        flat = archive.array(f"{prefix}/inverses", np.float32, int(counts @ counts))
        parts = zip(np.split(flat, np.cumsum(counts**2)[:-1]), counts, strict=True)
        sizes = archive.array(f"{prefix}/sizes", np.int64, len(ridge.labels))
        return cls(ridge, sizes, [each.reshape(side, side) for each, side in parts], cache(bands))

    def without(self, author: int) -> Ridge:
        own = np.arange(len(self.filled))[self._own[author]]
        columns = np.zeros((len(self.filled), len(own)), np.float32)
        for band, documents in self._bands():
            if len(inside := np.flatnonzero(self._labels[documents] == author)):
                cells = np.ix_(documents, documents[inside] - own[0])
                columns[cells] += (band[:, inside].T @ band).T
        weights = self.ridge.weights + columns @ self.held_out(own)
        weights[:, author] = 0
        return replace(self.ridge, weights=weights)

    def _held_out(self, author: int, inside: Indices, kept: Mask) -> Floats:
        inverse = self._inverses[author][inside]
        dual = self.ridge.weights[self._own[author].start + inside]
        dual[:, author] = inverse @ targets(kept)
        return held_out_errors(inverse[:, inside], dual)


def fit_exactly(
    vectors: Vectors, index: TfidfIndex, labels: Indices, workers: Workers, key: bytes
) -> tuple[ExactFit, ExactFit]:
    """The fit, and the one without the recent documents, which is cached under `key`."""
    recent = np.zeros(len(labels), bool) if index.recent is None else index.recent
    settled = np.flatnonzero(~recent)
    settled_index = index.settled()
    own, heights = author_rows(labels[settled]), spans(len(settled))

    @cache
    def solve() -> tuple[_InverseBlocks, list[Floats]]:
        bands = kernel_bands(settled_index, workers)
        return _solve(bands, settled_index.filled, own, workers), bands

    @cache
    def whitened() -> list[Floats]:
        codec: Codec[int, Floats] = Codec(lambda n: ("whitened", key, n), np.ndarray.tobytes, _read)
        numbers = range(len(heights))
        flat = workers.cached(lambda new: [solve()[1][n] for n in new], numbers, codec, least=1)
        return [each.reshape(-1, rows.stop) for each, rows in zip(flat, heights, strict=True)]

    def bands(documents: Indices) -> list[_Band]:
        return [_Band(each, documents[: each.shape[1]]) for each in whitened()]

    blocks_codec: Codec[None, _InverseBlocks] = Codec(
        lambda _: ("ridge", key),
        _InverseBlocks.to_bytes,
        lambda v: _InverseBlocks.of(own, _read(v)),
    )
    inverse = workers.remember(lambda: solve()[0], blocks_codec)
    sizes, first = vectors.sizes, np.arange(len(settled))
    ridge = Ridge(settled_index, labels[settled], inverse.dual_weights(sizes[settled] > 0))
    before = ExactFit(ridge, sizes[settled], inverse.blocks, lambda: bands(first))
    if index.recent is not None:
        whitened()  # into the cache, for the next commit
    if not recent.any():
        return before, before
    places, order = np.flatnonzero(recent), np.argsort(recent, kind="stable")
    band = kernel_rows(index, places, vectors.take(places).keys)
    last = penalize(band.take(order, axis=1), index.filled[order])
    whiten(last, whitened(), workers)
    band[:, order] = last
    inverse = inverse.widened(author_rows(labels), ~recent)
    inverse.add_square(band, index.filled, workers)
    all_bands = [*bands(settled), _Band(last, order)]
    ridge = Ridge(index, labels, inverse.dual_weights(sizes > 0))
    return ExactFit(ridge, sizes, inverse.blocks, lambda: all_bands), before


def dual_weights(bands: list[Floats], filled: Mask, labels: Indices, penalty: float) -> Floats:
    """By document and author, from the lower half of any kernel, which is overwritten."""
    return _solve(bands, filled, author_rows(labels), Workers(1), penalty).dual_weights(filled)


def _solve(
    bands: list[Floats], filled: Mask, own: list[slice], workers: Workers, penalty: float = PENALTY
) -> _InverseBlocks:
    """The bands of the kernel are whitened in place."""
    inverse = _InverseBlocks.of(own)
    for number, band in enumerate(workers.counting(bands, len(bands), "Solving")):
        whiten(penalize(band, filled, penalty), bands[:number], workers)
        inverse.add_square(band, filled, workers)
    return inverse


def _read(content: bytes) -> Floats:
    return np.frombuffer(content, np.float32)
