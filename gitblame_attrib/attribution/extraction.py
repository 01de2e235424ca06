"""Feature vectors, extracted once however often they are asked for."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.corpus.options import Options
from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.model.arrays import Reals
from gitblame_attrib.snippet import ACTIVITY, Sample, text_channels
from gitblame_attrib.vectors import Vectors


class Extraction:
    def __init__(self, names: Sequence[str], options: Options, *, keep: bool = False) -> None:
        """With `keep`, the vectors stay in memory."""
        self._masker, self.keep = Masker(names), keep
        self._channels, self.workers = text_channels(options.channels), options.workers
        self._kept: dict[str, dict[Sample, NDArray[np.uint32]]] = defaultdict(dict)

    def vectors(self, samples: Sequence[Sample], channels: Sequence[str] = ()) -> list[Vectors]:
        """For each of these text channels, or else of the options', a row for each sample."""
        return [self._of_channel(samples, each) for each in channels or self._channels]

    def _of_channel(self, samples: Sequence[Sample], channel: str) -> Vectors:
        if not self.keep:
            return extract(samples, channel, self._masker, self.workers)
        kept = self._kept[channel]
        if new := [sample for sample in samples if sample not in kept]:
            vectors = extract(new, channel, self._masker, self.workers)
            kept.update((sample, vectors.row(row)) for row, sample in enumerate(new))
            if len(new) == len(samples):
                return vectors
        return Vectors.of_rows([kept[sample] for sample in samples])


def times_and_offsets(samples: Sequence[Sample], channels: Sequence[str]) -> tuple[Reals, Reals]:
    """NaN where a sample has none, and for all offsets unless activity is among the channels."""
    offsets = [sample.utc_offset if ACTIVITY in channels else None for sample in samples]
    return np.array([sample.time for sample in samples], float), np.array(offsets, float)
