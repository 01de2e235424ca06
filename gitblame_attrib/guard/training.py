"""Learns what sets my commits apart from those of the other authors of my projects."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.scorer import Floats, Scorer, Scores, Weights, sizes_of
from gitblame_attrib.snippet import CHANNELS, Sample
from gitblame_attrib.vectors import BLOCKS, Vectors, block_of
from gitblame_attrib.workers import Workers

_PENALTY = 0.5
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
    mine = folds < 0
    keys, column, count = np.unique(vectors.keys, return_inverse=True, return_counts=True)
    kept = count >= 2
    if not mine.any() or not kept.any():
        nothing = np.zeros(1, np.float32)
        return Weights(keys[:0], nothing, nothing), np.zeros(len(folds))
    rarity = np.where(kept, np.log((1 + len(vectors)) / (1 + count)) + 1, 0)
    cell = vectors.rows * BLOCKS + block_of(vectors.keys)
    values = (
        rarity[column] / np.sqrt(np.maximum(np.bincount(cell, rarity[column] ** 2), 1e-9))[cell]
    )
    matrix = sparse.csr_matrix((values, column, vectors.starts))[:, kept]
    gram = (matrix @ matrix.T).toarray()
    unit = gram.diagonal().mean()
    importance = np.where(mine, max((~mine).sum(), 1) / mine.sum(), 1)
    penalty = _PENALTY * importance.mean() / importance
    inverse = linalg.inv(gram / unit + (not mine.all()) + np.diag(penalty))
    dual = inverse @ mine
    held_out = mine - np.zeros(len(mine))
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        held_out[rows] -= linalg.solve(inverse[np.ix_(rows, rows)], dual[rows])
    weights = np.append(matrix.T @ dual / unit, 0).astype(np.float32)
    offset = 0 if mine.all() else dual.sum()
    return Weights(
        keys[kept], np.append(rarity[kept], 0).astype(np.float32), weights
    ), held_out - offset
