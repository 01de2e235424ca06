"""Samples that are scored against one known author."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gitblame_attrib.model import activity
from gitblame_attrib.model.arrays import Floats, Indices, Mask, Reals
from gitblame_attrib.storage.archive import require


@dataclass(frozen=True)
class ScoredSamples:
    """A row for each sample. The first three arrays have a column for each text channel."""

    scores: Reals
    sizes: Reals
    """Numbers of features; 0 where a sample has nothing in the channel."""
    lengths: Reals
    """Bytes of text."""
    times: Reals
    """0 where the time is not known."""
    offsets: Reals

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: Mask | Indices | list[int] | slice) -> "ScoredSamples":
        return ScoredSamples(*(each[rows] for each in vars(self).values()))

    def __add__(self, other: "ScoredSamples") -> "ScoredSamples":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return ScoredSamples(*map(np.concatenate, pairs))

    @property
    def table(self) -> Reals:
        return np.column_stack(list(vars(self).values()))

    @classmethod
    def of_table(cls, rows: Reals | Sequence[Sequence[float]], channels: int) -> "ScoredSamples":
        table = np.array(rows, float).reshape(len(rows), 3 * channels + 2)
        scores, sizes, lengths = np.hsplit(table[:, :-2], 3)
        require((sizes >= 0).all() and (lengths >= 0).all())
        return cls(scores, sizes, lengths, table[:, -2], table[:, -1])

    @property
    def shows_offset(self) -> bool:
        return bool(self.offsets[self.times != 0].any())

    def histograms(self, authors: Indices | int = 0) -> Floats:
        offsets = np.where(self.times != 0, self.offsets, np.nan)
        return activity.histograms(self.times, offsets, authors)
