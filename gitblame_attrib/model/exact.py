"""Solves ridge exactly, band by band, so that a few recent documents are one more band."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.bands import BAND, span_of, spans, whiten
from gitblame_attrib.model.kernel import kernel_bands, kernel_rows
from gitblame_attrib.model.ridge import (
    Experts,
    Learned,
    Training,
    author_rows,
    length_of,
    penalize,
    sum_by_author,
    targets,
)
from gitblame_attrib.model.space import Floats, Indices, Mask, Space
from gitblame_attrib.storage.archive import pack, unpack
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Codec, Workers


@dataclass(frozen=True)
class _Digest:
    """All that hold-outs need of a symmetric matrix over the documents."""

    own: list[slice]
    sums: Floats
    """Each row's sum over each author's columns."""
    blocks: list[Floats]
    """Each author's own square."""

    @classmethod
    def of(cls, own: list[slice], flat: Floats | None = None) -> "_Digest":
        """A view of the values in one array, which are zero unless given."""
        shapes = [(own[-1].stop, len(own)), *((rows.stop - rows.start,) * 2 for rows in own)]
        ends = np.cumsum([0, *(height * width for height, width in shapes)])
        flat = np.zeros(ends[-1], np.float32) if flat is None else flat
        sums, *blocks = (
            flat[start:stop].reshape(shape)
            for (start, stop), shape in zip(pairwise(ends), shapes, strict=True)
        )
        return cls(own, sums, blocks)

    @property
    def flat(self) -> Floats:
        return np.concatenate([each.ravel() for each in (self.sums, *self.blocks)])

    def widened(self, own: list[slice], present: Mask) -> "_Digest":
        """With rows and columns of zeros for the documents that are not yet present."""
        wide = _Digest.of(own)
        wide.sums[present] = self.sums
        for rows, block, old in zip(own, wide.blocks, self.blocks, strict=True):
            block[np.ix_(present[rows], present[rows])] = old
        return wide

    def add_rows(self, band: Floats, places: Indices, labels: Indices) -> None:
        """Fill in the rows and the columns at these places, as far as the band is wide."""
        width = band.shape[1]
        self.sums[places, : labels[width - 1] + 1] += sum_by_author(band, labels[:width])
        for author in np.unique(labels[places]):
            rows, mine = self.own[author], labels[places] == author
            column = band[mine].sum(axis=0)
            column[places] = 0
            self.sums[:width, author] += column
            inside, part = places[mine] - rows.start, band[mine, rows]
            self.blocks[author][inside, : part.shape[1]] = part
            self.blocks[author][: part.shape[1], inside] = part.T

    def add_square(self, band: Floats, labels: Indices, filled: Mask, workers: Workers) -> None:
        """Add the band's transpose times itself. Only filled documents count in the sums."""
        width = band.shape[1]
        by_author = sum_by_author(band * filled[:width], labels[:width])

        def add(rows: slice) -> None:
            self.sums[rows, : by_author.shape[1]] += band[:, rows].T @ by_author

        workers.map(add, spans(width, 4 * BAND))
        for rows, block in zip(self.own[: by_author.shape[1]], self.blocks, strict=False):
            part = band[:, rows]
            block[: part.shape[1], : part.shape[1]] += part.T @ part


class ExactTraining(Training):
    def __init__(
        self, sizes: NDArray[np.int64], labels: Indices, kernel: _Digest, inverse: _Digest
    ) -> None:
        super().__init__(sizes, labels)
        self._kernels, self._inverses = kernel.blocks, inverse.blocks
        self.lengths = np.array([length_of(block) for block in kernel.blocks], np.float32)
        self._cosines = kernel.sums / self.lengths
        self.dual = inverse.sums * np.array([targets(self.filled[r]).max() for r in kernel.own])

    def _ridge_without(self, author: int, inside: Indices, kept: Mask) -> Floats:
        inverse = self._inverses[author][inside]
        dual = self.dual[self._own[author].start + inside]
        dual[:, author] = inverse @ targets(kept)
        return np.asarray(-np.linalg.inv(inverse[:, inside]) @ dual)


def learn_exactly(
    vectors: Vectors, space: Space, labels: Indices, workers: Workers, key: bytes
) -> Learned:
    """`key` stands for the settled documents, whose share of the work is cached."""
    settled = np.ones(len(labels), bool) if space.recent is None else ~space.recent
    own = author_rows(labels[settled])

    @cache
    def solve() -> tuple[list[_Digest], list[Floats]]:
        return _solve(space.settled(), labels[settled], workers)

    digests_codec: Codec[None, list[_Digest]] = Codec(
        lambda _: ("ridge", key),
        lambda digests: pack({str(n): each.flat for n, each in enumerate(digests)}),
        lambda value: [_Digest.of(own, unpack(value).array(n, np.float32, None)) for n in "01"],
    )
    digests = workers.remember(lambda: solve()[0], digests_codec)
    before = after = ExactTraining(vectors.sizes[settled], labels[settled], *digests)
    if space.recent is not None:  # kept even where nothing is recent, for the next commit
        bands = spans(int(settled.sum()))
        bands_codec: Codec[int, Floats] = Codec(
            lambda number: ("whitened", key, number),
            lambda band: band.tobytes(),
            lambda value: np.frombuffer(value, np.float32),
        )
        flat = workers.cached(
            lambda wanted: [solve()[1][n] for n in wanted], range(len(bands)), bands_codec, least=1
        )
        whitened = [each.reshape(-1, rows.stop) for each, rows in zip(flat, bands, strict=True)]
        if space.recent.any():
            digests = _with_recent(digests, whitened, vectors, space, labels, workers)
            after = ExactTraining(vectors.sizes, labels, *digests)
    return Learned(Experts(space, labels, after.dual, after.lengths), after, before, key)


def _solve(space: Space, labels: Indices, workers: Workers) -> tuple[list[_Digest], list[Floats]]:
    """The digests of the kernel and of the penalized kernel's inverse, and the whitened bands."""
    bands, own = kernel_bands(space, workers), author_rows(labels)
    kernel, inverse = _Digest.of(own), _Digest.of(own)
    for number, band in enumerate(workers.counting(bands, len(bands), "Solving")):
        kernel.add_rows(band, np.arange(len(space))[span_of(band)], labels)
        whiten(penalize(band, space.filled), bands[:number], workers)
        inverse.add_square(band, labels, space.filled, workers)
    return [kernel, inverse], bands


def _with_recent(
    digests: list[_Digest],
    whitened: list[Floats],
    vectors: Vectors,
    space: Space,
    labels: Indices,
    workers: Workers,
) -> list[_Digest]:
    assert space.recent is not None
    places, order = np.flatnonzero(space.recent), np.argsort(space.recent, kind="stable")
    kernel, inverse = (each.widened(author_rows(labels), ~space.recent) for each in digests)
    band = kernel_rows(space, places, vectors.take(places).keys)
    kernel.add_rows(band, places, labels)
    last = penalize(band.take(order, axis=1), space.filled[order])
    whiten(last, whitened, workers)
    band[:, order] = last
    inverse.add_square(band, labels, space.filled, workers)
    return [kernel, inverse]
