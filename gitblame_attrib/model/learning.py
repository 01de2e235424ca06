"""Fits one channel's experts with the solver that suits the number of samples."""

from hashlib import blake2b

import numpy as np

from gitblame_attrib.model.exact import learn_exactly
from gitblame_attrib.model.folded import FoldedTraining
from gitblame_attrib.model.ridge import Learned
from gitblame_attrib.model.space import Indices, Space
from gitblame_attrib.vectors import Vectors
from gitblame_attrib.workers import Workers

MOST_EXACT = 12_000
"""The most samples for which ridge is solved exactly. With more, none may be recent."""


def learn(vectors: Vectors, space: Space, labels: Indices, workers: Workers) -> Learned:
    rows = np.arange(len(labels)) if space.recent is None else np.flatnonzero(~space.recent)
    digest = blake2b(space.weights.tobytes() + np.c_[labels, vectors.sizes][rows].tobytes())
    for row in rows.tolist():
        digest.update(vectors.row(row).data)
    if len(vectors) <= MOST_EXACT:
        return learn_exactly(vectors, space, labels, workers, digest.digest())
    training = FoldedTraining(vectors, space, labels)
    return Learned(training.experts, training, training, b"folded" + digest.digest())
