"""Bodies of work as the model sees them: their scores, how much text they have, and when."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from gitblame_attrib.model.arrays import Floats, Indices
from gitblame_attrib.model.ridge.formulas import LENGTH_WEIGHT

ANYWHERE, ELSEWHERE = -1, -2
"""The source of work that is taken to be from any known source, and of work from none of them."""
NOBODY = -1
"""The author of work that is no known author's own."""
_DENSE_CELLS = 2_000


@dataclass(frozen=True)
class Work:
    """A row for each sample, or for each body of samples."""

    scores: Floats
    """Ridge's, by row, channel and known author. A body has the weighted mean of its samples'."""
    samples: Floats
    """By row and channel: how many samples have anything in the channel."""
    sizes: Floats
    """By row and channel: the samples' features."""
    activity: Floats
    """The sum of the samples' histograms."""

    @classmethod
    def of_samples(cls, scores: Floats, sizes: Floats, activity: Floats) -> "Work":
        return cls(scores, (sizes > 0).astype(np.float32), sizes, activity)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, rows: Indices | slice) -> "Work":
        return Work(*(each[rows] for each in vars(self).values()))

    @classmethod
    def join(cls, parts: Sequence["Work"]) -> "Work":
        return cls(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))

    def columns(self, authors: slice) -> "Work":
        return replace(self, scores=self.scores[:, :, authors])

    def pooled(self, groups: Sequence[Indices | range] | None = None) -> "Work":
        """A row for each group of these samples, or else one for all."""
        members = membership([range(len(self))] if groups is None else groups, len(self))
        means = [
            averaging(members, sizes) @ self.scores[:, channel]
            for channel, sizes in enumerate(self.sizes.T)
        ]
        sums = (members @ each for each in (self.samples, self.sizes, self.activity))
        return Work(np.stack(means, axis=1), *sums)


def membership(groups: Sequence[Indices | range], samples: int) -> Any:
    """A matrix with a row for each group, and a 1 at each of its samples. A large one is sparse."""
    if len(groups) * samples <= _DENSE_CELLS:
        members = np.zeros((len(groups), samples), np.float32)
        for row, group in zip(members, groups, strict=True):
            row[group] = 1
        return members
    columns = np.concatenate([np.empty(0, np.intp), *groups]).astype(np.intp)
    starts = np.cumsum([0, *map(len, groups)])
    cells = np.ones(len(columns), np.float32), columns, starts
    return sparse.csr_array(cells, shape=(len(groups), samples))


def averaging(members: Any, sizes: Floats) -> Any:
    """The weights of each group's samples in its mean score."""
    weights = (sizes**LENGTH_WEIGHT).astype(np.float32)
    return members * weights * (1 / np.maximum(members @ weights, 1e-6))[:, None]
