"""How often an answer like a given one was wrong in the held-out trials."""

from math import sqrt

import numpy as np

from gitblame_attrib.attribution.results import ErrorRate
from gitblame_attrib.model.arrays import Mask, Reals
from gitblame_attrib.model.validation import Validation

_Z = 1.96


def error_rate(trials: Validation, weights: Reals, alike: Mask, wrong: Mask) -> ErrorRate | None:
    """Among the trials that are `alike`; None where there are none."""
    if not (alike := alike & (weights > 0)).any():
        return None
    share = float(np.average(wrong[alike], weights=weights[alike]))
    # One person's trials fail together, so the sample is as large as its people (Kish's size).
    by_person = np.bincount(trials.person[alike], weights[alike])
    low, high = wilson_interval(share, float(by_person.sum() ** 2 / np.square(by_person).sum()))
    people = int(np.count_nonzero(by_person))
    return ErrorRate(int(alike.sum()), people, *(round(each, 4) for each in (share, low, high)))


def of_first_choices(trials: Validation) -> ErrorRate | None:
    """Where the author is a candidate."""
    return error_rate(trials, trials.weights, ~trials.stranger, ~trials.right)


def of_verified_pairs(trials: Validation, prior: float, threshold: float) -> ErrorRate | None:
    """Of `same` for an account and its best candidate, where half the authors are no candidate."""
    same = prior * trials.best >= threshold * (prior * trials.best + 1 - prior)
    return error_rate(trials, trials.weights, same & (trials.best > 1), ~trials.right)


def wilson_interval(share: float, size: float) -> tuple[float, float]:
    """The 95% interval of a share that was found in a sample of this size."""
    pull = _Z**2 / size
    middle = (share + pull / 2) / (1 + pull)
    half = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(middle - half, 0.0), min(middle + half, 1.0)
