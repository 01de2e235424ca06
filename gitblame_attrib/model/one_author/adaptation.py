"""Domain adaptation: fits one channel's scores to a repository that the ridge has not seen.

Naive Bayes is added, and what the repository's commonest features predict is taken off. Naive Bayes
rates any outsider above the authors that it learned from, so it serves only among outsiders.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gitblame_attrib.model.arrays import Indices, Mask, Reals
from gitblame_attrib.model.one_author.author import LinearModel
from gitblame_attrib.model.ridge.formulas import held_out_errors
from gitblame_attrib.model.ridge.tfidf import TfidfIndex
from gitblame_attrib.vectors import BLOCKS, Vectors

_FEATURES = 3000
_PENALTY = 6.0


@dataclass(frozen=True)
class Adaptation:
    bayes_factor: float
    """Gives naive Bayes as much spread among the repository's samples as ridge has."""
    common: LinearModel
    """Predicts a score from the commonest features. The last output is the fit to all authors, and
    each one before it is what changes when one author is left out."""

    def predict(self, model: LinearModel, vectors: Vectors, authors: Sequence[int]) -> Reals:
        """For documents by these of the repository's authors, who are one person, or by none."""
        mix = np.bincount([*authors, len(self.common.weights) - 1]).astype(float)
        return model.predict(vectors, (1, self.bayes_factor)) - self.common.predict(vectors, mix)


def adapt(
    model: LinearModel, vectors: Vectors, authors: Indices, counted: Mask
) -> tuple[Adaptation, Reals]:
    """From the counted samples; and the adapted scores of all, each held out with its author."""
    rows = np.flatnonzero(counted & (vectors.sizes > 0))
    ridge, bayes = (model.predict(vectors, mix) for mix in ((1, 0), (0, 1)))
    spread = bayes[rows].std() if len(rows) else 0
    factor = float(ridge[rows].std() / spread) if spread > 1e-9 else 0.0
    scores = ridge + factor * bayes

    index = TfidfIndex.of(vectors, np.ones(BLOCKS, np.float32))
    vocabulary = index.vocabulary(np.sort(np.argsort(-index.frequency, kind="stable")[:_FEATURES]))
    vocabulary.idf[-1] = 0  # other features take no share of a document's length
    columns, values = vocabulary.weigh(vectors)
    documents = np.zeros((len(vectors), len(vocabulary.idf)), np.float32)
    documents[vectors.rows, columns] = values

    fitted = documents[rows]
    kernel = fitted @ fitted.T + 1  # the 1 is an intercept
    kernel[np.diag_indices_from(kernel)] += _PENALTY
    inverse = np.linalg.inv(kernel).astype(np.float32)
    dual = (inverse @ scores[rows]).astype(np.float32)
    owns = (np.flatnonzero(authors[rows] == each) for each in range(authors.max() + 1))
    changes = [held_out_errors(inverse[np.ix_(own, own)], dual[own]) @ inverse[own] for own in owns]
    weights = np.stack([*changes, dual]) @ fitted
    predicted = np.einsum("ij,ij->i", documents, weights[authors]) + documents @ weights[-1]
    return Adaptation(factor, LinearModel(vocabulary, weights)), scores - predicted
