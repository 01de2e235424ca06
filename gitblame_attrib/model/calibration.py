"""Turns votes into probabilities: a multinomial logistic model with a place for "nobody here".

An account has these outcomes: each candidate on its shortlist, some other candidate, or nobody.
The model is fitted at even odds of "nobody", so that a prior can be applied to it afterwards.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gitblame_attrib.model.ballot import SHORTLIST, Ballot, lead, summary_features
from gitblame_attrib.model.space import Floats, Indices

Reals = NDArray[np.float64]
OTHER, NOBODY = SHORTLIST, SHORTLIST + 1
_PENALTY = 0.5
_TWINS = (0.02, 0.1)
"""Bounds on the share of authors who have a second account."""


@dataclass(frozen=True)
class Outcomes:
    """The features of each outcome of some accounts."""

    features: Reals
    possible: NDArray[np.bool_]

    @classmethod
    def of(cls, ballots: Sequence[Ballot], votes: Sequence[Floats], largest: int) -> "Outcomes":
        """An account with more samples than the `largest` rehearsed gets no credit for them."""
        width = ballots[0].summary.shape[1] + 2
        plain = np.zeros((len(ballots), NOBODY + 1, width + 2))
        possible = np.zeros(plain.shape[:2], bool)
        for number, (ballot, vote) in enumerate(zip(ballots, votes, strict=True)):
            listed = slice(len(vote))
            plain[number, listed, : width - 2] = ballot.summary
            plain[number, listed, width - 2] = vote
            plain[number, listed, width - 1] = lead(vote - vote.min(), listed)
            plain[number, listed, width] = possible[number, listed] = 1
            plain[number, OTHER, width + 1] = possible[number, OTHER] = ballot.others > 0
        possible[:, NOBODY] = True
        sizes = np.minimum([len(ballot.pairs) for ballot in ballots], largest)[:, None, None]
        # Samples of one account are alike, so that n of them are worth fewer than n.
        return cls(np.concatenate([plain, plain * sizes / (sizes + 6)], axis=2), possible)

    def __getitem__(self, accounts: NDArray[np.bool_]) -> "Outcomes":
        return Outcomes(self.features[accounts], self.possible[accounts])

    def log_odds(self, coefficients: Reals) -> Reals:
        """Of each outcome against "nobody"."""
        return np.where(self.possible, self.features @ coefficients, -np.inf)


def outcome_features(channels: int) -> int:
    return 2 * (summary_features(channels) + 4)


def fit(outcomes: Outcomes, truth: Indices, weights: Reals) -> Reals:
    """The coefficients.

    Some rehearsal strangers have a second account among the candidates after all, and so look
    like known authors. Their share is fitted too, or they would cap every probability.
    """
    from scipy.optimize import minimize

    spread = outcomes.features[:, :SHORTLIST][outcomes.possible[:, :SHORTLIST]].std(axis=0)
    scale = np.where(spread > 1e-6, spread, 0.2)  # an intercept is held less tightly
    scaled = Outcomes(outcomes.features / scale, outcomes.possible)
    flat = scaled.features.reshape(-1, len(scale))
    stranger, rows = truth == NOBODY, np.arange(len(truth))
    direction = np.append(np.ones(NOBODY), -1)

    def loss(values: Reals) -> tuple[float, Reals]:
        coefficients, twins = values[:-1], values[-1]
        stated = softmax(scaled.log_odds(coefficients))
        # The density of each outcome: under either label, and under the label that it has.
        either = stated * (1 + twins * direction)
        labelled = stated * (np.append(np.zeros(NOBODY), 1) + twins * direction) * stranger[:, None]
        labelled[rows, truth] += stated[rows, truth] * ~stranger
        total, own = either.sum(axis=1), labelled.sum(axis=1) + 1e-300
        slope = (either / total[:, None] - labelled / own[:, None]) * weights[:, None]
        twins_slope = weights @ ((stated @ direction) * (1 / total - stranger / own))
        value = _PENALTY * coefficients @ coefficients / 2 + weights @ np.log(total / own)
        return value, np.append(slope.ravel() @ flat + _PENALTY * coefficients, twins_slope)

    bounds = [(None, None)] * len(scale) + [_TWINS]
    start = np.append(np.zeros(len(scale)), _TWINS[0])
    limits = {"maxiter": 150, "maxcor": 30, "ftol": 1e-6}
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=limits)
    return np.asarray(found.x[:-1] / scale)


def softmax(log_odds: Reals) -> Reals:
    odds = np.exp(log_odds - log_odds.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def with_prior(log_odds: Reals, prior: float) -> Reals:
    """The probabilities of outcomes whose last is "nobody", given the chance that it is not."""
    with np.errstate(divide="ignore"):
        shift = np.log(np.append(np.full(log_odds.shape[-1] - 1, prior), 1 - prior))
    return softmax(log_odds + shift)
