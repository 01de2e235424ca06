"""From the likelihood ratios of all pairs of accounts to their probabilities, and to groups.

Matrices are square and symmetric, by account. The prior is the chance that an account's author
has another one among them.
"""

import numpy as np

from gitblame_attrib.model.calibration import Reals
from gitblame_attrib.model.space import Indices

_HIGHEST_PRIOR = 0.98
_STRONGEST_RIVAL = 20


def estimate_prior(ratios: Reals, prior: float, least: float) -> float:
    """The share of accounts that are likelier linked than not, at the last estimate.

    Weak likeness counts for nothing here, or a thousand thin accounts would add up to a crowd of
    twins. Nor does the first pair, or it would vouch for itself.
    """
    linked = int((link_probabilities(ratios, prior).max(axis=1) > 0.5).sum())
    return min(max((linked - 2) / len(ratios), least), _HIGHEST_PRIOR)


def link_probabilities(ratios: Reals, prior: float) -> Reals:
    """A pair is less likely where one of the two has a good match that the other lacks."""
    odds = ratios * prior / (len(ratios) - 1)
    apart = (1 / (1 + odds)).astype(np.float32)
    np.fill_diagonal(apart, 0)
    rest = 1 - prior + np.minimum(odds, _STRONGEST_RIVAL).astype(np.float32) @ apart
    return np.asarray(odds / np.maximum(odds + np.sqrt(rest * rest.T), 1e-30))


def groups_of(probabilities: Reals, threshold: float) -> list[Indices]:
    """Groups are joined while their pairs' mean reaches the threshold, so no chain makes one."""
    from scipy.cluster.hierarchy import fcluster, linkage

    distances = 1 - probabilities[np.triu_indices(len(probabilities), 1)]
    labels = fcluster(linkage(distances, "average"), 1 - threshold, "distance")
    return [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 1)]
