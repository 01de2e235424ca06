"""Learns what sets my commits apart from those of the other authors of my projects."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.style.ridge import duals
from gitblame_attrib.guard.style.scorer import Floats, Scorer, Scores, Weights, sizes_of
from gitblame_attrib.model.ridge.kernel import whole_kernel
from gitblame_attrib.model.ridge.scorer import PENALTY
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.snippet import CHANNELS, Sample
from gitblame_attrib.vectors import BLOCKS, Vectors
from gitblame_attrib.workers import Workers

_OWN_FOLDS = 5
_PRIOR_COMMITS = 20
"""My rate of a feature is taken as if I had this many more commits at the others' rate."""


def train(
    own: Sequence[Sample], others: Sequence[Sample], masker: Masker, workers: Workers
) -> tuple[Scorer, Scores, Scores]:
    """The scorer, and the held-out scores of my samples and of the others'.

    Another author is held out whole, and I am in stretches of time.
    """
    samples = [*own, *others]
    authors = np.unique([each.author for each in others], return_inverse=True)[1]
    stretches = np.arange(len(own)) * _OWN_FOLDS // len(own)
    folds = np.r_[stretches, _OWN_FOLDS + authors].astype(np.intp)
    channels, ratios, held_out = {}, {}, np.zeros((len(samples), len(CHANNELS)))
    for column, channel in enumerate(CHANNELS):
        vectors = extract(samples, channel, masker, workers)
        rows = np.flatnonzero(vectors.sizes)
        fitted = _fit(vectors.take(rows), folds[rows], workers)
        channels[channel], ratios[channel], held_out[rows, column] = fitted
    scores = Scores(held_out, sizes_of(samples, masker))
    return Scorer(channels, ratios), scores[folds < _OWN_FOLDS], scores[folds >= _OWN_FOLDS]


def _fit(
    vectors: Vectors, folds: NDArray[np.intp], workers: Workers
) -> tuple[Weights, NDArray[np.float32], Floats]:
    """Ridge's weights, those of naive Bayes, and each sample's held-out score by ridge."""
    mine = folds < _OWN_FOLDS
    if not mine.any():
        return Weights.none(), np.zeros(1, np.float32), np.zeros(len(folds))
    space = TfidfIndex.of(vectors, np.ones(BLOCKS, np.float32))
    frequency = space.frequency
    shared = np.flatnonzero(frequency > 1)  # the rest are most of the keys, and tell nothing
    known, rarity = space.known(shared), space.idf(np.append(frequency[shared], 0))
    dual, held_out = _ridge(space, folds, mine, workers)
    weights = np.append(known @ dual, 0).astype(np.float32)
    ratios = (np.append(_log_ratios(known, mine), 0) / rarity).astype(np.float32)
    return Weights(space.keys[shared], rarity, weights), ratios, held_out


def _ridge(
    space: TfidfIndex, folds: NDArray[np.intp], mine: NDArray[np.bool_], workers: Workers
) -> tuple[Any, Floats]:
    """Each sample's weight and held-out score, when I count as much as all the others together."""
    importance = np.where(mine, max((~mine).sum(), 1) / mine.sum(), 1)
    penalty = (PENALTY * importance.mean() / importance).astype(np.float32)
    intercept = 0 if mine.all() else 1  # with nobody else, it would explain everything
    kernel = whole_kernel(space, workers)
    inverse = linalg.inv(kernel + intercept + np.diag(penalty), overwrite_a=True)
    fits = duals(inverse, mine.astype(np.float32), folds)
    return fits[:, -1], np.einsum("ij,ij->i", kernel, fits.T[folds]).astype(float)


def _log_ratios(known: Any, mine: NDArray[np.bool_]) -> Floats:
    """How much more often I have each feature than the others do."""
    if mine.all():
        return np.zeros(known.shape[0])
    with_me, with_them = np.stack([mine, ~mine]).astype(float) @ (known > 0).T
    their_rate = (with_them + 0.5) / (~mine).sum()
    my_rate = (with_me + _PRIOR_COMMITS * their_rate) / (mine.sum() + _PRIOR_COMMITS)
    return np.asarray(np.log(my_rate / their_rate))
