"""Learns what sets my commits apart from those of the other authors of my projects."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.scorer import Floats, Scorer, Scores, Weights, sizes_of
from gitblame_attrib.model.ridge import PENALTY
from gitblame_attrib.model.space import Space
from gitblame_attrib.snippet import CHANNELS, Sample
from gitblame_attrib.vectors import BLOCKS, Vectors
from gitblame_attrib.workers import Workers

_OWN_FOLDS = 5


def train(
    own: Sequence[Sample], others: Sequence[Sample], masker: Masker, workers: Workers
) -> tuple[Scorer, Scores, Scores]:
    """The scorer, and the held-out scores of my samples and of the others'.

    Another author is held out whole, and I am in stretches of time.
    """
    samples = [*own, *others]
    authors = np.unique([each.author for each in others], return_inverse=True)[1]
    folds = np.r_[-1 - np.arange(len(own)) * _OWN_FOLDS // len(own), authors].astype(np.intp)
    channels, held_out = {}, np.zeros((len(samples), len(CHANNELS)))
    for column, channel in enumerate(CHANNELS):
        vectors = extract(samples, channel, masker, workers)
        rows = np.flatnonzero(vectors.sizes)
        channels[channel], held_out[rows, column] = _fit(vectors.take(rows), folds[rows])
    scores = Scores(held_out, sizes_of(samples, masker))
    return Scorer(channels), scores[folds < 0], scores[folds >= 0]


def _fit(vectors: Vectors, folds: NDArray[np.intp]) -> tuple[Weights, Floats]:
    """Ridge regression in which I weigh as much as all the others together."""
    mine = folds < 0
    if not mine.any():
        return Weights.none(), np.zeros(len(folds))
    space = Space.of(vectors, np.ones(BLOCKS, np.float32))
    importance = np.where(mine, max((~mine).sum(), 1) / mine.sum(), 1)
    intercept = 0 if mine.all() else 1  # with nobody else, it would explain everything
    kernel = space.kernel() + intercept
    kernel[np.diag_indices_from(kernel)] += PENALTY * importance.mean() / importance
    inverse = linalg.inv(kernel, overwrite_a=True)
    dual = inverse @ mine.astype(np.float32)

    # Ridge has a closed form for what a fit without some samples would say of them.
    held_out = mine.astype(float)
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        dual_change = np.linalg.solve(inverse[np.ix_(rows, rows)], dual[rows])
        own_intercept = intercept * (dual.sum() - inverse[rows].sum(axis=1) @ dual_change)
        held_out[rows] -= dual_change + own_intercept

    frequency = np.diff(space.starts)
    shared = np.flatnonzero(frequency > 1)  # the rest are most of the keys, and tell nothing
    weights = np.append(space.known(shared) @ dual, 0).astype(np.float32)
    return Weights(
        space.keys[shared], space.rarity(np.append(frequency[shared], 0)), weights
    ), held_out
