"""Learns what sets one author's commits apart from those of the other authors."""

from collections.abc import Sequence

import numpy as np

from gitblame_attrib.features.blocks import WEIGHTS
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.style.scoring import measure
from gitblame_attrib.model.one_author.author import KnownAuthor
from gitblame_attrib.model.one_author.fitting import fit_channel
from gitblame_attrib.model.one_author.samples import ScoredSamples
from gitblame_attrib.snippet import CHANNELS, Sample
from gitblame_attrib.workers import Workers


def train(
    own: Sequence[Sample], others: Sequence[Sequence[Sample]], masker: Masker, workers: Workers
) -> tuple[KnownAuthor, ScoredSamples, ScoredSamples]:
    """The author, and the held-out scores of their samples and of each other author's in turn."""
    authors = [own, *others]
    labels = np.repeat(np.arange(len(authors)), list(map(len, authors)))
    vectors, scored = measure([sample for each in authors for sample in each], masker, workers)
    models = {}
    for number, (channel, each) in enumerate(zip(CHANNELS, vectors, strict=True)):
        models[channel], scored.scores[:, number] = fit_channel(each, labels, WEIGHTS, workers)
    mine = scored[labels == 0]
    samples = np.count_nonzero(mine.sizes, axis=0).astype(np.float32)
    return KnownAuthor(models, samples, mine.histograms().sum(axis=0)), mine, scored[labels > 0]
