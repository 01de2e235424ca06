"""Turns a pair's scores into a likelihood ratio: one author against two.

A logistic model, fitted to rehearsal pairs and cross-fitted by person: no pair is judged by
coefficients that saw either of its accounts.
"""

from dataclasses import dataclass, field
from math import perm

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.calibration import Reals
from gitblame_attrib.model.pairs import Pairs
from gitblame_attrib.model.space import Indices

MIN_PEOPLE = 8
"""With fewer accounts that can be cut in two, there is no probability."""
_FOLDS = 5
_OUTSIDE = -1
_PAIRS_PER_PERSON = 6
"""One person's rehearsal pairs are alike, and together weigh as much as this many at most."""
_STRANGERS_KEPT = 1500
_CEILING = 0.98
"""To be more alike than this share of one person's pairs is to have copied, and adds nothing."""
_BANDS = 4
_PENALTY = 0.02


@dataclass(frozen=True)
class PairOdds:
    pairs: Pairs
    weights: Reals
    """In each band of amounts, pairs of one person weigh as much as pairs of two."""
    folds: dict[int, int]
    twins: float
    """The share of the pairs of two accounts that are one person after all."""
    _fitted: dict[tuple[int, int], Reals] = field(default_factory=dict)

    @classmethod
    def of(cls, rehearsed: Pairs, twins: float) -> "PairOdds | None":
        same, strangers = rehearsed[rehearsed.same], rehearsed[~rehearsed.same]
        people, person, counts = np.unique(
            same.accounts[:, 0], return_inverse=True, return_counts=True
        )
        if len(people) < MIN_PEOPLE:
            return None
        strangers = strangers[strangers.amounts >= same.amounts.min()]
        own = np.minimum(1, _PAIRS_PER_PERSON / counts[person])
        edges = np.quantile(same.amounts, np.arange(1, _BANDS) / _BANDS)
        bands = np.digitize(strangers.amounts, edges)
        wanted = np.bincount(np.digitize(same.amounts, edges), own, _BANDS)
        others = wanted[bands] / np.bincount(bands)[bands]
        kept, stands_for = _thin(strangers.total)
        order = dict.fromkeys([*people.tolist(), *np.unique(strangers.accounts).tolist()])
        return cls(
            Pairs.join([same, strangers[kept]]),
            np.concatenate([own, others[kept] * stands_for]),
            {account: place % _FOLDS for place, account in enumerate(order)},
            twins,
        )

    @property
    def people(self) -> int:
        return len(np.unique(self.pairs.accounts[self.pairs.same]))

    def log_ratios(self, pairs: Pairs) -> Reals:
        """NaN for a pair with less text than any that was rehearsed."""
        features, ratios = self._features(pairs), np.zeros(len(pairs))
        folds = np.sort(self._folds_of(pairs), axis=1)
        codes = folds[:, 0] * (_FOLDS + 1) + folds[:, 1]
        for code in np.unique(codes):
            inside = codes == code
            first, second = folds[inside.argmax()].tolist()
            ratios[inside] = features[inside] @ self._without(first, second)
        # So many pairs of strangers can't show that a likeness is rarer than one in so many.
        ratios = np.minimum(ratios, np.log(perm(len(self.folds), 2)))
        return np.where(pairs.amounts < self.pairs.amounts.min(), np.nan, ratios)

    def _folds_of(self, pairs: Pairs) -> Indices:
        accounts = range(pairs.accounts.max(initial=0) + 1)
        return np.array([self.folds.get(each, _OUTSIDE) for each in accounts])[pairs.accounts]

    def _features(self, pairs: Pairs) -> Reals:
        """More text than was rehearsed gets no credit, and ever higher scores ever less."""
        known = self.pairs.amounts[self.pairs.same]
        amount = np.clip(pairs.amounts, known.min(), known.max()) - known.mean()
        highest = np.quantile(self.pairs.scores[self.pairs.same], _CEILING, axis=0)
        scores = np.arcsinh(np.minimum(pairs.scores, highest) / 4)
        plain = np.column_stack([scores, scores.min(axis=1), np.ones(len(pairs))])
        return np.hstack([plain, amount[:, None] * plain[:, -2:] / 4])

    def _without(self, *folds: int) -> Reals:
        key = folds[0], folds[1]
        if key not in self._fitted:
            kept = np.flatnonzero(~np.isin(self._folds_of(self.pairs), folds).any(axis=1))
            same, weights = self.pairs.same[kept], self.weights[kept]
            weights[~same] *= weights[same].sum() / weights[~same].sum()
            self._fitted[key] = _fit(self._features(self.pairs[kept]), same, weights, self.twins)
        return self._fitted[key]


def probabilities(log_ratios: Reals, prior: float) -> Reals:
    with np.errstate(divide="ignore", over="ignore"):
        return np.asarray(1 / (1 + np.exp(np.log(1 - prior) - np.log(prior) - log_ratios)))


def _thin(scores: Reals) -> tuple[Indices, Reals]:
    """All of the highest, which decide the fit, and an even sample that stands for the rest."""
    order = np.argsort(-scores, kind="stable")
    top, rest = order[:_STRANGERS_KEPT], order[_STRANGERS_KEPT:]
    step = len(rest) // _STRANGERS_KEPT + 1
    sampled = rest[step // 2 :: step]
    weights = np.concatenate([np.ones(len(top)), np.full(len(sampled), step)])
    return np.concatenate([top, sampled]), weights


def _fit(features: Reals, same: NDArray[np.bool_], weights: Reals, twins: float) -> Reals:
    from scipy.optimize import minimize

    signs = np.where(same, 1.0, -1.0)

    def loss(coefficients: Reals) -> tuple[float, Reals]:
        ratios = features @ coefficients
        # Against pairs of two accounts, a share of which are twins, the ratio has a ceiling.
        mixed = np.logaddexp(np.log1p(-twins), np.log(twins) + ratios)
        misfit = np.logaddexp(0, signs * (mixed - ratios))
        slope = weights * signs * np.expm1(-misfit) * (1 - twins) * np.exp(-mixed)
        penalty = _PENALTY * coefficients @ coefficients / 2
        return weights @ misfit + penalty, slope @ features + _PENALTY * coefficients

    start = np.zeros(features.shape[1])
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-7).x)
