"""Learns what sets my commits apart from those of the other authors of my projects."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.ridge import duals
from gitblame_attrib.guard.scorer import Floats, Scorer, Scores, Weights, sizes_of
from gitblame_attrib.model.ridge import PENALTY
from gitblame_attrib.model.space import Space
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
    channels, held_out = {}, np.zeros((len(samples), len(CHANNELS)))
    for column, channel in enumerate(CHANNELS):
        vectors = extract(samples, channel, masker, workers)
        rows = np.flatnonzero(vectors.sizes)
        channels[channel], held_out[rows, column] = _fit(vectors.take(rows), folds[rows])
    scores = Scores(held_out, sizes_of(samples, masker))
    return Scorer(channels), scores[folds < _OWN_FOLDS], scores[folds >= _OWN_FOLDS]


def _fit(vectors: Vectors, folds: NDArray[np.intp]) -> tuple[Weights, Floats]:
    """Two linear experts as one, in which each varies as much among the others."""
    mine = folds < _OWN_FOLDS
    if not mine.any():
        return Weights.none(), np.zeros(len(folds))
    space = Space.of(vectors, np.ones(BLOCKS, np.float32))
    frequency = np.diff(space.starts)
    shared = np.flatnonzero(frequency > 1)  # the rest are most of the keys, and tell nothing
    known, rarity = space.known(shared), space.rarity(np.append(frequency[shared], 0))
    dual, held_out = _ridge(space, folds, mine)
    weights = known @ dual
    if len(np.unique(folds[~mine])) > 1:
        ratios, by_ratios = _naive_bayes(known.T.tocsr(), rarity[:-1], folds, mine)
        if spread := by_ratios[~mine].std():
            share = held_out[~mine].std() / spread
            weights, held_out = weights + share * ratios, held_out + share * by_ratios
    return Weights(space.keys[shared], rarity, np.append(weights, 0).astype(np.float32)), held_out


def _ridge(space: Space, folds: NDArray[np.intp], mine: NDArray[np.bool_]) -> tuple[Any, Floats]:
    """Each sample's weight and held-out score, when I count as much as all the others together."""
    importance = np.where(mine, max((~mine).sum(), 1) / mine.sum(), 1)
    penalty = (PENALTY * importance.mean() / importance).astype(np.float32)
    intercept = 0 if mine.all() else 1  # with nobody else, it would explain everything
    kernel = space.kernel()
    inverse = linalg.inv(kernel + intercept + np.diag(penalty), overwrite_a=True)
    fits = duals(inverse, mine.astype(np.float32), folds)
    return fits[:, -1], np.einsum("ij,ij->i", kernel, fits.T[folds]).astype(float)


def _naive_bayes(
    documents: Any, rarity: NDArray[np.float32], folds: NDArray[np.intp], mine: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """Each feature's weight by how much more often I have it, and each sample's held-out score."""

    def counts(rows: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.bincount(documents[rows].indices, minlength=len(rarity))

    def weigh(with_it: NDArray[np.intp], kept: NDArray[np.bool_]) -> Floats:
        their_rate = (with_it[1] + 0.5) / (kept & ~mine).sum()
        commits = (kept & mine).sum() + _PRIOR_COMMITS
        my_rate = (with_it[0] + _PRIOR_COMMITS * their_rate) / commits
        return np.asarray(np.log(my_rate / their_rate) * (with_it.sum(axis=0) > 1))

    with_it, held_out = np.stack([counts(mine), counts(~mine)]), np.zeros(len(folds))
    for fold in np.unique(folds):
        hidden = folds == fold
        part = documents[hidden]
        rest = with_it[:, part.indices]
        rest[int(fold >= _OWN_FOLDS)] -= counts(hidden)[part.indices]
        part.data = part.data * weigh(rest, ~hidden) / rarity[part.indices]
        held_out[hidden] = part.sum(axis=1)
    return weigh(with_it, np.ones_like(mine)) / rarity, held_out
