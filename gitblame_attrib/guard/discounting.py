"""Learns how much likeness to me comes with a project's own ways, such as its usual words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.guard.discount import Discount
from gitblame_attrib.guard.ridge import duals
from gitblame_attrib.guard.scorer import Floats, Scores
from gitblame_attrib.model.space import Space
from gitblame_attrib.vectors import BLOCKS, Vectors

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
    common = np.isin(vectors.keys, keys[np.argsort(-frequency, kind="stable")[:_FEATURES]])
    starts = np.append(0, np.cumsum(common))[vectors.starts]
    space = Space.of(Vectors(starts, vectors.keys[common]), np.ones(BLOCKS, np.float32))
    documents = space.known(np.arange(len(space.keys))).toarray().T
    fitted = documents[rows]

    penalty = np.full(len(rows), _PENALTY, np.float32)
    fits = duals(fitted @ fitted.T + 1, penalty, scores[rows].astype(np.float32), owners[rows])
    # People after the last who counts have the whole fit, as has a newcomer.
    weights = fits.T[np.minimum(np.arange(owners.max() + 2), fits.shape[1] - 1)] @ fitted
    rarity = space.rarity(np.diff(space.starts) - 1)
    amounts = np.einsum("ij,ij->i", documents, weights[owners])
    return Discount(space.keys, rarity, weights), amounts
