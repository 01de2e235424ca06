"""The experts of one channel: ridge regression, and the cosine to each author's mean.

Ridge has a closed form for what it would predict with any set of samples held out. One matrix
inversion thus stands for the hundreds of fits that rehearsal would otherwise need.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.bands import span_of
from gitblame_attrib.model.kernel import cosines_to
from gitblame_attrib.model.space import Floats, Indices, Mask, Space
from gitblame_attrib.storage.archive import Archive, require
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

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

    def score(self, vectors: Vectors, workers: Workers) -> Floats:
        """Scores by document, expert and author."""
        scores = np.zeros((len(vectors), EXPERTS, len(self.lengths)), np.float32)
        starts = range(0, len(vectors), _QUERIES_AT_ONCE)
        for start in workers.counting(starts, len(starts), "Scoring"):
            part = np.arange(start, min(start + _QUERIES_AT_ONCE, len(vectors)))
            scores[part, 0], scores[part, 1] = self._score(vectors.take(part), workers)
        scores[vectors.sizes == 0] = 0
        return scores

    def _score(self, vectors: Vectors, workers: Workers) -> tuple[Floats, Floats]:
        cosines = cosines_to(self.space, vectors, workers)
        ridge = (cosines + SHARED * self.space.filled) @ self.dual
        return np.asarray(ridge), sum_by_author(cosines, self.labels) / self.lengths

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


class Training(ABC):
    """What a solver keeps in order to hold out some of one author's samples."""

    _kernels: list[Floats]
    """Each author's own block of the kernel."""
    _cosines: Floats
    """Of each document to each author's mean."""

    def __init__(self, sizes: NDArray[np.int64], labels: Indices) -> None:
        self.filled = sizes > 0
        self.sizes = sizes.astype(np.float32)
        self._labels = labels
        self._own = author_rows(labels)

    def held_out(self, hidden: Indices) -> Floats:
        """The scores of some of one author's samples, by experts fitted without them."""
        author = self._labels[hidden[0]]
        inside = hidden - self._own[author].start
        kept = self.filled[self._own[author]].copy()
        kept[inside] = False
        kernel, cosines = self._kernels[author], self._cosines[hidden]
        cosines[:, author] = kernel[inside] @ kept / length_of(kernel[kept][:, kept])
        scores = np.stack([self._ridge_without(author, inside, kept), cosines], axis=1)
        scores[~self.filled[hidden]] = 0
        return scores

    @abstractmethod
    def _ridge_without(self, author: int, inside: Indices, kept: Mask) -> Floats:
        """`inside` numbers the hidden samples among the author's own."""


class Learned(NamedTuple):
    experts: Experts
    training: Training
    settled: Training
    """Without the recent documents."""
    key: bytes
    """Stands for all that `settled` depends on."""


def author_rows(labels: Indices) -> list[slice]:
    return list(starmap(slice, pairwise(np.searchsorted(labels, range(labels[-1] + 2)).tolist())))


def targets(counted: Mask) -> Floats:
    return np.asarray(counted / max(int(counted.sum()), 1) ** _BALANCE, np.float32)


def length_of(kernel: Floats) -> float:
    return max(float(kernel.sum()), 1.0) ** 0.5  # type: ignore[no-any-return]


def sum_by_author(cosines: Floats, labels: Indices) -> Floats:
    return np.add.reduceat(cosines, np.flatnonzero(np.diff(labels, prepend=-1)), axis=1)


def penalize(band: Floats, filled: Mask) -> Floats:
    """Add the intercept and the penalty to a band of the kernel, in place."""
    rows = span_of(band)
    band += np.outer(filled[rows], SHARED * filled[: rows.stop])
    band[:, rows][np.diag_indices(len(band))] += PENALTY
    return band
