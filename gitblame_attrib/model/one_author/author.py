"""A known author in primal form: a weight for each feature, where ridge has one for each sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model import activity
from gitblame_attrib.model.arrays import Floats, Reals
from gitblame_attrib.model.ridge.tfidf import Vocabulary
from gitblame_attrib.storage.archive import Archive, require
from gitblame_attrib.vectors import Vectors


@dataclass(frozen=True)
class LinearModel:
    vocabulary: Vocabulary
    weights: Floats
    """A row for each output. Its last column is for features that the vocabulary lacks, and 0."""

    def predict(self, vectors: Vectors, mix: Sequence[float] | Reals) -> Reals:
        """For each document, the sum of the outputs with these factors."""
        columns, values = self.vocabulary.weigh(vectors)
        weights = sum(factor * row for factor, row in zip(mix, self.weights, strict=True) if factor)
        values = values * np.broadcast_to(weights, self.weights.shape[1])[columns]
        return np.bincount(vectors.rows, values, len(vectors)).astype(float)

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return self.vocabulary.arrays(prefix) | {f"{prefix}/weights": self.weights}

    @classmethod
    def load(cls, archive: Archive, prefix: str, outputs: int) -> "LinearModel":
        vocabulary = Vocabulary.load(archive, prefix)
        weights = archive.array(f"{prefix}/weights", np.float32, outputs, len(vocabulary.idf))
        return cls(vocabulary, weights)


@dataclass(frozen=True)
class KnownAuthor:
    channels: dict[str, LinearModel]
    """Each has two outputs: the author's column of the ridge, and naive Bayes."""
    samples: Floats
    """For each channel, how many of the author's samples it learned from."""
    activity: Floats
    """The sum of the author's histograms."""

    def arrays(self) -> dict[str, NDArray[Any]]:
        arrays: dict[str, NDArray[Any]] = {"samples": self.samples, "activity": self.activity}
        for name, model in self.channels.items():
            arrays |= model.arrays(name)
        return arrays

    @classmethod
    def load(cls, archive: Archive, channels: Sequence[str]) -> "KnownAuthor":
        samples = archive.array("samples", np.float32, len(channels))
        histograms = np.zeros(activity.WIDTH, np.float32)
        if "activity" in archive:
            histograms = archive.array("activity", np.float32, activity.WIDTH)
        require(samples.min() >= 0 and histograms.min() >= 0)
        models = {name: LinearModel.load(archive, name, 2) for name in channels}
        return cls(models, samples, histograms)
