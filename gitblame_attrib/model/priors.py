"""From likelihood ratios to probabilities. The commands differ only in this step."""

import numpy as np

from gitblame_attrib.model.arrays import Floats, Indices, Reals

LEAST_PRIOR = 0.02
"""Of a second account, where nothing singles an account out."""
_HIGHEST_PRIOR = 0.98
_IMAGINED_ACCOUNTS = 10
"""An estimate of the prior counts this many more accounts, which have the least prior."""
_STRONGEST_RIVAL = 20
_LOG_LIMIT = 25


def ratios_of(log_ratios: Floats | Reals) -> Reals:
    """A pair that could not be compared, and so has NaN, gets the ratio 1: no evidence."""
    known = np.where(np.isnan(log_ratios), 0, log_ratios)
    return np.asarray(np.exp(known.clip(-_LOG_LIMIT, _LOG_LIMIT), dtype=float))


def among_candidates(ratios: Reals, prior: float) -> tuple[Reals, float]:
    """The probability of each candidate, and of none. They share the prior evenly."""
    odds = ratios * prior / max(len(ratios), 1)
    total = odds.sum() + 1 - prior + 1e-300
    return odds / total, float((1 - prior) / total)


def of_one_pair(ratio: float, prior: float) -> float:
    return prior * ratio / (prior * ratio + 1 - prior)


def pair_ratios(log_ratios: Floats) -> Reals:
    """By account and account, with zeros on the diagonal."""
    ratios = ratios_of(log_ratios)
    np.fill_diagonal(ratios, 0)
    return ratios


def estimate_prior(means: Reals) -> float:
    """The share of accounts whose author has another one, by expectation-maximization.

    `means` has each account's mean likelihood ratio over its candidates.
    """
    prior = 0.5
    for _ in range(100):
        linked = (prior * means / (prior * means + 1 - prior)).sum()
        prior = (linked + _IMAGINED_ACCOUNTS * LEAST_PRIOR) / (len(means) + _IMAGINED_ACCOUNTS)
    return float(np.clip(prior, LEAST_PRIOR, _HIGHEST_PRIOR))


def link_probabilities(ratios: Reals, prior: float) -> Reals:
    """For each pair of accounts, the probability of one author.

    A pair is less likely where one of the two has a good match that the other lacks, unless
    that rival has a better match elsewhere.
    """
    odds = ratios * prior / max(len(ratios) - 1, 1)
    apart = (1 / (1 + odds)).astype(np.float32)
    np.fill_diagonal(apart, 0)
    rivals = np.minimum(odds, _STRONGEST_RIVAL).astype(np.float32)
    taken = np.maximum(1 - prior + rivals @ apart, 1).T
    rest = 1 - prior + (rivals / taken) @ apart
    return np.asarray(odds / np.maximum(odds + np.sqrt(rest * rest.T), 1e-30))


def groups_of(probabilities: Reals, threshold: float) -> list[Indices]:
    """Groups are joined while their pairs' mean reaches the threshold, so no chain makes one."""
    from scipy.cluster.hierarchy import fcluster, linkage

    distances = 1 - probabilities[np.triu_indices(len(probabilities), 1)]
    labels = fcluster(linkage(distances, "average"), 1 - threshold, "distance")
    return [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 1)]
