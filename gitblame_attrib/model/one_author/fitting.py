"""Fits the ridge to one author among others, and keeps that author's column."""

from typing import Any

import numpy as np

from gitblame_attrib.model.arrays import Floats, Indices, Mask, Reals
from gitblame_attrib.model.one_author.author import LinearModel
from gitblame_attrib.model.ridge.exact import fit_exactly
from gitblame_attrib.model.ridge.scorer import SHARED, author_rows
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.model.threads import one_thread_for_sums
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

_OWN_FOLDS = 5
_PRIOR_SAMPLES = 20
"""The author's rate of a feature is taken as if they had this many more at the others' rate."""


def fit_channel(
    vectors: Vectors, labels: Indices, block_weights: Floats, workers: Workers
) -> tuple[LinearModel, Reals]:
    """The model of author 0, and each sample's held-out score. The labels are in rising order.

    Each other author is held out whole, and author 0 in runs of consecutive samples.
    """
    index = TfidfIndex.of(vectors, block_weights)
    own, *others = (np.arange(len(labels))[rows] for rows in author_rows(labels))
    folds = [*filter(len, np.array_split(own, _OWN_FOLDS)), *others]
    with one_thread_for_sums():
        fit, _ = fit_exactly(vectors, index, labels, Workers(workers.count), key=b"")
        held_out = np.concatenate([fit.held_out(rows)[:, 0] for rows in folds])
    dual = fit.ridge.weights[:, 0] * index.filled
    shared = np.flatnonzero(index.frequency > 1)  # the rest are most of the keys, and tell nothing
    known, vocabulary = index.known(shared), index.vocabulary(shared)
    bayes = _log_rates(known, index.filled & (labels == 0), index.filled & (labels > 0))
    weights = np.pad([known @ dual, bayes / vocabulary.idf[:-1]], ((0, 0), (0, 1)))
    intercept = SHARED * dual.sum()  # which the primal form leaves out
    return LinearModel(vocabulary, weights.astype(np.float32)), (held_out - intercept).astype(float)


def _log_rates(known: Any, own: Mask, others: Mask) -> Reals:
    """Naive Bayes: how much more often the author has each feature than the others do."""
    if not others.any():
        return np.zeros(known.shape[0])
    own_count, their_count = np.stack([own, others]).astype(float) @ (known > 0).T
    their_rate = (their_count + 0.5) / others.sum()
    own_rate = (own_count + _PRIOR_SAMPLES * their_rate) / (own.sum() + _PRIOR_SAMPLES)
    return np.asarray(np.log(own_rate / their_rate))
