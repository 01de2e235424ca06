"""Calibrates on trials in which some "different" authors are one person.

As a stranger, each of them would be matched by the other, and so teach the calibration to doubt
just the links that it is there to find. Such pairs are left out. They are found by a test that owes
nothing to the fit, or mere look-alikes would argue themselves out of the trials.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from gitblame_attrib.model.arrays import Indices
from gitblame_attrib.model.calibration import Calibrator
from gitblame_attrib.model.classifier import compare_with_cohort
from gitblame_attrib.model.cohort_fit import CohortFit
from gitblame_attrib.model.trials import Trials

_AS_HIGH = 0.75


def calibrate(
    default: Calibrator, trials: Trials, fits: Sequence[CohortFit]
) -> tuple[Calibrator, Trials]:
    """The calibrator for candidates at home, and the trials that it was fitted to."""
    known, pairs = trials[~trials.stranger], (p for f in fits for p in _favourites(default, f))
    linked = [pair for pair in pairs if _indistinguishable(known, default.channels, pair)]
    kept = trials.without(linked)
    # Ridge has learned each of them against the other, which lowers their own scores too.
    people = np.ravel(linked).tolist() if 4 * len(linked) < kept.people else []
    return default.fitted(kept, only_tested=people), kept


def _favourites(calibrator: Calibrator, fit: CohortFit) -> Iterator[Indices]:
    """The pairs of authors who are each other's best candidate."""
    first, counts = fit.firsts, fit.cohort.counts.sum(axis=0)
    calibrators = calibrator, Calibrator.default(calibrator.channels, away=True)
    one = compare_with_cohort(fit.cohort, calibrators, fit.accounts, first.sources, first.authors)
    both = one.averaged_with(one.transposed(), counts, counts[:, None]).total
    best = np.nan_to_num(both, nan=-np.inf).argmax(axis=1)
    return (first.authors[[a, b]] for a, b in enumerate(best) if a < b and best[b] == a)


def _indistinguishable(known: Trials, channels: Sequence[str], pair: Indices) -> bool:
    """Whether two authors' held-out work scores nearly as high for the other as for its own."""
    own = known[np.isin(known.person, pair)]
    is_other = np.isin(own.candidates, pair) & (own.shares > 0)
    is_other[:, 0] = False
    scores, amounts = (
        np.sum([own.statistics[f"{channel} {name}"] for channel in channels], axis=0)
        for name in ("z", "known")
    )
    weights = amounts[:, 0] ** 2  # an author who was cut down to little scores too low
    theirs, ours = weights @ (scores * is_other).sum(axis=1), weights @ scores[:, 0]
    return bool(theirs > _AS_HIGH * ours > 0)
