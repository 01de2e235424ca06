"""Calibrates on trials in which some "different" authors are one person.

As a stranger, each of them would be matched by the other, and so teach the calibration to doubt
just the links that it is there to find. Links and calibration are therefore estimated in turns.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from gitblame_attrib.model import priors
from gitblame_attrib.model.arrays import Reals
from gitblame_attrib.model.calibration import Calibrator
from gitblame_attrib.model.classifier import compare_with_cohort
from gitblame_attrib.model.cohort_fit import CohortFit
from gitblame_attrib.model.trials import Trials

_ROUNDS = 3
_LEAST_LINK = 0.01


def calibrate(
    default: Calibrator, trials: Trials, fits: Sequence[CohortFit]
) -> tuple[Calibrator, Trials]:
    """The calibrator for candidates at home, and the trials as they were weighted for it."""
    calibrator, weighted = default, trials
    for turn in range(_ROUNDS):
        weighted = trials.discounted(_links(calibrator, fits, first=not turn))
        if (calibrator := default.fitted(weighted)) is default:
            break
    return calibrator, weighted


def _links(calibrator: Calibrator, fits: Sequence[CohortFit], *, first: bool) -> Any:
    """For each pair of authors of a cohort, the probability that they are one person."""
    size = max(fit.cohort.authors[-1] for fit in fits) + 1
    linked = sparse.csr_array((size, size))
    for fit in fits:
        ratios, authors = _ratios(calibrator, fit), fit.cohort.authors
        if first:  # the defaults may be too weak to find any, so all mutual favourites are taken
            best = ratios == ratios.max(axis=1, keepdims=True)
            stated = (best & best.T & (ratios > 0)).astype(float)
        else:
            prior = priors.estimate_prior(ratios.sum(axis=1) / max(len(ratios) - 1, 1))
            stated = priors.link_probabilities(ratios, prior)
        rows, columns = np.nonzero(stated >= _LEAST_LINK)
        cells = stated[rows, columns], (authors[rows], authors[columns])
        linked = linked.maximum(sparse.csr_array(cells, shape=linked.shape))
    return linked


def _ratios(calibrator: Calibrator, fit: CohortFit) -> Reals:
    first, counts = fit.firsts, fit.cohort.counts.sum(axis=0)
    calibrators = calibrator, Calibrator.default(calibrator.channels, away=True)
    one = compare_with_cohort(fit.cohort, calibrators, fit.accounts, first.sources, first.authors)
    return priors.pair_ratios(one.averaged_with(one.transposed(), counts, counts[:, None]).total)
