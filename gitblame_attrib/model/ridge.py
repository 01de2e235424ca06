"""The experts of one channel: ridge regression, and the cosine to each author's mean.

Ridge has a closed form for what it would predict with any set of samples held out. One matrix
inversion thus stands for the hundreds of fits that rehearsal would otherwise need.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.archive import Archive, pack, require, unpack
from gitblame_attrib.model.space import Floats, Indices, Space, mirror
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Codec, Workers

EXPERTS = 2
PENALTY = 0.5
SHARED = np.float32(0.05)
"""A similarity that all documents have, which serves as the intercept."""
_BALANCE = 0.4
"""An author's target is their number of samples to the minus this, or the prolific would win."""
_QUERIES_AT_ONCE = 1000


@dataclass(frozen=True)
class Experts:
    space: Space
    labels: Indices
    """The author of each known document, in rising order. Every author has one."""
    dual: Floats
    """Ridge's weight for each known document and author."""
    lengths: Floats
    """The length of the sum of each author's documents."""

    def score(self, vectors: Vectors) -> Floats:
        """Scores by document, expert and author."""
        scores = np.zeros((len(vectors), EXPERTS, len(self.lengths)), np.float32)
        for start in range(0, len(vectors), _QUERIES_AT_ONCE):
            part = np.arange(start, min(start + _QUERIES_AT_ONCE, len(vectors)))
            scores[part, 0], scores[part, 1] = self._score(vectors.take(part))
        scores[vectors.sizes == 0] = 0
        return scores

    def _score(self, vectors: Vectors) -> tuple[Floats, Floats]:
        cosines = self.space.cosines(vectors)
        ridge = (cosines + SHARED * self.space.filled) @ self.dual
        return np.asarray(ridge), _sum_by_author(cosines, self.labels) / self.lengths

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        own: dict[str, NDArray[Any]] = {
            "labels": self.labels.astype(np.int64),
            "dual": self.dual,
            "lengths": self.lengths,
        }
        return self.space.arrays(prefix) | {f"{prefix}/{name}": own[name] for name in own}

    @classmethod
    def load(cls, archive: Archive, prefix: str, authors: int) -> "Experts":
        space = Space.load(archive, prefix)
        labels, lengths = load_labels(archive, prefix, len(space), authors)
        dual = archive.array(f"{prefix}/dual", np.float32, len(space), authors)
        return cls(space, labels, dual, lengths)


def load_labels(
    archive: Archive, prefix: str, documents: int, authors: int
) -> tuple[Indices, Floats]:
    """The experts' labels and lengths."""
    labels = archive.array(f"{prefix}/labels", np.int64, documents)
    require(labels[0] == 0 and labels[-1] == authors - 1)
    require(np.isin(np.diff(labels), (0, 1)).all())
    lengths = archive.array(f"{prefix}/lengths", np.float32, authors)
    require((lengths > 0).all())
    return labels, lengths


class _Solution(NamedTuple):
    dual: Floats
    cosines: Floats
    lengths: Floats
    kernels: Floats
    """Each author's own block of the kernel, flat and one after another."""
    inverses: Floats
    """The same blocks of its inverse."""

    @classmethod
    def of_bytes(cls, packed: bytes) -> "_Solution":
        archive = unpack(packed)
        tables = (archive.array(name, np.float32, None, None) for name in cls._fields[:2])
        return cls(*tables, *(archive.array(name, np.float32, None) for name in cls._fields[2:]))


class Training:
    """Fits the experts, and keeps what it takes to hold out some of one author's samples."""

    def __init__(
        self, vectors: Vectors, labels: Indices, weights: Floats, workers: Workers | None = None
    ) -> None:
        space, own = self._prepare(vectors, labels, weights)
        codec: Codec[None, _Solution] = Codec(
            lambda _: (
                "ridge",
                *(a.tobytes() for a in (vectors.keys, vectors.starts, labels, weights)),
            ),
            lambda solution: pack(solution._asdict()),
            _Solution.of_bytes,
        )
        solved = (workers or Workers()).remember(lambda: _solve(space, labels, own), codec)
        self._kernels, self._inverses = (
            _blocks(each, own) for each in (solved.kernels, solved.inverses)
        )
        self._cosines = solved.cosines
        self.experts = Experts(space, labels, solved.dual, solved.lengths)

    def _prepare(
        self, vectors: Vectors, labels: Indices, weights: Floats
    ) -> tuple[Space, list[slice]]:
        """The space, and each author's rows in it."""
        space = Space.of(vectors, weights)
        self.filled = space.filled
        self.sizes = vectors.sizes.astype(np.float32)
        self._labels = labels
        self._starts = np.searchsorted(labels, np.arange(labels[-1] + 2))
        return space, [
            slice(*self._starts[author : author + 2]) for author in range(labels[-1] + 1)
        ]

    def held_out(self, hidden: Indices) -> Floats:
        """The scores of some of one author's samples, by experts fitted without them."""
        author = self._labels[hidden[0]]
        start, stop = self._starts[author : author + 2]
        inside = hidden - start
        kept = self.filled[start:stop].copy()
        kept[inside] = False
        kernel, cosines = self._kernels[author], self._cosines[hidden]
        cosines[:, author] = kernel[inside] @ kept / length_of(kernel[kept][:, kept])
        scores = np.stack([self._ridge_without(author, inside, kept), cosines], axis=1)
        scores[~self.filled[hidden]] = 0
        return scores

    def _ridge_without(self, author: int, inside: Indices, kept: NDArray[np.bool_]) -> Floats:
        """`inside` numbers the hidden samples among the author's own."""
        inverse = self._inverses[author][inside]
        dual = self.experts.dual[self._starts[author] + inside]
        dual[:, author] = inverse @ targets(kept)
        return np.asarray(-np.linalg.inv(inverse[:, inside]) @ dual)


def _solve(space: Space, labels: Indices, own: list[slice]) -> _Solution:
    kernel = space.kernel()
    kernels = np.concatenate([kernel[rows, rows].ravel() for rows in own])
    lengths = np.array([length_of(block) for block in _blocks(kernels, own)], np.float32)
    cosines = _sum_by_author(kernel, labels) / lengths
    inverse = invert(kernel, space.filled)
    inverses = np.concatenate([inverse[rows, rows].ravel() for rows in own])
    dual = np.stack([targets(space.filled[rows]) @ inverse[rows] for rows in own], axis=1)
    return _Solution(dual, cosines, lengths, kernels, inverses)


def _blocks(flat: Floats, own: list[slice]) -> list[Floats]:
    sizes = [rows.stop - rows.start for rows in own]
    parts = np.split(flat, np.cumsum(np.square(sizes))[:-1])
    return [part.reshape(size, size) for part, size in zip(parts, sizes, strict=True)]


def targets(counted: NDArray[np.bool_]) -> Floats:
    return np.asarray(counted / max(int(counted.sum()), 1) ** _BALANCE, np.float32)


def length_of(kernel: Floats) -> float:
    return max(float(kernel.sum()), 1.0) ** 0.5  # type: ignore[no-any-return]


def _sum_by_author(cosines: Floats, labels: Indices) -> Floats:
    return np.add.reduceat(cosines, np.flatnonzero(np.diff(labels, prepend=-1)), axis=1)


def invert(kernel: Floats, filled: NDArray[np.bool_]) -> Floats:
    """The inverse of the penalized kernel, in the kernel's own memory."""
    from scipy.linalg.lapack import spotrf, spotri

    np.add(kernel, SHARED * filled, out=kernel, where=filled[:, None])
    kernel[np.diag_indices_from(kernel)] += PENALTY
    factor, failed = spotrf(kernel.T, overwrite_a=True, clean=False)
    if failed:
        raise ArithmeticError("the kernel is not positive definite")
    inverse: Floats = spotri(factor, overwrite_c=True)[0].T
    mirror(inverse)
    return inverse
