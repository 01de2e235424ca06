"""Learns how much likeness to me comes with a project's own ways, such as its usual words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.guard.style.discount import Discount
from gitblame_attrib.guard.style.ridge import duals
from gitblame_attrib.guard.style.scorer import Floats, Scores, Weights
from gitblame_attrib.vectors import Vectors

_FEATURES = 3000
_PENALTY = 6.0


def learn_discounts(
    vectors: Sequence[Vectors], scores: Scores, owners: NDArray[np.intp], counted: NDArray[np.bool_]
) -> tuple[list[Discount], Scores]:
    """A discount for each channel from the counted samples, and all the scores after it.

    Nobody's discount is learned from their own commits, which would take their style away too.
    """
    discounts, values = [], scores.values.copy()
    for column, channel in enumerate(vectors):
        discount, amounts = _fit(channel, values[:, column], owners, counted)
        discounts.append(discount)
        values[:, column] -= amounts
    return discounts, Scores(values, scores.sizes)


def _fit(
    vectors: Vectors, scores: Floats, owners: NDArray[np.intp], counted: NDArray[np.bool_]
) -> tuple[Discount, Floats]:
    """Ridge regression of the scores on the commonest features."""
    rows = np.flatnonzero(counted & (vectors.sizes > 0))
    if len(np.unique(owners[rows])) < 2:
        return Discount.none(owners.max() + 1), np.zeros(len(scores))
    keys, frequency = np.unique(vectors.keys, return_counts=True)
    common = np.sort(np.argsort(-frequency, kind="stable")[:_FEATURES])
    rarity = (np.log((len(vectors) + 2) / (frequency[common] + 1)) + 1).astype(np.float32)
    documents = _matrix(vectors, keys[common], rarity)
    fitted = documents[rows]

    kernel = fitted @ fitted.T + 1  # the 1 is an intercept
    kernel[np.diag_indices_from(kernel)] += _PENALTY
    inverse = np.linalg.inv(kernel).astype(np.float32)
    fits = duals(inverse, scores[rows].astype(np.float32), owners[rows])
    # People after the last who counts have the whole fit, as has a newcomer.
    weights = fits.T[np.minimum(np.arange(owners.max() + 2), fits.shape[1] - 1)] @ fitted
    amounts = np.einsum("ij,ij->i", documents, weights[owners])
    return Discount(keys[common], rarity, weights), amounts


def _matrix(
    vectors: Vectors, keys: NDArray[np.uint32], rarity: NDArray[np.float32]
) -> NDArray[np.float32]:
    """A row for each vector and a column for each of these keys."""
    column, values = Weights(keys, np.pad(rarity, (0, 1)), np.empty(0, np.float32)).entries(vectors)
    matrix = np.zeros((len(vectors), len(keys) + 1), np.float32)
    matrix[vectors.rows, column] = values
    return matrix[:, :-1]
