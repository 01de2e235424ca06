"""How like me a sample is: one linear model for each channel, in NumPy alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.snippet import CHANNELS, CODE, Sample, squeeze
from gitblame_attrib.storage.archive import Archive, require
from gitblame_attrib.vectors import BLOCKS, Vectors, block_of
from gitblame_attrib.workers import Workers

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Scores:
    """A row for each sample and a column for each channel."""

    values: Floats
    sizes: Floats
    """Bytes without white space; 0 where a sample has nothing in the channel."""

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: NDArray[np.bool_] | NDArray[np.intp] | list[int]) -> "Scores":
        return Scores(self.values[rows], self.sizes[rows])

    def __add__(self, other: "Scores") -> "Scores":
        return Scores.of_table(np.vstack([self.table, other.table]))

    @property
    def table(self) -> Floats:
        return np.hstack([self.values, self.sizes])

    @classmethod
    def of_table(cls, table: Floats | Sequence[Sequence[float]]) -> "Scores":
        values, sizes = np.hsplit(np.array(table, float).reshape(-1, 2 * len(CHANNELS)), 2)
        require((sizes >= 0).all())
        return cls(values, sizes)


@dataclass(frozen=True)
class Weights:
    """A linear model on the vectors of model/space.py, which a hook has no time to import."""

    keys: NDArray[np.uint32]
    rarity: NDArray[np.float32]
    """Each key's IDF, then that of any other key."""
    weights: NDArray[np.float32]
    """Each key's weight, then 0 for any other key."""

    @classmethod
    def none(cls) -> "Weights":
        return cls(np.empty(0, np.uint32), np.ones(1, np.float32), np.zeros(1, np.float32))

    def score(self, vectors: Vectors) -> Floats:
        column, values = self.entries(vectors)
        sums = np.bincount(vectors.rows, values * self.weights[column], len(vectors))
        return sums.astype(float)

    def entries(self, vectors: Vectors) -> tuple[NDArray[np.intp], Floats]:
        """The place of each of the vectors' keys in the weights, and its normalized value."""
        column = np.searchsorted(self.keys, vectors.keys)
        if len(self.keys):
            column[self.keys[column % len(self.keys)] != vectors.keys] = len(self.keys)
        rarity = self.rarity[column]
        cell, cells = vectors.rows * BLOCKS + block_of(vectors.keys), len(vectors) * BLOCKS
        squares = np.bincount(cell, rarity**2, cells).reshape(-1, BLOCKS)
        norms = np.sqrt(squares * np.count_nonzero(squares, axis=1, keepdims=True))
        return column, rarity / np.maximum(norms, 1e-9).ravel()[cell]


@dataclass(frozen=True)
class Scorer:
    channels: Mapping[str, Weights]
    ratios: Mapping[str, NDArray[np.float32]]
    """Naive Bayes's weights for the same keys. It rates any stranger to my projects above their
    authors, so it is blended in only where all the crowd are strangers too."""
    discounts: Mapping[str, Weights] = field(default_factory=dict)
    """What is taken off in the project at hand. No part of a profile's file."""

    def score(
        self, samples: Sequence[Sample], masker: Masker, workers: Workers | None = None
    ) -> Scores:
        vectors = [extract(samples, channel, masker, workers) for channel in CHANNELS]
        return Scores(self.values(vectors), sizes_of(samples, masker))

    def values(self, vectors: Sequence[Vectors]) -> Floats:
        """A column for each channel's vectors."""
        columns = []
        for channel, each in zip(CHANNELS, vectors, strict=True):
            discount = self.discounts[channel].score(each) if self.discounts else 0
            columns.append(self.channels[channel].score(each) - discount)
        return np.column_stack(columns)

    def blended(self, shares: Mapping[str, float]) -> "Scorer":
        """With this much of naive Bayes added in each channel."""
        channels = {
            name: replace(each, weights=each.weights + shares.get(name, 0) * self.ratios[name])
            for name, each in self.channels.items()
        }
        return replace(self, channels=channels)

    def even_shares(self, vectors: Sequence[Vectors]) -> dict[str, float]:
        """The blend in which both experts vary as much among each channel's vectors."""
        shares = {}
        for channel, each in zip(CHANNELS, vectors, strict=True):
            ridge, filled = self.channels[channel], each.sizes > 0
            by_ratios = replace(ridge, weights=self.ratios[channel]).score(each)[filled]
            if len(by_ratios) and by_ratios.std() > 1e-9:
                shares[channel] = float(ridge.score(each)[filled].std() / by_ratios.std())
        return shares

    def arrays(self) -> dict[str, NDArray[np.generic]]:
        return {
            f"{channel}-{name}": array
            for channel, weights in self.channels.items()
            for name, array in {**vars(weights), "ratios": self.ratios[channel]}.items()
        }

    @classmethod
    def read(cls, archive: Archive) -> "Scorer":
        channels, ratios = {}, {}
        for channel in CHANNELS:
            keys = archive.array(f"{channel}-keys", np.uint32, None)
            require((keys[1:] > keys[:-1]).all())
            rarity, weights, ratios[channel] = (
                archive.array(f"{channel}-{name}", np.float32, len(keys) + 1)
                for name in ("rarity", "weights", "ratios")
            )
            channels[channel] = Weights(keys, rarity, weights)
        return cls(channels, ratios)


def sizes_of(samples: Sequence[Sample], masker: Masker) -> Floats:
    """Of the masked text, so that names and trailers count for nothing."""

    def size(sample: Sample, channel: str) -> int:
        mask = masker.code if channel == CODE else masker.message
        text = b"\n".join(snippet.text for snippet in sample.channel(channel))
        return len(squeeze(mask(text, sample.own_names)))

    sizes = [[size(sample, channel) for channel in CHANNELS] for sample in samples]
    return np.array(sizes, float).reshape(-1, len(CHANNELS))
