"""Feature vectors for training and test, extracted once however many folds ask for them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.snippet import Sample
from gitblame_attrib.sources.options import Options
from gitblame_attrib.vectors import Vectors


class Extraction:
    def __init__(self, names: Sequence[str], options: Options, kept: Sequence[Sample] = ()) -> None:
        """The vectors of the `kept` samples stay in memory."""
        self._masker, self._options = Masker(names), options
        self._kept: dict[Sample, list[NDArray[np.uint32]]] = {}
        if kept:
            channels = self.vectors(kept)
            self._kept = {each: [v.row(n) for v in channels] for n, each in enumerate(kept)}

    def vectors(self, samples: Sequence[Sample]) -> list[Vectors]:
        """For each channel, a row for each sample."""
        channels, workers = self._options.channels, self._options.workers
        if self._kept and all(sample in self._kept for sample in samples):
            rows = [self._kept[sample] for sample in samples]
            return [Vectors.of_rows([row[n] for row in rows]) for n in range(len(channels))]
        return [extract(samples, channel, self._masker, workers) for channel in channels]
